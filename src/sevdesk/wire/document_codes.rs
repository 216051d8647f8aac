//! sevDesk's codes for the kinds, types and statuses of documents, and for the ways of sending them.

use super::row::Reference;
use super::scalar::Scalar;
use crate::books::{DocumentId, DocumentKind, DocumentType, SentVia, Status};

pub const INVOICE_TYPES: [(&str, DocumentType); 7] = [
    ("RE", DocumentType::Invoice),
    ("TR", DocumentType::Partial),
    ("AR", DocumentType::Advance),
    ("ER", DocumentType::Final),
    ("SR", DocumentType::Cancellation),
    ("MA", DocumentType::Reminder),
    ("WKR", DocumentType::Template),
];

pub const ORDER_TYPES: [(&str, DocumentType); 3] =
    [("AN", DocumentType::Offer), ("AB", DocumentType::Confirmation), ("LI", DocumentType::DeliveryNote)];

pub const SEND_TYPES: [(&str, SentVia); 4] =
    [("VPDF", SentVia::Download), ("VM", SentVia::Email), ("VP", SentVia::Post), ("VPR", SentVia::Print)];

pub fn status_codes(kind: DocumentKind) -> &'static [(u16, Status)] {
    use Status::*;
    match kind {
        DocumentKind::Invoice => &[(50, Inactive), (100, Draft), (200, Open), (750, PartlyPaid), (1000, Paid)],
        DocumentKind::CreditNote => &[(100, Draft), (200, Open), (750, PartlyPaid), (1000, Paid)],
        DocumentKind::Order => {
            &[(100, Draft), (200, Sent), (300, Rejected), (500, Accepted), (750, PartlyInvoiced), (1000, Invoiced)]
        }
        // The code 150 means that a bank transfer was started and has not been booked.
        DocumentKind::Voucher => &[(50, Draft), (100, Open), (150, Open), (750, PartlyPaid), (1000, Paid)],
    }
}

/// The codes under which sevDesk lists the documents that have one of these statuses.
pub fn codes_of_documents(kind: DocumentKind, statuses: &[Status]) -> Vec<u16> {
    let is_wanted = |status| statuses.contains(&status);
    let may_match = |listed_status| {
        is_wanted(listed_status)
            || (listed_status == Status::Open && is_wanted(Status::PartlyPaid))
            || (listed_status == Status::Paid && is_wanted(Status::Cancelled))
    };
    status_codes(kind).iter().filter(|(_, listed_status)| may_match(*listed_status)).map(|(code, _)| *code).collect()
}

pub fn type_code(r#type: DocumentType) -> Option<&'static str> {
    let credit_notes = [("CN", DocumentType::CreditNote), ("CN", DocumentType::Commission)];
    INVOICE_TYPES
        .iter()
        .chain(&ORDER_TYPES)
        .chain(&credit_notes)
        .find(|(_, known)| *known == r#type)
        .map(|(code, _)| *code)
}

pub fn send_type_code(via: SentVia) -> Option<&'static str> {
    SEND_TYPES.iter().find(|(_, known)| *known == via).map(|(code, _)| *code)
}

pub fn decode<T: Copy>(table: &[(&str, T)], code: &Scalar) -> Option<T> {
    table.iter().find(|(known, _)| Some(*known) == code.as_str()).map(|(_, value)| *value)
}

pub fn kind_named(object_name: &Scalar) -> Option<DocumentKind> {
    DocumentKind::ALL.into_iter().find(|kind| Some(kind.object_name()) == object_name.as_str())
}

pub fn document_of(reference: Option<Reference>) -> Option<(DocumentKind, DocumentId)> {
    let reference = reference?;
    Some((kind_named(&reference.object_name)?, DocumentId(reference.id.id()?)))
}
