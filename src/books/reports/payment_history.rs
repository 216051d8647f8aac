//! How one document was paid, and what explains a difference between its total and its payments.

use super::booked_offsets::{self, BookedOffset};
use super::payments::total;
use super::portion::{Instalment, Portion, PortionRange};
use super::shares::rate_from_totals;
use super::{Flow, Ledger, LedgerEntry, PaymentLog, Remarks};
use crate::books::doubt::OpenAmountDoubt;
use crate::books::paying::has_size_of_skonto;
use crate::books::{Day, DocumentKind, Money, Period, Status, TaxRule, TaxSide};

/// No exchange rate changes by more than this between a document and its payment.
const MAX_EXCHANGE_DIFFERENCE_PERCENT: u8 = 20;

pub(super) struct PaymentHistory<'a> {
    pub entry: LedgerEntry<'a>,
    /// The oldest comes first.
    pub instalments: Vec<Instalment>,
    /// The amount that a credit note settled in place of money.
    pub offset: Money,
    difference: PaymentDifference,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum PaymentDifference {
    None,
    Skonto,
    /// It was closed with less, and sevDesk does not say why.
    Shortfall,
    /// It was paid more than its total, which can be a reminder fee, a tip or a mistake.
    Overpaid,
    /// A document in a foreign currency differs, through the exchange rate, fees or a discount.
    Exchange,
    /// The payment log contradicts the document.
    Unexplained,
}

impl<'a> PaymentHistory<'a> {
    pub fn of(entry: LedgerEntry<'a>, ledger: &Ledger, payments: &PaymentLog) -> Self {
        let instalments = instalments(&entry, payments);
        let mut history = Self { entry, instalments, offset: Money::ZERO, difference: PaymentDifference::None };
        let was_offset = |invoice| !PaymentHistory::of(invoice, ledger, payments).offset.is_zero();
        history.offset = match ledger.credited_by(entry.document) {
            Some(invoice) if history.instalments.is_empty() && was_offset(invoice) => entry.sums.gross,
            _ => history.deducted_credit(ledger, payments),
        };
        if !payments.has_private_payment(entry.document.key()) {
            let booked = history.booked_offsets(ledger, payments).iter().map(BookedOffset::amount).sum();
            history.difference = history.explain_difference(booked);
        }
        history
    }

    pub fn total(&self) -> Money {
        self.instalments.last().map_or(Money::ZERO, |last| last.after)
    }

    fn last_day(&self) -> Option<Day> {
        self.instalments.last().map(|last| last.day)
    }

    /// It is positive where less was settled than billed, also for a refund.
    fn missing(&self) -> Money {
        let missing = self.entry.sums.gross - self.total() - self.offset;
        if self.entry.sums.gross < Money::ZERO { -missing } else { missing }
    }

    /// What the customer deducted for credit notes that were not paid out.
    fn deducted_credit(&self, ledger: &Ledger, payments: &PaymentLog) -> Money {
        let document = self.entry.document;
        let could_be_deducted =
            |note: &LedgerEntry| note.document.status == Status::Paid || note.document.day <= self.last_day();
        let unrefunded =
            |note: LedgerEntry| note.sums.gross - note.with_document_sign(total(payments.on(note.document.key())));
        let deducted_credit: Money = ledger.credit_notes_on(document).filter(could_be_deducted).map(unrefunded).sum();
        if document.status == Status::Paid && deducted_credit > Money::ZERO && deducted_credit <= self.missing() {
            deducted_credit
        } else {
            Money::ZERO
        }
    }

    /// `booked` is the part of the payments that were offsets.
    fn took_skonto(&self, booked: Money) -> bool {
        let (document, gross) = (self.entry.document, self.entry.sums.gross.abs());
        // An exchange rate can move by 2 % or 3 % too, so a foreign document needs agreed terms.
        let may_be_skonto = document.foreign.is_none() || document.skonto.is_some();
        may_be_skonto
            && [gross, gross - self.offset - booked]
                .iter()
                .any(|owed| has_size_of_skonto(document, *owed, self.missing()))
    }

    fn explain_difference(&self, booked: Money) -> PaymentDifference {
        let (document, gross, missing) = (self.entry.document, self.entry.sums.gross, self.missing());
        let has_wrong_sign = !self.total().is_zero() && (self.total() < Money::ZERO) != (gross < Money::ZERO);
        let is_near = missing.abs() <= gross.abs().percent(MAX_EXCHANGE_DIFFERENCE_PERCENT.into());
        // Credit notes do not say how much is paid, and foreign documents do not say in which currency.
        let says_what_is_paid = document.kind != DocumentKind::CreditNote && document.doubt.is_none();
        match document.status {
            _ if has_wrong_sign => PaymentDifference::Unexplained,
            Status::Paid if missing.is_zero() => PaymentDifference::None,
            Status::Paid | Status::PartlyPaid if self.instalments.is_empty() => PaymentDifference::Unexplained,
            Status::Paid if missing > Money::ZERO && self.took_skonto(booked) => PaymentDifference::Skonto,
            Status::Paid if document.foreign.is_some() && is_near => PaymentDifference::Exchange,
            Status::Paid if missing > Money::ZERO => PaymentDifference::Shortfall,
            Status::Paid => PaymentDifference::Overpaid,
            Status::PartlyPaid if says_what_is_paid && document.paid.abs() != self.total().abs() => {
                PaymentDifference::Unexplained
            }
            _ => PaymentDifference::None,
        }
    }

    /// The amount that was still unpaid at the end of `day`. Credit notes are not deducted.
    pub fn open_on(&self, day: Day) -> Money {
        let document = self.entry.document;
        let was_closed = document.status == Status::Paid
            && self.last_day().or(document.paid_on).is_none_or(|paid_on| paid_on <= day);
        let paid = self
            .instalments
            .iter()
            .rfind(|instalment| instalment.day <= day)
            .map_or(Money::ZERO, |instalment| instalment.after);
        if was_closed { self.offset } else { self.entry.sums.gross - paid }
    }

    pub fn portion(&self, day: Day, range: PortionRange) -> Portion<'a> {
        Portion { entry: self.entry, day, range }
    }

    pub fn payments(&self) -> impl Iterator<Item = Portion<'a>> {
        self.instalments.iter().map(|instalment| self.portion(instalment.day, PortionRange::Paid(*instalment)))
    }

    /// The payments, and what counts as paid without money: a shortfall on a sale, and deducted credit notes.
    pub fn as_paid(&self, ledger: &'a Ledger, payments: &PaymentLog) -> Vec<Portion<'a>> {
        let booked = self.booked_offsets(ledger, payments);
        let last_day = booked_offsets::day_of_settling(&self.instalments, &booked);
        let deducted = self.offsets(ledger, payments, last_day);
        let is_paid = self.entry.document.status == Status::Paid;
        let settled_on = deducted.first().map(|portion| portion.day).or(last_day.filter(|_| is_paid));
        // On an invoice with several rates, the two payments of an offset need not hold the same tax, although no money
        // moved. So they count only once the invoice is settled, as a deducted credit note does.
        let of_several_rates = booked.iter().filter(|_| rate_from_totals(self.entry.sums).is_none());
        let postponed = of_several_rates.flat_map(|offset| offset.postponed(self.entry, settled_on));
        self.payments().chain(self.shortfall_on_sale()).chain(deducted).chain(postponed).collect()
    }

    pub fn booked_offsets<'l>(&self, ledger: &'l Ledger, payments: &PaymentLog) -> Vec<BookedOffset<'l>> {
        let notes = ledger.credit_notes_on(self.entry.document).map(|note| (note, instalments(&note, payments)));
        booked_offsets::find(&self.instalments, notes)
    }

    /// A payment is spread over all rates of its invoice, but a credit note that the customer deducted may be for only
    /// one of them. So once the two settle the invoice, its rest counts as paid, and the credit notes as refunded.
    fn offsets(&self, ledger: &'a Ledger, payments: &PaymentLog, last_day: Option<Day>) -> Vec<Portion<'a>> {
        let (document, paid) = (self.entry.document, self.total());
        let Some(mut day) = last_day else { return Vec::new() };
        let amount = if document.status == Status::Paid { self.offset } else { self.missing() };
        if amount <= Money::ZERO || rate_from_totals(self.entry.sums).is_some() {
            return Vec::new();
        }
        let (mut offsets, mut left) = (vec![(self.entry, PortionRange::Offset(paid, paid + amount))], amount);
        for note in ledger.credit_notes_on(document) {
            let refunded = note.with_document_sign(total(payments.on(note.document.key())));
            let taken = (note.sums.gross - refunded).min(left);
            if taken > Money::ZERO {
                offsets.push((note, PortionRange::Offset(refunded, refunded + taken)));
                (left, day) = (left - taken, note.document.day.map_or(day, |issued| issued.max(day)));
            }
        }
        if !left.is_zero() {
            return Vec::new();
        }
        offsets.into_iter().map(|(entry, range)| Portion { entry, day, range }).collect()
    }

    /// An unexplained shortfall on a sale lowers neither revenue nor tax, so it counts as if it had been paid.
    fn shortfall_on_sale(&self) -> Option<Portion<'a>> {
        let is_sale = !self.entry.reverses && self.entry.rule.and_then(TaxRule::side) == Some(TaxSide::Revenue);
        if self.difference != PaymentDifference::Shortfall || !is_sale {
            return None;
        }
        Some(self.portion(self.last_day()?, PortionRange::Shortfall(self.total() + self.offset, self.entry.sums.gross)))
    }

    /// Takes back the part that was never paid: Skonto, or the input VAT in a shortfall.
    pub fn reduction(&self, not_before: Day) -> Option<Portion<'a>> {
        let lowers_input_vat =
            self.difference == PaymentDifference::Shortfall && self.entry.rule == Some(TaxRule::INPUT_VAT);
        if self.difference != PaymentDifference::Skonto && !lowers_input_vat {
            return None;
        }
        let range = PortionRange::Between(self.entry.sums.gross, self.total() + self.offset);
        Some(self.portion(self.last_day()?.max(not_before), range))
    }

    /// Adds the remarks for a figure that depends on each payment.
    pub fn remark_on_payments(&self, period: Period, remarks: &mut Remarks) {
        let document = self.entry.document;
        if self.instalments.iter().any(|instalment| period.contains(Some(instalment.day))) {
            if document.doubt == Some(OpenAmountDoubt::PaymentCurrency) && !self.missing().is_zero() {
                remarks.add_gap(document, OpenAmountDoubt::PaymentCurrency.explanation());
            }
            if self.difference == PaymentDifference::Exchange {
                let remark = format!(
                    "Its payment is neither its euro nor its foreign total, and sevDesk names no currency. It is \
                     counted as {} EUR.",
                    self.total()
                );
                remarks.add_note(document, &remark);
            }
        }
        self.remark_on_difference(period, remarks);
        self.remark_on_unexplained(period, remarks);
    }

    /// Adds the remarks for a figure that only the last payment can change.
    pub fn remark_on_closing(&self, period: Period, remarks: &mut Remarks) {
        self.remark_on_difference(period, remarks);
        if self.entry.document.status == Status::Paid && self.last_day().is_some_and(|day| period.contains(Some(day))) {
            self.remark_on_unexplained(period, remarks);
        }
    }

    fn remark_on_difference(&self, period: Period, remarks: &mut Remarks) {
        if !matches!(self.difference, PaymentDifference::Shortfall | PaymentDifference::Overpaid)
            || !period.contains(self.last_day())
        {
            return;
        }
        let (missing, sums) = (self.missing(), self.entry.sums);
        let tax = sums.tax.scaled(missing, sums.gross).abs();
        if self.difference == PaymentDifference::Overpaid {
            let cause = format!(
                "It was paid {} EUR more than its total. Where payments count, that counts as a part of it, with {tax} \
                 EUR VAT. A reminder fee or money to be paid back has none.",
                -missing
            );
            return remarks.add_gap(self.entry.document, &cause);
        }
        let consequence = if self.entry.flow == Flow::Expense {
            format!("Its input VAT is lowered by the {tax} EUR in that part.")
        } else if self.entry.reverses {
            format!("The {tax} EUR VAT in that part may not be refundable.")
        } else {
            format!(
                "That lowers no tax here. A withheld fee needs a voucher of its own; a price cut needs a credit note, \
                 and would lower the VAT by {tax} EUR."
            )
        };
        let cause = format!("It was closed with {missing} EUR less than its total, which is no Skonto. {consequence}");
        remarks.add_gap(self.entry.document, &cause);
    }

    /// A payment that the log lacks can lie anywhere between the document's day and its last payment, so every period
    /// that overlaps those days gets the gap.
    fn remark_on_unexplained(&self, period: Period, remarks: &mut Remarks) {
        let document = self.entry.document;
        let first_paid = self.instalments.first().map(|first| first.day);
        let first = [document.day, document.paid_on, first_paid].into_iter().flatten().min();
        let last = document.paid_on.map(|day| self.last_day().map_or(day, |logged| logged.max(day)));
        let overlaps = period.to.zip(first).is_none_or(|(end, first)| first <= end)
            && period.from.zip(last).is_none_or(|(start, last)| start <= last);
        if self.difference == PaymentDifference::Unexplained && overlaps {
            let (state, paid, gross) = (document.status.description(), self.total(), self.entry.sums.gross);
            let cause = format!(
                "It is {state}, which does not fit sevDesk's payment log: that holds {paid} of {gross} EUR. Only the \
                 log is counted as paid."
            );
            remarks.add_gap(document, &cause);
        }
    }
}

fn instalments(entry: &LedgerEntry, payments: &PaymentLog) -> Vec<Instalment> {
    let document = entry.document;
    if entry.cancels.unwrap_or(document).status == Status::Cancelled {
        return Vec::new();
    }
    let log = payments.on(document.key());
    let (euros, foreign) = (entry.source.sums.gross, entry.source.sums_in_own_currency().gross);
    let is_foreign = payments.is_in_foreign_currency(entry);
    let in_euros = |amount: Money| if is_foreign { euros.scaled(amount, foreign) } else { amount };
    let mut so_far = Money::ZERO;
    let mut instalments = Vec::with_capacity(log.len());
    for logged in log {
        let before = in_euros(so_far);
        so_far += entry.with_document_sign(logged.amount);
        instalments.push(Instalment {
            day: logged.day,
            transaction: logged.transaction,
            before,
            after: in_euros(so_far),
        });
    }
    instalments
}
