//! Finds the sales documents that a draft may duplicate.

use super::naming;
use crate::books::sales::drafting::{self, looks_like_duplicate};
use crate::books::sales::recurring;
use crate::books::{Day, Document, DocumentKind, DocumentType, Status};
use crate::error::Result;
use crate::guard::WarningAboutOther;
use crate::language::{Language, say};
use crate::sevdesk::{DocumentQuery, Listing, Reader};

/// Fetches the contact's documents of this type from around the same day.
pub async fn nearby_documents(sevdesk: &Reader, document: &Document) -> Result<Listing<Document>> {
    let period = drafting::duplicate_period(document);
    let query =
        DocumentQuery { period, contact: document.party.id, r#type: Some(document.r#type), ..DocumentQuery::default() };
    sevdesk.documents(document.kind, &query).await
}

/// Fetches the recurring invoices of this document's contact.
pub async fn recurring_invoices(sevdesk: &Reader, document: &Document) -> Result<Vec<Document>> {
    let query =
        DocumentQuery { contact: document.party.id, r#type: Some(DocumentType::Template), ..DocumentQuery::default() };
    sevdesk.documents(DocumentKind::Invoice, &query).await?.require_complete()
}

/// Finds an invoice to the same contact over the same total, whose service covers `day`.
pub async fn invoice_for_day(sevdesk: &Reader, document: &Document, day: Day) -> Result<Option<Document>> {
    let query =
        DocumentQuery { contact: document.party.id, r#type: Some(DocumentType::Invoice), ..DocumentQuery::default() };
    let invoices = sevdesk.documents(DocumentKind::Invoice, &query).await?.require_complete()?;
    Ok(invoices.into_iter().find(|other| recurring::bills_day_alike(other, document, day)))
}

/// Warns if a document like this draft has been issued. The model can create such a draft unasked, so finalizing may be
/// the first time that the user hears of it.
pub async fn about_issued_lookalike(
    sevdesk: &Reader,
    language: Language,
    draft: &Document,
) -> Result<Option<WarningAboutOther>> {
    if draft.r#type == DocumentType::Reminder {
        return Ok(None);
    }
    let Listing { rows, gaps } = nearby_documents(sevdesk, draft).await?;
    let issued = rows.iter().find(|other| other.status != Status::Draft && looks_like_duplicate(draft, other));
    let text = match issued.map(|other| naming::for_user(language, other)) {
        Some(name) => Some(say!(
            language,
            "The {name} has the same contact and total, and nearly the same date.",
            "{name} hat denselben Kontakt, denselben Betrag und fast dasselbe Datum."
        )),
        None => (!gaps.is_empty()).then(|| {
            say!(
                language,
                "Some of this contact's documents could not be read, so one like this may have been issued already.",
                "Einige Dokumente dieses Kontakts ließen sich nicht lesen. Ein gleiches kann schon ausgestellt sein."
            )
        }),
    };
    Ok(text.map(|text| WarningAboutOther::new(text, issued.map(Document::reference))))
}
