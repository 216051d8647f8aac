//! Which periods are worth comparing with the year before.

use serde::Serialize;

use crate::books::{Day, Period};

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum PeriodName {
    YearSoFar,
    LastYear,
    /// The part of a year that the books also have of the year before.
    SameMonths,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct ComparedPeriod {
    period: PeriodName,
    from: Day,
    to: Day,
    /// It is `None` if the books begin too late for it.
    #[serde(skip)]
    pub year_before: Option<Period>,
}

impl ComparedPeriod {
    pub fn days(self) -> Period {
        Period::between(self.from, self.to)
    }
}

/// Returns the most telling period first. `first_day` is that of the oldest document.
pub fn periods(today: Day, first_day: Option<Day>) -> Vec<ComparedPeriod> {
    let compared = |period, from: Day, to: Day| {
        let (from_before, to_before) = (from.plus_months(-12), to.plus_months(-12));
        let is_covered = first_day.is_some_and(|first| first.month() <= from_before.month() && first <= to_before);
        ComparedPeriod { period, from, to, year_before: is_covered.then(|| Period::between(from_before, to_before)) }
    };
    let (new_year, year_end) = (today.first_of_year(), today.first_of_year().plus_days(-1));
    let mut periods = vec![compared(PeriodName::YearSoFar, new_year, today)];
    // The first weeks of a year say little.
    if today.month() == new_year.month() && first_day.is_some_and(|first| first < new_year) {
        periods.insert(0, compared(PeriodName::LastYear, year_end.first_of_year(), year_end));
    }
    // The month in which the books begin may be only partly in them.
    let first_whole_month = first_day.map(|first| first.month().last_day().plus_days(1));
    if let Some(from) = first_whole_month.map(|day| day.plus_months(12))
        && periods[0].year_before.is_none()
        && from.month().last_day() <= periods[0].to
    {
        periods.insert(0, compared(PeriodName::SameMonths, from, periods[0].to));
    }
    periods
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::paying::examples::day;

    #[test]
    fn a_period_is_compared_only_with_one_that_the_books_cover() {
        let shown = |today, first_day: Option<&str>| -> Vec<String> {
            let line = |it: &ComparedPeriod| format!("{} {} {}", it.from, it.to, it.year_before.is_some());
            periods(day(today), first_day.map(day)).iter().map(line).collect()
        };
        assert_eq!(shown("2027-06-15", Some("2026-01-09")), ["2027-01-01 2027-06-15 true"]);
        assert_eq!(shown("2027-06-15", Some("2026-05-20")), ["2027-01-01 2027-06-15 false"]);
        assert_eq!(shown("2027-01-04", None), ["2027-01-01 2027-01-04 false"]);
        assert_eq!(
            shown("2027-06-15", Some("2026-03-20")),
            ["2027-04-01 2027-06-15 true", "2027-01-01 2027-06-15 false"]
        );
        assert_eq!(
            shown("2027-01-04", Some("2020-01-01")),
            ["2026-01-01 2026-12-31 true", "2027-01-01 2027-01-04 true"]
        );
    }
}
