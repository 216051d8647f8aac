//! Reads every row of a list exactly once.
//!
//! sevDesk's offset paging loses and repeats rows that have the same sort key. So a list that does not fit one page
//! is split into shorter periods until each of them does. Only what cannot be split is paged, and the distinct ids
//! are always counted against sevDesk's own total.

use std::any::Any;
use std::collections::{BTreeMap, HashSet};

use futures_util::future::{BoxFuture, try_join_all};
use futures_util::stream::{self, BoxStream, StreamExt, TryStreamExt};
use serde_json::value::RawValue;

use super::client::Reader;
use super::reply::unreadable_reply;
use super::request::Request;
use super::wire::{Parsed, Row};
use crate::books::{Day, Period};
use crate::error::{Error, ErrorKind, OrAbsent, Result};

pub(super) const PAGE_SIZE: usize = 1000;
/// How many rows we aim for in each period. It is less than a page, because rows are never spread evenly over time.
const TARGET_ROWS_PER_PERIOD: usize = 750;
/// The page size of each pass over a list. Another size moves the page breaks, and so finds rows that were skipped.
const PAGE_SIZE_OF_EACH_PASS: [usize; 3] = [PAGE_SIZE, 770, 530];
const PAGES_AT_ONCE: usize = 4;

/// The rows of a list, and what is missing from them.
#[derive(Debug)]
pub struct Listing<T> {
    pub rows: Vec<T>,
    /// Sentences that say which rows are missing. A result must pass them on, or it would look complete.
    pub gaps: Vec<String>,
}

impl<T> Listing<T> {
    pub fn retain(mut self, keep: impl FnMut(&T) -> bool) -> Self {
        self.rows.retain(keep);
        self
    }

    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Listing<U> {
        Listing { rows: self.rows.into_iter().map(convert).collect(), gaps: self.gaps }
    }

    /// Returns the rows, and adds the listing's gaps to `gaps`.
    pub fn collect_gaps(self, gaps: &mut Vec<String>) -> Vec<T> {
        gaps.extend(self.gaps);
        self.rows
    }

    /// Returns the rows, or an error if any are missing. Use it for decisions that must not rest on an incomplete list.
    pub fn require_complete(self) -> Result<Vec<T>> {
        if self.gaps.is_empty() { Ok(self.rows) } else { Err(unreadable_reply(&self.gaps.join(" "))) }
    }
}

/// One page of a list, for a caller that has too few requests to read all of it.
pub(super) struct OnePage<T> {
    /// The readable rows, in sevDesk's order.
    pub rows: Vec<T>,
    /// How many rows the page had, unreadable ones included.
    pub size: usize,
    pub total: Option<usize>,
}

impl<T> OnePage<T> {
    /// Whether the list ends on this page, which must be its first.
    pub fn is_whole_list(&self) -> bool {
        self.total.map_or(self.size < PAGE_SIZE, |total| total <= self.size)
    }
}

/// How sevDesk filters a list by date, which decides whether we can split it into periods.
#[derive(Debug, Clone, Copy)]
pub(super) enum DateFilter {
    None,
    EndInclusive(Period),
    EndExclusive(Period),
    /// The list has no date filter but is sorted newest first, so paging may stop at the first row before this day.
    NewestFirstDownTo(Day),
}

impl DateFilter {
    fn period(self) -> Option<Period> {
        match self {
            Self::EndInclusive(period) | Self::EndExclusive(period) => Some(period),
            Self::None | Self::NewestFirstDownTo(_) => None,
        }
    }

    fn narrowed(self, period: Period) -> Self {
        match self {
            Self::EndExclusive(_) => Self::EndExclusive(period),
            _ => Self::EndInclusive(period),
        }
    }

    fn filter(self, request: Request) -> Request {
        let Some(period) = self.period() else { return request };
        let last_second = i64::from(matches!(self, Self::EndInclusive(_)));
        request
            .optional_param("startDate", period.from.map(|day| day.unix_seconds_at_hour(0)))
            .optional_param("endDate", period.to.map(|day| day.plus_days(1).unix_seconds_at_hour(0) - last_second))
    }
}

/// A row of any type. The paging code is not generic, or the binary would hold a copy of it for each type of row.
type AnyRow = Box<dyn Any + Send>;

struct ListRequest {
    request: Request,
    parse: fn(&RawValue) -> Parsed<AnyRow>,
}

impl ListRequest {
    fn of<W: Row>(request: Request) -> Self {
        let parse = |raw: &RawValue| {
            let Parsed { id, day, read } = Parsed::of::<W>(raw);
            Parsed { id, day, read: read.map(|row| Box::new(row) as AnyRow) }
        };
        Self { request, parse }
    }
}

fn downcast_row<W: Row>(row: AnyRow) -> W::Read {
    *row.downcast().expect("a list's rows are of the type that it was made for")
}

struct RawPage {
    rows: Vec<Parsed<AnyRow>>,
    total: Option<usize>,
}

/// The distinct rows that have been read of a list so far.
struct CollectedRows {
    by_id: BTreeMap<u64, Result<AnyRow, String>>,
    without_id: usize,
    total: Option<usize>,
    /// Is true if some period had to be paged and sevDesk gave no total to count its rows against.
    is_unchecked: bool,
}

impl CollectedRows {
    fn add(&mut self, rows: Vec<Parsed<AnyRow>>) {
        self.without_id = self.without_id.max(rows.iter().filter(|row| row.id.is_none()).count());
        self.by_id.extend(rows.into_iter().filter_map(|row| Some((row.id?, row.read))));
    }

    fn missing(&self) -> usize {
        self.total.map_or(0, |total| total.saturating_sub(self.by_id.len() + self.without_id))
    }
}

impl Reader {
    pub(super) async fn list<W: Row>(&self, request: Request) -> Result<Listing<W::Read>> {
        self.list_dated::<W>(request, DateFilter::None).await
    }

    /// Reads a whole list, and returns its rows in the order of their ids. sevDesk may ignore a filter of the
    /// request, so the caller must check the rows again.
    pub(super) async fn list_dated<W: Row>(&self, request: Request, dates: DateFilter) -> Result<Listing<W::Read>> {
        Ok(self.list_any(&ListRequest::of::<W>(request), dates).await?.map(downcast_row::<W>))
    }

    async fn list_any(&self, list: &ListRequest, dates: DateFilter) -> Result<Listing<AnyRow>> {
        let collected = self.collect_rows(list, dates).await?;
        let name = list.request.path.trim_start_matches('/');
        let mut gaps = Vec::new();
        if collected.missing() > 0 {
            gaps.push(format!(
                "{} rows of {name} are missing: sevDesk's paging skips rows where over {PAGE_SIZE} share one day or \
                 sort key.",
                collected.missing()
            ));
        }
        if collected.is_unchecked {
            gaps.push(format!(
                "Rows of {name} may be missing: they had to be paged, and sevDesk gave no total to check them against."
            ));
        }
        if collected.without_id > 0 {
            gaps.push(format!("{} rows of {name} have no id and are left out.", collected.without_id));
        }
        let mut rows = Vec::with_capacity(collected.by_id.len());
        for (id, read) in collected.by_id {
            match read {
                Ok(row) => rows.push(row),
                Err(cause) => gaps.push(format!("{name} {id} could not be read and is left out: {cause}.")),
            }
        }
        Ok(Listing { rows, gaps })
    }

    /// Pages through a long list once, which may lose rows. Each readable row is passed to `take` once.
    pub(super) async fn page_through_once<W: Row>(
        &self,
        request: &Request,
        mut take: impl FnMut(W::Read) + Send,
    ) -> Result<()> {
        let (list, mut seen) = (&ListRequest::of::<W>(request.clone()), HashSet::new());
        let mut take_new = |page: RawPage| {
            let before = seen.len();
            let new = page.rows.into_iter().filter(|row| row.id.is_some_and(|id| seen.insert(id)));
            for row in new.filter_map(|row| row.read.ok()) {
                take(downcast_row::<W>(row));
            }
            seen.len() > before
        };
        let first = self.page(list, DateFilter::None, 0, PAGE_SIZE).await?;
        let (size, total) = (first.rows.len(), first.total);
        take_new(first);
        // Without a total, the first page that brings nothing new is the end.
        let end = total.unwrap_or(if size < PAGE_SIZE { 0 } else { usize::MAX });
        let mut pages = self.later_pages(list, DateFilter::None, size, end);
        while pages.try_next().await?.is_some_and(&mut take_new) {}
        Ok(())
    }

    pub(super) async fn one_page<W: Row>(
        &self,
        request: &Request,
        dates: DateFilter,
        offset: usize,
    ) -> Result<OnePage<W::Read>> {
        let RawPage { rows, total } =
            self.page(&ListRequest::of::<W>(request.clone()), dates, offset, PAGE_SIZE).await?;
        let size = rows.len();
        Ok(OnePage {
            rows: rows.into_iter().filter_map(|row| row.read.ok()).map(downcast_row::<W>).collect(),
            size,
            total,
        })
    }

    /// Reads the pages that follow a first page of `size` rows, several at a time.
    fn later_pages<'a>(
        &'a self,
        list: &'a ListRequest,
        dates: DateFilter,
        size: usize,
        total: usize,
    ) -> BoxStream<'a, Result<RawPage>> {
        let offsets = (size..if size == 0 { 0 } else { total }).step_by(size.max(1));
        stream::iter(offsets)
            .map(move |offset| self.page(list, dates, offset, PAGE_SIZE))
            .buffered(PAGES_AT_ONCE)
            .boxed()
    }

    /// Reads one record. `missing` supplies the error for an id that sevDesk does not know.
    pub(super) async fn read_one<W: Row>(&self, request: Request, missing: impl FnOnce() -> Error) -> Result<W::Read> {
        let reply = match self.get(&request).await {
            // According to the spec, sevDesk answers an unknown id with HTTP 400.
            Err(error) if error.kind == ErrorKind::Validation => None,
            reply => reply.or_absent()?,
        };
        let row = match &reply {
            Some(reply) => reply.rows()?.first().map(|row| Parsed::of::<W>(row)),
            None => None,
        };
        row.ok_or_else(missing)?.read.map_err(|cause| unreadable_reply(&cause))
    }

    async fn page(&self, list: &ListRequest, dates: DateFilter, offset: usize, limit: usize) -> Result<RawPage> {
        let request = dates
            .filter(list.request.clone())
            .param("limit", limit)
            .param("countAll", true)
            .optional_param("offset", (offset > 0).then_some(offset));
        let reply = self.get(&request).await?;
        Ok(RawPage { rows: reply.rows()?.into_iter().map(list.parse).collect(), total: reply.total })
    }

    /// Reads a list, and calls itself for shorter periods if the list does not fit one page.
    fn collect_rows<'a>(&'a self, list: &'a ListRequest, dates: DateFilter) -> BoxFuture<'a, Result<CollectedRows>> {
        Box::pin(async move {
            let first = self.page(list, dates, 0, PAGE_SIZE).await?;
            let size = first.rows.len();
            let days: Vec<Day> = first.rows.iter().filter_map(|row| row.day).collect();
            let mut collected =
                CollectedRows { by_id: BTreeMap::new(), without_id: 0, total: first.total, is_unchecked: false };
            collected.add(first.rows);
            let is_complete = if collected.total.is_some() { collected.missing() == 0 } else { size != PAGE_SIZE };
            if is_complete {
                return Ok(collected);
            }
            let shorter_periods = dates
                .period()
                .map(|period| split_period(period, &days, collected.total.unwrap_or(4 * PAGE_SIZE)))
                .unwrap_or_default();
            if shorter_periods.is_empty() {
                self.page_through(list, dates, size, &mut collected).await?;
                return Ok(collected);
            }
            let mut missing_in_periods = 0;
            // The periods without a start or an end are usually empty, so they are read only if rows are still missing.
            let (closed, open): (Vec<_>, Vec<_>) =
                shorter_periods.into_iter().partition(|period| period.from.is_some() && period.to.is_some());
            for periods in [closed, open] {
                if collected.total.is_some() && collected.missing() == 0 {
                    break;
                }
                let reads = periods.into_iter().map(|period| self.collect_rows(list, dates.narrowed(period)));
                for in_period in try_join_all(reads).await? {
                    missing_in_periods += in_period.missing();
                    collected.is_unchecked |= in_period.is_unchecked;
                    collected.by_id.extend(in_period.by_id);
                }
            }
            // A row without a date lies in none of the periods, so only paging can find it.
            if collected.missing() > missing_in_periods {
                self.page_through(list, dates, size, &mut collected).await?;
            }
            Ok(collected)
        })
    }

    /// Reads the rest of a list by offset. `collected` already holds its first page, which had `size` rows.
    async fn page_through(
        &self,
        list: &ListRequest,
        dates: DateFilter,
        size: usize,
        collected: &mut CollectedRows,
    ) -> Result<()> {
        let mut passes = &PAGE_SIZE_OF_EACH_PASS[..];
        if let Some(total) = collected.total
            && !matches!(dates, DateFilter::NewestFirstDownTo(_))
        {
            let mut pages = self.later_pages(list, dates, size, total);
            let mut previous_ids = Vec::new();
            while let Some(page) = pages.try_next().await? {
                let ids: Vec<_> = page.rows.iter().map(|row| row.id).collect();
                collected.total = page.total.or(collected.total);
                collected.add(page.rows);
                if ids == previous_ids {
                    break;
                }
                previous_ids = ids;
            }
            passes = if collected.missing() == 0 { &[] } else { &passes[1..] };
        }
        for &limit in passes {
            let mut offset = 0;
            let mut previous_ids = Vec::new();
            loop {
                let page = self.page(list, dates, offset, limit).await?;
                let ids: Vec<_> = page.rows.iter().map(|row| row.id).collect();
                let oldest = page.rows.last().and_then(|row| row.day);
                let is_sorted = page.rows.is_sorted_by(|newer, older| newer.day >= older.day);
                offset += ids.len();
                // Rows may have come or gone since the first page.
                collected.total = page.total.or(collected.total);
                collected.add(page.rows);
                if is_sorted
                    && matches!((dates, oldest), (DateFilter::NewestFirstDownTo(first), Some(oldest)) if oldest < first)
                {
                    collected.total = None;
                    return Ok(());
                }
                // Some lists ignore `offset` and would repeat their first page for ever.
                if ids.is_empty()
                    || ids == previous_ids
                    || collected.total.map_or(ids.len() < limit, |total| offset >= total)
                {
                    break;
                }
                previous_ids = ids;
            }
            if collected.missing() == 0 {
                collected.is_unchecked |= collected.total.is_none() && offset > collected.by_id.len();
                break;
            }
        }
        Ok(())
    }
}

/// Splits `period` into shorter ones, guided by the days seen on its first page. The result is empty if splitting
/// cannot help, which is so for a single day and for a list that ignored the date filter.
fn split_period(period: Period, seen: &[Day], total: usize) -> Vec<Period> {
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
