//! `sevdesk_invoice_send_reminder`: drafts the next reminder for an overdue invoice, and e-mails it.

mod checks;
mod letter;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::books::sales::reminder::{self, ReminderHistory};
use crate::books::{
    Day, Document, DocumentId, DocumentKind, DocumentType, Money, PrintLanguage, RecordRef, SentVia, Status,
};
use crate::digest::digest;
use crate::error::Result;
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview, RemainingWork};
use crate::language::{Language, say};
use crate::sevdesk::{Email, Reader, ReminderMail, Writer, unless_failed};
use crate::tools::framework::values::{EmailAddress, LongText, SingleLine};
use crate::tools::toolsets::documents::email_addresses::StoredAddresses;
use crate::tools::toolsets::documents::view::DocumentSummary;
use crate::tools::toolsets::documents::{company, customer, naming, other_tools, reminding};
use letter::Letter;

/// Customers in these countries are written to in German, if sevDesk does not name their invoice's language.
const GERMAN_SPEAKING: [&str; 4] = ["DE", "AT", "CH", "LI"];

pub struct SendReminder;

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    invoice_id: DocumentId,
    to: Option<EmailAddress>,
    subject: Option<SingleLine>,
    text: Option<LongText>,
}

#[derive(Hash)]
pub struct ReminderPlan {
    mail: ReminderMail,
    level: i32,
    sent_before: Vec<DocumentId>,
}

impl ReminderPlan {
    /// Finds the reminder that this step drafts or sends.
    async fn reminder(&self, sevdesk: &Reader) -> Result<Option<Document>> {
        let reminders = reminders_of(sevdesk, &self.mail.invoice).await?;
        Ok(reminders.into_iter().filter(|reminder| !self.sent_before.contains(&reminder.id)).max_by_key(|new| new.id))
    }
}

async fn reminders_of(sevdesk: &Reader, invoice: &Document) -> Result<Vec<Document>> {
    sevdesk.made_from(invoice, DocumentKind::Invoice, Some(DocumentType::Reminder)).await
}

async fn letter_language(sevdesk: &Reader, invoice: &Document, printed_in: Option<PrintLanguage>) -> Result<Language> {
    let in_german = match printed_in {
        Some(printed_in) => printed_in.is_german(),
        None => customer::read(sevdesk, invoice).await?.country.is_none_or(|code| GERMAN_SPEAKING.contains(&&*code)),
    };
    Ok(if in_german { Language::German } else { Language::English })
}

#[async_trait]
impl Change for SendReminder {
    type Args = Args;
    type Plan = ReminderPlan;
    type Record = DocumentSummary;
    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<ReminderPlan>> {
        let (company, invoice) = tokio::try_join!(
            company::writable_company(sevdesk),
            sevdesk.document(DocumentKind::Invoice, args.invoice_id)
        )?;
        let (today, mut earlier) = (Day::today(), reminders_of(sevdesk, &invoice).await?);
        let is_fit =
            |other: &Document| other.status == Status::Draft && reminder::is_fit_to_send(other, &invoice, today);
        let draft = earlier.iter().position(is_fit).map(|index| earlier.remove(index).id);
        let overdue =
            reminder::check(&invoice, &earlier, today).map_err(|reason| reminding::refusal(&invoice, reason))?;
        let ((), (), known, printed_in) = tokio::try_join!(
            checks::check_not_credited(sevdesk, &invoice),
            Box::pin(checks::check_not_paid(sevdesk, &invoice)),
            StoredAddresses::of(sevdesk, &invoice),
            async { unless_failed(sevdesk.print_language(&invoice).await) }
        )?;
        let history = ReminderHistory::of(&earlier);
        let level = history.level + 1;
        let written_in = letter_language(sevdesk, &invoice, printed_in).await?;
        let letter = Letter { language: written_in, level, invoice: &invoice, sender: &company.name };
        let email = Email {
            to: args.to.as_ref().map_or_else(|| known.for_billing(), |to| Ok(to.0.clone()))?,
            cc: Vec::new(),
            bcc: Vec::new(),
            subject: SingleLine::text(&args.subject).unwrap_or_else(|| letter.subject()),
            text: args.text.as_ref().map_or_else(|| letter.text(), |text| text.0.clone()),
            as_xml: false,
        };

        let recipients = vec![email.to.clone()];
        let mut preview = preview(language, &invoice, history, overdue.days, &email);
        preview.warnings.extend(known.about_unknown(language, &recipients));
        preview.warnings.extend(reminding::about_unassigned_payment(sevdesk, language, &invoice).await?);
        preview.warnings.extend((draft.is_none() && invoice.paid > Money::ZERO).then(|| about_part_payment(language)));
        let name = naming::for_model(&invoice);
        let footprint = Footprint {
            records: vec![invoice.reference()],
            effect_hash: Some(digest(&(invoice.reference(), DocumentType::Reminder, level))),
            likely_duplicate: overdue.just_reminded_on.map(|day| format!("The {name} got a reminder on {day}.")),
            amount: Some(invoice.open_amount()),
            days: vec![today],
            trusts_contact_details: recipients.iter().filter(|address| known.contains(address)).cloned().collect(),
            recipients,
            finalizes: true,
            does_work_of: vec![other_tools::CREATE_REMINDER, other_tools::EMAIL_INVOICE],
            ..Footprint::default()
        };
        let mail = ReminderMail { invoice, draft, language: printed_in.filter(|it| !it.is_german()), email };
        let sent_before = earlier.iter().map(|reminder| reminder.id).collect();
        Ok(PreparedChange { preview, footprint, plan: ReminderPlan { mail, level, sent_before } })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &ReminderPlan) -> Result<()> {
        sevdesk.send_reminder(&plan.mail).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &ReminderPlan,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<DocumentSummary>>> {
        let reminder = plan.reminder(sevdesk).await?;
        let Some(sent) = reminder.filter(|reminder| reminder.sent_via == Some(SentVia::Email)) else { return Ok(None) };
        let other_level = sent.reminder_level.filter(|level| *level != plan.level).map(|level| {
            format!("This was reminder {}, but sevDesk has given it the level {level}. Tell the user.", plan.level)
        });
        Ok(Some(AppliedChange {
            record: DocumentSummary::of(&sent),
            affected: vec![sent.reference()],
            warnings: Vec::from_iter(other_level),
        }))
    }

    async fn partly_applied_records(&self, sevdesk: &Reader, plan: &ReminderPlan) -> Result<Vec<RecordRef>> {
        let made = plan.reminder(sevdesk).await?.filter(|reminder| Some(reminder.id) != plan.mail.draft);
        Ok(made.iter().map(Document::reference).collect())
    }

    async fn remaining_work(&self, sevdesk: &Reader, plan: &ReminderPlan, _: bool) -> Option<RemainingWork> {
        let draft = plan.reminder(sevdesk).await.ok()?.filter(|reminder| reminder.status == Status::Draft)?;
        let next = if reminder::demands_what_is_open(&draft, &plan.mail.invoice) {
            "sevdesk_invoice_send_email sends it, and sevdesk_invoice_delete_draft removes it."
        } else {
            "Do not send it as it is. sevdesk_invoice_delete_draft removes it."
        };
        let advice = format!("The reminder is still a draft (id {}). {next}", draft.id);
        Some(RemainingWork { advice, last_request_was_applied: false })
    }
}

fn preview(
    language: Language,
    invoice: &Document,
    history: ReminderHistory,
    days_overdue: i32,
    email: &Email,
) -> Preview {
    let (level, name) = (history.level + 1, naming::for_user(language, invoice));
    let mut preview = Preview::new(
        say!(language, "Send a reminder", "Mahnung senden"),
        say!(language, "E-mail a reminder of level {level} for {name}.", "Mahnung der Stufe {level} zu {name} senden."),
        say!(
            language,
            "sevDesk makes the reminder, finalizes it and e-mails it as a PDF. A sent e-mail cannot be called back.",
            "sevDesk erstellt die Mahnung, stellt sie fertig und sendet sie als PDF. Eine gesendete E-Mail lässt sich \
             nicht zurückholen."
        ),
    );
    preview.irreversible = true;
    preview.set_parties_and_amount(&invoice.party.name, Some(invoice.open_amount()));
    preview.optional_fact(language.pick("Customer", "Kunde"), invoice.party.name.as_ref());
    preview.fact(language.pick("Reminder level", "Mahnstufe"), level.to_string());
    preview.fact(language.pick("Still open", "Noch offen"), language.money(reminder::amount_to_demand(invoice)));
    preview.fact(language.pick("Days overdue", "Tage überfällig"), days_overdue.to_string());
    preview.optional_fact(language.pick("Last reminder", "Letzte Mahnung"), history.last.map(|day| language.day(day)));
    preview.fact(language.pick("To", "An"), &email.to);
    preview.fact(language.pick("E-mail subject", "Betreff der E-Mail"), &email.subject);
    preview.fact(language.pick("E-mail text", "Text der E-Mail"), &email.text);
    preview
}

fn about_part_payment(language: Language) -> String {
    say!(
        language,
        "A part is paid. If sevDesk's reminder does not deduct it, the reminder stays a draft and nothing is sent.",
        "Ein Teil ist bezahlt. Zieht die Mahnung von sevDesk ihn nicht ab, bleibt sie ein Entwurf, und nichts wird \
         gesendet."
    )
}
