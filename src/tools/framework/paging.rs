//! One page of a list that was read, filtered and sorted whole.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::copy::Ranked;

/// The items of a page may take this many bytes, which leaves room for the rest of the result within its limit.
const MAX_PAGE_BYTES: usize = 30_000;
const MAX_NOTES: usize = 20;

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct Paging {
    #[schemars(range(min = 1, max = 100))]
    limit: Option<u32>,
    offset: Option<u32>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Page<T> {
    pub items: Vec<T>,
    pub total: usize,
    pub next_offset: Option<usize>,
    pub complete: bool,
    pub notes: Vec<String>,
}

/// A page without `complete` and `notes`, for a report, which has its own.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PageItems<T> {
    pub items: Vec<T>,
    pub total: usize,
    pub next_offset: Option<usize>,
}

impl Paging {
    /// `gaps` says what could not be read, and makes the page incomplete.
    pub fn page<T: Serialize>(
        &self,
        all: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        gaps: Vec<String>,
    ) -> Page<T> {
        self.page_within(MAX_PAGE_BYTES, all, gaps)
    }

    pub fn is_first(&self) -> bool {
        self.offset.unwrap_or(0) == 0
    }

    /// Like `page`, with a smaller size limit, for a result that holds more than the one list.
    pub fn page_within<T: Serialize>(
        &self,
        max_bytes: usize,
        all: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        gaps: Vec<String>,
    ) -> Page<T> {
        self.items_within(max_bytes, all).with_gaps(gaps)
    }

    pub fn items<T: Serialize>(&self, all: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> PageItems<T> {
        self.items_within(MAX_PAGE_BYTES, all)
    }

    pub fn items_within<T: Serialize>(
        &self,
        max_bytes: usize,
        all: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
    ) -> PageItems<T> {
        let all = all.into_iter();
        let total = all.len();
        self.fitting(max_bytes, all.skip(self.range().start), total)
    }

    /// The indexes of the items that are asked for.
    pub fn range(&self) -> Range<usize> {
        let offset = self.offset.unwrap_or(0) as usize;
        offset..offset + self.limit.unwrap_or(25) as usize
    }

    /// Like `page`, for a list that is too long to read whole. `items` are those in `range`.
    pub fn page_from_range<T: Serialize>(
        &self,
        items: impl Iterator<Item = T>,
        total: usize,
        gaps: Vec<String>,
    ) -> Page<T> {
        self.fitting(MAX_PAGE_BYTES, items, total).with_gaps(gaps)
    }

    /// Like `page`, for the first rows of a list. They must reach to the end of `range`, if the list does.
    pub fn page_of_ranked<Row, T: Serialize>(&self, ranked: Ranked<Row>, show: impl FnMut(Row) -> T) -> Page<T> {
        self.page_from_range(ranked.rows.into_iter().skip(self.range().start).map(show), ranked.total, ranked.gaps)
    }

    fn fitting<T: Serialize>(
        &self,
        max_bytes: usize,
        from_offset: impl Iterator<Item = T>,
        total: usize,
    ) -> PageItems<T> {
        let mut bytes = 0;
        let fits = |item: &T| {
            let is_first = bytes == 0;
            bytes += super::output::size_in_result(item);
            is_first || bytes <= max_bytes
        };
        let items: Vec<T> = from_offset.take(self.range().len()).take_while(fits).collect();
        let end = self.range().start + items.len();
        PageItems { items, total, next_offset: (end < total).then_some(end) }
    }
}

impl<T> PageItems<T> {
    fn with_gaps(self, gaps: Vec<String>) -> Page<T> {
        let Self { items, total, next_offset } = self;
        Page { items, total, next_offset, complete: gaps.is_empty(), notes: limit_notes(gaps) }
    }
}

pub fn limit_notes(mut notes: Vec<String>) -> Vec<String> {
    if notes.len() > MAX_NOTES {
        let more = notes.split_off(MAX_NOTES).len();
        notes.push(format!("{more} more notes like these are left out."));
    }
    notes
}
