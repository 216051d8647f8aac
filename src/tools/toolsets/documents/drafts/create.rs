//! The `…_create_draft` tools for invoices, credit notes and orders.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::fields::DraftFields;
use super::positions::{self, PositionArgs};
use super::{checks, compare, e_invoice, preview, recipient};
use crate::books::draft::SalesDraft;
use crate::books::sales::drafting::{self, looks_like_duplicate};
use crate::books::sales::{credit, terms};
use crate::books::{
    Company, ContactId, Day, Document, DocumentId, DocumentKind, DocumentType, FullDocument, RecordRef, Status,
};
use crate::digest::digest;
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview, Unhashed};
use crate::language::{Language, say};
use crate::sevdesk::{Listing, Reader, Writer};
use crate::tools::framework::arguments::group;
use crate::tools::toolsets::documents::lookalikes::nearby_documents;
use crate::tools::toolsets::documents::view::DocumentDetail;
use crate::tools::toolsets::documents::{company, footprint, naming, previews};

pub struct CreateDraft {
    pub kind: DocumentKind,
}

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    contact_id: ContactId,
    #[schemars(length(max = 100))]
    positions: Vec<PositionArgs>,
    #[schemars(with = "Option<String>")]
    r#type: Option<DocumentType>,
    /// The invoice that it credits
    invoice_id: Option<DocumentId>,
    #[serde(flatten, deserialize_with = "group")]
    fields: DraftFields,
}

#[derive(Hash)]
pub struct NewDraftPlan {
    draft: SalesDraft,
    /// The similar documents that exist beforehand. If sevDesk's reply gets lost, they must not be taken for the new
    /// one.
    existing_ids: Unhashed<Vec<DocumentId>>,
}

impl CreateDraft {
    async fn blank(&self, sevdesk: &Reader, company: &Company, args: &Args) -> Result<Document> {
        let r#type = args.r#type.unwrap_or(match self.kind {
            DocumentKind::CreditNote => DocumentType::CreditNote,
            DocumentKind::Order => DocumentType::Offer,
            _ => DocumentType::Invoice,
        });
        let day = args.fields.date.unwrap_or_else(Day::today);
        let mut document = drafting::new_draft(self.kind, r#type, day, company.small_business);
        document.header = Some(naming::noun(Language::German, r#type).to_owned());
        match (r#type, args.invoice_id) {
            (DocumentType::CreditNote, Some(id)) => {
                credit::link_to_invoice(&mut document, &sevdesk.document(DocumentKind::Invoice, id).await?);
            }
            (DocumentType::CreditNote, None) => {
                return Err(Error::validation(
                    "`invoiceId` is required: a credit note lowers one invoice. For a commission that you pay, set \
                     `type` to commission.",
                ));
            }
            (_, Some(_)) => return Err(Error::validation("A commission credits no invoice. Leave `invoiceId` out.")),
            (_, None) => {}
        }
        Ok(document)
    }

    async fn draft(&self, sevdesk: &Reader, args: &Args) -> Result<SalesDraft> {
        let company = company::writable_company(sevdesk).await?;
        let (document, units, author) =
            tokio::try_join!(self.blank(sevdesk, &company, args), sevdesk.units(), recipient::author(sevdesk))?;
        let after = FullDocument { document, positions: Vec::new(), discounts: Vec::new(), units: units.rows };
        let mut draft = SalesDraft { before: None, after, recipient: None, author: Some(author), e_invoice: None };
        let contact = recipient::address_to(sevdesk, &mut draft, args.contact_id).await?;
        if self.kind == DocumentKind::Invoice {
            let document = &mut draft.after.document;
            let days = terms::days_to_pay(contact.days_to_pay, company.days_to_pay);
            document.due = document.day.map(|day| day.plus_days(days));
        }
        args.fields.apply(sevdesk, &mut draft).await?;
        let entries = args.positions.iter().map(|position| (position, None)).collect();
        draft.after.positions = positions::resolve(sevdesk, &draft.after, "positions", entries).await?;
        draft.update_totals();
        checks::check_draft(sevdesk, &company, &draft.after).await?;
        Ok(draft)
    }
}

#[async_trait]
impl Change for CreateDraft {
    type Args = Args;
    type Plan = NewDraftPlan;
    type Record = DocumentDetail;
    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<NewDraftPlan>> {
        let draft = self.draft(sevdesk, args).await?;
        let document = &draft.after.document;
        let noun = naming::noun(language, document.r#type);
        let mut preview = Preview::new(
            say!(language, "Draft {noun}", "{noun} entwerfen"),
            say!(language, "Create a new {noun} draft.", "{noun} als Entwurf anlegen."),
            previews::draft_is_not_binding(language),
        );
        preview::add_draft(&mut preview, sevdesk, language, &draft).await?;
        if self.kind != DocumentKind::Invoice {
            preview.fact(
                language.pick("Number", "Nummer"),
                language.pick(
                    "The next free one, taken when the draft is created",
                    "Die nächste freie, vergeben beim Anlegen",
                ),
            );
        }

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
        Ok(PreparedChange { preview, footprint, plan: NewDraftPlan { draft, existing_ids } })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &NewDraftPlan) -> Result<()> {
        sevdesk.save_draft(&plan.draft).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &NewDraftPlan,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<DocumentDetail>>> {
        let expected = &plan.draft.after;
        let confirmed_draft = confirmed.iter().find(|record| record.object_name == self.kind.object_name());
        let created = match confirmed_draft.and_then(|record| record.id.parse().ok()) {
            Some(id) => Some(DocumentId(id)),
            None => {
                let is_ours = |other: &Document| {
                    !plan.existing_ids.0.contains(&other.id)
                        && other.status == Status::Draft
                        && looks_like_duplicate(&expected.document, other)
                };
                nearby_documents(sevdesk, &expected.document).await?.rows.into_iter().find(is_ours).map(|ours| ours.id)
            }
        };
        let Some(created) = created else { return Ok(None) };
        Ok(Some(compare::applied_change(&plan.draft, &FullDocument::read(sevdesk, self.kind, created).await?)))
    }

    async fn partly_applied_records(&self, sevdesk: &Reader, plan: &NewDraftPlan) -> Result<Vec<RecordRef>> {
        e_invoice::partly_applied_records(sevdesk, &plan.draft).await
    }
}
