//! Decides on which day a document counts for VAT.

use std::collections::HashMap;

use super::form::Basis;
use super::placing::is_eu_service_received;
use super::reissues;
use crate::books::reports::booked_offsets;
use crate::books::reports::payment_history::PaymentHistory;
use crate::books::reports::portion::{Portion, PortionRange};
use crate::books::reports::{DocumentKey, Flow, Ledger, LedgerEntry, Parties, PaymentLog, Remarks};
use crate::books::{Day, Document, DocumentType, Money, Period, TaxRule};

/// The kinds of supply for which the law dates the tax differently.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Supply {
    Sale,
    GoodsToEu,
    Purchase,
    ServiceFromEu,
    OtherReverseCharge,
    GoodsFromEu,
}

/// When the tax on a document arises.
#[derive(Debug, Clone, Copy, PartialEq)]
struct TaxPoint {
    on: Day,
    /// If this is set, an amount that is paid before `on` counts on the day of its payment, or on this day if that is
    /// later.
    when_paid_from: Option<Day>,
}

/// `ended` is the last day of the service, or the day of delivery.
fn tax_point(supply: Supply, issued: Day, ended: Day) -> TaxPoint {
    let when_issued = issued.min(ended.month().plus(1).last_day());
    let (on, when_paid_from) = match supply {
        Supply::Sale => (ended, None),
        Supply::GoodsToEu | Supply::GoodsFromEu => (when_issued, None),
        // Input VAT needs both the invoice, and the service or a payment.
        Supply::Purchase => (issued.max(ended), Some(issued)),
        Supply::ServiceFromEu => (ended, Some(Day::EARLIEST)),
        Supply::OtherReverseCharge => (when_issued, Some(Day::EARLIEST)),
    };
    TaxPoint { on, when_paid_from }
}

struct Timing<'a> {
    ledger: &'a Ledger,
    payments: &'a PaymentLog,
    parties: &'a Parties,
    basis: Basis,
    period: Period,
    /// A cancellation and the invoice that replaces the cancelled one count on the same day. This holds that day for
    /// both of them.
    netted: HashMap<DocumentKey, Day>,
}

/// Returns the portions of all taxable documents whose VAT counts in `period`, each with the day on which it does.
pub(in crate::books::reports) fn portions<'a>(
    ledger: &'a Ledger,
    payments: &'a PaymentLog,
    parties: &'a Parties,
    period: Period,
    basis: Basis,
    remarks: &mut Remarks,
) -> Vec<Portion<'a>> {
    if basis == Basis::Cash {
        payments.remark_on_uncounted_payments(ledger, period, remarks);
    }
    let mut timing = Timing { ledger, payments, parties, basis, period, netted: HashMap::new() };
    timing.net_reissues(remarks);
    let mut portions = Vec::new();
    for entry in ledger.entries().filter(LedgerEntry::is_taxable) {
        let of_entry = timing.portions_of(&PaymentHistory::of(entry, ledger, payments), remarks);
        portions
            .extend(of_entry.into_iter().filter(|portion| period.contains(Some(portion.day)) && !portion.is_empty()));
    }
    portions
}

impl<'a> Timing<'a> {
    fn is_in_period(&self, day: Day) -> bool {
        self.period.contains(Some(day))
    }

    /// Whether the tax arises with the payments. For a cancellation or a credit note, the type of its invoice decides.
    fn counts_when_paid(&self, entry: &LedgerEntry) -> bool {
        let credited = self.ledger.credited_by(entry.document).map(|invoice| invoice.document);
        let is_advance = entry.cancels.or(credited).unwrap_or(entry.document).r#type == DocumentType::Advance;
        let is_on_cash = self.basis == Basis::Cash && entry.rule == Some(TaxRule::DOMESTIC);
        entry.flow == Flow::Revenue && (is_advance || is_on_cash)
    }

    fn tax_point_of(&self, entry: &LedgerEntry, document: &Document) -> Option<TaxPoint> {
        let supply = match (entry.flow, entry.rule) {
            (Flow::Revenue, Some(TaxRule::INTRA_EU_SUPPLY)) => Supply::GoodsToEu,
            (Flow::Revenue, _) => Supply::Sale,
            _ if is_eu_service_received(entry, self.parties) => Supply::ServiceFromEu,
            (_, Some(TaxRule::INTRA_EU_ACQUISITION)) => Supply::GoodsFromEu,
            (_, Some(rule)) if rule.is_owed_by_buyer() => Supply::OtherReverseCharge,
            _ => Supply::Purchase,
        };
        let ended = document.service_until.or(document.service_from).or(document.day)?;
        Some(tax_point(supply, document.day.unwrap_or(ended), ended))
    }

    /// Nothing can be taken back before the invoice's own tax has arisen.
    fn day_of_correction(&self, correction: &LedgerEntry, invoice: Option<&Document>) -> Option<Day> {
        let invoice_tax_point = invoice.and_then(|invoice| self.tax_point_of(correction, invoice));
        let day = correction.document.day?;
        Some(invoice_tax_point.map_or(day, |tax_point| tax_point.on.max(day)))
    }

    /// A reduction counts on the day of the cancellation, and an increase in the period of the service.
    fn net_reissues(&mut self, remarks: &mut Remarks) {
        for reissue in reissues::find(self.ledger) {
            let (cancellation, invoice) = (reissue.cancellation, reissue.invoice);
            // A sale that turns out to be exempt is reported for the period of its service, whenever it is billed.
            let lowers_by_its_rule = invoice.rule != cancellation.rule && !reissue.is_increase();
            if lowers_by_its_rule || self.counts_when_paid(&cancellation) || self.counts_when_paid(&invoice) {
                continue;
            }
            let Some(tax_point) = self.tax_point_of(&cancellation, reissue.cancelled) else { continue };
            let Some(cancelled_on) = self.day_of_correction(&cancellation, Some(reissue.cancelled)) else { continue };
            let day = if reissue.is_increase() { tax_point.on } else { cancelled_on };
            self.netted.extend([cancellation, invoice].map(|entry| (entry.document.key(), day)));
            if day.month() < cancelled_on.month() && (self.is_in_period(day) || self.is_in_period(cancelled_on)) {
                let remark = format!(
                    "It replaces a cancelled invoice with a higher amount. The increase counts with the service, on \
                     {day}. If that return was filed already, it needs correcting."
                );
                remarks.add_note(invoice.document, &remark);
            }
        }
    }

    /// Divides one document into portions by the days on which its VAT counts.
    fn portions_of(&self, history: &PaymentHistory<'a>, remarks: &mut Remarks) -> Vec<Portion<'a>> {
        let (entry, document) = (history.entry, history.entry.document);
        if self.counts_when_paid(&entry) {
            history.remark_on_payments(self.period, remarks);
            let mut portions = history.as_paid(self.ledger, self.payments);
            // No money moves for private use, whose tax arises with the use on either basis (§13(1) Nr. 2 UStG).
            if document.r#type == DocumentType::Revenue && document.status.is_unpaid() {
                let open = PortionRange::PrivateUse(history.total(), entry.sums.gross);
                portions
                    .extend(self.tax_point_of(&entry, document).map(|tax_point| history.portion(tax_point.on, open)));
            }
            return portions;
        }
        if document.r#type == DocumentType::CreditNote {
            return self.of_credit_note(history, remarks);
        }
        let on = |day| TaxPoint { on: day, when_paid_from: None };
        let tax_point = match self.netted.get(&document.key()) {
            Some(day) => Some(on(*day)),
            None if document.r#type == DocumentType::Cancellation => self.of_cancellation(&entry, remarks).map(on),
            None => self.tax_point_of(&entry, document),
        };
        entry.day_or_gap(tax_point.map(|tax_point| tax_point.on), remarks);
        let Some(tax_point) = tax_point else { return Vec::new() };
        self.remark_on_sale(history, tax_point.on, remarks);

        let (mut portions, mut rest) = (Vec::new(), PortionRange::Whole);
        if let Some(earliest) = tax_point.when_paid_from.filter(|earliest| *earliest < tax_point.on) {
            for payment in history.instalments.iter().filter(|payment| payment.day < tax_point.on) {
                portions.push(history.portion(payment.day.max(earliest), PortionRange::Paid(*payment)));
                rest = PortionRange::Between(payment.after, entry.sums.gross);
            }
            // A payment that the log lacks can belong in another month only if the document is from an earlier month
            // than its tax.
            if document.day.is_some_and(|issued| issued.month() < tax_point.on.month()) {
                history.remark_on_payments(self.period, remarks);
            }
        }
        history.remark_on_closing(self.period, remarks);
        portions.push(history.portion(tax_point.on, rest));
        portions.extend(history.reduction(tax_point.on));
        portions
    }

    fn of_cancellation(&self, entry: &LedgerEntry, remarks: &mut Remarks) -> Option<Day> {
        let day = self.day_of_correction(entry, entry.cancels)?;
        if self.is_in_period(day) && entry.cancels.is_none() {
            remarks.add_gap(entry.document, "The invoice that it cancels was not found, so its tax rule may be wrong.");
        } else if self.is_in_period(day) && !entry.sums.tax.is_zero() {
            remarks.add_general_note(
                "A cancellation that was not reissued lowers the tax on its own day. If the claim still stands, it \
                 lowers nothing. If nothing was ever supplied, the tax office must agree first (§14c(2) UStG).",
            );
        }
        Some(day)
    }

    /// A credit note counts on its own day as far as it lowers what is still open, and the rest counts when it is
    /// refunded. What was open is judged as of the credit note's day, so that a later payment cannot change a filed
    /// return.
    fn of_credit_note(&self, history: &PaymentHistory<'a>, remarks: &mut Remarks) -> Vec<Portion<'a>> {
        let (ledger, note) = (self.ledger, history.entry);
        let invoice = ledger.credited_by(note.document);
        let day = self.day_of_correction(&note, invoice.map(|invoice| invoice.document));
        let Some((day, issued)) = note.day_or_gap(day, remarks).zip(note.document.day) else { return Vec::new() };
        let lowered = invoice.map_or(note.sums.gross, |invoice| {
            let order = |entry: &LedgerEntry| (entry.document.day, entry.document.id);
            let earlier = ledger.credit_notes_on(invoice.document).filter(|other| order(other) < order(&note));
            let open = PaymentHistory::of(invoice, ledger, self.payments).open_on(issued)
                - earlier.map(|other| other.sums.gross).sum();
            open.max(Money::ZERO).min(note.sums.gross)
        });
        if lowered == note.sums.gross {
            return vec![history.portion(day, PortionRange::Whole)];
        }
        history.remark_on_payments(self.period, remarks);
        let up_to = |refunded: Money| (lowered + refunded).min(note.sums.gross);
        // A later offset settles what was open on the credit note's day, which is in `lowered` already.
        let of_invoice =
            |invoice| PaymentHistory::of(invoice, ledger, self.payments).booked_offsets(ledger, self.payments);
        let mut offsets = invoice.map(of_invoice).unwrap_or_default();
        offsets.retain(|offset| offset.note.document.key() == note.document.key() && offset.on_note.day > issued);
        let refunds = booked_offsets::refunds_without(&history.instalments, &offsets).into_iter().map(|refund| {
            history.portion(refund.day, PortionRange::Between(up_to(refund.before), up_to(refund.after)))
        });
        [history.portion(day, PortionRange::Between(Money::ZERO, lowered))].into_iter().chain(refunds).collect()
    }

    fn remark_on_sale(&self, history: &PaymentHistory, counts_on: Day, remarks: &mut Remarks) {
        let (ledger, entry) = (self.ledger, history.entry);
        let is_early = |day: Day| {
            day.month() < counts_on.month()
                && entry.document.service_until.or(entry.document.service_from) == Some(counts_on)
                && (self.is_in_period(day) != self.is_in_period(counts_on))
        };
        let is_taxed_here = entry.rule == Some(TaxRule::DOMESTIC) && !entry.sums.tax.is_zero();
        if is_taxed_here && history.instalments.iter().any(|instalment| is_early(instalment.day)) {
            let remark = format!(
                "It counts at the end of its service, on {counts_on}, but was paid before. The tax on money received \
                 in advance is due for the month of the payment (§13(1) Nr. 1a UStG)."
            );
            remarks.add_gap(entry.document, &remark);
        }
        let Some(advances) = ledger.advances(entry.document) else { return };
        for advance in advances.invoices.iter().filter_map(|key| ledger.get(*key)) {
            if self.is_in_period(counts_on) && advance.r#type == DocumentType::Advance && advance.status.is_unpaid() {
                let remark = "This advance counts only as far as it is paid, but its order has a final invoice. The \
                              tax on the rest may be due already.";
                remarks.add_note(advance, remark);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_supply_has_its_day() {
        // The day of the document and the end of the service; then the day of the tax, and whether a payment is sooner.
        for (supply, issued, ended, on, may_be_prepaid) in [
            (Supply::Sale, "02.07.2026", "25.06.2026", "25.06.2026", false),
            (Supply::GoodsToEu, "03.11.2026", "28.10.2026", "03.11.2026", false),
            (Supply::GoodsToEu, "05.12.2026", "28.10.2026", "30.11.2026", false),
            (Supply::GoodsFromEu, "05.02.2027", "31.12.2026", "31.01.2027", false),
            (Supply::Purchase, "28.10.2026", "15.11.2026", "15.11.2026", true),
            (Supply::Purchase, "04.11.2026", "31.10.2026", "04.11.2026", true),
            (Supply::ServiceFromEu, "04.11.2026", "31.10.2026", "31.10.2026", true),
            (Supply::ServiceFromEu, "01.11.2026", "31.10.2027", "31.10.2027", true),
            (Supply::OtherReverseCharge, "04.11.2026", "31.10.2026", "04.11.2026", true),
            (Supply::OtherReverseCharge, "04.04.2026", "31.01.2026", "28.02.2026", true),
        ] {
            let day = |text: &str| text.parse::<Day>().expect("a day");
            let found = tax_point(supply, day(issued), day(ended));
            assert_eq!((found.on, found.when_paid_from.is_some()), (day(on), may_be_prepaid), "{supply:?} {issued}");
        }
    }
}
