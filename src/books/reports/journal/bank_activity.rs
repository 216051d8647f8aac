//! The bank transactions of a period, and the journal's account for each of them.

use std::sync::Arc;

use super::accounts::Accounts;
use crate::books::chart::{AccountClass, ChartAccount};
use crate::books::reports::portion::Instalment;
use crate::books::{BankAccount, Transaction, TransactionId};

pub const ANOTHER_DAY: &str = "Payments whose transaction bears another day, or is on no euro account";

/// A period's transactions on the accounts that are kept in euros.
#[derive(Default)]
pub struct BankActivity {
    /// They are sorted by id.
    transactions: Vec<Transaction>,
    accounts: Vec<BankAccount>,
}

impl BankActivity {
    pub fn new(mut transactions: Vec<Transaction>, mut accounts: Vec<BankAccount>) -> Self {
        transactions.retain(|transaction| !transaction.is_in_foreign_currency(&accounts));
        transactions.sort_by_key(|transaction| transaction.id);
        accounts.retain(BankAccount::is_in_euros);
        Self { transactions, accounts }
    }

    pub fn transactions(&self) -> &[Transaction] {
        &self.transactions
    }

    pub fn accounts(&self) -> &[BankAccount] {
        &self.accounts
    }

    pub(super) fn transaction(&self, id: Option<TransactionId>) -> Option<&Transaction> {
        let index = self.transactions.binary_search_by_key(&id?, |transaction| transaction.id).ok()?;
        Some(&self.transactions[index])
    }

    pub(super) fn account(&self, transaction: &Transaction, accounts: &mut Accounts) -> Arc<ChartAccount> {
        let known = self.accounts.iter().find(|account| account.id == transaction.check_account_id);
        accounts.unnumbered(AccountClass::Bank, known.map_or("Unknown bank account", |account| &account.name))
    }

    /// A balance changes on the transaction's day, which need not be the day of the payment.
    pub(super) fn account_of(&self, payment: &Instalment, accounts: &mut Accounts) -> Arc<ChartAccount> {
        match self.transaction(payment.transaction) {
            Some(transaction) if transaction.date == payment.day => self.account(transaction, accounts),
            _ => accounts.unnumbered(AccountClass::BookedOnAnotherDay, ANOTHER_DAY),
        }
    }
}
