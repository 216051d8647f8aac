//! The address of a record's page in sevDesk's web app. sevDesk does not document these paths.

use serde::Serialize;

use super::{ContactId, Document, DocumentId, DocumentKind, DocumentType, Status};

const WEB_APP: &str = "https://my.sevdesk.de/";

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Link(String);

impl Link {
    pub fn to_contact(id: ContactId) -> Self {
        Self(format!("{WEB_APP}crm/detail/id/{id}"))
    }

    pub fn to_voucher(id: DocumentId) -> Self {
        Self(format!("{WEB_APP}ex/detail/id/{id}"))
    }

    /// Returns `None` for an invoice or order of a type that we do not know, since the type is part of the path.
    pub fn to_document(document: &Document) -> Option<Self> {
        let id = document.id;
        let (area, r#type) = match (document.kind, document.r#type) {
            (DocumentKind::Voucher, _) => return Some(Self::to_voucher(id)),
            (DocumentKind::CreditNote, _) => ("cn", "CN"),
            (DocumentKind::Invoice, DocumentType::Invoice) => ("fi", "RE"),
            (DocumentKind::Invoice, DocumentType::Partial) => ("fi", "TR"),
            (DocumentKind::Invoice, DocumentType::Advance) => ("fi", "AR"),
            (DocumentKind::Invoice, DocumentType::Final) => ("fi", "ER"),
            (DocumentKind::Invoice, DocumentType::Cancellation) => ("fi", "SR"),
            (DocumentKind::Invoice, DocumentType::Reminder) => ("fi", "MA"),
            (DocumentKind::Invoice, DocumentType::Template) => ("fi", "WKR"),
            (DocumentKind::Order, DocumentType::Offer) => ("om", "AN"),
            (DocumentKind::Order, DocumentType::Confirmation) => ("om", "AB"),
            (DocumentKind::Order, DocumentType::DeliveryNote) => ("om", "LI"),
            (DocumentKind::Invoice | DocumentKind::Order, _) => return None,
        };
        let page = if document.status == Status::Draft { "edit" } else { "detail" };
        Some(Self(format!("{WEB_APP}{area}/{page}/type/{type}/id/{id}")))
    }

    pub fn leads_into_sevdesk(address: &str) -> bool {
        address.starts_with(WEB_APP)
    }
}
