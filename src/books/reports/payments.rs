//! The payment log, by document.

use std::collections::{HashMap, HashSet};

use super::settlement::Settlement;
use super::shares::{Extent, Portion};
use super::{Entry, Key, Ledger, Remarks};
use crate::books::{Day, DocumentType, Money, Payment, Period, TransactionId};

pub struct Payments {
    by_document: HashMap<Key, Vec<(Day, Money)>>,
    paid_privately: HashSet<Key>,
    undated: Vec<Key>,
}

impl Payments {
    pub fn new(log: Vec<Payment>, private: &HashSet<TransactionId>) -> Self {
        let mut payments = Self { by_document: HashMap::new(), paid_privately: HashSet::new(), undated: Vec::new() };
        for payment in log {
            let Some(key) = payment.document else { continue };
            match payment.date {
                _ if payment.transaction_id.is_some_and(|id| private.contains(&id)) => {
                    payments.paid_privately.insert(key);
                }
                Some(day) => payments.by_document.entry(key).or_default().push((day, payment.amount)),
                None => payments.undated.push(key),
            }
        }
        payments.by_document.values_mut().for_each(|own| own.sort());
        payments
    }

    /// The money that moved in `period` for the entries that `counts` picks.
    pub fn portions_of<'a>(
        &self,
        ledger: &'a Ledger,
        counts: fn(&Entry) -> bool,
        period: Period,
        remarks: &mut Remarks,
    ) -> Vec<Portion<'a>> {
        self.name_strays(ledger, period, remarks);
        let mut portions = Vec::new();
        for entry in ledger.entries().filter(counts) {
            portions.extend(Settlement::of(entry, ledger, self).payments(period, remarks));
        }
        portions
    }

    /// Payments that no entry will account for.
    pub(super) fn name_strays(&self, ledger: &Ledger, period: Period, remarks: &mut Remarks) {
        let mut name = |(kind, id): Key, cause| remarks.gaps.push(format!("{}: {cause}", kind.reference(id)));
        for key in &self.undated {
            name(*key, "A payment on it has no date, and is not counted.");
        }
        for (key, own) in &self.by_document {
            let is_entry = ledger.get(*key).and_then(|document| ledger.entry(document)).is_some();
            if !is_entry && own.iter().any(|(day, _)| period.contains(Some(*day))) && !total(own).is_zero() {
                name(*key, "It has a payment but is a reminder, a draft or unreadable, so the payment is not counted.");
            }
        }
    }

    /// Oldest first, with the sign of the bank movement.
    pub(super) fn on(&self, key: Key) -> &[(Day, Money)] {
        self.by_document.get(&key).map_or(&[], Vec::as_slice)
    }

    pub(super) fn has_private(&self, key: Key) -> bool {
        self.paid_privately.contains(&key)
    }

    /// What is still to come of an open invoice or revenue voucher.
    pub(super) fn outstanding<'a>(&self, ledger: &Ledger, entry: Entry<'a>, day: Day) -> Option<Portion<'a>> {
        let is_open = entry.document.status.is_unpaid() && entry.document.r#type != DocumentType::CreditNote;
        is_open.then(|| Portion {
            entry,
            day,
            extent: Extent::Between(Settlement::of(entry, ledger, self).total(), entry.sums.gross),
        })
    }
}

pub(super) fn total(payments: &[(Day, Money)]) -> Money {
    payments.iter().map(|(_, amount)| *amount).sum()
}
