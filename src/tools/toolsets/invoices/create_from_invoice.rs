//! `sevdesk_invoice_create_from_invoice`: drafts an invoice like an earlier one, for the next period.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::books::draft::SalesDraft;
use crate::books::sales::copy::{self, CopyRefusal, ServiceMove};
use crate::books::sales::recurring;
use crate::books::{Day, Document, DocumentId, DocumentKind, FullDocument, PrintLanguage, RecordRef, Status};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, PreparedChange, Preview, RemainingWork};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer, unless_failed};
use crate::tools::framework::arguments::group;
use crate::tools::toolsets::documents::drafts::edits::DraftEdits;
use crate::tools::toolsets::documents::drafts::new_draft::NewDraftPlan;
use crate::tools::toolsets::documents::drafts::{checks, e_invoice, recipient};
use crate::tools::toolsets::documents::view::DocumentDetail;
use crate::tools::toolsets::documents::{company, lookalikes, naming, previews};

pub struct CopyInvoice;

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    invoice_id: DocumentId,
    #[serde(flatten, deserialize_with = "group")]
    edits: DraftEdits,
}

/// How the original is printed, which its own row does not say.
struct Layout {
    is_e_invoice: bool,
    /// It is `None` if sevDesk did not say.
    language: Option<PrintLanguage>,
}

async fn layout_of(sevdesk: &Reader, invoice: &Document) -> Result<Layout> {
    if invoice.buyer_reference.is_some() && sevdesk.is_e_invoice(invoice).await? {
        return Ok(Layout { is_e_invoice: true, language: Some(PrintLanguage::German) });
    }
    Ok(Layout { is_e_invoice: false, language: unless_failed(sevdesk.print_language(invoice).await)? })
}

fn refusal(original: &Document, reason: CopyRefusal) -> Error {
    let cause = match reason {
        CopyRefusal::NoOrdinaryInvoice => "only an ordinary invoice can be",
        CopyRefusal::PositionDiscountAsAmount => "a position has a discount as an amount, which would get lost",
    };
    let name = naming::for_model(original);
    Error::validation(format!("The {name} cannot be copied: {cause}. Use sevdesk_invoice_create_draft."))
}

#[async_trait]
impl Change for CopyInvoice {
    type Args = Args;
    type Plan = NewDraftPlan;
    type Record = DocumentDetail;
    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<NewDraftPlan>> {
        let (company, source, author) = tokio::try_join!(
            company::writable_company(sevdesk),
            sevdesk.document(DocumentKind::Invoice, args.invoice_id),
            recipient::author(sevdesk)
        )?;
        let original = FullDocument::load(sevdesk, source).await?;
        let (source, fields) = (&original.document, &args.edits.fields);
        let (mut copied, service_move) =
            copy::copy(&original, fields.date.unwrap_or_else(Day::today)).map_err(|reason| refusal(source, reason))?;
        if fields.delivery_date.is_some() {
            copied.document.service_until = None;
        }
        let contact = source.party.id.ok_or_else(|| Error::validation("This invoice has no contact to bill again."))?;
        let layout = layout_of(sevdesk, source).await?;
        let mut draft = SalesDraft::new(copied, author, layout.language.filter(|it| *it != PrintLanguage::German));
        recipient::address_to(sevdesk, &mut draft, contact).await?;
        args.edits.apply(sevdesk, &company, &mut draft).await?;
        if layout.is_e_invoice && draft.e_invoice.is_none() {
            e_invoice::apply(sevdesk, &mut draft, Some(true), None).await?;
        }
        checks::check_draft(sevdesk, &company, &draft.after).await?;

        let name = naming::for_user(language, source);
        let preview = Preview::new(
            say!(language, "Draft invoice", "Rechnung entwerfen"),
            say!(language, "Create a new invoice draft like {name}.", "Rechnung wie {name} als Entwurf anlegen."),
            previews::draft_is_not_binding(language),
        );
        let service_move = Some(service_move).filter(|_| fields.delivery_date.is_none());
        let warnings = about_copy(language, &draft.after, source, service_move, &layout);
        let billed_twice = billed_otherwise(sevdesk, &draft.after.document, source).await?;
        let mut prepared = NewDraftPlan::prepare(sevdesk, language, draft, preview).await?;
        prepared.preview.warnings.extend(warnings);
        prepared.footprint.likely_duplicate = billed_twice.or(prepared.footprint.likely_duplicate);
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

/// Names the invoice or the recurring invoice that bills the copy's period already.
async fn billed_otherwise(sevdesk: &Reader, copy: &Document, original: &Document) -> Result<Option<String>> {
    let first_day = copy.service_from.filter(|_| copy.service_until.is_some() || original.status == Status::Cancelled);
    if let Some(day) = first_day
        && let Some(other) = lookalikes::invoice_for_day(sevdesk, copy, day).await?
    {
        return Ok(Some(format!("The {} has the same total, and bills {day} already.", naming::for_model(&other))));
    }
    let templates = lookalikes::recurring_invoices(sevdesk, copy).await?;
    Ok(templates
        .iter()
        .find(|template| recurring::will_bill_alike(template, copy, Day::today()))
        .map(|template| format!("The {} bills this customer the same total by itself.", naming::for_model(template))))
}

fn about_copy(
    language: Language,
    copy: &FullDocument,
    original: &Document,
    service_move: Option<ServiceMove>,
    layout: &Layout,
) -> Vec<String> {
    let checks = [
        (
            service_move == Some(ServiceMove::SameDistance),
            "The service date is a guess: it lies as far from the invoice's date as on the original. Check it.",
            "Das Leistungsdatum ist geschätzt: Es liegt so weit vom Rechnungsdatum wie im Original. Prüfen Sie es.",
        ),
        (
            service_move == Some(ServiceMove::Kept),
            "The original was cancelled, so the copy keeps its service date and replaces it.",
            "Das Original wurde storniert. Die Kopie behält deshalb sein Leistungsdatum und ersetzt es.",
        ),
        (
            copy::has_outdated_text(copy, original),
            "A text still names the month or the number of the original. Check the texts and positions.",
            "Ein Text nennt noch den Monat oder die Nummer des Originals. Prüfen Sie Texte und Positionen.",
        ),
        (
            layout.language.is_none(),
            "sevDesk did not say in which language the original is printed, so the copy has your usual one.",
            "sevDesk hat die Sprache des Originals nicht genannt. Die Kopie hat deshalb Ihre übliche.",
        ),
    ];
    let applying = checks.into_iter().filter(|(applies, ..)| *applies);
    applying.map(|(_, english, german)| language.pick(english, german).to_owned()).collect()
}
