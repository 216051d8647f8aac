//! The `…_create_draft` tools for invoices, credit notes and orders.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::fields::DraftFields;
use super::new_draft::{self, NewDraftPlan};
use super::positions::PositionArgs;
use crate::books::sales::{credit, drafting};
use crate::books::{Company, ContactId, Day, Document, DocumentId, DocumentKind, DocumentType, RecordRef};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, PreparedChange, Preview, RemainingWork};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::framework::arguments::group;
use crate::tools::toolsets::documents::view::DocumentDetail;
use crate::tools::toolsets::documents::{company, naming, previews, related};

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

impl CreateDraft {
    async fn blank(&self, sevdesk: &Reader, company: &Company, args: &Args) -> Result<Document> {
        let r#type = args.r#type.unwrap_or(match self.kind {
            DocumentKind::CreditNote => DocumentType::CreditNote,
            DocumentKind::Order => DocumentType::Offer,
            _ => DocumentType::Invoice,
        });
        let day = args.fields.date.unwrap_or_else(Day::today);
        let mut document = drafting::new_draft(self.kind, r#type, day, company.small_business);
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
}

#[async_trait]
impl Change for CreateDraft {
    type Args = Args;
    type Plan = NewDraftPlan;
    type Record = DocumentDetail;
    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<NewDraftPlan>> {
        let company = company::writable_company(sevdesk).await?;
        let blank = self.blank(sevdesk, &company, args).await?;
        let noun = naming::noun(language, blank.r#type);
        let draft =
            new_draft::from_blank(sevdesk, &company, blank, args.contact_id, &args.positions, &args.fields).await?;
        let preview = Preview::new(
            say!(language, "Draft {noun}", "{noun} entwerfen"),
            say!(language, "Create a new {noun} draft.", "{noun} als Entwurf anlegen."),
            previews::draft_is_not_binding(language),
        );
        let credited = related::credited_invoice(sevdesk, &draft.after.document).await?;
        let mut prepared = NewDraftPlan::prepare(sevdesk, language, draft, preview).await?;
        if let Some(invoice) = credited.filter(|_| args.fields.language.is_none()) {
            prepared.preview.warnings.extend(related::about_language_of(sevdesk, language, &invoice).await?);
        }
        if self.kind != DocumentKind::Invoice {
            prepared.preview.fact(
                language.pick("Number", "Nummer"),
                language.pick(
                    "The next free one, taken when the draft is created",
                    "Die nächste freie, vergeben beim Anlegen",
                ),
            );
        }
        Ok(prepared)
    }

    async fn execute(&self, sevdesk: &Writer, plan: &NewDraftPlan) -> Result<()> {
        plan.execute(sevdesk).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &NewDraftPlan,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<DocumentDetail>>> {
        plan.read_back(sevdesk, confirmed).await
    }

    async fn partly_applied_records(&self, sevdesk: &Reader, plan: &NewDraftPlan) -> Result<Vec<RecordRef>> {
        plan.partly_applied_records(sevdesk).await
    }

    async fn remaining_work(&self, sevdesk: &Reader, plan: &NewDraftPlan, _: bool) -> Option<RemainingWork> {
        plan.remaining_work(sevdesk).await
    }
}
