//! `sevdesk_invoice_create_reminder`: drafts a reminder for what is still open on an overdue invoice.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::books::sales::reminder::{self, ReminderHistory};
use crate::books::{Day, DocumentId, DocumentKind, DocumentType, FullDocument};
use crate::error::Result;
use crate::language::Language;
use crate::sevdesk::{Derivation, Reader};
use crate::tools::toolsets::documents::derived_draft::{DerivedDraft, DerivedDraftKind};
use crate::tools::toolsets::documents::{naming, reminding};

pub struct Reminder;

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    invoice_id: DocumentId,
}

#[async_trait]
impl DerivedDraftKind for Reminder {
    type Args = Args;

    async fn describe_draft(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<DerivedDraft> {
        let invoice = sevdesk.document(DocumentKind::Invoice, args.invoice_id).await?;
        let earlier = sevdesk.made_from(&invoice, DocumentKind::Invoice, Some(DocumentType::Reminder)).await?;
        let overdue =
            reminder::check(&invoice, &earlier, Day::today()).map_err(|reason| reminding::refusal(&invoice, reason))?;
        let likely_duplicate =
            overdue.just_reminded_on.map(|day| format!("The {} got a reminder on {day}.", naming::for_model(&invoice)));

        let warnings = reminding::about_reminding_of(sevdesk, language, &invoice).await?;
        let facts = vec![
            (language.pick("Reminder level", "Mahnstufe"), (ReminderHistory::of(&earlier).level + 1).to_string()),
            (language.pick("Days overdue", "Tage überfällig"), overdue.days.to_string()),
            (language.pick("Paid so far", "Bisher bezahlt"), language.money(invoice.paid)),
            (language.pick("Earlier reminders", "Bisherige Mahnungen"), earlier.len().to_string()),
        ];
        let amount = invoice.open_amount();
        Ok(DerivedDraft {
            amount,
            likely_duplicate,
            facts,
            warnings,
            ..DerivedDraft::for_whole_source(
                FullDocument::load(sevdesk, invoice).await?,
                Derivation::Reminder,
                DocumentType::Reminder,
            )
        })
    }
}
