//! A document as a file: its picture, its PDF, and its form as an e-invoice.

pub(super) mod einvoice_preflight;
mod preview;
mod save;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::{Document, DocumentId, DocumentKind, Status};
use crate::settings::Toolset::{Invoices, Meta};
use crate::tools::framework::tool::{About, Tool};

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::read(
            Meta,
            About {
                name: "sevdesk_document_preview",
                title: "Show a document",
                description: "One page of a document, or of a voucher's receipt, as an image. A draft stays a draft.",
            },
            preview::run,
        ),
        Tool::read(
            Meta,
            About {
                name: "sevdesk_document_save",
                title: "Save a document",
                description: "Save a document's PDF, an e-invoice's XML or a voucher's receipt as a file for the user.",
            },
            save::run,
        )
        .saving_files(),
        Tool::read(
            Invoices,
            About {
                name: "sevdesk_invoice_einvoice_preflight",
                title: "Check for e-invoicing",
                description: "What an invoice lacks to be an XRechnung (E-Rechnung), and how to fix it.",
            },
            einvoice_preflight::run,
        ),
    ]
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum DocumentKindArg {
    Invoice,
    CreditNote,
    Order,
    Voucher,
}

impl From<DocumentKindArg> for DocumentKind {
    fn from(kind: DocumentKindArg) -> Self {
        match kind {
            DocumentKindArg::Invoice => Self::Invoice,
            DocumentKindArg::CreditNote => Self::CreditNote,
            DocumentKindArg::Order => Self::Order,
            DocumentKindArg::Voucher => Self::Voucher,
        }
    }
}

/// Which document a result is about.
#[derive(Serialize)]
struct DocumentLabel {
    kind: DocumentKind,
    id: DocumentId,
    number: Option<String>,
    draft: bool,
}

impl DocumentLabel {
    fn of(document: Document) -> Self {
        Self { kind: document.kind, id: document.id, number: document.number, draft: document.status == Status::Draft }
    }
}
