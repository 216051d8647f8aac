//! Derives a draft from another document, such as an invoice from an order.

use reqwest::Method;
use serde_json::{Value, json};

use super::drafts::{minimal_draft_json, save_request};
use super::json::{new_document_id, reference};
use crate::books::{Document, DocumentId, DocumentKind, Money};
use crate::error::{Error, Outcome, Result};
use crate::sevdesk::client::Writer;
use crate::sevdesk::read::documents::field_name;
use crate::sevdesk::request::Request;

/// The documents that sevDesk's `Factory` endpoints can derive from another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Derivation {
    Confirmation,
    DeliveryNote,
    /// An invoice for the whole order, or for all that earlier invoices have left of it.
    Invoice,
    Advance {
        gross: Money,
    },
    Partial {
        gross: Money,
    },
    CreditNote,
    Reminder,
}

impl Derivation {
    pub fn kind(self) -> DocumentKind {
        match self {
            Self::Confirmation | Self::DeliveryNote => DocumentKind::Order,
            Self::CreditNote => DocumentKind::CreditNote,
            _ => DocumentKind::Invoice,
        }
    }

    fn request(self, source: &Document) -> Request {
        let (name, origin) = (field_name(source.kind), reference(source.kind.object_name(), source.id));
        let factory =
            |action: &str| Request::new(Method::POST, format!("/{}/Factory/{action}", self.kind().object_name()));
        let with_query = |action| factory(action).reference(name, source.kind.object_name(), Some(source.id));
        let invoice_for_amount = |code, gross| {
            factory("createInvoiceFromOrder")
                .body(json!({name: origin, "type": "gross", "amount": gross, "partialType": code}))
        };
        match self {
            Self::Confirmation => with_query("createContractNoteFromOrder").body(origin),
            Self::DeliveryNote => with_query("createPackingListFromOrder").body(origin),
            Self::Invoice => factory("createInvoiceFromOrder").body(json!({name: origin, "partialType": "RE"})),
            Self::Advance { gross } => invoice_for_amount("AR", gross),
            Self::Partial { gross } => invoice_for_amount("TR", gross),
            Self::CreditNote => factory("createFromInvoice").body(json!({name: origin})),
            Self::Reminder => with_query("createInvoiceReminder").body(json!({name: origin})),
        }
    }
}

impl Writer {
    /// Derives a draft from `source`. The new document is the first of the affected records.
    pub async fn derive(&self, source: &Document, derivation: Derivation) -> Result<DocumentId> {
        let kind = derivation.kind();
        let id = new_document_id(&self.send(&derivation.request(source)).await?, kind)?;
        self.mark_affected(kind.reference(id));
        if source.kind == DocumentKind::Order
            && self
                .reader()
                .read_document_row(source.kind, source.id)
                .await
                .is_ok_and(|now| now.status != source.status)
        {
            self.mark_affected(source.reference());
        }
        if kind == DocumentKind::Invoice {
            return Ok(id);
        }
        self.claim_number(kind, id).await.map(|()| id).map_err(|error| {
            let message = format!(
                "The draft was created, but its number could not be reserved, so sevDesk may hand it out again. Delete \
                 the draft and create it anew. {error}"
            );
            let outcome = if error.outcome.is_none_or(|outcome| outcome == Outcome::NotApplied) {
                Outcome::NotApplied
            } else {
                Outcome::UnknownMidway
            };
            Error { message, ..error }.with_outcome(outcome)
        })
    }

    /// Reserves a number for a derived draft. sevDesk gives such a draft the next number without advancing its counter.
    async fn claim_number(&self, kind: DocumentKind, id: DocumentId) -> Result<()> {
        let created = self.reader().read_document_row(kind, id).await?;
        let number = self.reserve_number(&created).await?;
        if created.number.as_ref() != Some(&number) {
            self.send(&save_request(
                kind,
                minimal_draft_json(kind, Some(id), Some(&number)),
                [const { Value::Null }; 4],
            ))
            .await?;
        }
        Ok(())
    }
}
