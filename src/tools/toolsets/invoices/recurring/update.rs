//! `sevdesk_recurring_invoice_update`: changes, pauses, resumes or ends a recurring invoice.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{IntervalChoice, about_runs, about_saved_schedule, refusal};
use crate::books::draft::SalesDraft;
use crate::books::sales::recurring::{self, ChangedSchedule, ScheduleChange};
use crate::books::{
    Day, Document, DocumentId, DocumentKind, DocumentType, FullDocument, Period, RecordRef, Recurrence,
    RecurrenceState, Status,
};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::framework::arguments::group;
use crate::tools::framework::values::LastDay;
use crate::tools::toolsets::documents::drafts::edits::DraftEdits;
use crate::tools::toolsets::documents::drafts::{checks, compare, preview};
use crate::tools::toolsets::documents::email_addresses::StoredAddresses;
use crate::tools::toolsets::documents::view::DocumentDetail;
use crate::tools::toolsets::documents::{company, footprint, lookalikes, naming, other_tools, previews};

pub struct UpdateRecurringInvoice;

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    id: DocumentId,
    status: Option<StateChoice>,
    interval: Option<IntervalChoice>,
    /// The next run
    start: Option<Day>,
    /// A day, or "none"
    end: Option<LastDay>,
    #[serde(flatten, deserialize_with = "group")]
    edits: DraftEdits,
}

#[derive(Clone, Copy, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum StateChoice {
    Active,
    Paused,
    Ended,
}

impl Args {
    fn schedule_change(&self) -> ScheduleChange {
        ScheduleChange {
            interval: self.interval.map(Into::into),
            start: self.start,
            end: self.end.map(|LastDay(end)| end),
            state: self.status.map(|status| match status {
                StateChoice::Active => RecurrenceState::Active,
                StateChoice::Paused => RecurrenceState::Paused,
                StateChoice::Ended => RecurrenceState::Ended,
            }),
        }
    }
}

fn set_schedule(template: &mut Document, old: &Recurrence, new: Recurrence) {
    if old.is_paused != new.is_paused {
        template.status = if new.is_paused { Status::Inactive } else { Status::Draft };
    }
    template.recurrence = Some(Box::new(new));
}

#[async_trait]
impl Change for UpdateRecurringInvoice {
    type Args = Args;
    type Plan = SalesDraft;
    type Record = DocumentDetail;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<SalesDraft>> {
        let (company, template) =
            tokio::try_join!(company::writable_company(sevdesk), sevdesk.document(DocumentKind::Invoice, args.id))?;
        let Some(old) = template.recurrence.as_deref().copied() else {
            return Err(Error::validation(format!(
                "The {} is no recurring invoice. sevdesk_invoices_list shows those with the `type` template.",
                naming::for_model(&template)
            )));
        };
        let (generated, before) = tokio::try_join!(
            sevdesk.made_from(&template, DocumentKind::Invoice, Some(DocumentType::Invoice)),
            FullDocument::load(sevdesk, template.clone())
        )?;
        let (today, billed_until) = (Day::today(), recurring::billed_until(&old, &generated));
        let ChangedSchedule { recurrence: new, skipped } =
            recurring::change(&old, args.schedule_change(), billed_until, today).map_err(refusal)?;
        let mut draft = SalesDraft::changing(before.clone(), None);
        set_schedule(&mut draft.after.document, &old, new);
        args.edits.apply(sevdesk, &company, &mut draft).await?;
        let mut changed = compare::names_of_changes(language, &before, &draft.after);
        if changed.is_empty() && new != old {
            changed.push(language.pick("schedule", "Zeitplan"));
        }
        if changed.is_empty() {
            return Err(Error::validation("The recurring invoice is like this already, so nothing was saved."));
        }

        let mut preview = new_preview(language, old.state(today), new.state(today));
        let after = &draft.after.document;
        preview::add_changes(&mut preview, language, &changed, &template, after);
        // What is wrong with its invoices must not keep anybody from stopping it.
        let is_same_sale = !draft.changes_amounts() && after.tax_rule == template.tax_rule && draft.recipient.is_none();
        let only_stops = new.is_paused && is_same_sale;
        if only_stops {
            previews::add_contents(&mut preview, language, &draft.after);
        } else {
            checks::check_draft(sevdesk, &company, &draft.after).await?;
            preview::add_draft(&mut preview, sevdesk, language, &draft).await?;
        }
        preview.warnings.extend(about_runs(language, &new));
        preview.warnings.extend(about_skipped(language, skipped));
        preview.warnings.extend(about_billed_by_hand(sevdesk, language, after, &old).await?);

        let mut footprint =
            Footprint { days: new.coming_runs().take(1).collect(), ..footprint::of_change(&template, after) };
        if only_stops {
            footprint.amount = None;
        }
        if new.may_send_unseen() {
            add_unseen_sending(sevdesk, language, after, &mut preview, &mut footprint).await?;
        }
        Ok(PreparedChange { preview, footprint, plan: draft })
    }

    async fn execute(&self, sevdesk: &Writer, draft: &SalesDraft) -> Result<()> {
        sevdesk.save_draft(draft).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        draft: &SalesDraft,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<DocumentDetail>>> {
        let saved = FullDocument::read(sevdesk, DocumentKind::Invoice, draft.after.document.id).await?;
        let off_schedule = about_saved_schedule(&draft.after.document, &saved.document);
        let has_changed =
            draft.before.as_ref().is_some_and(|before| !compare::differing_fields(before, &saved).is_empty());
        let is_as_planned = !confirmed.is_empty() && compare::differing_fields(&draft.after, &saved).is_empty();
        if !has_changed && !is_as_planned {
            return Ok(None);
        }
        let mut applied = compare::applied_change(draft, &saved, None);
        applied.warnings.extend(off_schedule);
        Ok(Some(applied))
    }
}

fn new_preview(language: Language, before: RecurrenceState, after: RecurrenceState) -> Preview {
    let (english, german) = match after {
        RecurrenceState::Active if before != after => {
            ("Resume a recurring invoice", "Wiederkehrende Rechnung fortsetzen")
        }
        RecurrenceState::Paused if before != after => {
            ("Pause a recurring invoice", "Wiederkehrende Rechnung pausieren")
        }
        RecurrenceState::Ended if before != after => ("End a recurring invoice", "Wiederkehrende Rechnung beenden"),
        _ => ("Change a recurring invoice", "Wiederkehrende Rechnung ändern"),
    };
    let consequence = if after == RecurrenceState::Active {
        say!(
            language,
            "sevDesk makes each further invoice like this, without asking. The earlier ones stay as they are.",
            "sevDesk erzeugt jede weitere Rechnung so, ohne Rückfrage. Die bisherigen bleiben, wie sie sind."
        )
    } else {
        say!(
            language,
            "sevDesk makes no invoice from it until it is resumed. The earlier ones stay as they are.",
            "sevDesk erzeugt daraus keine Rechnung, bis sie fortgesetzt wird. Die bisherigen bleiben, wie sie sind."
        )
    };
    let topic = language.pick(english, german);
    Preview::new(topic.to_owned(), format!("{topic}."), consequence)
}

fn about_skipped(language: Language, skipped: Option<Period>) -> Option<String> {
    let days = language.days(skipped?.from, skipped?.to)?;
    Some(say!(
        language,
        "It does not bill these days: {days}. Write an invoice for them if they are owed.",
        "Diese Tage berechnet sie nicht: {days}. Schreiben Sie dafür eine Rechnung, falls sie geschuldet sind."
    ))
}

/// While it did not run, somebody may have billed the period that it now starts with.
async fn about_billed_by_hand(
    sevdesk: &Reader,
    language: Language,
    template: &Document,
    old: &Recurrence,
) -> Result<Option<String>> {
    let next = template.recurrence.as_ref().and_then(|new| new.coming_runs().next());
    let Some(next) = next.filter(|next| old.coming_runs().next() != Some(*next) || !old.generates) else {
        return Ok(None);
    };
    Ok(lookalikes::invoice_for_day(sevdesk, template, next).await?.map(|other| {
        let (name, day) = (naming::for_user(language, &other), language.day(next));
        say!(
            language,
            "The {name} has the same total and bills {day} already, so the next run may bill that period twice.",
            "{name} hat denselben Betrag und berechnet schon den {day}. Der nächste Termin berechnet den Zeitraum \
             vielleicht doppelt."
        )
    }))
}

/// A change to a recurring invoice that sevDesk sends by itself reaches the customer, as an e-mail does.
async fn add_unseen_sending(
    sevdesk: &Reader,
    language: Language,
    template: &Document,
    preview: &mut Preview,
    footprint: &mut Footprint,
) -> Result<()> {
    footprint.does_work_of.push(other_tools::EMAIL_INVOICE);
    if template.recurrence.as_ref().is_some_and(|recurrence| recurrence.is_paused) {
        return Ok(());
    }
    // sevDesk does not say which of the contact's addresses it takes.
    footprint.recipients = StoredAddresses::of(sevdesk, template).await?.all()?;
    footprint.trusts_contact_details.clone_from(&footprint.recipients);
    preview.warnings.push(say!(
        language,
        "Its automatic sending is on, or sevDesk did not say. Each invoice then goes to the customer unseen, and can \
         no longer be changed. You can switch that off in sevDesk.",
        "Der automatische Versand ist an, oder sevDesk hat es nicht gesagt. Jede Rechnung geht dann ungesehen an den \
         Kunden und lässt sich nicht mehr ändern. Sie können das in sevDesk abschalten."
    ));
    Ok(())
}
