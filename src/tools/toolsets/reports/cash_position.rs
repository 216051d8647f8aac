//! `sevdesk_cash_position`: the account balances and, separately, what falls due in the coming days.

use std::ops::RangeInclusive;
use std::sync::Arc;

use futures_util::future::try_join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::report::Report;
use super::unpaid;
use crate::books::reports::{Remarks, Tally, UnassignedMoney};
use crate::books::{BankAccount, Day, Document, DocumentKind, DocumentType, Money};
use crate::copy::CopyReader;
use crate::error::{Error, Result};
use crate::sevdesk::{Listing, Reader};
use crate::tools::framework::context::Context;

/// The rows of the outlook, by the number of days until a document is due.
const DUE_RANGES: [(&str, RangeInclusive<i32>); 5] =
    [("overdue", i32::MIN..=-1), ("0-30", 0..=30), ("31-60", 31..=60), ("61-90", 61..=90), ("later", 91..=i32::MAX)];

const PAYABLE_KINDS: &[(DocumentKind, Option<DocumentType>)] =
    &[(DocumentKind::Invoice, None), (DocumentKind::CreditNote, None), (DocumentKind::Voucher, None)];

#[derive(Deserialize, JsonSchema)]
pub struct Args {}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CashPosition {
    as_of: Day,
    /// The sum of the accounts that are kept in euros.
    balance: Money,
    currency: &'static str,
    accounts: Vec<AccountBalance>,
    outlook: Vec<DueRange>,
    unassigned_incoming: Tally,
    unassigned_outgoing: Tally,
}

#[derive(Serialize)]
struct AccountBalance {
    #[serde(flatten)]
    account: BankAccount,
    balance: Money,
}

#[derive(Serialize)]
struct DueRange {
    days: &'static str,
    incoming: Money,
    outgoing: Money,
    net: Money,
}

pub async fn run(context: Context, _: Args) -> Result<Report<CashPosition>> {
    let work = |books: Arc<CopyReader>| async move {
        let (mut remarks, today) = (Remarks::default(), Day::today());
        let (accounts, documents, transactions) = tokio::try_join!(
            balances(books.sevdesk(), today),
            unpaid::unpaid_documents(&books, None, PAYABLE_KINDS),
            books.unassigned_transactions()
        )?;
        let (accounts, documents) =
            (accounts.collect_gaps(&mut remarks.gaps), &documents.collect_gaps(&mut remarks.gaps));
        for document in documents {
            unpaid::add_remarks(document, &mut remarks);
        }
        let unassigned = UnassignedMoney::of(
            transactions.collect_gaps(&mut remarks.gaps).iter().map(|transaction| transaction.unassigned_amount),
        );
        remarks.add_general_note(
            "The outlook holds only open documents: no rent, wages, taxes or other future costs. Unassigned money is \
             in the balance, and may have settled some of them.",
        );
        remarks.add_general_note(
            "A balance is the sum of the transactions that sevDesk knows, and can differ from the bank's. Accounts in \
             other currencies are not in `balance`.",
        );
        let position = CashPosition {
            as_of: today,
            balance: accounts.iter().filter(|row| row.account.is_in_euros()).map(|row| row.balance).sum(),
            currency: "EUR",
            accounts,
            outlook: DUE_RANGES.iter().map(|due_range| DueRange::of(due_range, documents, today)).collect(),
            unassigned_incoming: unassigned.incoming,
            unassigned_outgoing: unassigned.outgoing,
        };
        Ok((position, remarks))
    };
    context.report(None, work).await
}

async fn balances(sevdesk: &Reader, today: Day) -> Result<Listing<AccountBalance>> {
    let listing = sevdesk.bank_accounts().await?.retain(|account| account.active);
    let with_balance = |account: BankAccount| async {
        Ok::<_, Error>(AccountBalance { balance: sevdesk.balance(account.id, today).await?, account })
    };
    Ok(Listing { rows: try_join_all(listing.rows.into_iter().map(with_balance)).await?, gaps: listing.gaps })
}

impl DueRange {
    fn of((days, range): &(&'static str, RangeInclusive<i32>), documents: &[Document], today: Day) -> Self {
        let total = |incoming: bool| -> Money {
            let due = documents.iter().filter(|document| {
                document.brings_money_in() == incoming && range.contains(&-document.days_late(today))
            });
            due.map(Document::payable_amount).sum()
        };
        let (incoming, outgoing) = (total(true), total(false));
        Self { days, incoming, outgoing, net: incoming - outgoing }
    }
}
