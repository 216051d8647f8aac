//! Whether a final invoice's head still includes the advances billed before it.
//!
//! sevDesk does not say, so the order decides: the advances are either missing from the head,
//! or the head is the whole order.

use super::{Document, DocumentType, Money, Status};

/// The part of the head that earlier invoices have billed already. `None` if it cannot be told.
pub fn billed_before(invoice: &Document, order: &Document, invoices_of_order: &[Document]) -> Option<Money> {
    let advances: Money = invoices_of_order
        .iter()
        .filter(|other| matches!(other.r#type, DocumentType::Advance | DocumentType::Partial))
        .filter(|other| !matches!(other.status, Status::Draft | Status::Cancelled))
        .map(|other| other.sums.gross)
        .sum();
    if advances.is_zero() || invoice.sums.gross + advances == order.sums.gross {
        Some(Money::ZERO)
    } else if invoice.sums.gross == order.sums.gross && invoice.paid.is_zero() {
        // With a payment on it, `paid` may or may not hold the advances.
        Some(advances)
    } else {
        None
    }
}
