//! `sevdesk_cash_position`: the account balances, what falls due in the coming days, and the forecast.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, timeout_at};

use super::balances::{self, AccountBalance};
use super::forecast_result::ForecastResult;
use super::forecast_sources::{ForecastSources, TaxDetail};
use super::report::Report;
use super::unpaid;
use crate::books::reports::{Remarks, Tally, UnassignedMoney};
use crate::books::{Day, Document, Money};
use crate::copy::CopyReader;
use crate::error::Result;
use crate::sevdesk::unless_failed;
use crate::tools::framework::context::Context;

/// The rows of the outlook, by the number of days until a document is due.
const DUE_RANGES: [(&str, RangeInclusive<i32>); 5] =
    [("overdue", i32::MIN..=-1), ("0-30", 0..=30), ("31-60", 31..=60), ("61-90", 61..=90), ("later", 91..=i32::MAX)];

/// The forecast is given up this long before the call's deadline, so that the balances can still be answered.
const FORECAST_MARGIN: Duration = Duration::from_secs(4);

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
    forecast: Option<ForecastResult>,
}

#[derive(Serialize)]
struct DueRange {
    days: &'static str,
    incoming: Money,
    outgoing: Money,
    net: Money,
}

pub async fn run(context: Context, _: Args) -> Result<Report<CashPosition>> {
    let forecast_deadline = context.deadline - FORECAST_MARGIN;
    let work = |books: Arc<CopyReader>| async move {
        let (mut remarks, today) = (Remarks::default(), Day::today());
        let (accounts, documents, transactions) = tokio::try_join!(
            balances::of_active_accounts(books.sevdesk(), today),
            unpaid::unpaid_documents(&books, None, unpaid::ALL_KINDS),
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
            "`outlook` holds only open documents, by their due dates. Whether the money lasts is in `forecast`: tell \
             the user its lowest point without new sales and with usual business, and its assumptions.",
        );
        remarks.add_general_note(
            "A balance is the sum of the transactions that sevDesk knows, and can differ from the bank's. Accounts in \
             other currencies are not in `balance`.",
        );
        let balance = balances::in_euros(&accounts);
        let forecast = Box::pin(forecast(&books, today, balance, forecast_deadline, &mut remarks)).await?;
        let position = CashPosition {
            as_of: today,
            balance,
            currency: "EUR",
            accounts,
            outlook: DUE_RANGES.iter().map(|due_range| DueRange::of(due_range, documents, today)).collect(),
            unassigned_incoming: unassigned.incoming,
            unassigned_outgoing: unassigned.outgoing,
            forecast,
        };
        Ok((position, remarks))
    };
    context.report(None, work).await
}

/// The forecast reads two years of the books. If that fails or takes too long, the other figures still hold.
async fn forecast(
    books: &CopyReader,
    today: Day,
    balance: Money,
    deadline: Instant,
    remarks: &mut Remarks,
) -> Result<Option<ForecastResult>> {
    let cause = match timeout_at(deadline, ForecastSources::read(books, today, TaxDetail::Vat, remarks)).await {
        Ok(read) => match unless_failed(read)? {
            Some(sources) => return Ok(Some(sources.forecast(balance).into())),
            None => "sevDesk failed to give some of the history that it needs. Try again later.",
        },
        Err(_) => "the books are large and still being read. Call again: what was read is kept.",
    };
    remarks.gaps.push(format!("`forecast` is missing, because {cause}"));
    Ok(None)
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
