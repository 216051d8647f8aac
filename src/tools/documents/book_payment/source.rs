//! Where the money of a payment moved.

use crate::books::{
    BankAccount, BankAccountId, BankAccountKind, Document, Money, Transaction, TransactionId, TransactionStatus,
};
use crate::error::{Error, Result};
use crate::sevdesk::Reader;

pub struct Source {
    pub account: BankAccount,
    pub transaction: Option<Transaction>,
    /// What the transaction has left to give, without its sign.
    pub available: Option<Money>,
}

impl Source {
    pub async fn of(
        books: &Reader,
        transaction: Option<TransactionId>,
        account: Option<BankAccountId>,
    ) -> Result<Self> {
        let transaction = match transaction {
            Some(id) => Some(books.transaction(id).await?),
            None => None,
        };
        let own_account = transaction.as_ref().map(|transaction| transaction.check_account_id);
        let account = match (own_account, account) {
            (Some(own), Some(given)) if own != given => {
                return Err(Error::validation(format!(
                    "The transaction is on account {own}, not on {given}. Leave `checkAccountId` out."
                )));
            }
            (Some(id), _) | (None, Some(id)) => books.bank_account(id).await?,
            (None, None) => {
                return Err(Error::validation(
                    "Give `transactionId` for a bank payment, or `checkAccountId` for cash or an offline account. sevdesk_bank_accounts_list shows the accounts.",
                ));
            }
        };
        if !account.active || account.currency != "EUR" {
            return Err(Error::validation(format!(
                "Account {} is archived or not kept in euros. Choose another, or let the user book this in sevDesk.",
                account.id
            )));
        }
        let available = match (&transaction, account.kind) {
            (Some(transaction), BankAccountKind::Online) => Some(available(books, transaction).await?),
            (None, BankAccountKind::Offline | BankAccountKind::CashRegister) => None,
            (None, _) => {
                return Err(Error::validation(
                    "This account gets its transactions from the bank, so `transactionId` is needed. Find it with sevdesk_transactions_list and the status `unassigned`.",
                ));
            }
            (Some(_), _) => {
                return Err(Error::validation(
                    "On an offline account or cash register sevDesk creates the transaction itself. Give only `checkAccountId`.",
                ));
            }
        };
        Ok(Self { account, transaction, available })
    }

    pub fn check_direction(&self, document: &Document) -> Result<()> {
        let Some(transaction) =
            self.transaction.as_ref().filter(|own| (own.amount > Money::ZERO) != document.brings_money_in())
        else {
            return Ok(());
        };
        let (is, needs) = if document.brings_money_in() { ("paid out", "received") } else { ("received", "paid out") };
        Err(Error::validation(format!(
            "Transaction {} is money {is}, and this document needs money {needs}.",
            transaction.id
        )))
    }
}

async fn available(books: &Reader, transaction: &Transaction) -> Result<Money> {
    let id = transaction.id;
    let is_partly_assigned = transaction.status == TransactionStatus::PartlyAssigned;
    let payments = if is_partly_assigned { books.payments(Some(id)).await?.whole()? } else { Vec::new() };
    let rest = transaction.unassigned(&payments);
    if rest.is_zero() || (rest > Money::ZERO) != (transaction.amount > Money::ZERO) {
        return Err(Error::validation(format!(
            "Transaction {id} is booked already or marked private, so nothing of it is left to assign."
        )));
    }
    if transaction.enshrined {
        return Err(Error::validation(format!(
            "Transaction {id} is enshrined, so nothing more can be booked from it."
        )));
    }
    Ok(rest.abs())
}
