//! A tax deadline that falls on a Saturday, a Sunday or a holiday moves to the next working day (§108(3) AO).

use jiff::civil::Weekday;

use crate::books::Day;

/// The holidays of single states are not known here. So a day may be too early, but it is never too late.
const FIXED_HOLIDAYS: [(i8, i8); 5] = [(1, 1), (5, 1), (10, 3), (12, 25), (12, 26)];
/// Good Friday, Easter Monday, Ascension Day and Whit Monday.
const HOLIDAYS_FROM_EASTER: [i32; 4] = [-2, 1, 39, 50];

pub fn on_or_after(mut day: Day) -> Day {
    while !is_working_day(day) {
        day = day.plus_days(1);
    }
    day
}

fn is_working_day(day: Day) -> bool {
    let date = day.date();
    !matches!(date.weekday(), Weekday::Saturday | Weekday::Sunday)
        && !FIXED_HOLIDAYS.contains(&(date.month(), date.day()))
        && !HOLIDAYS_FROM_EASTER.contains(&day.days_since(easter_sunday(day.year())))
}

/// Gauss's formula, with Lichtenberg's corrections.
fn easter_sunday(year: i16) -> Day {
    let (century, lunar_year) = (i32::from(year) / 100, i32::from(year) % 19);
    let skipped_leap_days = (3 * century + 3) / 4;
    let seed = (19 * lunar_year + 15 + skipped_leap_days - (8 * century + 13) / 25) % 30;
    let full_moon_in_march = 21 + seed - (seed + lunar_year / 11) / 29;
    let first_sunday_in_march = 7 - (i32::from(year + year / 4) + 2 - skipped_leap_days) % 7;
    let sunday_in_march = full_moon_in_march + 7 - (full_moon_in_march - first_sunday_in_march) % 7;
    Day::fixed(year, 3, 1).plus_days(sunday_in_march - 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::paying::examples::day;

    #[test]
    fn easter_is_where_the_calendar_has_it() {
        let sundays = ["2019-04-21", "2024-03-31", "2026-04-05", "2027-03-28", "2028-04-16", "2038-04-25"].map(day);
        assert_eq!(sundays.map(|sunday| easter_sunday(sunday.year())), sundays);
    }

    #[test]
    fn a_deadline_skips_weekends_and_holidays() {
        for (fixed, moved) in [
            ("2027-02-10", "2027-02-10"),
            ("2027-01-10", "2027-01-11"),
            ("2026-12-25", "2026-12-28"),
            ("2026-05-25", "2026-05-26"),
            ("2020-04-10", "2020-04-14"),
            ("2029-05-10", "2029-05-11"),
        ] {
            assert_eq!(on_or_after(day(fixed)), day(moved));
        }
    }
}
