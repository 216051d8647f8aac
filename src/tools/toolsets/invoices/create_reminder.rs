//! `sevdesk_invoice_create_reminder`: drafts a reminder for what is still open on an overdue invoice.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::books::sales::reminder::{self, ReminderRefusal};
use crate::books::{Day, Document, DocumentId, DocumentKind, DocumentType, FullDocument};
use crate::error::{Error, Result};
use crate::language::Language;
use crate::sevdesk::{Derivation, Reader};
use crate::tools::toolsets::documents::derived_draft::{DerivedDraft, DerivedDraftKind};
use crate::tools::toolsets::documents::{naming, refusals, reminding};

pub struct Reminder;

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    invoice_id: DocumentId,
}

fn refusal(invoice: &Document, reason: ReminderRefusal) -> Error {
    let name = naming::for_model(invoice);
    Error::validation(match reason {
        ReminderRefusal::NothingOpen => {
            return refusals::wrong_status(invoice, "A reminder needs an invoice on which something is open.");
        }
        ReminderRefusal::OpenIsUncertain(doubt) => format!(
            "What is open on the {name} is uncertain. {} The user should remind of it in sevDesk.",
            doubt.explanation()
        ),
        ReminderRefusal::NotOverdue => format!("The {name} is not overdue yet, so there is nothing to remind of."),
        ReminderRefusal::DraftExists(id) => {
            format!("The {name} has a reminder draft already (id {id}). Send or delete that one.")
        }
    })
}

#[async_trait]
impl DerivedDraftKind for Reminder {
    type Args = Args;

    async fn describe_draft(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<DerivedDraft> {
        let invoice = sevdesk.document(DocumentKind::Invoice, args.invoice_id).await?;
        let earlier = sevdesk.made_from(&invoice, DocumentKind::Invoice, Some(DocumentType::Reminder)).await?;
        let overdue = reminder::check(&invoice, &earlier, Day::today()).map_err(|reason| refusal(&invoice, reason))?;
        let likely_duplicate =
            overdue.just_reminded_on.map(|day| format!("The {} got a reminder on {day}.", naming::for_model(&invoice)));

        let warnings = reminding::about_reminding_of(sevdesk, language, &invoice).await?;
        let facts = vec![
            (language.pick("Days overdue", "Tage überfällig"), overdue.days.to_string()),
            (language.pick("Paid so far", "Bisher bezahlt"), language.euros(invoice.paid)),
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
