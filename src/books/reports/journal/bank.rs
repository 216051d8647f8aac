//! The postings of bank transactions, as far as no document accounts for them.

use std::collections::HashMap;
use std::sync::Arc;

use super::accounts::Accounts;
use super::{Journal, JournalInputs, Leg, PostedRecord, PostingEvent};
use crate::books::chart::{AccountClass, ChartAccount};
use crate::books::reports::Remarks;
use crate::books::reports::settlement::Instalment;
use crate::books::{BankAccount, Money, Transaction, TransactionId, TransactionStatus};

const ANOTHER_DAY: &str = "Payments whose transaction bears another day, or is on no euro account";

/// A period's transactions on the accounts that are kept in euros.
#[derive(Default)]
pub struct BankActivity {
    /// They are sorted by id.
    transactions: Vec<Transaction>,
    accounts: Vec<BankAccount>,
}

/// How much of one transaction is assigned to documents, with the transaction's sign.
#[derive(Clone, Copy, Default)]
struct Assigned {
    on_its_day: Money,
    on_other_days: Money,
    to_a_foreign_document: bool,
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

    fn transaction(&self, id: Option<TransactionId>) -> Option<&Transaction> {
        let place = self.transactions.binary_search_by_key(&id?, |transaction| transaction.id).ok()?;
        Some(&self.transactions[place])
    }

    fn account(&self, transaction: &Transaction, accounts: &mut Accounts) -> Arc<ChartAccount> {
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

    fn assigned(&self, sources: JournalInputs) -> HashMap<TransactionId, Assigned> {
        let mut by_transaction = HashMap::<_, Assigned>::new();
        for entry in sources.ledger.entries() {
            for payment in sources.settlement(entry).instalments {
                let Some(transaction) = self.transaction(payment.transaction) else { continue };
                let assigned = by_transaction.entry(transaction.id).or_default();
                let amount = entry.paid_by(payment.after - payment.before);
                if transaction.date == payment.day {
                    assigned.on_its_day += amount;
                } else {
                    assigned.on_other_days += amount;
                }
                assigned.to_a_foreign_document |= entry.source.foreign.is_some();
            }
        }
        by_transaction
    }

    pub(super) fn post<'a>(
        &'a self,
        journal: &mut Journal<'a>,
        sources: JournalInputs,
        accounts: &mut Accounts,
        remarks: &mut Remarks,
    ) {
        let by_transaction = self.assigned(sources);
        for transaction in &self.transactions {
            let assigned = by_transaction.get(&transaction.id).copied().unwrap_or_default();
            let rest = transaction.amount - assigned.on_its_day - assigned.on_other_days;
            if rest.is_zero() && assigned.on_other_days.is_zero() {
                continue;
            }
            let (class, name) = match transaction.status {
                TransactionStatus::Private => (AccountClass::Private, "Transactions marked private"),
                TransactionStatus::Booked if sources.payments.come_from(transaction.id) => {
                    (AccountClass::PaymentDifferences, "Differences between transactions and their payments")
                }
                TransactionStatus::Booked => (AccountClass::Transfers, "Transactions booked without a document"),
                _ => (AccountClass::Unassigned, "Unassigned money"),
            };
            if class == AccountClass::PaymentDifferences && !rest.is_zero() {
                let remark = format!(
                    "{}: It is booked, but differs by {rest} EUR from the payments that are counted from it.",
                    transaction.reference()
                );
                // A change in the exchange rate explains such a difference, so it does not make the report incomplete.
                if assigned.to_a_foreign_document {
                    remarks.notes.push(remark);
                } else {
                    remarks.gaps.push(remark);
                }
            }
            if transaction.status == TransactionStatus::Unknown {
                let reference = transaction.reference();
                remarks.gaps.push(format!("{reference}: Its status is not known, so it is counted as unassigned."));
            }
            let legs = vec![
                Leg::new(self.account(transaction, accounts), transaction.amount - assigned.on_its_day),
                Leg::new(accounts.unnumbered(AccountClass::BookedOnAnotherDay, ANOTHER_DAY), -assigned.on_other_days),
                Leg::new(accounts.unnumbered(class, name), -rest),
            ];
            journal.book(PostingEvent::Payment, transaction.date, PostedRecord::Transaction(transaction), legs);
        }
    }
}
