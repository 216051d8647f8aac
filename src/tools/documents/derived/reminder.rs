//! A reminder for what is still open on an overdue invoice.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Intent, Recipe, made_from};
use crate::books::{Contents, Day, DocumentId, DocumentKind, DocumentType, Money, Status};
use crate::error::{Error, Result};
use crate::language::Language;
use crate::sevdesk::{Derivation, Reader};
use crate::tools::documents::{describe, warnings};

/// A customer needs about this long to act on a reminder.
const DAYS_BETWEEN_REMINDERS: i32 = 7;

pub struct Remind;

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    invoice_id: DocumentId,
}

#[async_trait]
impl Recipe for Remind {
    type Args = Args;

    async fn intend(&self, books: &Reader, language: Language, args: &Args) -> Result<Intent> {
        let (invoice, today) = (books.document(DocumentKind::Invoice, args.invoice_id).await?, Day::today());
        if invoice.open() <= Money::ZERO {
            return Err(describe::refusal(&invoice, "A reminder needs an invoice on which something is open."));
        }
        let name = describe::called(&invoice);
        if let Some(doubt) = invoice.doubt {
            return Err(Error::validation(format!(
                "What is open on the {name} is uncertain. {} The user should remind of it in sevDesk.",
                doubt.explanation()
            )));
        }
        let days_late = invoice.days_overdue(today).ok_or_else(|| {
            Error::validation(format!("The {name} is not overdue yet, so there is nothing to remind of."))
        })?;
        let earlier = made_from(books, &invoice, DocumentKind::Invoice, Some(DocumentType::Reminder)).await?;
        if let Some(draft) = earlier.iter().find(|reminder| reminder.status == Status::Draft) {
            return Err(Error::validation(format!(
                "The {name} has a reminder draft already (id {}). Send or delete that one.",
                draft.id
            )));
        }
        let latest = earlier.iter().filter_map(|reminder| reminder.day).max();
        let likely_duplicate = latest
            .filter(|day| today.days_since(*day) < DAYS_BETWEEN_REMINDERS)
            .map(|day| format!("The {name} got a reminder on {day}."));

        let warnings = warnings::about_reminding_of(books, language, &invoice).await?;
        let facts = vec![
            (language.pick("Days overdue", "Tage überfällig"), days_late.to_string()),
            (language.pick("Paid so far", "Bisher bezahlt"), language.euros(invoice.paid)),
            (language.pick("Earlier reminders", "Bisherige Mahnungen"), earlier.len().to_string()),
        ];
        let amount = invoice.open();
        Ok(Intent {
            amount,
            likely_duplicate,
            facts,
            warnings,
            ..Intent::copy(Contents::load(books, invoice).await?, Derivation::Reminder, DocumentType::Reminder)
        })
    }
}
