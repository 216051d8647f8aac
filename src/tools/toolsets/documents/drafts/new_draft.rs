//! What every new sales draft shares, whether it is written from scratch, copied, or made to recur.

use super::fields::DraftFields;
use super::positions::{PositionArgs, PositionEdits};
use super::{checks, compare, e_invoice, preview, recipient};
use crate::books::draft::SalesDraft;
use crate::books::sales::drafting::looks_like_duplicate;
use crate::books::sales::terms;
use crate::books::{Company, ContactId, Document, DocumentId, DocumentKind, FullDocument, RecordRef, Status};
use crate::digest::digest;
use crate::error::Result;
use crate::guard::{AppliedChange, Footprint, PreparedChange, Preview, RemainingWork, Unhashed};
use crate::language::Language;
use crate::sevdesk::{Listing, Reader, Writer};
use crate::tools::toolsets::documents::lookalikes::nearby_documents;
use crate::tools::toolsets::documents::view::DocumentDetail;
use crate::tools::toolsets::documents::{footprint, naming};

/// Fills a blank document in for a contact, and checks the result.
pub async fn from_blank(
    sevdesk: &Reader,
    company: &Company,
    document: Document,
    contact: ContactId,
    positions: &[PositionArgs],
    fields: &DraftFields,
) -> Result<SalesDraft> {
    let (units, author) = tokio::try_join!(sevdesk.units(), recipient::author(sevdesk))?;
    let after = FullDocument { document, positions: Vec::new(), discounts: Vec::new(), units: units.rows };
    let mut draft = SalesDraft::new(after, author, fields.language);
    let contact = recipient::address_to(sevdesk, &mut draft, contact).await?;
    let document = &mut draft.after.document;
    if document.kind == DocumentKind::Invoice {
        let days = terms::days_to_pay(contact.days_to_pay, company.days_to_pay);
        document.due = document.day.map(|day| day.plus_days(days));
    }
    fields.apply(sevdesk, company, &mut draft, PositionEdits::all(positions)).await?;
    checks::check_draft(sevdesk, company, &draft.after).await?;
    Ok(draft)
}

#[derive(Hash)]
pub struct NewDraftPlan {
    pub draft: SalesDraft,
    /// The similar documents that exist beforehand. If sevDesk's reply gets lost, they must not be taken for the new
    /// one.
    existing_ids: Unhashed<Vec<DocumentId>>,
}

impl NewDraftPlan {
    /// Adds the draft to `preview`, and looks for a document that it would duplicate.
    pub async fn prepare(
        sevdesk: &Reader,
        language: Language,
        draft: SalesDraft,
        mut preview: Preview,
    ) -> Result<PreparedChange<Self>> {
        let document = &draft.after.document;
        preview::add_draft(&mut preview, sevdesk, language, &draft).await?;
        let Listing { rows: nearby_documents, gaps } = nearby_documents(sevdesk, document).await?;
        let duplicate = nearby_documents.iter().find(|other| looks_like_duplicate(document, other));
        let mut footprint = Footprint {
            records: Vec::new(),
            effect_hash: Some(digest(&draft)),
            likely_duplicate: duplicate.map(|duplicate| {
                format!(
                    "The {} has the same contact and total, and nearly the same date.",
                    naming::for_model(duplicate)
                )
            }),
            duplicate_search_has_gaps: !gaps.is_empty(),
            ..footprint::of_document(document)
        };
        e_invoice::add_to_footprint(&mut footprint, &draft);
        let existing_ids = Unhashed(nearby_documents.iter().map(|other| other.id).collect());
        Ok(PreparedChange { preview, footprint, plan: Self { draft, existing_ids } })
    }

    pub async fn execute(&self, sevdesk: &Writer) -> Result<()> {
        sevdesk.save_draft(&self.draft).await
    }

    async fn find_unconfirmed(&self, sevdesk: &Reader) -> Result<Option<Document>> {
        let expected = &self.draft.after.document;
        let is_ours = |other: &Document| {
            !self.existing_ids.0.contains(&other.id)
                && other.status == Status::Draft
                && looks_like_duplicate(expected, other)
        };
        Ok(nearby_documents(sevdesk, expected).await?.rows.into_iter().find(is_ours))
    }

    /// Returns the draft as sevDesk holds it, if it was saved.
    pub async fn read_saved(&self, sevdesk: &Reader, confirmed: &[RecordRef]) -> Result<Option<FullDocument>> {
        let kind = self.draft.after.document.kind;
        let confirmed_draft = confirmed.iter().find(|record| record.object_name == kind.object_name());
        let created = match confirmed_draft.and_then(|record| record.id.parse().ok()) {
            Some(id) => Some(DocumentId(id)),
            None => self.find_unconfirmed(sevdesk).await?.map(|ours| ours.id),
        };
        match created {
            Some(id) => FullDocument::read(sevdesk, kind, id).await.map(Some),
            None => Ok(None),
        }
    }

    pub async fn read_back(
        &self,
        sevdesk: &Reader,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<DocumentDetail>>> {
        let Some(saved) = self.read_saved(sevdesk, confirmed).await? else { return Ok(None) };
        let printed_in = compare::language_if_set(sevdesk, &self.draft, &saved).await?;
        Ok(Some(compare::applied_change(&self.draft, &saved, printed_in)))
    }

    pub async fn partly_applied_records(&self, sevdesk: &Reader) -> Result<Vec<RecordRef>> {
        e_invoice::partly_applied_records(sevdesk, &self.draft).await
    }

    /// The language is set after saving, so a draft that is there lacks only that.
    pub async fn remaining_work(&self, sevdesk: &Reader) -> Option<RemainingWork> {
        self.draft.language?;
        Some(compare::language_left_to_set(&self.find_unconfirmed(sevdesk).await.ok()??))
    }
}
