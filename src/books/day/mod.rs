//! Calendar days in Berlin, where sevDesk keeps its books.

mod typed;

use std::fmt;
use std::str::FromStr;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan, ZonedDateTime};
use serde::{Serialize, Serializer};

static BERLIN: TimeZone = jiff::tz::get!("Europe/Berlin");

/// These years cover any real bookkeeping, and lie far enough inside the calendar that no arithmetic on days overflows.
const YEARS: std::ops::RangeInclusive<i16> = 1900..=2200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Day(Date);

impl Day {
    pub const EARLIEST: Self = Self(jiff::civil::date(*YEARS.start(), 1, 1));

    /// For a day that the law or a table fixes.
    pub const fn fixed(year: i16, month: i8, day: i8) -> Self {
        Self(jiff::civil::date(year, month, day))
    }

    pub fn today() -> Self {
        Self(Self::berlin_time(Timestamp::now()).date())
    }

    pub fn berlin_time(instant: Timestamp) -> ZonedDateTime {
        instant.to_zoned_datetime(BERLIN.clone())
    }

    pub fn format_berlin_time(instant: Timestamp) -> String {
        Self::berlin_time(instant).strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
    }

    pub fn of(instant: Timestamp) -> Option<Self> {
        let date = Self::berlin_time(instant).date();
        Self::new(date.year(), date.month(), date.day())
    }

    fn new(year: i16, month: i8, day: i8) -> Option<Self> {
        if YEARS.contains(&year) { Date::new(year, month, day).ok().map(Self) } else { None }
    }

    pub fn date(self) -> Date {
        self.0
    }

    pub fn month(self) -> Month {
        Month(Self(self.0.first_of_month()))
    }

    pub fn first_of_year(self) -> Self {
        Self(self.0.first_of_year())
    }

    pub fn last_of_year(self) -> Self {
        Self(self.0.last_of_year())
    }

    pub fn plus_days(self, days: i32) -> Self {
        Self(self.0.saturating_add(days.clamp(-200_000, 200_000).days()))
    }

    /// A day that the other month lacks becomes its last one.
    pub fn plus_months(self, months: i32) -> Self {
        Self(self.0.saturating_add(months.clamp(-6_000, 6_000).months()))
    }

    pub fn year(self) -> i16 {
        self.0.year()
    }

    pub fn days_since(self, earlier: Self) -> i32 {
        (self.0 - earlier.0).get_days()
    }

    /// `hour` is in Berlin time.
    pub fn unix_seconds_at_hour(self, hour: i8) -> i64 {
        self.at(jiff::civil::time(hour, 0, 0, 0)).as_second()
    }

    pub fn at(self, time: jiff::civil::Time) -> Timestamp {
        BERLIN.to_timestamp(self.0.to_datetime(time)).expect("days stay far inside the range of timestamps")
    }
}

impl FromStr for Day {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let text = typed.trim();
        let fields: Vec<&str> = text.split(['-', '.']).map(str::trim).collect();
        let day = match fields[..] {
            [year, month, day] if year.len() == 4 && !text.contains('.') => from_fields(year, month, day),
            [day, month, year] if year.len() == 4 && !text.contains('-') => from_fields(year, month, day),
            _ => None,
        };
        day.or_else(|| text.parse().ok().and_then(Self::of))
            .ok_or_else(|| format!("{typed:?} is not a day; write it like 2026-06-30 or 30.06.2026"))
    }
}

fn from_fields(year: &str, month: &str, day: &str) -> Option<Day> {
    Day::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?)
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Day {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Month(Day);

impl Month {
    pub fn plus(self, months: i8) -> Self {
        Self(Day(self.0.0.saturating_add(months.months())))
    }

    pub fn last_day(self) -> Day {
        Day(self.0.0.last_of_month())
    }

    pub fn period(self) -> Period {
        Period::between(self.0, self.last_day())
    }
}

impl fmt::Display for Month {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.0.strftime("%Y-%m").fmt(f)
    }
}

/// A run of days, both ends included. A missing end is open.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Period {
    pub from: Option<Day>,
    pub to: Option<Day>,
}

impl Period {
    pub const ALL_TIME: Self = Self { from: None, to: None };

    pub fn between(from: Day, to: Day) -> Self {
        Self { from: Some(from), to: Some(to) }
    }

    pub fn of_year(year: i16) -> Option<Self> {
        Some(Self::between(Day::new(year, 1, 1)?, Day::new(year, 12, 31)?))
    }

    /// A record without a day lies only in `ALL_TIME`.
    pub fn contains(self, day: Option<Day>) -> bool {
        match day {
            Some(day) => self.from.is_none_or(|from| from <= day) && self.to.is_none_or(|to| day <= to),
            None => self == Self::ALL_TIME,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(text: &str) -> Day {
        text.parse().expect("a day")
    }

    #[test]
    fn days_are_cut_in_berlin() {
        assert_eq!(day("2026-06-30T22:00:00Z"), day("1.7.2026"));
        assert_eq!(day("2026-01-01").unix_seconds_at_hour(0), 1_767_222_000);
        assert_eq!(day("30.03.2026").unix_seconds_at_hour(0) - day("29.03.2026").unix_seconds_at_hour(0), 23 * 3600);
    }

    #[test]
    fn doubtful_days_are_refused() {
        for typed in ["01/02/2026", "30.06.26", "2026-02-30", "06-30-2026", "9999-12-31", ""] {
            assert!(typed.parse::<Day>().is_err(), "{typed}");
        }
    }

    #[test]
    fn periods_include_both_ends() {
        for (typed, from, to) in [
            ("2026", "2026-01-01", "2026-12-31"),
            ("2026-q2", "2026-04-01", "2026-06-30"),
            ("Q4/2025", "2025-10-01", "2025-12-31"),
            ("2024-02", "2024-02-01", "2024-02-29"),
        ] {
            assert_eq!(typed.parse(), Ok(Period::between(day(from), day(to))));
        }
        for typed in ["2026-Q5", "2026-Q0", "2026-13", "26", "2026-06-01"] {
            assert!(typed.parse::<Period>().is_err(), "{typed}");
        }
    }
}
