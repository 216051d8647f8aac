//! Bank transactions as results show them.

use serde::Serialize;

use crate::books::{BankAccount, Day, DocumentId, DocumentKind, Money, Transaction};
use crate::error::Result;
use crate::sevdesk::Reader;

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

pub async fn load_detail(sevdesk: &Reader, transaction: Transaction) -> Result<TransactionDetail> {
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
