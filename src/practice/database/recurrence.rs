//! The schedule of a template, and how its next run is found.

use jiff::Span;
use jiff::civil::Date;

use crate::practice::guesses::ScheduleGuesses;
use crate::practice::moment::{Moment, days_after};

#[derive(Clone, Default, Hash)]
pub struct Recurrence {
    /// Any text is stored. A template never runs unless this is an ISO 8601 duration of whole days or more.
    pub interval: String,
    pub start: Moment,
    pub end: Option<Moment>,
    pub next: Option<Moment>,
    pub last: Option<Moment>,
    pub generates: bool,
    pub sends: bool,
    pub bills_in_arrears: bool,
}

impl Recurrence {
    fn span(&self) -> Option<Span> {
        let span: Span = self.interval.parse().ok()?;
        (span.is_positive() && !self.interval.contains('T')).then_some(span)
    }

    /// Returns the run that follows the one on `day`.
    pub fn run_after(&self, day: Date, guesses: ScheduleGuesses) -> Option<Date> {
        let span = self.span()?;
        let run = day.checked_add(span).ok()?;
        if guesses.returns_to_day_of_start && span.get_weeks() == 0 && span.get_days() == 0 {
            return run.with().day(self.start.day().day().min(run.days_in_month())).build().ok();
        }
        Some(run)
    }

    /// Returns the first and the last day that the run on `day` bills.
    pub fn period_of(&self, day: Date, guesses: ScheduleGuesses) -> Option<(Date, Date)> {
        let (first, following) = if self.bills_in_arrears {
            (day.checked_sub(self.span()?).ok()?, day)
        } else {
            (day, self.run_after(day, guesses)?)
        };
        Some((first, days_after(following, -1)))
    }

    pub fn is_over_on(&self, day: Date, guesses: ScheduleGuesses) -> bool {
        self.end.is_some_and(|end| day > end.day() || (day == end.day() && !guesses.runs_on_end_day))
    }

    /// Counts from the start to the first run after the last one, which may lie in the past.
    pub fn recount(&mut self, guesses: ScheduleGuesses) {
        let mut runs = std::iter::successors(Some(self.start.day()), |day| self.run_after(*day, guesses));
        self.next = runs.find(|day| self.last.is_none_or(|last| *day > last.day())).map(Moment::midnight);
    }

    /// Clears the next run of a template that has stopped, or finds one for a template that goes on.
    pub fn settle(&mut self, is_paused: bool, guesses: ScheduleGuesses) {
        if self.next.is_none() && !is_paused {
            self.recount(guesses);
        }
        let has_stopped = is_paused || self.next.is_some_and(|next| self.is_over_on(next.day(), guesses));
        if has_stopped && guesses.stopping_clears_next_run {
            self.next = None;
        }
    }
}
