//! Reads single pages of a list, and runs of pages side by side.

use std::any::Any;
use std::ops::Range;

use futures_util::stream::{self, BoxStream, StreamExt};
use serde_json::value::RawValue;

use crate::books::Period;
use crate::error::Result;
use crate::sevdesk::client::Reader;
use crate::sevdesk::request::Request;
use crate::sevdesk::transport::MAX_IN_FLIGHT;
use crate::sevdesk::wire::{Parsed, Row};

pub(in crate::sevdesk) const PAGE_SIZE: usize = 1000;
/// A run is shared out over the requests that can be in flight, but a shorter page than this saves too little time.
const MIN_SHARED_OUT_ROWS: usize = 400;
/// Rows with the same sort key change places from page to page. If there are no more of them than two pages overlap by,
/// one of the pages holds them all. Vouchers are sorted by their day alone, so lists by date need more.
const OVERLAP: usize = 10;
const OVERLAP_OF_DATED_LISTS: usize = 64;

/// How sevDesk filters a list by date, which decides whether we can split it into periods.
#[derive(Debug, Clone, Copy)]
pub(in crate::sevdesk) enum DateFilter {
    None,
    EndInclusive(Period),
    EndExclusive(Period),
}

impl DateFilter {
    pub fn period(self) -> Option<Period> {
        match self {
            Self::EndInclusive(period) | Self::EndExclusive(period) => Some(period),
            Self::None => None,
        }
    }

    pub fn narrowed(self, period: Period) -> Self {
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
pub(super) type AnyRow = Box<dyn Any + Send>;

#[derive(Clone)]
pub(super) struct ListRequest {
    pub request: Request,
    pub parse: fn(&RawValue) -> Parsed<AnyRow>,
}

impl ListRequest {
    pub fn of<W: Row>(request: Request) -> Self {
        Self { request, parse: |raw| Parsed::of::<W>(raw).map(|row| Box::new(row) as AnyRow) }
    }

    pub fn name(&self) -> &str {
        self.request.path.trim_start_matches('/')
    }
}

pub(super) fn downcast_row<T: 'static>(row: AnyRow) -> T {
    *row.downcast().expect("a list's rows are of the type that it was made for")
}

pub(super) struct RawPage {
    pub rows: Vec<Parsed<AnyRow>>,
    pub total: Option<usize>,
}

/// The offset and the limit of each page that a run of rows is read in. The last page reaches a little further, in case
/// rows have been added meanwhile.
fn cut_into_pages(rows: Range<usize>, overlap: usize) -> Vec<(usize, usize)> {
    let shared_out = (rows.len() / MIN_SHARED_OUT_ROWS).clamp(1, MAX_IN_FLIGHT);
    let count = rows.len().div_ceil(PAGE_SIZE - overlap).max(shared_out);
    let step = rows.len().div_ceil(count);
    (0..count).map(|index| (rows.start + index * step, step + overlap)).collect()
}

impl Reader {
    pub(super) async fn page(
        &self,
        list: &ListRequest,
        dates: DateFilter,
        offset: usize,
        limit: usize,
    ) -> Result<RawPage> {
        let request = dates
            .filter(list.request.clone())
            .param("limit", limit)
            .param("countAll", true)
            .optional_param("offset", (offset > 0).then_some(offset));
        let reply = self.get(&request).await?;
        Ok(RawPage { rows: reply.rows()?.into_iter().map(list.parse).collect(), total: reply.total })
    }

    /// Reads the rows at these offsets in pages that overlap, several at a time, and yields the pages in order.
    pub(super) fn pages<'a>(
        &'a self,
        list: &'a ListRequest,
        dates: DateFilter,
        rows: Range<usize>,
    ) -> BoxStream<'a, Result<RawPage>> {
        let read = move |(offset, limit)| async move {
            let list = ListRequest { request: list.request.clone().long_page(), parse: list.parse };
            self.page(&list, dates, offset, limit).await
        };
        stream::iter(cut_into_pages(rows, overlap(dates))).map(read).buffered(2 * MAX_IN_FLIGHT).boxed()
    }
}

pub(super) fn overlap(dates: DateFilter) -> usize {
    if dates.period().is_some() { OVERLAP_OF_DATED_LISTS } else { OVERLAP }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_cover_their_rows_overlap_and_keep_to_the_limit() {
        for length in (0..3000).chain([9360, 9361, 75_000]) {
            let pages = cut_into_pages(7..7 + length, 64);
            assert_eq!(pages[0].0, 7);
            assert!(pages.iter().all(|(_, limit)| *limit <= PAGE_SIZE), "{length}");
            assert!(pages.windows(2).all(|pair| pair[0].0 + pair[0].1 == pair[1].0 + 64), "{length}");
            assert!(pages.last().is_some_and(|(offset, limit)| offset + limit >= 7 + length), "{length}");
        }
    }
}
