//! On which day a document counts for VAT.

use serde::{Deserialize, Serialize};

use crate::books::reports::settlement::Settlement;
use crate::books::reports::shares::Extent;
use crate::books::reports::{Entry, Flow, Ledger, Payments, Portion, Remarks};
use crate::books::{Day, Document, DocumentType, Period, TaxRule};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    Accrual,
    Cash,
}

enum Counts {
    WhenPaid,
    On(Option<Day>),
}

struct Timing<'a, 'b> {
    ledger: &'a Ledger,
    payments: &'b Payments,
    basis: Basis,
}

pub fn portions<'a>(
    ledger: &'a Ledger,
    payments: &Payments,
    period: Period,
    basis: Basis,
    remarks: &mut Remarks,
) -> Vec<Portion<'a>> {
    if basis == Basis::Cash {
        payments.name_strays(ledger, period, remarks);
    }
    let timing = Timing { ledger, payments, basis };
    let mut portions = Vec::new();
    for entry in ledger.entries().filter(Entry::is_business) {
        let settlement = Settlement::of(entry, ledger, payments);
        let Counts::On(day) = timing.of(&entry) else {
            portions.extend(settlement.payments(period, remarks));
            continue;
        };
        let Some(day) = entry.day_or_gap(day, remarks) else { continue };
        if period.contains(Some(day)) {
            portions.push(Portion { entry, day, extent: Extent::Whole });
            remark_on_open_advances(ledger, entry.document, remarks);
        }
        portions.extend(settlement.skonto(period, remarks));
        if entry.document.r#type == DocumentType::Cancellation {
            remark_on_cancellation(&entry, day, period, remarks);
        }
    }
    portions
}

impl Timing<'_, '_> {
    fn of(&self, entry: &Entry) -> Counts {
        let document = entry.cancels.unwrap_or(entry.document);
        let is_taxed_when_paid = self.basis == Basis::Cash && entry.rule == Some(TaxRule::DOMESTIC);
        match document.r#type {
            _ if entry.flow == Flow::Expense => Counts::On(document.day),
            _ if is_taxed_when_paid => Counts::WhenPaid,
            DocumentType::Advance => Counts::WhenPaid,
            DocumentType::CreditNote if self.is_refund(document) => Counts::WhenPaid,
            DocumentType::CreditNote => Counts::On(document.day),
            _ => Counts::On(document.service_until.or(document.service_from).or(document.day)),
        }
    }

    /// Judged as of the note's own day, so that a later payment cannot change a filed return.
    fn is_refund(&self, note: &Document) -> bool {
        self.ledger.credited_by(note).zip(note.day).is_some_and(|(invoice, day)| {
            invoice.document.r#type == DocumentType::Advance
                || Settlement::of(invoice, self.ledger, self.payments).was_paid_by(day)
        })
    }
}

fn remark_on_open_advances(ledger: &Ledger, invoice: &Document, remarks: &mut Remarks) {
    let advances =
        ledger.advances(invoice).into_iter().flat_map(|advances| &advances.invoices).filter_map(|key| ledger.get(*key));
    for advance in advances.filter(|advance| advance.r#type == DocumentType::Advance && advance.status.is_unpaid()) {
        remarks.note(advance, "This advance counts only as far as it is paid, but its order has a final invoice. The tax on the rest may be due already.");
    }
}

fn remark_on_cancellation(entry: &Entry, counted_on: Day, period: Period, remarks: &mut Remarks) {
    let Some(issued) = entry.document.day else { return };
    let (counts_here, issued_here) = (period.contains(Some(counted_on)), period.contains(Some(issued)));
    if entry.cancels.is_none() && (counts_here || issued_here) {
        remarks.gap(entry.document, "The invoice that it cancels was not found, so it is counted by its own dates.");
    } else if counts_here != issued_here && counted_on < issued {
        let remark = format!(
            "This cancellation of {issued} counts with its invoice, on {counted_on}. If that return was filed already, it needs correcting."
        );
        remarks.note(entry.document, &remark);
    }
}
