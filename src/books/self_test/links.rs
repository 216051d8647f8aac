//! How final invoices, credit notes and cancellations relate to the documents that they refer to.

use super::check_result::CheckResult;
use super::{Evidence, ReadResult};
use crate::books::doubt::{includes_advances, is_finished_advance_or_partial};
use crate::books::{Document, DocumentKind, DocumentType, Money, Status};

impl Evidence {
    fn finished_of_type(&self, r#type: DocumentType) -> impl Iterator<Item = &Document> {
        self.finished_documents().filter(move |document| document.r#type == r#type)
    }

    /// Every cancellation needs an invoice, but a credit note needs one only if it is on a sale.
    pub(super) fn lacks_its_invoice(&self, document: &Document) -> bool {
        let needs_invoice = match document.r#type {
            DocumentType::CreditNote => self.codes_of(&document.reference()).booking_category.is("UNDERACHIEVEMENT"),
            other => other == DocumentType::Cancellation,
        };
        needs_invoice && !matches!(document.origin, Some((DocumentKind::Invoice, _)))
    }
}

/// A final invoice may deduct its advances or include them, as long as the order shows which it does.
pub fn final_invoices(evidence: &Evidence) -> ReadResult<CheckResult> {
    let mut observations = evidence.observations_for(&[DocumentKind::Invoice, DocumentKind::Order]);
    let invoices = evidence.ledger.documents();
    for invoice in evidence.finished_of_type(DocumentType::Final).filter(|invoice| invoice.status != Status::Cancelled)
    {
        if invoice.origin.is_none() {
            observations.add_fault("a final invoice that names no order", invoice.reference());
            continue;
        }
        let Some(order) = evidence.orders.iter().find(|order| Some(order.key()) == invoice.origin) else { continue };
        let advances =
            invoices.iter().filter(|other| other.origin == invoice.origin && is_finished_advance_or_partial(other));
        let advances: Money = advances.map(|advance| advance.sums.gross).sum();
        let has_all_advances =
            evidence.completeness_of(DocumentKind::Invoice).is_ok() && order.day >= Some(evidence.since);
        match includes_advances(invoice, order, advances) {
            _ if advances.is_zero() => {}
            Ok(false) => observations.add_passed("final invoices whose total deducts the advances"),
            Ok(true) => observations.add_passed("final invoices whose total includes the advances"),
            Err(_) if has_all_advances => {
                observations.add_fault(
                    "a final invoice that is neither its whole order nor the rest of it",
                    invoice.reference(),
                );
            }
            Err(_) => {}
        }
    }
    Ok(observations.into_result("No recent final invoice was read together with its order and its advances."))
}

pub fn credit_notes(evidence: &Evidence) -> ReadResult<CheckResult> {
    let mut observations = evidence.observations_for(&[DocumentKind::CreditNote]);
    for note in evidence.finished_of_type(DocumentType::CreditNote) {
        let codes = evidence.codes_of(&note.reference());
        let outcome = match note.origin {
            Some((DocumentKind::Invoice, _)) if codes.has_ref_src_invoice => {
                Ok("credit notes that name their invoice in `refSrcInvoice`")
            }
            Some((DocumentKind::Invoice, _)) => Ok("credit notes that name their invoice only in `origin`"),
            _ if evidence.lacks_its_invoice(note) => Err("a credit note on a sale that names no invoice"),
            _ => continue,
        };
        observations.add(outcome, note.reference());
    }
    Ok(observations.into_result("There is no recent credit note on an invoice."))
}

pub fn cancellations(evidence: &Evidence) -> ReadResult<CheckResult> {
    let mut observations = evidence.observations_for(&[DocumentKind::Invoice]);
    for cancellation in evidence.finished_of_type(DocumentType::Cancellation) {
        let outcome = match cancellation.origin.map(|origin| evidence.ledger.get(origin)) {
            None => Err("a cancellation that names no invoice"),
            Some(None) => continue,
            Some(Some(invoice)) if invoice.status != Status::Cancelled => {
                Err("a cancellation whose invoice does not look paid with nothing paid")
            }
            Some(Some(invoice)) if invoice.sums != -cancellation.sums => {
                Err("a cancellation that is not the negative of its invoice")
            }
            Some(Some(_)) => Ok("cancellations that mirror their invoice"),
        };
        observations.add(outcome, cancellation.reference());
    }
    Ok(observations.into_result("No recent cancellation was read together with its invoice."))
}
