//! Drafts a reminder and e-mails it.

use super::derive::Derivation;
use super::documents::Email;
use crate::books::sales::reminder;
use crate::books::{Document, DocumentId, DocumentKind, PrintLanguage};
use crate::error::{Error, Outcome, Result};
use crate::sevdesk::client::Writer;

#[derive(Hash)]
pub struct ReminderMail {
    pub invoice: Document,
    /// The draft to send, if there is one already.
    pub draft: Option<DocumentId>,
    /// It is set only if the invoice is not in German.
    pub language: Option<PrintLanguage>,
    pub email: Email,
}

impl Writer {
    pub async fn send_reminder(&self, mail: &ReminderMail) -> Result<()> {
        let draft = self.reminder_draft(mail).await.map_err(|error| {
            let outcome = match error.outcome {
                None | Some(Outcome::NotApplied) => Outcome::NotApplied,
                Some(_) => Outcome::UnknownMidway,
            };
            Error { message: format!("{error} Nothing was e-mailed."), ..error }.with_outcome(outcome)
        })?;
        self.send_email(&draft, &mail.email).await
    }

    async fn reminder_draft(&self, ReminderMail { invoice, draft, language, .. }: &ReminderMail) -> Result<Document> {
        let id = match draft {
            Some(id) => *id,
            None => self.derive(invoice, Derivation::Reminder).await?,
        };
        let draft = self.reader().read_document_row(DocumentKind::Invoice, id).await?;
        if !reminder::demands_what_is_open(&draft, invoice) {
            let demanded = draft.reminder_total.map_or_else(|| "no amount".to_owned(), |total| total.to_string());
            return Err(Error::validation(format!(
                "sevDesk's reminder demands {demanded}, and {} is open. The user should correct it in sevDesk.",
                reminder::amount_to_demand(invoice).with_code()
            )));
        }
        if let Some(language) = language {
            self.set_language(draft.key(), *language).await?;
        }
        Ok(draft)
    }
}
