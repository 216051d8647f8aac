//! `sevdesk_recurring_invoice_create`: has sevDesk draft an invoice at every interval.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{IntervalChoice, about_runs, about_saved_schedule, refusal};
use crate::books::sales::{drafting, recurring};
use crate::books::{ContactId, Day, Document, DocumentKind, DocumentType, RecordRef};
use crate::error::Result;
use crate::guard::{AppliedChange, Change, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::framework::arguments::group;
use crate::tools::toolsets::documents::drafts::compare;
use crate::tools::toolsets::documents::drafts::fields::DraftFields;
use crate::tools::toolsets::documents::drafts::new_draft::{self, NewDraftPlan};
use crate::tools::toolsets::documents::drafts::positions::PositionArgs;
use crate::tools::toolsets::documents::view::DocumentDetail;
use crate::tools::toolsets::documents::{company, lookalikes, naming, schedule};

pub struct CreateRecurringInvoice;

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    contact_id: ContactId,
    #[schemars(length(max = 100))]
    positions: Vec<PositionArgs>,
    interval: IntervalChoice,
    /// The first run; today or later
    start: Day,
    end: Option<Day>,
    #[serde(flatten, deserialize_with = "group")]
    fields: DraftFields,
}

#[async_trait]
impl Change for CreateRecurringInvoice {
    type Args = Args;
    type Plan = NewDraftPlan;
    type Record = DocumentDetail;
    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<NewDraftPlan>> {
        let (today, interval) = (Day::today(), args.interval.into());
        let recurrence = recurring::new_schedule(interval, args.start, args.end, today).map_err(refusal)?;
        let company = company::writable_company(sevdesk).await?;
        let blank = Document {
            recurrence: Some(Box::new(recurrence)),
            ..drafting::new_draft(DocumentKind::Invoice, DocumentType::Template, today, company.small_business)
        };
        let draft =
            new_draft::from_blank(sevdesk, &company, blank, args.contact_id, &args.positions, &args.fields).await?;
        let duplicate = billed_otherwise(sevdesk, &draft.after.document, args.start).await?;

        let (every, start) = (schedule::interval_text(language, interval), language.day(args.start));
        let preview = Preview::new(
            say!(language, "Set up a recurring invoice", "Wiederkehrende Rechnung einrichten"),
            say!(
                language,
                "Have sevDesk draft this invoice {every}, from {start}.",
                "sevDesk ab {start} {every} diese Rechnung entwerfen lassen."
            ),
            say!(
                language,
                "sevDesk then makes each draft without asking, until the recurring invoice is paused or ends.",
                "sevDesk legt dann jeden Entwurf ohne Rückfrage an, bis die wiederkehrende Rechnung pausiert oder \
                 endet."
            ),
        );
        let mut prepared = NewDraftPlan::prepare(sevdesk, language, draft, preview).await?;
        prepared.preview.warnings.extend(about_runs(language, &recurrence));
        (prepared.footprint.likely_duplicate, prepared.footprint.days) = (duplicate, vec![args.start]);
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
        let Some(saved) = plan.read_saved(sevdesk, confirmed).await? else { return Ok(None) };
        let mut applied = compare::applied_change(&plan.draft, &saved, None);
        applied.warnings.extend(about_saved_schedule(&plan.draft.after.document, &saved.document));
        Ok(Some(applied))
    }
}

/// Names the recurring invoice that bills the same, or the invoice that bills the first period already.
async fn billed_otherwise(sevdesk: &Reader, new: &Document, start: Day) -> Result<Option<String>> {
    let (templates, invoice) = tokio::try_join!(
        lookalikes::recurring_invoices(sevdesk, new),
        lookalikes::invoice_for_day(sevdesk, new, start)
    )?;
    if let Some(other) = templates.iter().find(|other| recurring::is_standing_order_for(other, new, Day::today())) {
        return Ok(Some(format!(
            "The {} has the same contact and total. sevdesk_recurring_invoice_update changes or resumes it.",
            naming::for_model(other)
        )));
    }
    Ok(invoice.map(|other| format!("The {} has the same total, and bills {start} already.", naming::for_model(&other))))
}
