//! What the guard is told about a change to a document, so that restrictions can apply to it.

use crate::books::{Document, DocumentType, Money};
use crate::guard::Footprint;

/// Returns the footprint of a change to the document itself, which alters the books on the document's date.
pub fn of_document(document: &Document) -> Footprint {
    Footprint {
        records: vec![document.reference()],
        amount: Some(relevant_amount(document)),
        days: document.day.into_iter().collect(),
        ..Footprint::default()
    }
}

/// Returns the footprint of a change that may move a document's date or total. Restrictions hold for both states.
pub fn of_change(before: &Document, after: &Document) -> Footprint {
    let amounts = [before, after].map(relevant_amount);
    Footprint {
        amount: amounts.into_iter().max_by_key(|amount| amount.at_most_in_euros()),
        days: [after.day, before.day].into_iter().flatten().collect(),
        ..of_document(after)
    }
}

/// Returns the amount that a document is about. That is not its total in euros for a reminder or for a foreign draft
/// that sevDesk has yet to convert, because there the total is zero.
pub fn relevant_amount(document: &Document) -> Money {
    if document.awaits_conversion() {
        return document.sums_in_own_currency().gross;
    }
    match document.reminder_total {
        Some(total) if document.r#type == DocumentType::Reminder => total,
        _ => document.sums.gross,
    }
}
