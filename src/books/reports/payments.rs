//! When each document was paid, and what was let off.

use std::collections::{HashMap, HashSet};

use super::shares::{Extent, Portion};
use super::{Entry, Key, Ledger, Remarks};
use crate::books::doubt::Doubt;
use crate::books::{Day, DocumentType, Money, Payment, Period, Status, TransactionId};

/// No early-payment discount is larger, in percent.
const MOST_LET_OFF: u8 = 20;

pub struct Payments {
    /// Oldest first, with the sign of the bank movement.
    by_document: HashMap<Key, Vec<(Day, Money)>>,
    paid_privately: HashSet<Key>,
    undated: Vec<Key>,
}

/// The payments on one entry, as parts of its sums.
pub(super) struct Settlement<'a> {
    entry: Entry<'a>,
    /// Each day with all that was paid up to it.
    paid: Vec<(Day, Money)>,
    shortfall: Shortfall,
}

#[derive(PartialEq)]
enum Shortfall {
    None,
    LetOff,
    Unexplained,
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
            portions.extend(self.settlement(entry).payments(period, remarks));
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

    pub(super) fn settlement<'a>(&self, entry: Entry<'a>) -> Settlement<'a> {
        let document = entry.document;
        let is_cancelled = entry.cancels.unwrap_or(document).status == Status::Cancelled;
        let own = self.by_document.get(&document.key()).filter(|_| !is_cancelled).map_or(&[][..], Vec::as_slice);

        let mut so_far = Money::ZERO;
        let mut paid: Vec<(Day, Money)> = Vec::new();
        for (day, movement) in own {
            so_far += entry.paid_by(*movement);
            paid.pop_if(|(earlier, _)| earlier == day);
            paid.push((*day, so_far));
        }

        let gross = entry.sums.gross;
        // sevDesk stores the booked number as it is, and this one was plainly not in euros.
        if document.foreign.as_ref().is_some_and(|foreign| foreign.sums.gross == so_far) {
            paid.iter_mut().for_each(|(_, amount)| *amount = gross.scaled(*amount, so_far));
            so_far = gross;
        }

        let missing = if gross < Money::ZERO { so_far - gross } else { gross - so_far };
        let is_small = missing.abs() <= gross.abs().percent(MOST_LET_OFF.into());
        let shortfall = match document.status {
            _ if self.paid_privately.contains(&document.key()) => Shortfall::None,
            Status::Paid if !is_small => Shortfall::Unexplained,
            // Exchange rates move, which is no discount.
            Status::Paid if missing > Money::ZERO && document.foreign.is_none() => Shortfall::LetOff,
            Status::PartlyPaid if paid.is_empty() => Shortfall::Unexplained,
            _ => Shortfall::None,
        };
        Settlement { entry, paid, shortfall }
    }

    /// What is still to come of an open invoice or revenue voucher.
    pub(super) fn outstanding<'a>(&self, entry: Entry<'a>, day: Day) -> Option<Portion<'a>> {
        let is_open = entry.document.status.is_unpaid() && entry.document.r#type != DocumentType::CreditNote;
        is_open.then(|| Portion {
            entry,
            day,
            extent: Extent::Between(self.settlement(entry).total(), entry.sums.gross),
        })
    }
}

fn total(payments: &[(Day, Money)]) -> Money {
    payments.iter().map(|(_, amount)| *amount).sum()
}

impl<'a> Settlement<'a> {
    fn total(&self) -> Money {
        self.paid.last().map_or(Money::ZERO, |(_, amount)| *amount)
    }

    pub fn was_paid_by(&self, day: Day) -> bool {
        let document = self.entry.document;
        let paid_on = self.paid.last().map(|(day, _)| *day).or(document.paid_on);
        document.status == Status::Paid && paid_on.is_none_or(|paid_on| paid_on <= day)
    }

    pub fn payments(&self, period: Period, remarks: &mut Remarks) -> Vec<Portion<'a>> {
        let mut portions = Vec::new();
        let mut before = Money::ZERO;
        for (day, so_far) in self.paid.iter().copied() {
            if period.contains(Some(day)) && so_far != before {
                portions.push(Portion { entry: self.entry, day, extent: Extent::Between(before, so_far) });
            }
            before = so_far;
        }
        let document = self.entry.document;
        if !portions.is_empty() && document.doubt == Some(Doubt::PaymentCurrency) {
            remarks.gap(document, Doubt::PaymentCurrency.explanation());
        }
        self.name_unexplained(period, remarks);
        portions
    }

    /// Takes back the part that was let off, on the day of the last payment. `credited` is what
    /// credit notes have taken off already.
    pub fn skonto(&self, period: Period, credited: Money, remarks: &mut Remarks) -> Option<Portion<'a>> {
        let (entry, (day, paid)) = (self.entry, *self.paid.last()?);
        let (document, gross) = (entry.document, entry.sums.gross);
        let kept = paid + credited;
        if !period.contains(Some(day)) || (!credited.is_zero() && kept >= gross) {
            return None;
        }
        self.name_unexplained(period, remarks);
        if self.shortfall != Shortfall::LetOff {
            return None;
        }
        if document.skonto.is_none() {
            let less = (gross - kept).abs();
            remarks.note(
                document,
                &format!("It was settled with {less} EUR less, taken as Skonto. Bank fees would not lower the VAT."),
            );
        }
        Some(Portion { entry, day, extent: Extent::Between(gross, kept) })
    }

    fn name_unexplained(&self, period: Period, remarks: &mut Remarks) {
        let document = self.entry.document;
        let could_matter = || match document.paid_on.or(self.paid.last().map(|(day, _)| *day)) {
            Some(day) => period.contains(Some(day)),
            None => period.to.zip(document.day).is_none_or(|(end, day)| day <= end),
        };
        if self.shortfall == Shortfall::Unexplained && could_matter() {
            let (state, paid, gross) = (document.status.word(), self.total(), self.entry.sums.gross);
            remarks.gap(document, &format!("It is {state}, but sevDesk's payment log holds {paid} of {gross} EUR for it. Only the log is counted as paid."));
        }
    }
}
