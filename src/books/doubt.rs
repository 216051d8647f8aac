//! Works out from its order whether the total of a final invoice includes its advances, or whether that is in doubt.

pub use super::document::OpenAmountDoubt;
use super::{Document, DocumentType, Money, Status};

/// How much of a final invoice's total its advances have billed already.
///
/// sevDesk does not say, so the order decides: either the advances were deducted from the total, or the total is that
/// of the whole order.
pub fn billed_before(
    invoice: &Document,
    order: &Document,
    invoices_of_order: &[Document],
) -> Result<Money, OpenAmountDoubt> {
    let advances = invoices_of_order
        .iter()
        .filter(|other| is_finished_advance_or_partial(other))
        .map(|other| other.sums.gross)
        .sum();
    if !includes_advances(invoice, order, advances)? {
        Ok(Money::ZERO)
    } else if invoice.paid < advances {
        Ok(advances)
    } else {
        // A `paid` that is at least as large as the advances may or may not include them.
        Err(OpenAmountDoubt::Advances)
    }
}

pub fn is_finished_advance_or_partial(invoice: &Document) -> bool {
    matches!(invoice.r#type, DocumentType::Advance | DocumentType::Partial)
        && !matches!(invoice.status, Status::Draft | Status::Cancelled)
}

/// Whether the total of a final invoice is that of the whole order, so that it still includes its advances.
pub fn includes_advances(invoice: &Document, order: &Document, advances: Money) -> Result<bool, OpenAmountDoubt> {
    if advances.is_zero() || invoice.sums.gross + advances == order.sums.gross {
        Ok(false)
    } else if invoice.sums.gross == order.sums.gross {
        Ok(true)
    } else {
        Err(OpenAmountDoubt::Advances)
    }
}
