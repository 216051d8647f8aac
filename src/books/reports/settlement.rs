//! How one document was paid, and what explains a difference.

use super::payments::total;
use super::shares::{Extent, Portion};
use super::{Entry, Ledger, Payments, Remarks};
use crate::books::doubt::Doubt;
use crate::books::{Day, DocumentKind, Money, Period, Status};

/// No early-payment discount is larger, in percent.
const MOST_LET_OFF: u8 = 20;
const ROUNDING_CENTS: i64 = 2;

pub(super) struct Settlement<'a> {
    entry: Entry<'a>,
    /// Each day with all that was paid up to it, as a part of the entry's sums.
    paid: Vec<(Day, Money)>,
    /// Settled by a credit note in place of money.
    offset: Money,
    difference: Difference,
}

#[derive(PartialEq)]
enum Difference {
    None,
    LetOff,
    /// Of a foreign document: a moved rate, fees or a discount.
    Exchange,
    Unexplained,
}

impl<'a> Settlement<'a> {
    pub fn of(entry: Entry<'a>, ledger: &Ledger, payments: &Payments) -> Self {
        let mut settlement =
            Self { entry, paid: running_totals(&entry, payments), offset: Money::ZERO, difference: Difference::None };
        settlement.offset = match ledger.credited_by(entry.document) {
            Some(invoice)
                if settlement.paid.is_empty() && !Settlement::of(invoice, ledger, payments).offset.is_zero() =>
            {
                entry.sums.gross
            }
            _ => settlement.credited(ledger, payments),
        };
        if !payments.has_private(entry.document.key()) {
            settlement.difference = settlement.difference();
        }
        settlement
    }

    pub fn total(&self) -> Money {
        self.paid.last().map_or(Money::ZERO, |(_, amount)| *amount)
    }

    fn last_day(&self) -> Option<Day> {
        self.paid.last().map(|(day, _)| *day)
    }

    /// Positive where less was settled than billed, for a refund too.
    fn missing(&self) -> Money {
        let missing = self.entry.sums.gross - self.total() - self.offset;
        if self.entry.sums.gross < Money::ZERO { -missing } else { missing }
    }

    /// What the customer deducted for credit notes that were not paid out.
    fn credited(&self, ledger: &Ledger, payments: &Payments) -> Money {
        let document = self.entry.document;
        let could_be_deducted =
            |note: &Entry| note.document.status == Status::Paid || note.document.day <= self.last_day();
        let unrefunded = |note: Entry| note.sums.gross - note.paid_by(total(payments.on(note.document.key())));
        let credited: Money = ledger.credit_notes_on(document).filter(could_be_deducted).map(unrefunded).sum();
        if document.status == Status::Paid && credited > Money::ZERO && credited <= self.missing() {
            credited
        } else {
            Money::ZERO
        }
    }

    fn agreed_skonto(&self) -> Money {
        self.entry.document.skonto.map_or(Money::ZERO, |skonto| self.entry.sums.gross.abs().percent(skonto.percent))
    }

    fn difference(&self) -> Difference {
        let (document, gross, missing) = (self.entry.document, self.entry.sums.gross, self.missing());
        let is_agreed = (missing - self.agreed_skonto()).abs() <= Money::cents(ROUNDING_CENTS);
        let has_wrong_sign = !self.total().is_zero() && (self.total() < Money::ZERO) != (gross < Money::ZERO);
        // Credit notes do not say how much is paid, and foreign documents not in which currency.
        let says_what_is_paid = document.kind != DocumentKind::CreditNote && document.doubt.is_none();
        match document.status {
            _ if has_wrong_sign => Difference::Unexplained,
            Status::Paid if missing.is_zero() => Difference::None,
            Status::Paid if missing.abs() > gross.abs().percent(MOST_LET_OFF.into()) => Difference::Unexplained,
            Status::Paid if document.foreign.is_some() && !(is_agreed && missing > Money::ZERO) => Difference::Exchange,
            Status::Paid if missing > Money::ZERO => Difference::LetOff,
            Status::PartlyPaid if self.paid.is_empty() => Difference::Unexplained,
            Status::PartlyPaid if says_what_is_paid && document.paid.abs() != self.total().abs() => {
                Difference::Unexplained
            }
            _ => Difference::None,
        }
    }

    /// In money, and in full.
    pub fn was_paid_by(&self, day: Day) -> bool {
        let document = self.entry.document;
        document.status == Status::Paid
            && self.offset.is_zero()
            && self.last_day().or(document.paid_on).is_none_or(|paid_on| paid_on <= day)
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
        if !portions.is_empty() && self.difference == Difference::Exchange {
            let paid = self.total();
            remarks.note(document, &format!("Its payment is neither its euro nor its foreign total, and sevDesk names no currency. It is counted as {paid} EUR."));
        }
        self.name_unexplained(period, remarks);
        portions
    }

    /// Takes back the part that was let off, on the day of the last payment.
    pub fn skonto(&self, period: Period, remarks: &mut Remarks) -> Option<Portion<'a>> {
        let day = self.last_day().filter(|day| period.contains(Some(*day)))?;
        if self.entry.document.status == Status::Paid {
            self.name_unexplained(period, remarks);
        }
        if self.difference != Difference::LetOff {
            return None;
        }
        let (less, agreed) = (self.missing(), self.agreed_skonto());
        if less > agreed + Money::cents(ROUNDING_CENTS) {
            let remark = format!(
                "It was settled with {less} EUR less, taken as Skonto, though it grants {agreed}. Bank fees would not lower the VAT."
            );
            remarks.note(self.entry.document, &remark);
        }
        Some(Portion {
            entry: self.entry,
            day,
            extent: Extent::Between(self.entry.sums.gross, self.total() + self.offset),
        })
    }

    /// What the log lacks can lie anywhere between the document and its last payment.
    fn name_unexplained(&self, period: Period, remarks: &mut Remarks) {
        let document = self.entry.document;
        let first =
            [document.day, document.paid_on, self.paid.first().map(|(day, _)| *day)].into_iter().flatten().min();
        let last = document.paid_on.map(|day| self.last_day().map_or(day, |logged| logged.max(day)));
        let overlaps = period.to.zip(first).is_none_or(|(end, first)| first <= end)
            && period.from.zip(last).is_none_or(|(start, last)| start <= last);
        if self.difference == Difference::Unexplained && overlaps {
            let (state, paid, gross) = (document.status.word(), self.total(), self.entry.sums.gross);
            remarks.gap(document, &format!("It is {state}, which does not fit sevDesk's payment log: that holds {paid} of {gross} EUR. Only the log is counted as paid."));
        }
    }
}

fn running_totals(entry: &Entry, payments: &Payments) -> Vec<(Day, Money)> {
    let document = entry.document;
    if entry.cancels.unwrap_or(document).status == Status::Cancelled {
        return Vec::new();
    }
    let mut so_far = Money::ZERO;
    let mut paid: Vec<(Day, Money)> = Vec::new();
    for (day, movement) in payments.on(document.key()) {
        so_far += entry.paid_by(*movement);
        paid.pop_if(|(earlier, _)| earlier == day);
        paid.push((*day, so_far));
    }
    // sevDesk stores the booked number as it is, so the total that it is closer to gives its currency.
    let (euros, foreign) = (entry.source.sums.gross, entry.source.own_sums().gross);
    if document.status == Status::Paid && (foreign - so_far).abs() < (euros - so_far).abs() {
        paid.iter_mut().for_each(|(_, amount)| *amount = euros.scaled(*amount, foreign));
    }
    paid
}
