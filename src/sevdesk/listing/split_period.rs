//! Splits the period of a list whose paging loses rows.

use super::pages::PAGE_SIZE;
use crate::books::{Day, Period};

/// How many rows we aim for in each period. It is less than a page, because rows are never spread evenly over time.
const TARGET_ROWS_PER_PERIOD: usize = 750;

/// Splits `period` into shorter ones, guided by the days seen on its first page. The result is empty if splitting
/// cannot help, which is so for a single day and for a list that ignored the date filter.
pub(super) fn split_period(period: Period, seen: &[Day], total: usize) -> Vec<Period> {
    let (Some(&earliest), Some(&latest)) = (seen.iter().min(), seen.iter().max()) else { return Vec::new() };
    let single_day = period.from.is_some() && period.from == period.to;
    if single_day || !period.contains(Some(earliest)) || !period.contains(Some(latest)) {
        return Vec::new();
    }
    // Lists run roughly newest first, so the unseen rows are likely older, at the same density.
    let pages = i32::try_from(total.div_ceil(PAGE_SIZE)).unwrap_or(i32::MAX).min(1000);
    let guess = latest.plus_days(1 - ((latest.days_since(earliest) + 1) * pages).min(3650)).min(earliest);
    let first = period.from.map_or(guess, |from| from.max(guess));

    let span = latest.days_since(first) + 1;
    let count = i32::try_from(total.div_ceil(TARGET_ROWS_PER_PERIOD)).unwrap_or(span).max(2).min(span).min(500);
    let start_of = |index: i32| first.plus_days(span * index / count);
    let mut shorter_periods: Vec<Period> =
        (0..count).map(|index| Period::between(start_of(index), start_of(index + 1).plus_days(-1))).collect();
    if period.from != Some(first) {
        shorter_periods.push(Period { from: period.from, to: Some(first.plus_days(-1)) });
    }
    if period.to != Some(latest) {
        shorter_periods.push(Period { from: Some(latest.plus_days(1)), to: period.to });
    }
    shorter_periods
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn day(number: i32) -> Day {
        "2026-01-01".parse::<Day>().expect("a day").plus_days(number)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn split_periods_cover_each_day_once_and_are_shorter(
            seen in prop::collection::vec(0..400, 1..5),
            before in prop::option::of(0..50_i32),
            after in prop::option::of(0..50_i32),
            total in 1001..60_000_usize,
        ) {
            let seen: Vec<Day> = seen.into_iter().map(day).collect();
            let from = before.zip(seen.iter().min()).map(|(days, first)| first.plus_days(-days));
            let to = after.zip(seen.iter().max()).map(|(days, last)| last.plus_days(days));
            let period = Period { from, to };
            let shorter_periods = split_period(period, &seen, total);
            prop_assume!(from.is_none() || from != to);
            prop_assert!(!shorter_periods.contains(&period));
            for probe in (-500..500).map(|number| Some(day(number))) {
                let containing = shorter_periods.iter().filter(|shorter| shorter.contains(probe)).count();
                prop_assert_eq!(containing, usize::from(period.contains(probe)));
            }
        }
    }
}
