//! Listing and reading transactions.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::{
    BankAccount, BankAccountId, Day, DocumentId, DocumentKind, Money, Transaction, TransactionId, TransactionStatus,
    text,
};
use crate::error::Result;
use crate::sevdesk::Reader;
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{Page, Paging};
use crate::tools::framework::values::{AmountRange, Line, PeriodArgs};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListArgs {
    query: Option<Line>,
    check_account_id: Option<BankAccountId>,
    status: Option<Status>,
    direction: Option<Direction>,
    #[serde(flatten, deserialize_with = "group")]
    period: PeriodArgs,
    #[serde(flatten, deserialize_with = "group")]
    amounts: AmountRange,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Hash, Deserialize, JsonSchema)]
pub struct GetArgs {
    pub id: TransactionId,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    Unassigned,
    PartlyAssigned,
    Booked,
    Private,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Direction {
    In,
    Out,
}

#[derive(Serialize)]
pub struct Summary {
    #[serde(flatten)]
    transaction: Transaction,
    currency: Option<String>,
}

#[derive(Serialize)]
pub struct Detail {
    #[serde(flatten)]
    summary: Summary,
    unassigned: Money,
    payments: Vec<Paid>,
}

#[derive(Serialize)]
struct Paid {
    kind: Option<DocumentKind>,
    id: Option<DocumentId>,
    amount: Money,
    date: Option<Day>,
}

impl Summary {
    pub fn of(transaction: &Transaction, accounts: &[BankAccount]) -> Self {
        let account = accounts.iter().find(|account| account.id == transaction.check_account_id);
        Self { transaction: transaction.clone(), currency: account.map(|account| account.currency.clone()) }
    }
}

pub fn matches(query: &str, transaction: &Transaction) -> bool {
    text::matches(query, [transaction.name.as_deref(), transaction.purpose.as_deref(), transaction.iban.as_deref()])
}

pub async fn list(context: Context, args: ListArgs) -> Result<Page<Summary>> {
    let (period, amount_fits) = (args.period.resolve()?, args.amounts.resolve()?);
    let status = args.status.map(|status| match status {
        Status::Unassigned => TransactionStatus::Unassigned,
        Status::PartlyAssigned => TransactionStatus::PartlyAssigned,
        Status::Booked => TransactionStatus::Booked,
        Status::Private => TransactionStatus::Private,
    });
    let books = context.sevdesk().await?;
    if let Some(id) = args.check_account_id {
        books.bank_account(id).await?;
    }
    let (all, accounts) =
        tokio::try_join!(books.transactions(period, args.check_account_id, status), books.bank_accounts())?;
    let mut found = all.retain(|row| {
        amount_fits(row.amount)
            && args.query.as_ref().is_none_or(|query| matches(&query.0, row))
            && args.direction.is_none_or(|direction| match direction {
                Direction::In => row.amount > Money::ZERO,
                Direction::Out => row.amount < Money::ZERO,
            })
    });
    found.rows.sort_by_key(|row| Reverse((row.date, row.id)));
    Ok(args.paging.page(found.rows.iter().map(|row| Summary::of(row, &accounts.rows)), found.gaps))
}

pub async fn get(context: Context, GetArgs { id }: GetArgs) -> Result<Detail> {
    let books = context.sevdesk().await?;
    detail(&books, books.transaction(id).await?).await
}

pub async fn detail(books: &Reader, transaction: Transaction) -> Result<Detail> {
    let id = transaction.id;
    let (payments, accounts) = tokio::try_join!(books.payments(Some(id)), books.bank_accounts())?;
    let payments = payments.whole()?;
    let paid = payments.iter().map(|payment| {
        let (kind, id) = payment.document.unzip();
        Paid { kind, id, amount: payment.amount, date: payment.date }
    });
    Ok(Detail {
        summary: Summary::of(&transaction, &accounts.rows),
        unassigned: transaction.unassigned(&payments),
        payments: paid.collect(),
    })
}
