//! sevDesk's payment log, indexed by document.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{DocumentKey, Ledger, LedgerEntry, Remarks};
use crate::books::{Day, Money, Payment, Period, Status, TransactionId};

#[derive(Default)]
pub struct PaymentLog {
    by_document: HashMap<DocumentKey, Vec<LoggedPayment>>,
    /// The transactions that paid some document.
    transactions: HashSet<TransactionId>,
    paid_privately: HashSet<DocumentKey>,
    undated: Vec<DocumentKey>,
    /// The transactions whose amounts prove that the payments from them were booked in euros.
    in_euros: HashSet<TransactionId>,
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

    /// Whether the payments on a document are amounts in its foreign currency. sevDesk stores the booked number as it
    /// is, so the total that it is closer to gives its currency, unless the transactions show otherwise.
    pub(super) fn is_in_foreign_currency(&self, entry: &LedgerEntry) -> bool {
        let log = self.on(entry.document.key());
        let booked = entry.with_document_sign(total(log));
        let distance = |total: Money| (total.decimal() - booked.decimal()).abs();
        entry.document.status == Status::Paid
            && distance(entry.source.sums_in_own_currency().gross) < distance(entry.source.sums.gross)
            && !log.iter().all(|logged| logged.transaction.is_some_and(|id| self.in_euros.contains(&id)))
    }

    /// The transactions behind payments that are near a foreign total without being it. They may be euros.
    pub fn transactions_of_unclear_currency(&self, ledger: &Ledger) -> BTreeSet<TransactionId> {
        let log = |entry: &LedgerEntry| self.on(entry.document.key());
        let is_unclear = |entry: &LedgerEntry| {
            self.is_in_foreign_currency(entry)
                && total(log(entry)).abs().decimal() != entry.source.sums_in_own_currency().gross.abs().decimal()
        };
        let foreign = ledger.documents().iter().filter(|document| document.foreign.is_some());
        let unclear = foreign.filter_map(|document| ledger.entry(document)).filter(is_unclear);
        unclear.flat_map(|entry| log(&entry)).filter_map(|logged| logged.transaction).collect()
    }

    pub fn confirm_as_euros(&mut self, transactions: impl IntoIterator<Item = TransactionId>) {
        self.in_euros.extend(transactions);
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
