//! `sevdesk_transactions_list`: lists and filters bank transactions.

use schemars::JsonSchema;
use serde::Deserialize;

use super::view::TransactionSummary;
use crate::books::{BankAccountId, Money, Period, Transaction, TransactionStatus};
use crate::error::Result;
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{Page, Paging};
use crate::tools::framework::query::Query;
use crate::tools::framework::values::{AmountRange, PeriodArgs, SingleLine};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    query: Option<SingleLine>,
    check_account_id: Option<BankAccountId>,
    status: Option<TransactionStatusFilter>,
    direction: Option<DirectionFilter>,
    #[serde(flatten, deserialize_with = "group")]
    period: PeriodArgs,
    #[serde(flatten, deserialize_with = "group")]
    amounts: AmountRange,
    refresh: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum TransactionStatusFilter {
    Unassigned,
    PartlyAssigned,
    Booked,
    Private,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum DirectionFilter {
    In,
    Out,
}

pub fn transaction_matches(query: &Query, transaction: &Transaction) -> bool {
    query.matches(&[&transaction.name, &transaction.purpose, &transaction.iban].map(Option::as_ref))
}

pub async fn run(context: Context, args: Args) -> Result<Page<TransactionSummary>> {
    let (period, amount_fits) = (args.period.resolve()?, args.amounts.resolve()?);
    let status = args.status.map(|status| match status {
        TransactionStatusFilter::Unassigned => TransactionStatus::Unassigned,
        TransactionStatusFilter::PartlyAssigned => TransactionStatus::PartlyAssigned,
        TransactionStatusFilter::Booked => TransactionStatus::Booked,
        TransactionStatusFilter::Private => TransactionStatus::Private,
    });
    let (books, account) = (context.books(args.refresh).await?, args.check_account_id);
    if let Some(id) = account {
        books.sevdesk().bank_account(id).await?;
    }
    let (query, wanted) = (context.optional_query(&args.query), args.paging.range().end);
    let matches = |row: &Transaction| {
        row.is_listed_under(account, None)
            && amount_fits(row.amount)
            && query.as_ref().is_none_or(|query| transaction_matches(query, row))
            && args.direction.is_none_or(|direction| match direction {
                DirectionFilter::In => row.amount > Money::ZERO,
                DirectionFilter::Out => row.amount < Money::ZERO,
            })
    };
    let found = async {
        if period == Period::ALL_TIME && query.is_none() && args.direction.is_none() && !args.amounts.is_given() {
            return books.newest_transactions(account, status, wanted).await;
        }
        books.ranked_transactions(period, status, |row| matches(row).then_some(row.newest_first()), wanted).await
    };
    let (found, accounts) = tokio::try_join!(found, books.sevdesk().bank_accounts())?;
    Ok(args.paging.page_of_ranked(found, |row| TransactionSummary::of(&row, &accounts.rows)))
}
