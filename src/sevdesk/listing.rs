//! Reads every row of a list exactly once.
//!
//! sevDesk's offset paging loses and repeats rows whose sort key ties. So a list that does not
//! fit one page is split by date until each part does. Only what cannot be split is paged, and
//! the distinct ids are always counted against sevDesk's own total.

use std::any::Any;
use std::collections::{BTreeMap, HashSet};

use futures_util::future::{BoxFuture, try_join_all};
use futures_util::stream::{self, BoxStream, StreamExt, TryStreamExt};
use serde_json::value::RawValue;

use super::client::Reader;
use super::reply::unexpected;
use super::request::Request;
use super::wire::{Parsed, Row};
use crate::books::{Day, Period};
use crate::error::{Error, ErrorKind, OrAbsent, Result};

pub(super) const PAGE: usize = 1000;
/// Parts are aimed below a page, because books are never spread evenly.
const PART: usize = 750;
/// Each size cuts the ties at other places, and so turns up other rows.
const PAGING_PASSES: [usize; 3] = [PAGE, 770, 530];
const PAGES_AT_ONCE: usize = 4;

/// The rows of a list, and what is missing from them.
#[derive(Debug)]
pub struct Listing<T> {
    pub rows: Vec<T>,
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

    /// The rows, with their gaps added to the caller's.
    pub fn collect_gaps(self, gaps: &mut Vec<String>) -> Vec<T> {
        gaps.extend(self.gaps);
        self.rows
    }

    /// For decisions that must not rest on part of a list.
    pub fn require_complete(self) -> Result<Vec<T>> {
        if self.gaps.is_empty() { Ok(self.rows) } else { Err(unexpected(&self.gaps.join(" "))) }
    }
}

/// One page, for a reader that cannot afford the whole list.
pub(super) struct OnePage<T> {
    /// The readable ones, in sevDesk's order.
    pub rows: Vec<T>,
    pub size: usize,
    pub total: Option<usize>,
}

impl<T> OnePage<T> {
    /// Of a first page.
    pub fn is_whole_list(&self) -> bool {
        self.total.map_or(self.size < PAGE, |total| total <= self.size)
    }
}

/// How a list can be cut into parts.
#[derive(Debug, Clone, Copy)]
pub(super) enum Dates {
    None,
    EndInclusive(Period),
    EndExclusive(Period),
    /// Not filtered by day, but sorted newest first: paging may stop before this day.
    NewestFirstDownTo(Day),
}

impl Dates {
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

/// Paging does not know the type of its rows, or the program would hold a copy of it for each.
type AnyRow = Box<dyn Any + Send>;

struct List {
    request: Request,
    parse: fn(&RawValue) -> Parsed<AnyRow>,
}

impl List {
    fn of<W: Row>(request: Request) -> Self {
        let parse = |raw: &RawValue| {
            let Parsed { id, day, read } = Parsed::of::<W>(raw);
            Parsed { id, day, read: read.map(|row| Box::new(row) as AnyRow) }
        };
        Self { request, parse }
    }
}

fn typed<W: Row>(row: AnyRow) -> W::Read {
    *row.downcast().expect("a list's rows are of the type that it was made for")
}

struct Page {
    rows: Vec<Parsed<AnyRow>>,
    total: Option<usize>,
}

struct Found {
    by_id: BTreeMap<u64, Result<AnyRow, String>>,
    without_id: usize,
    total: Option<usize>,
    /// Some part had to be paged, with no total to count the rows against.
    unchecked: bool,
}

impl Found {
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
        self.list_dated::<W>(request, Dates::None).await
    }

    /// Rows come in the order of their ids. Filters are sevDesk's: check them again.
    pub(super) async fn list_dated<W: Row>(&self, request: Request, dates: Dates) -> Result<Listing<W::Read>> {
        Ok(self.list_any(&List::of::<W>(request), dates).await?.map(typed::<W>))
    }

    async fn list_any(&self, list: &List, dates: Dates) -> Result<Listing<AnyRow>> {
        let found = self.gather(list, dates).await?;
        let name = list.request.path.trim_start_matches('/');
        let mut gaps = Vec::new();
        if found.missing() > 0 {
            gaps.push(format!(
                "{} rows of {name} are missing: sevDesk's paging skips rows where over {PAGE} share one day or sort \
                 key.",
                found.missing()
            ));
        }
        if found.unchecked {
            gaps.push(format!(
                "Rows of {name} may be missing: they had to be paged, and sevDesk gave no total to check them against."
            ));
        }
        if found.without_id > 0 {
            gaps.push(format!("{} rows of {name} have no id and are left out.", found.without_id));
        }
        let mut rows = Vec::with_capacity(found.by_id.len());
        for (id, read) in found.by_id {
            match read {
                Ok(row) => rows.push(row),
                Err(cause) => gaps.push(format!("{name} {id} could not be read and is left out: {cause}.")),
            }
        }
        Ok(Listing { rows, gaps })
    }

    /// One pass over a long list, which may lose rows. Each readable row goes to `take` once.
    pub(super) async fn skim<W: Row>(&self, request: &Request, mut take: impl FnMut(W::Read) + Send) -> Result<()> {
        let (list, mut seen) = (&List::of::<W>(request.clone()), HashSet::new());
        let mut take_new = |page: Page| {
            let before = seen.len();
            let new = page.rows.into_iter().filter(|row| row.id.is_some_and(|id| seen.insert(id)));
            new.filter_map(|row| row.read.ok()).map(typed::<W>).for_each(&mut take);
            seen.len() > before
        };
        let first = self.page(list, Dates::None, 0, PAGE).await?;
        let (size, total) = (first.rows.len(), first.total);
        take_new(first);
        // Without a total, the first page that brings nothing new is the end.
        let end = total.unwrap_or(if size < PAGE { 0 } else { usize::MAX });
        let mut pages = self.later_pages(list, Dates::None, size, end);
        while pages.try_next().await?.is_some_and(&mut take_new) {}
        Ok(())
    }

    pub(super) async fn one_page<W: Row>(
        &self,
        request: &Request,
        dates: Dates,
        offset: usize,
    ) -> Result<OnePage<W::Read>> {
        let Page { rows, total } = self.page(&List::of::<W>(request.clone()), dates, offset, PAGE).await?;
        let size = rows.len();
        Ok(OnePage { rows: rows.into_iter().filter_map(|row| row.read.ok()).map(typed::<W>).collect(), size, total })
    }

    /// The pages after a first one of `size` rows, several at a time.
    fn later_pages<'a>(
        &'a self,
        list: &'a List,
        dates: Dates,
        size: usize,
        total: usize,
    ) -> BoxStream<'a, Result<Page>> {
        let offsets = (size..if size == 0 { 0 } else { total }).step_by(size.max(1));
        stream::iter(offsets).map(move |offset| self.page(list, dates, offset, PAGE)).buffered(PAGES_AT_ONCE).boxed()
    }

    /// `missing` words the error for an id that sevDesk does not know.
    pub(super) async fn one<W: Row>(&self, request: Request, missing: impl FnOnce() -> Error) -> Result<W::Read> {
        let reply = match self.get(&request).await {
            // The spec's answer to an unknown id is 400.
            Err(error) if error.kind == ErrorKind::Validation => None,
            reply => reply.or_absent()?,
        };
        let row = reply
            .as_ref()
            .map(|reply| reply.rows())
            .transpose()?
            .and_then(|rows| rows.first().map(|row| Parsed::of::<W>(row)));
        row.ok_or_else(missing)?.read.map_err(|cause| unexpected(&cause))
    }

    async fn page(&self, list: &List, dates: Dates, offset: usize, limit: usize) -> Result<Page> {
        let request = dates
            .filter(list.request.clone())
            .param("limit", limit)
            .param("countAll", true)
            .optional_param("offset", (offset > 0).then_some(offset));
        let reply = self.get(&request).await?;
        Ok(Page { rows: reply.rows()?.into_iter().map(list.parse).collect(), total: reply.total })
    }

    fn gather<'a>(&'a self, list: &'a List, dates: Dates) -> BoxFuture<'a, Result<Found>> {
        Box::pin(async move {
            let first = self.page(list, dates, 0, PAGE).await?;
            let size = first.rows.len();
            let days: Vec<Day> = first.rows.iter().filter_map(|row| row.day).collect();
            let mut found = Found { by_id: BTreeMap::new(), without_id: 0, total: first.total, unchecked: false };
            found.add(first.rows);
            if found.total.map_or(size != PAGE, |_| found.missing() == 0) {
                return Ok(found);
            }
            let parts =
                dates.period().map(|period| split(period, &days, found.total.unwrap_or(4 * PAGE))).unwrap_or_default();
            if parts.is_empty() {
                self.page_through(list, dates, size, &mut found).await?;
                return Ok(found);
            }
            let mut explained = 0;
            // The open ends are usually empty, so they are read only if the count is still short.
            let (closed, open): (Vec<_>, Vec<_>) = parts.into_iter().partition(|own| own.from.and(own.to).is_some());
            for round in [closed, open] {
                if found.total.is_some() && found.missing() == 0 {
                    break;
                }
                for part in try_join_all(round.into_iter().map(|part| self.gather(list, dates.narrowed(part)))).await? {
                    explained += part.missing();
                    found.unchecked |= part.unchecked;
                    found.by_id.extend(part.by_id);
                }
            }
            // Rows without a day lie in no part.
            if found.missing() > explained {
                self.page_through(list, dates, size, &mut found).await?;
            }
            Ok(found)
        })
    }

    /// `found` holds a first page of `size` rows.
    async fn page_through(&self, list: &List, dates: Dates, size: usize, found: &mut Found) -> Result<()> {
        let mut passes = &PAGING_PASSES[..];
        if let Some(total) = found.total.filter(|_| !matches!(dates, Dates::NewestFirstDownTo(_))) {
            let mut pages = self.later_pages(list, dates, size, total);
            let mut previous_ids = Vec::new();
            while let Some(page) = pages.try_next().await? {
                let ids: Vec<_> = page.rows.iter().map(|row| row.id).collect();
                found.total = page.total.or(found.total);
                found.add(page.rows);
                if ids == std::mem::replace(&mut previous_ids, ids.clone()) {
                    break;
                }
            }
            passes = if found.missing() == 0 { &[] } else { &passes[1..] };
        }
        for &limit in passes {
            let mut offset = 0;
            let mut previous_ids = Vec::new();
            loop {
                let page = self.page(list, dates, offset, limit).await?;
                let ids: Vec<_> = page.rows.iter().map(|row| row.id).collect();
                let oldest = page.rows.last().and_then(|row| row.day);
                let sorted = page.rows.is_sorted_by(|newer, older| newer.day >= older.day);
                offset += ids.len();
                // Rows may have come or gone since the first page.
                found.total = page.total.or(found.total);
                found.add(page.rows);
                if sorted
                    && matches!((dates, oldest), (Dates::NewestFirstDownTo(first), Some(oldest)) if oldest < first)
                {
                    found.total = None;
                    return Ok(());
                }
                // Some lists ignore `offset` and would repeat their first page for ever.
                if ids.is_empty()
                    || ids == previous_ids
                    || found.total.map_or(ids.len() < limit, |total| offset >= total)
                {
                    break;
                }
                previous_ids = ids;
            }
            if found.missing() == 0 {
                found.unchecked |= found.total.is_none() && offset > found.by_id.len();
                break;
            }
        }
        Ok(())
    }
}

/// Smaller periods that together make up `period`, guided by the days seen on its first page.
/// Empty where splitting cannot help: a single day, or a list that ignored the filter.
fn split(period: Period, seen: &[Day], total: usize) -> Vec<Period> {
    let (Some(&earliest), Some(&latest)) = (seen.iter().min(), seen.iter().max()) else { return Vec::new() };
    let single_day = period.from.is_some() && period.from == period.to;
    if single_day || !period.contains(Some(earliest)) || !period.contains(Some(latest)) {
        return Vec::new();
    }
    // Lists run roughly newest first, so the unseen rows are likely older, at the same density.
    let pages = i32::try_from(total.div_ceil(PAGE)).unwrap_or(i32::MAX).min(1000);
    let guess = latest.plus_days(1 - ((latest.days_since(earliest) + 1) * pages).min(3650)).min(earliest);
    let first = period.from.map_or(guess, |from| from.max(guess));

    let span = latest.days_since(first) + 1;
    let count = i32::try_from(total.div_ceil(PART)).unwrap_or(span).max(2).min(span).min(500);
    let start_of = |part: i32| first.plus_days(span * part / count);
    let mut parts: Vec<Period> =
        (0..count).map(|part| Period::between(start_of(part), start_of(part + 1).plus_days(-1))).collect();
    if period.from != Some(first) {
        parts.push(Period { from: period.from, to: Some(first.plus_days(-1)) });
    }
    if period.to != Some(latest) {
        parts.push(Period { from: Some(latest.plus_days(1)), to: period.to });
    }
    parts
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
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn parts_cover_each_day_once_and_are_smaller(
            seen in prop::collection::vec(0..400, 1..5), before in prop::option::of(0..50_i32), after in prop::option::of(0..50_i32), total in 1001..60_000_usize,
        ) {
            let seen: Vec<Day> = seen.into_iter().map(day).collect();
            let from = before.zip(seen.iter().min()).map(|(days, first)| first.plus_days(-days));
            let to = after.zip(seen.iter().max()).map(|(days, last)| last.plus_days(days));
            let period = Period { from, to };
            let parts = split(period, &seen, total);
            prop_assume!(from.is_none() || from != to);
            prop_assert!(!parts.contains(&period));
            for probe in (-500..500).map(|number| Some(day(number))) {
                prop_assert_eq!(parts.iter().filter(|part| part.contains(probe)).count(), usize::from(period.contains(probe)));
            }
        }
    }
}
