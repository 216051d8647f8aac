//! One page of a list that was read, filtered and sorted whole.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
        let PageItems { items, total, next_offset } = self.items_within(max_bytes, all);
        Page { items, total, next_offset, complete: gaps.is_empty(), notes: limit_notes(gaps) }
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
        let (total, offset) = (all.len(), self.offset.unwrap_or(0) as usize);
        let mut bytes = 0;
        let fits = |item: &T| {
            let is_first = bytes == 0;
            bytes += super::output::size_in_result(item);
            is_first || bytes <= max_bytes
        };
        let items: Vec<T> = all.skip(offset).take(self.limit.unwrap_or(25) as usize).take_while(fits).collect();
        let end = offset + items.len();
        PageItems { items, total, next_offset: (end < total).then_some(end) }
    }
}

pub fn limit_notes(mut notes: Vec<String>) -> Vec<String> {
    if notes.len() > MAX_NOTES {
        let more = notes.split_off(MAX_NOTES).len();
        notes.push(format!("{more} more notes like these are left out."));
    }
    notes
}
