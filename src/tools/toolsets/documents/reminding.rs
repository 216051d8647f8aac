//! Checks a reminder against its invoice, because nobody should be reminded of what they have paid.

use super::{naming, refusals, related};
use crate::books::Document;
use crate::books::sales::reminder::{self, ReminderRefusal, ReminderValidity};
use crate::error::{Error, Result};
use crate::language::{Language, say};
use crate::sevdesk::Reader;

pub fn refusal(invoice: &Document, reason: ReminderRefusal) -> Error {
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
            format!(
                "The {name} has a reminder draft already (id {id}). Send that one only if its date and amount are \
                 still right, and else delete it."
            )
        }
    })
}

pub async fn about_reminder(sevdesk: &Reader, language: Language, document: &Document) -> Result<Vec<String>> {
    let Some((open, (kind, id))) = document.invoice_open_amount.zip(document.origin) else { return Ok(Vec::new()) };
    let demand = reminder::validity(document.reminder_total, open);
    if demand == ReminderValidity::Settled {
        return Err(Error::validation(format!(
            "The invoice behind the {} is paid or cancelled, so there is nothing to remind of.",
            naming::for_model(document)
        )));
    }
    let open = language.money(open);
    let outdated = (demand == ReminderValidity::TooHigh).then(|| {
        say!(
            language,
            "Only {open} is still open on the invoice, less than this reminder demands.",
            "Auf der Rechnung sind nur noch {open} offen, weniger als diese Mahnung fordert."
        )
    });
    let maybe_settled = about_reminding_of(sevdesk, language, &sevdesk.document(kind, id).await?).await?;
    Ok(outdated.into_iter().chain(maybe_settled).collect())
}

pub async fn about_reminding_of(sevdesk: &Reader, language: Language, invoice: &Document) -> Result<Vec<String>> {
    let credited = related::about_credits_on_reminded(sevdesk, language, invoice).await?;
    Ok(credited.into_iter().chain(about_unassigned_payment(sevdesk, language, invoice).await?).collect())
}

pub async fn about_unassigned_payment(
    sevdesk: &Reader,
    language: Language,
    invoice: &Document,
) -> Result<Option<String>> {
    // The query is the same for every invoice, so that a batch of reminders sends it only once.
    let unassigned = sevdesk.unassigned_transactions().await?;
    let likely_payment = unassigned.rows.iter().find(|row| reminder::may_be_paid_by(invoice, row)).map(|row| {
        let (amount, day, id) = (language.money(row.amount), language.day(row.date), row.id);
        say!(
            language,
            "An unassigned bank transaction of {amount} on {day} (id {id}) looks like the payment. Check it before \
             reminding.",
            "Ein nicht zugeordneter Bankumsatz über {amount} vom {day} (ID {id}) sieht nach der Zahlung aus. Prüfen \
             Sie ihn vor dem Mahnen.",
        )
    });
    let unchecked = (!unassigned.gaps.is_empty()).then(|| {
        say!(
            language,
            "Some bank transactions could not be read, and the payment may be among them. Check before reminding.",
            "Einige Bankumsätze ließen sich nicht lesen. Die Zahlung kann darunter sein. Prüfen Sie das vor dem Mahnen."
        )
    });
    Ok(likely_payment.or(unchecked))
}
