//! When a recurring invoice runs.

use std::fmt;

use serde::{Serialize, Serializer};

use super::Day;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Interval {
    Weeks(u8),
    Months(u8),
}

impl Interval {
    pub fn after(self, day: Day, times: i32) -> Day {
        match self {
            Self::Weeks(weeks) => day.plus_days(7 * i32::from(weeks) * times),
            Self::Months(months) => day.plus_months(i32::from(months) * times),
        }
    }

    /// The days of the runs from `first` on. Each is counted from `first`, so that a short month moves no later run.
    pub fn series(self, first: Day) -> impl Iterator<Item = Day> {
        const MAX_RUNS: i32 = 5_000;
        (0..MAX_RUNS).map(move |times| self.after(first, times))
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Weeks(1) => f.write_str("weekly"),
            Self::Months(1) => f.write_str("monthly"),
            Self::Months(3) => f.write_str("quarterly"),
            Self::Months(6) => f.write_str("half_yearly"),
            Self::Months(12) => f.write_str("yearly"),
            Self::Weeks(weeks) => write!(f, "every {weeks} weeks"),
            Self::Months(months) => write!(f, "every {months} months"),
        }
    }
}

impl Serialize for Interval {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Recurrence {
    /// sevDesk stores any text as the interval. This is `None` if that makes no sense.
    pub interval: Option<Interval>,
    pub start: Option<Day>,
    /// The last day on which it may run.
    pub end: Option<Day>,
    pub next: Option<Day>,
    pub last: Option<Day>,
    pub is_paused: bool,
    /// sevDesk makes the invoices by itself. Otherwise somebody has to ask for each.
    pub generates: bool,
    /// sevDesk finalizes and e-mails each invoice that it makes. It is `None` if its reply did not say.
    pub sends_unseen: Option<bool>,
    pub bills_in_arrears: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RecurrenceState {
    Active,
    Paused,
    Ended,
    Manual,
}

impl Recurrence {
    pub fn state(&self, today: Day) -> RecurrenceState {
        if self.has_ended(today) {
            RecurrenceState::Ended
        } else if self.is_paused {
            RecurrenceState::Paused
        } else if self.generates {
            RecurrenceState::Active
        } else {
            RecurrenceState::Manual
        }
    }

    fn has_ended(&self, today: Day) -> bool {
        let Some(end) = self.end else { return false };
        // sevDesk may clear the next run as soon as that would fall after the end, and also during a pause.
        let has_run_out = !self.is_paused && (self.last.is_some() || self.start >= Some(end));
        self.next.map_or(end <= today || has_run_out, |next| next > end)
    }

    /// The runs that are still to come. One that is paused or has ended has none.
    pub fn coming_runs(&self) -> impl Iterator<Item = Day> {
        let first = self.interval.zip(self.next).filter(|_| !self.is_paused);
        let runs = first.into_iter().flat_map(|(interval, next)| interval.series(next));
        runs.take_while(|run| self.end.is_none_or(|end| *run <= end))
    }

    pub fn may_send_unseen(&self) -> bool {
        self.sends_unseen != Some(false)
    }
}
