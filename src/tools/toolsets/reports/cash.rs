//! Balances, and apart from them what falls due.

use std::ops::RangeInclusive;
use std::sync::Arc;

use futures_util::future::try_join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::aging;
use super::report::{CacheUse, Report};
use crate::books::reports::{Remarks, Tally, UnassignedMoney};
use crate::books::{BankAccount, Day, Document, DocumentKind, DocumentType, Money};
use crate::error::{Error, Result};
use crate::sevdesk::Reader;
use crate::tools::framework::context::Context;
use crate::tools::framework::report_cache::{Fetched, ReportCache};

/// By days until it is due.
const STRETCHES: [(&str, RangeInclusive<i32>); 5] =
    [("overdue", i32::MIN..=-1), ("0-30", 0..=30), ("31-60", 31..=60), ("61-90", 61..=90), ("later", 91..=i32::MAX)];
const CLAIMS: &[(DocumentKind, Option<DocumentType>)] =
    &[(DocumentKind::Invoice, None), (DocumentKind::CreditNote, None), (DocumentKind::Voucher, None)];

#[derive(Deserialize, JsonSchema)]
pub struct Args {}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CashPosition {
    as_of: Day,
    /// Of the accounts in euros.
    balance: Money,
    currency: &'static str,
    accounts: Vec<AccountBalance>,
    outlook: Vec<DueRange>,
    unassigned_incoming: Tally,
    unassigned_outgoing: Tally,
}

#[derive(Clone, Serialize)]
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
    let work = |shelf: Arc<ReportCache>| async move {
        let (mut remarks, today) = (Remarks::default(), Day::today());
        let (accounts, documents, movements) = tokio::try_join!(
            shelf.part("balances", move |sevdesk| balances(sevdesk, today)),
            aging::unpaid(&shelf, None, CLAIMS),
            shelf.unassigned()
        )?;
        let (accounts, documents) = (accounts.noting(&mut remarks), documents.noting(&mut remarks));
        documents.iter().for_each(|document| aging::remark_on(document, &mut remarks));
        let unassigned =
            UnassignedMoney::of(movements.noting(&mut remarks).iter().map(|movement| movement.unassigned_amount));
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
            balance: accounts.iter().filter(|own| own.account.is_in_euros()).map(|own| own.balance).sum(),
            currency: "EUR",
            accounts: accounts.clone(),
            outlook: STRETCHES.iter().map(|stretch| DueRange::of(stretch, documents, today)).collect(),
            unassigned_incoming: unassigned.incoming,
            unassigned_outgoing: unassigned.outgoing,
        };
        Ok((position, remarks))
    };
    context.report(CacheUse::Own("cash".to_owned()), work).await
}

async fn balances(sevdesk: Reader, today: Day) -> Result<Fetched<Vec<AccountBalance>>> {
    let listing = sevdesk.bank_accounts().await?.retain(|account| account.active);
    let with_balance = |account: BankAccount| async {
        Ok::<_, Error>(AccountBalance { balance: sevdesk.balance(account.id, today).await?, account })
    };
    Ok(Fetched::new(try_join_all(listing.rows.into_iter().map(with_balance)).await?, listing.gaps))
}

impl DueRange {
    fn of((days, range): &(&'static str, RangeInclusive<i32>), documents: &[Document], today: Day) -> Self {
        let total = |incoming: bool| -> Money {
            let due = documents
                .iter()
                .filter(|own| own.brings_money_in() == incoming && range.contains(&-own.days_late(today)));
            due.map(Document::payable_amount).sum()
        };
        let (incoming, outgoing) = (total(true), total(false));
        Self { days, incoming, outgoing, net: incoming - outgoing }
    }
}
