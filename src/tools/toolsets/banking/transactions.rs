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
use crate::tools::framework::values::{AmountRange, PeriodArgs, SingleLine};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListArgs {
    query: Option<SingleLine>,
    check_account_id: Option<BankAccountId>,
    status: Option<TransactionStatusFilter>,
    direction: Option<DirectionFilter>,
    #[serde(flatten, deserialize_with = "group")]
    period: PeriodArgs,
    #[serde(flatten, deserialize_with = "group")]
    amounts: AmountRange,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Hash, Deserialize, JsonSchema)]
pub struct TransactionIdArgs {
    pub id: TransactionId,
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

#[derive(Serialize)]
pub struct TransactionSummary {
    #[serde(flatten)]
    transaction: Transaction,
    currency: Option<String>,
}

#[derive(Serialize)]
pub struct TransactionDetail {
    #[serde(flatten)]
    summary: TransactionSummary,
    unassigned: Money,
    payments: Vec<PaymentView>,
}

#[derive(Serialize)]
struct PaymentView {
    kind: Option<DocumentKind>,
    id: Option<DocumentId>,
    amount: Money,
    date: Option<Day>,
}

impl TransactionSummary {
    pub fn of(transaction: &Transaction, accounts: &[BankAccount]) -> Self {
        let account = accounts.iter().find(|account| account.id == transaction.check_account_id);
        Self { transaction: transaction.clone(), currency: account.map(|account| account.currency.clone()) }
    }
}

pub fn matches(query: &str, transaction: &Transaction) -> bool {
    text::matches(query, [transaction.name.as_deref(), transaction.purpose.as_deref(), transaction.iban.as_deref()])
}

pub async fn list(context: Context, args: ListArgs) -> Result<Page<TransactionSummary>> {
    let (period, amount_fits) = (args.period.resolve()?, args.amounts.resolve()?);
    let status = args.status.map(|status| match status {
        TransactionStatusFilter::Unassigned => TransactionStatus::Unassigned,
        TransactionStatusFilter::PartlyAssigned => TransactionStatus::PartlyAssigned,
        TransactionStatusFilter::Booked => TransactionStatus::Booked,
        TransactionStatusFilter::Private => TransactionStatus::Private,
    });
    let sevdesk = context.sevdesk().await?;
    if let Some(id) = args.check_account_id {
        sevdesk.bank_account(id).await?;
    }
    let (all, accounts) =
        tokio::try_join!(sevdesk.transactions(period, args.check_account_id, status), sevdesk.bank_accounts())?;
    let mut found = all.retain(|row| {
        amount_fits(row.amount)
            && args.query.as_ref().is_none_or(|query| matches(&query.0, row))
            && args.direction.is_none_or(|direction| match direction {
                DirectionFilter::In => row.amount > Money::ZERO,
                DirectionFilter::Out => row.amount < Money::ZERO,
            })
    });
    found.rows.sort_by_key(|row| Reverse((row.date, row.id)));
    Ok(args.paging.page(found.rows.iter().map(|row| TransactionSummary::of(row, &accounts.rows)), found.gaps))
}

pub async fn get(context: Context, TransactionIdArgs { id }: TransactionIdArgs) -> Result<TransactionDetail> {
    let sevdesk = context.sevdesk().await?;
    detail(&sevdesk, sevdesk.transaction(id).await?).await
}

pub async fn detail(sevdesk: &Reader, transaction: Transaction) -> Result<TransactionDetail> {
    let id = transaction.id;
    let (payments, accounts) = tokio::try_join!(sevdesk.payments(Some(id)), sevdesk.bank_accounts())?;
    let payments = payments.require_complete()?;
    let paid = payments.iter().map(|payment| {
        let (kind, id) = payment.document.unzip();
        PaymentView { kind, id, amount: payment.amount, date: payment.date }
    });
    Ok(TransactionDetail {
        summary: TransactionSummary::of(&transaction, &accounts.rows),
        unassigned: transaction.unassigned(&payments),
        payments: paid.collect(),
    })
}
