//! sevDesk's payment log, indexed by document.

use std::collections::{HashMap, HashSet};

use super::{DocumentKey, Ledger, Remarks};
use crate::books::{Day, Money, Payment, Period, TransactionId};

#[derive(Default)]
pub struct PaymentLog {
    by_document: HashMap<DocumentKey, Vec<LoggedPayment>>,
    /// The transactions that paid some document.
    transactions: HashSet<TransactionId>,
    paid_privately: HashSet<DocumentKey>,
    undated: Vec<DocumentKey>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LoggedPayment {
    pub day: Day,
    pub transaction: Option<TransactionId>,
    /// It has the sign of the bank transaction.
    pub amount: Money,
}

impl PaymentLog {
    pub fn new(log: Vec<Payment>, private: &HashSet<TransactionId>) -> Self {
        let mut payments = Self::default();
        for Payment { transaction_id: transaction, document, amount, date } in log {
            let Some(key) = document else { continue };
            payments.transactions.extend(transaction);
            match date {
                _ if transaction.is_some_and(|id| private.contains(&id)) => {
                    payments.paid_privately.insert(key);
                }
                Some(day) => {
                    // Nearly every document has one payment, and an empty list would reserve room for four.
                    let of_document = payments.by_document.entry(key).or_insert_with(|| Vec::with_capacity(1));
                    of_document.push(LoggedPayment { day, transaction, amount });
                }
                None => payments.undated.push(key),
            }
        }
        for of_document in payments.by_document.values_mut() {
            of_document.sort();
        }
        payments
    }

    /// Adds a gap for each payment that no ledger entry will account for.
    pub(super) fn remark_on_uncounted_payments(&self, ledger: &Ledger, period: Period, remarks: &mut Remarks) {
        let mut name = |(kind, id): DocumentKey, cause| remarks.gaps.push(format!("{}: {cause}", kind.reference(id)));
        for key in &self.undated {
            name(*key, "A payment on it has no date, and is not counted.");
        }
        for (key, of_document) in &self.by_document {
            let is_entry = ledger.get(*key).and_then(|document| ledger.entry(document)).is_some();
            if !is_entry
                && of_document.iter().any(|logged| period.contains(Some(logged.day)))
                && !total(of_document).is_zero()
            {
                name(*key, "It has a payment but is a reminder, a draft or unreadable, so the payment is not counted.");
            }
        }
    }

    /// The payments on one document, the oldest first.
    pub(super) fn on(&self, key: DocumentKey) -> &[LoggedPayment] {
        self.by_document.get(&key).map_or(&[], Vec::as_slice)
    }

    pub(super) fn has_private_payment(&self, key: DocumentKey) -> bool {
        self.paid_privately.contains(&key)
    }

    pub(super) fn has_payment_from(&self, transaction: TransactionId) -> bool {
        self.transactions.contains(&transaction)
    }
}

pub(super) fn total(payments: &[LoggedPayment]) -> Money {
    payments.iter().map(|logged| logged.amount).sum()
}
