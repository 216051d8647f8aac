//! The schedule of a recurring invoice, as previews and results show it.

use serde::Serialize;
use serde_json::Value;

use crate::books::{Day, Interval, Recurrence, RecurrenceState};
use crate::guard::Facts;
use crate::language::{Language, say};

const SHOWN_RUNS: usize = 4;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ScheduleView {
    state: RecurrenceState,
    /// It is "unknown" if sevDesk holds something that is no interval.
    interval: String,
    next_run: Option<Day>,
    start: Option<Day>,
    end: Option<Day>,
    /// True, false or "unknown".
    sends_unseen: Value,
}

impl ScheduleView {
    pub fn of(recurrence: &Recurrence) -> Self {
        Self {
            state: recurrence.state(Day::today()),
            interval: recurrence.interval.map_or_else(|| "unknown".to_owned(), |interval| interval.to_string()),
            next_run: recurrence.coming_runs().next(),
            start: recurrence.start,
            end: recurrence.end,
            sends_unseen: recurrence.sends_unseen.map_or_else(|| "unknown".into(), Value::from),
        }
    }
}

pub fn interval_text(language: Language, interval: Interval) -> String {
    match interval {
        Interval::Weeks(1) => say!(language, "every week", "jede Woche"),
        Interval::Months(1) => say!(language, "every month", "jeden Monat"),
        Interval::Months(12) => say!(language, "every year", "jedes Jahr"),
        Interval::Weeks(weeks) => say!(language, "every {weeks} weeks", "alle {weeks} Wochen"),
        Interval::Months(months) => say!(language, "every {months} months", "alle {months} Monate"),
    }
}

pub fn add_facts(facts: &mut Facts, language: Language, recurrence: &Recurrence) {
    let interval = recurrence.interval.map(|interval| interval_text(language, interval));
    facts.add_optional(language.pick("Interval", "Intervall"), interval);
    let mut runs: Vec<String> = recurrence.coming_runs().take(SHOWN_RUNS + 1).map(|day| language.day(day)).collect();
    if runs.len() > SHOWN_RUNS {
        runs[SHOWN_RUNS] = "…".to_owned();
    }
    let runs = match recurrence.state(Day::today()) {
        RecurrenceState::Active if runs.is_empty() => say!(language, "Not known", "Nicht bekannt"),
        RecurrenceState::Active => runs.join(", "),
        RecurrenceState::Paused => say!(language, "None: it is paused", "Keine: pausiert"),
        RecurrenceState::Ended => say!(language, "None before its end", "Keine mehr vor dem Ende"),
        RecurrenceState::Manual => {
            say!(language, "None: sevDesk does not run it by itself", "Keine: sevDesk führt sie nicht von selbst aus")
        }
    };
    facts.add(language.pick("Next runs", "Nächste Termine"), runs);
    facts.add_optional(language.pick("Start", "Beginn"), recurrence.start.map(|start| language.day(start)));
    let open_ended = || say!(language, "None", "Keines");
    facts.add(language.pick("End", "Ende"), recurrence.end.map_or_else(open_ended, |end| language.day(end)));
    let (english, german) = match recurrence.sends_unseen {
        Some(false) => ("A draft, which goes to nobody", "Einen Entwurf, der an niemanden geht"),
        Some(true) => (
            "An invoice that sevDesk finalizes, e-mails and enshrines unseen",
            "Eine Rechnung, die sevDesk ungesehen fertigstellt, versendet und festschreibt",
        ),
        None => {
            ("An invoice that sevDesk may send unseen", "Eine Rechnung, die sevDesk vielleicht ungesehen versendet")
        }
    };
    facts.add(language.pick("Each run makes", "Jeder Termin erzeugt"), language.pick(english, german));
}
