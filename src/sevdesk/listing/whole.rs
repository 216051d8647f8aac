//! Reads every row of a list exactly once.
//!
//! sevDesk's offset paging loses and repeats rows that have the same sort key. So pages overlap, and the distinct ids
//! are counted against sevDesk's own total. If rows are missing, the days at the page breaks are read by themselves,
//! and then the list is split into periods that each fit one page.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use futures_util::TryStreamExt;
use futures_util::future::{BoxFuture, try_join_all};

use super::pages::{AnyRow, DateFilter, ListRequest, PAGE_SIZE, RawPage, overlap};
use super::split_period::split_period;
use crate::books::{Day, Period};
use crate::error::Result;
use crate::sevdesk::client::Reader;
use crate::sevdesk::wire::Parsed;

/// The page size of each pass over a list. Another size moves the page breaks, and so finds rows that were skipped.
const PAGE_SIZE_OF_EACH_PASS: [usize; 3] = [PAGE_SIZE, 770, 530];

/// The distinct rows that have been read of a list so far.
#[derive(Default)]
pub(super) struct CollectedRows {
    pub by_id: BTreeMap<u64, Parsed<AnyRow>>,
    without_id: usize,
    pub total: Option<usize>,
    /// Is true if some period had to be paged and sevDesk gave no total to count its rows against.
    is_unchecked: bool,
}

impl CollectedRows {
    pub fn add(&mut self, page: RawPage) {
        self.total = self.total.or(page.total);
        self.without_id = self.without_id.max(page.rows.iter().filter(|row| row.id.is_none()).count());
        self.by_id.extend(page.rows.into_iter().filter_map(|row| Some((row.id?, row))));
    }

    fn missing(&self) -> usize {
        self.total.map_or(0, |total| total.saturating_sub(self.by_id.len() + self.without_id))
    }

    /// Says which rows of the list with this name are missing, apart from those that came and could not be read.
    pub fn gaps(&self, name: &str) -> Vec<String> {
        let mut gaps = Vec::new();
        if self.missing() > 0 {
            gaps.push(format!(
                "{} rows of {name} are missing: sevDesk's paging skips rows where over {PAGE_SIZE} share one day or \
                 sort key.",
                self.missing()
            ));
        }
        if self.is_unchecked {
            gaps.push(format!(
                "Rows of {name} may be missing: they had to be paged, and sevDesk gave no total to check them against."
            ));
        }
        gaps.extend(rows_without_id(name, self.without_id));
        gaps
    }
}

pub(super) fn rows_without_id(name: &str, count: usize) -> Option<String> {
    (count > 0).then(|| format!("{count} rows of {name} have no id and are left out."))
}

impl Reader {
    /// With the number of rows to expect, all pages are read side by side. Without it, the first page comes alone.
    pub(super) async fn collect_rows(
        &self,
        list: &ListRequest,
        dates: DateFilter,
        expected: Option<usize>,
    ) -> Result<CollectedRows> {
        let mut collected = CollectedRows::default();
        let rest = match expected {
            Some(total) => Some(0..total),
            None if self.add_first_page(list, dates, &mut collected).await? => return Ok(collected),
            None => collected.total.map(|total| collected.by_id.len().saturating_sub(overlap(dates))..total),
        };
        if let Some(rest) = rest {
            let cut_days = self.add_pages(list, dates, rest, &mut collected).await?;
            if collected.missing() > 0 && dates.period().is_some() {
                let days = cut_days.into_iter().map(|day| Period::between(day, day)).collect();
                self.add_periods(list, dates, days, &mut collected).await?;
            }
            if collected.total.is_some() && collected.missing() == 0 {
                return Ok(collected);
            }
        }
        self.add_by_period(list, dates, &mut collected).await?;
        Ok(collected)
    }

    /// Returns whether the list ends on that page.
    async fn add_first_page(&self, list: &ListRequest, dates: DateFilter, into: &mut CollectedRows) -> Result<bool> {
        let first = self.page(list, dates, 0, PAGE_SIZE).await?;
        let size = first.rows.len();
        into.add(first);
        Ok(if into.total.is_some() { into.missing() == 0 } else { size != PAGE_SIZE })
    }

    /// Returns the days that fill the whole overlap of two pages, and so may have lost rows.
    async fn add_pages(
        &self,
        list: &ListRequest,
        dates: DateFilter,
        rows: Range<usize>,
        into: &mut CollectedRows,
    ) -> Result<BTreeSet<Day>> {
        let mut cut_days = BTreeSet::new();
        let mut last_day = into.by_id.values().filter_map(|row| row.day).min();
        let mut pages = self.pages(list, dates, rows);
        while let Some(page) = pages.try_next().await? {
            cut_days.extend(page.rows.first().and_then(|row| row.day).filter(|day| Some(*day) == last_day));
            last_day = page.rows.last().and_then(|row| row.day);
            into.add(page);
        }
        Ok(cut_days)
    }

    async fn add_by_period(&self, list: &ListRequest, dates: DateFilter, into: &mut CollectedRows) -> Result<()> {
        let days: Vec<Day> = into.by_id.values().filter_map(|row| row.day).collect();
        let split = |period| split_period(period, &days, into.total.unwrap_or(4 * PAGE_SIZE));
        let shorter_periods = dates.period().map(split).unwrap_or_default();
        if shorter_periods.is_empty() {
            return self.page_through(list, dates, into).await;
        }
        let mut missing_in_periods = 0;
        // The periods without a start or an end are usually empty, so they are read only if rows are still missing.
        let (closed, open): (Vec<_>, Vec<_>) =
            shorter_periods.into_iter().partition(|period| period.from.is_some() && period.to.is_some());
        for periods in [closed, open] {
            if into.total.is_none() || into.missing() > 0 {
                missing_in_periods += self.add_periods(list, dates, periods, into).await?;
            }
        }
        // A row without a date lies in none of the periods, so only paging can find it.
        if into.missing() > missing_in_periods {
            self.page_through(list, dates, into).await?;
        }
        Ok(())
    }

    /// Returns how many rows of these periods are missing.
    fn add_periods<'a>(
        &'a self,
        list: &'a ListRequest,
        dates: DateFilter,
        periods: Vec<Period>,
        into: &'a mut CollectedRows,
    ) -> BoxFuture<'a, Result<usize>> {
        let read = move |period| async move {
            let (dates, mut in_period) = (dates.narrowed(period), CollectedRows::default());
            if !self.add_first_page(list, dates, &mut in_period).await? {
                self.add_by_period(list, dates, &mut in_period).await?;
            }
            Result::<_>::Ok(in_period)
        };
        Box::pin(async move {
            let mut missing = 0;
            for in_period in try_join_all(periods.into_iter().map(read)).await? {
                missing += in_period.missing();
                into.is_unchecked |= in_period.is_unchecked;
                into.by_id.extend(in_period.by_id);
            }
            Ok(missing)
        })
    }

    /// Reads a list by offset, one page after the other, and again with other page sizes while rows are missing.
    async fn page_through(&self, list: &ListRequest, dates: DateFilter, into: &mut CollectedRows) -> Result<()> {
        for limit in PAGE_SIZE_OF_EACH_PASS {
            let mut offset = 0;
            let mut previous_ids = Vec::new();
            loop {
                let page = self.page(list, dates, offset, limit).await?;
                let ids: Vec<_> = page.rows.iter().map(|row| row.id).collect();
                offset += ids.len();
                // Rows may have come or gone since the first page.
                into.total = page.total.or(into.total);
                into.add(page);
                // Some lists ignore `offset` and would repeat their first page for ever.
                if ids.is_empty()
                    || ids == previous_ids
                    || into.total.map_or(ids.len() < limit, |total| offset >= total)
                {
                    break;
                }
                previous_ids = ids;
            }
            if into.missing() == 0 {
                into.is_unchecked |= into.total.is_none() && offset > into.by_id.len();
                break;
            }
        }
        Ok(())
    }
}
