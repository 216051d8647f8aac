//! Days and periods as people type them, in German or English.

use std::str::FromStr;

use super::{Day, Period};
use crate::books::text;

/// The names of each month. Their first three letters or more are enough.
const MONTHS: [&str; 12] = [
    "januar january jaenner",
    "februar february",
    "maerz marz mrz march",
    "april",
    "mai may",
    "juni june",
    "juli july",
    "august",
    "september",
    "oktober october",
    "november",
    "dezember december",
];
/// A year of two digits lies in this century up to here, as in POSIX.
const LAST_SHORT_YEAR: i16 = 68;

/// Splits folded text into its numbers and words, so that `2026q2` and `2026-q2` are the same.
fn fields(text: &str) -> Vec<&str> {
    let pieces = text.split(['-', '/', '.', ',', ' ']);
    let mut fields = Vec::new();
    for mut piece in pieces {
        while !piece.is_empty() {
            let is_number = piece.starts_with(|c: char| c.is_ascii_digit());
            let end = piece.find(|c: char| c.is_ascii_digit() != is_number).unwrap_or(piece.len());
            fields.push(&piece[..end]);
            piece = &piece[end..];
        }
    }
    fields
}

fn month_named(word: &str) -> Option<i8> {
    let is_called = |names: &str| word.len() >= 3 && names.split(' ').any(|name| name.starts_with(word));
    (1..).zip(MONTHS).find_map(|(month, names)| is_called(names).then_some(month))
}

fn month_of(field: &str) -> Option<i8> {
    field.parse().ok().or_else(|| month_named(field))
}

fn is_long_year(field: &str) -> bool {
    field.len() == 4 && field.bytes().all(|byte| byte.is_ascii_digit())
}

fn year_of(field: &str) -> Option<i16> {
    match (field.len(), field.parse().ok()?) {
        (2, year @ ..=LAST_SHORT_YEAR) => Some(2000 + year),
        (2, year) => Some(1900 + year),
        (_, year) => Some(year),
    }
}

impl Day {
    /// Accepts more than `from_str`, which also reads sevDesk's replies and e-invoices, and must not guess there.
    pub fn from_typed(typed: &str) -> Result<Self, String> {
        let text = text::folded(typed.trim());
        let (year, month, day) = match fields(&text)[..] {
            [year, month, day] if is_long_year(year) => (year, month, day),
            [day, month, year] if text.matches('.').count() == 2 && month_named(day).is_none() => (year, month, day),
            [day, month, year] | [month, day, year] if is_long_year(year) && month_named(month).is_some() => {
                (year, month, day)
            }
            [_, _, _] if text.contains(['/', '-']) => {
                return Err(format!(
                    "{typed:?} is not a day that can be read safely, since countries order its parts differently; \
                     write it like 2026-06-30 or 30.06.2026"
                ));
            }
            _ => return typed.parse(),
        };
        let day = || Self::new(year_of(year)?, month_of(month)?, day.parse().ok()?);
        day().map_or_else(|| typed.parse(), Ok)
    }
}

impl Period {
    /// The quarter, half or month of a year that has this number.
    fn part_of_year(year: &str, months: i8, number: i8) -> Option<Self> {
        let (year, last) = (year_of(year)?, number.checked_mul(months)?);
        let first = Day::new(year, last.checked_sub(months - 1)?, 1)?;
        Some(Self::between(first, Day::new(year, last, 1)?.month().last_day()))
    }

    fn from_fields(fields: &[&str]) -> Option<Self> {
        let months_in = |word: &str| match word {
            "q" | "quartal" | "quarter" => Some(3),
            "h" | "hj" | "halbjahr" => Some(6),
            _ => None,
        };
        match *fields {
            [year] if is_long_year(year) => Self::part_of_year(year, 12, 1),
            [year, month] | [month, year] if is_long_year(year) => Self::part_of_year(year, 1, month_of(month)?),
            [year, word, number] | [word, number, year] | [number, word, year]
                if year.len() > 1 && number.len() == 1 && months_in(word).is_some() =>
            {
                Self::part_of_year(year, months_in(word)?, number.parse().ok()?)
            }
            _ => None,
        }
    }
}

impl FromStr for Period {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let text = text::folded(typed.trim());
        // "2026-" may mean from 2026 on.
        let is_open = text.starts_with('-') || text.ends_with('-');
        Self::from_fields(&fields(&text))
            .filter(|_| !is_open)
            .ok_or_else(|| format!("{typed:?} is not a period; write it like 2026, 2026-Q2, 2026-06 or Juni 2026"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_is_read_in_every_spelling_that_has_one_meaning() {
        for typed in [
            "1.6.26",
            "01.06.26",
            "1. 6. 2026",
            "2026/06/01",
            "2026\u{2011}06\u{2011}01",
            "1.\u{a0}Juni 2026",
            "1. Jun. 26",
            "01-Jun-2026",
            "June 1, 2026",
            "2026-05-31T22:00:00Z",
        ] {
            assert_eq!(Day::from_typed(typed).map(|day| day.to_string()), Ok("2026-06-01".into()), "{typed}");
        }
        assert_eq!(Day::from_typed("31.12.99"), "1999-12-31".parse());
    }

    #[test]
    fn a_doubtful_day_is_refused_with_the_cause() {
        for typed in ["01/06/2026", "1/6/26", "26-06-01", "06-30-2026"] {
            assert!(Day::from_typed(typed).is_err_and(|cause| cause.contains("order its parts")), "{typed}");
        }
        for typed in ["31.6.26", "1.6.", "1.6.6", "1.6.202", "Juni 2026", "1. Ju 2026", "1.13.26", "1,6,26", ""] {
            assert!(Day::from_typed(typed).is_err_and(|cause| cause.contains("is not a day;")), "{typed}");
        }
    }

    #[test]
    fn a_period_is_read_in_every_spelling_that_has_one_meaning() {
        for (spellings, from, to) in [
            ("Juni 2026|june 2026|Jun. 2026|2026 Juni|06/2026|6.2026|2026\u{2013}06", "2026-06-01", "2026-06-30"),
            ("März 2026|Mrz 2026|Mär 2026|March 2026", "2026-03-01", "2026-03-31"),
            ("2026Q2|Q2 2026|Q2/26|2. Quartal 2026|Quartal 2, 2026|2026 - Q2", "2026-04-01", "2026-06-30"),
            ("2026-H2|2. Halbjahr 2026", "2026-07-01", "2026-12-31"),
        ] {
            for typed in spellings.split('|') {
                let period: Period = typed.parse().expect(typed);
                assert_eq!((period.from, period.to), (from.parse().ok(), to.parse().ok()), "{typed}");
            }
        }
        for typed in ["Juni", "Juni 26", "06/26", "Q2", "2026-H3", "2025-2026", "2026-", "ab 2026", "1. Juni 2026"] {
            assert!(typed.parse::<Period>().is_err(), "{typed}");
        }
    }
}
