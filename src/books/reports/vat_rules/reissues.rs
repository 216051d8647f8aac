//! Cancelled invoices that were issued again, corrected, for the same service.

use std::collections::HashMap;

use crate::books::reports::{Ledger, LedgerEntry};
use crate::books::{Day, Document, DocumentType};

/// An invoice that comes later than this after a cancellation is taken for new business.
pub const MAX_DAYS_TO_REISSUE: i32 = 60;

pub struct Reissue<'a> {
    pub cancelled: &'a Document,
    pub cancellation: LedgerEntry<'a>,
    pub invoice: LedgerEntry<'a>,
}

impl Reissue<'_> {
    /// Whether the new invoice has more tax than the cancelled one, or the same tax and a higher net sum.
    pub fn is_increase(&self) -> bool {
        let (before, after) = (self.cancellation.sums, self.invoice.sums);
        let before = if self.cancellation.reverses { before } else { -before };
        (after.tax, after.net) > (before.tax, before.net)
    }
}

pub fn service(document: &Document) -> (Option<Day>, Option<Day>) {
    let from = document.service_from.or(document.day);
    (from, document.service_until.or(from))
}

/// The oldest cancellation comes first. No invoice is taken to replace two.
pub fn find(ledger: &Ledger) -> Vec<Reissue<'_>> {
    let mut cancellations: Vec<_> = ledger.entries().filter_map(|entry| Some((entry.cancels?, entry))).collect();
    cancellations.sort_by_key(|(_, cancellation)| (cancellation.document.day, cancellation.document.id));
    let mut by_service: HashMap<_, Vec<LedgerEntry>> =
        cancellations.iter().map(|(cancelled, _)| (service(cancelled), Vec::new())).collect();
    for entry in ledger.entries() {
        if matches!(entry.document.r#type, DocumentType::Invoice | DocumentType::Partial | DocumentType::Final)
            && let Some(invoices) = by_service.get_mut(&service(entry.document))
        {
            invoices.push(entry);
        }
    }
    let mut reissues = Vec::new();
    for (cancelled, cancellation) in cancellations {
        let replaces = |invoice: &Document| {
            let days = invoice.day.zip(cancellation.document.day).map(|(issued, undone)| issued.days_since(undone));
            // An invoice that was there before the cancelled one cannot be its correction.
            invoice.id > cancelled.id
                && invoice.party.is_same_as(&cancelled.party)
                && days.is_some_and(|days| (0..=MAX_DAYS_TO_REISSUE).contains(&days))
        };
        let Some(invoices) = by_service.get_mut(&service(cancelled)) else { continue };
        let fitting = invoices.iter().enumerate().filter(|(_, invoice)| replaces(invoice.document));
        if let Some((index, _)) = fitting.min_by_key(|(_, invoice)| (invoice.document.day, invoice.document.id)) {
            reissues.push(Reissue { cancelled, cancellation, invoice: invoices.swap_remove(index) });
        }
    }
    reissues
}
