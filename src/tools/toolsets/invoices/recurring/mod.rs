//! The tools for recurring invoices, which sevDesk turns into an invoice draft at each run.

pub mod create;
pub mod update;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::books::sales::recurring::ScheduleRefusal;
use crate::books::{Day, Document, Interval, Recurrence};
use crate::error::Error;
use crate::language::{Language, say};

/// The arguments of a draft that a recurring invoice does not have. It is not known whether the invoices that it makes
/// would take over a language or be e-invoices.
pub const NOT_ON_RECURRING_INVOICES: &[&str] = &[
    "date",
    "deliveryDate",
    "deliveryDateUntil",
    "paymentTerms",
    "deliveryTerms",
    "eInvoice",
    "leitwegId",
    "language",
];

/// Every month has this day.
const LAST_COMMON_DAY: i8 = 28;

#[derive(Clone, Copy, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum IntervalChoice {
    Weekly,
    Monthly,
    Quarterly,
    HalfYearly,
    Yearly,
}

impl From<IntervalChoice> for Interval {
    fn from(choice: IntervalChoice) -> Self {
        match choice {
            IntervalChoice::Weekly => Self::Weeks(1),
            IntervalChoice::Monthly => Self::Months(1),
            IntervalChoice::Quarterly => Self::Months(3),
            IntervalChoice::HalfYearly => Self::Months(6),
            IntervalChoice::Yearly => Self::Months(12),
        }
    }
}

fn refusal(reason: ScheduleRefusal) -> Error {
    Error::validation(match reason {
        ScheduleRefusal::StartInThePast => format!(
            "`start` is in the past, and sevDesk would catch up with one invoice a minute. Start on {} or later, and \
             bill earlier periods with sevdesk_invoice_create_draft.",
            Day::today()
        ),
        ScheduleRefusal::EndInThePast => "`end` is in the past. To stop it now, set `status` to ended.".to_owned(),
        ScheduleRefusal::EndsBeforeNextRun { end, next } => {
            format!("Its end ({end}) is before its next run ({next}), so it would not run. Give a later `end`.")
        }
        ScheduleRefusal::BilledAlready { until } => format!(
            "It has billed the days up to {until}, and this `start` would bill some of them twice. Start on {} or \
             later.",
            until.plus_days(1)
        ),
        ScheduleRefusal::NeverRan => {
            "It has not run yet. Pause it, or delete it with sevdesk_invoice_delete_draft.".to_owned()
        }
        ScheduleRefusal::EndedWithSchedule => {
            "The `status` ended stops it at once, and takes no schedule. To end it later, give only `end`.".to_owned()
        }
        ScheduleRefusal::UnknownSchedule => {
            "sevDesk holds no usable schedule for it. Give both `interval` and `start`.".to_owned()
        }
        ScheduleRefusal::BillsInArrears => {
            "It bills in arrears and would need a new start. It is not known which period sevDesk bills after that, so \
             the user should do this in sevDesk."
                .to_owned()
        }
    })
}

/// What the owner should know about the coming runs.
fn about_runs(language: Language, recurrence: &Recurrence) -> Vec<String> {
    let Some(next) = recurrence.coming_runs().next().filter(|_| recurrence.generates) else { return Vec::new() };
    let is_monthly = matches!(recurrence.interval, Some(Interval::Months(_)));
    let checks = [
        (
            next <= Day::today(),
            say!(
                language,
                "A run is due, so sevDesk makes its invoice within about a minute.",
                "Ein Termin ist fällig. sevDesk erzeugt die Rechnung deshalb in etwa einer Minute."
            ),
        ),
        (
            is_monthly && next.date().day() > LAST_COMMON_DAY,
            say!(
                language,
                "In a shorter month it runs on the last day, and sevDesk may keep to that earlier day afterwards.",
                "In kürzeren Monaten läuft sie am letzten Tag. sevDesk bleibt danach vielleicht bei diesem früheren \
                 Tag."
            ),
        ),
        (
            recurrence.end.is_some() && recurrence.coming_runs().last() == recurrence.end,
            say!(
                language,
                "Its last run falls on the day of its end, and sevDesk may leave that one out. To be sure of it, end a \
                 day later.",
                "Der letzte Termin fällt auf das Enddatum, und sevDesk lässt ihn vielleicht aus. Mit einem Ende am Tag \
                 danach ist er sicher."
            ),
        ),
    ];
    checks.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)).collect()
}

/// Warns if sevDesk's next run, or its sending, is not what the preview said. A run that was due may have happened.
fn about_saved_schedule(expected: &Document, saved: &Document) -> Option<String> {
    let (expected, saved) = (expected.recurrence.as_ref()?, saved.recurrence.as_ref()?);
    if saved.sends_unseen == Some(true) && !expected.may_send_unseen() {
        return Some("sevDesk would send its invoices unseen. Tell the user to switch that off in sevDesk.".to_owned());
    }
    let next = saved.coming_runs().next();
    let mut runs = expected.coming_runs();
    let (planned, following) = (runs.next(), runs.next());
    let has_run = planned.is_some_and(|run| run <= Day::today()) && next == following;
    (next != planned && !has_run).then(|| {
        let next = next.map_or_else(|| "none".to_owned(), |day| day.to_string());
        format!("sevDesk's next run ({next}) is not the one in the preview. Tell the user at once.")
    })
}
