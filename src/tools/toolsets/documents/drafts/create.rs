//! Creating a draft.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::fields::DraftFields;
use super::positions::{self, PositionArgs};
use super::{e_invoice, recipient};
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
use crate::sevdesk::{DocumentQuery, Reader, Writer};
use crate::tools::framework::arguments::group;
use crate::tools::toolsets::documents::describe;
use crate::tools::toolsets::documents::view::DocumentDetail;

pub struct CreateDraft(pub DocumentKind);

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
    /// The documents that could be mistaken for ours, should sevDesk's reply get lost.
    already_there: Unhashed<Vec<DocumentId>>,
}

impl CreateDraft {
    async fn blank(&self, sevdesk: &Reader, company: &Company, args: &Args) -> Result<Document> {
        let r#type = args.r#type.unwrap_or(match self.0 {
            DocumentKind::CreditNote => DocumentType::CreditNote,
            DocumentKind::Order => DocumentType::Offer,
            _ => DocumentType::Invoice,
        });
        let day = args.fields.date.unwrap_or_else(Day::today);
        let mut document = drafting::new_draft(self.0, r#type, day, company.small_business);
        document.header = Some(describe::noun(Language::German, r#type).to_owned());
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
        let company = super::writable_company(sevdesk).await?;
        let (document, units, author) =
            tokio::try_join!(self.blank(sevdesk, &company, args), sevdesk.units(), recipient::author(sevdesk))?;
        let after = FullDocument { document, positions: Vec::new(), discounts: Vec::new(), units: units.rows };
        let mut draft = SalesDraft { before: None, after, recipient: None, author: Some(author), e_invoice: None };
        let contact = recipient::address_to(sevdesk, &mut draft, args.contact_id).await?;
        if self.0 == DocumentKind::Invoice {
            let document = &mut draft.after.document;
            let days = terms::days_to_pay(contact.days_to_pay, company.days_to_pay);
            document.due = document.day.map(|day| day.plus_days(days));
        }
        args.fields.apply(sevdesk, &mut draft).await?;
        let entries = args.positions.iter().map(|position| (position, None)).collect();
        draft.after.positions = positions::resolve(sevdesk, &draft.after, "positions", entries).await?;
        draft.update_totals();
        super::check(sevdesk, &company, &draft.after).await?;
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
        let noun = describe::noun(language, document.r#type);
        let mut preview = Preview::new(
            say!(language, "Draft {noun}", "{noun} entwerfen"),
            say!(language, "Create a new {noun} draft.", "{noun} als Entwurf anlegen."),
            super::binds_nobody(language),
        );
        super::describe_draft(&mut preview, sevdesk, language, &draft).await?;
        if self.0 != DocumentKind::Invoice {
            preview.fact(
                language.pick("Number", "Nummer"),
                language.pick(
                    "The next free one, taken when the draft is created",
                    "Die nächste freie, vergeben beim Anlegen",
                ),
            );
        }

        let neighbours = neighbours(sevdesk, document).await?;
        let twin = neighbours.iter().find(|other| looks_like_duplicate(document, other));
        let mut footprint = Footprint {
            records: Vec::new(),
            effect_hash: Some(digest(&draft)),
            likely_duplicate: twin.map(|twin| {
                format!("The {} has the same contact and total, and nearly the same date.", describe::called(twin))
            }),
            ..describe::footprint(document)
        };
        e_invoice::add_to_footprint(&mut footprint, &draft);
        let already_there = Unhashed(neighbours.iter().map(|other| other.id).collect());
        Ok(PreparedChange { preview, footprint, plan: NewDraftPlan { draft, already_there } })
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
        let confirmed_draft = confirmed.iter().find(|record| record.object_name == self.0.object_name());
        let created = match confirmed_draft.and_then(|record| record.id.parse().ok()) {
            Some(id) => Some(sevdesk.document(self.0, DocumentId(id)).await?),
            None => {
                let is_ours = |other: &Document| {
                    !plan.already_there.0.contains(&other.id)
                        && other.status == Status::Draft
                        && looks_like_duplicate(&expected.document, other)
                };
                neighbours(sevdesk, &expected.document).await?.into_iter().find(is_ours)
            }
        };
        let Some(created) = created else { return Ok(None) };
        Ok(Some(super::landed(&plan.draft, &FullDocument::load(sevdesk, created).await?)))
    }

    async fn partly_applied_records(&self, sevdesk: &Reader, plan: &NewDraftPlan) -> Result<Vec<RecordRef>> {
        e_invoice::partly_applied_records(sevdesk, &plan.draft).await
    }
}

/// The contact's documents of this type from around the same day.
async fn neighbours(sevdesk: &Reader, document: &Document) -> Result<Vec<Document>> {
    let period = drafting::duplicate_period(document);
    let query =
        DocumentQuery { period, contact: document.party.id, r#type: Some(document.r#type), ..DocumentQuery::default() };
    Ok(sevdesk.documents(document.kind, &query).await?.rows)
}
