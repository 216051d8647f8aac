//! Reads lists: whole ones, of which it says what is missing, and parts of them.

mod list;
mod pages;
mod split_period;
mod whole;

use std::collections::HashSet;
use std::ops::Range;

use futures_util::TryStreamExt;
use serde_json::value::RawValue;

pub use self::list::{List, ListedRow, ListedRows};
use self::pages::{AnyRow, ListRequest, RawPage, downcast_row};
pub(super) use self::pages::{DateFilter, PAGE_SIZE};
use super::client::Reader;
use super::reply::unreadable_reply;
use super::request::Request;
use super::wire::{Parsed, Row};
use crate::error::{Error, ErrorKind, OrAbsent, Result};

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

impl Reader {
    pub(super) async fn list<W: Row>(&self, request: Request) -> Result<Listing<W::Read>> {
        self.list_dated::<W>(request, DateFilter::None).await
    }

    /// Reads a whole list, and returns its rows in the order of their ids. sevDesk may ignore a filter of the
    /// request, so the caller must check the rows again.
    pub(super) async fn list_dated<W: Row>(&self, request: Request, dates: DateFilter) -> Result<Listing<W::Read>> {
        Ok(self.whole_list(&List::of::<W>(request, dates), None).await?.into_listing())
    }

    /// Reads the rows at these offsets, which may lose some. Each readable row is passed to `take` once.
    pub(super) async fn page_through_once<W: Row>(
        &self,
        request: &Request,
        rows: Range<usize>,
        mut take: impl FnMut(W::Read) + Send,
    ) -> Result<()> {
        let (list, mut seen) = (ListRequest::of::<W>(request.clone()), HashSet::new());
        let mut pages = self.pages(&list, DateFilter::None, rows);
        while let Some(page) = pages.try_next().await? {
            let new = page.rows.into_iter().filter(|row| row.id.is_some_and(|id| seen.insert(id)));
            new.filter_map(|row| row.read.ok()).map(downcast_row).for_each(&mut take);
        }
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
        Ok(OnePage { rows: rows.into_iter().filter_map(|row| row.read.ok()).map(downcast_row).collect(), size, total })
    }

    /// Reads one record. `missing` supplies the error for an id that sevDesk does not know.
    pub(super) async fn read_one<W: Row>(&self, request: Request, missing: impl FnOnce() -> Error) -> Result<W::Read> {
        let row = self.row_if_known(&request, ListRequest::of::<W>(request.clone()).parse).await?;
        row.ok_or_else(missing)?.read.map(downcast_row).map_err(|cause| unreadable_reply(&cause))
    }

    async fn row_if_known(
        &self,
        request: &Request,
        parse: fn(&RawValue) -> Parsed<AnyRow>,
    ) -> Result<Option<Parsed<AnyRow>>> {
        let reply = match self.get(request).await {
            // According to the spec, sevDesk answers an unknown id with HTTP 400.
            Err(error) if error.kind == ErrorKind::Validation => None,
            reply => reply.or_absent()?,
        };
        match reply {
            Some(reply) => Ok(reply.rows()?.into_iter().next().map(parse)),
            None => Ok(None),
        }
    }
}
