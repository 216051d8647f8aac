//! A list as a value, so that the copy of the books can count it, narrow it and read any part of it.

use std::collections::HashSet;
use std::marker::PhantomData;
use std::ops::Range;

use futures_util::TryStreamExt;
use jiff::Timestamp;

use super::Listing;
use super::pages::{AnyRow, DateFilter, ListRequest, PAGE_SIZE, RawPage, downcast_row};
use super::whole::rows_without_id;
use crate::books::{Day, Period};
use crate::error::Result;
use crate::sevdesk::client::Reader;
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::{Parsed, Row, RowMarks};

/// One of sevDesk's lists with some of its filters. sevDesk may ignore a filter, so a caller checks the rows again.
pub struct List<T> {
    any: ListRequest,
    dates: DateFilter,
    record: PhantomData<fn() -> T>,
}

pub struct ListedRow<T> {
    pub id: u64,
    /// The day that the list is filtered or sorted by.
    pub day: Option<Day>,
    pub marks: RowMarks,
    /// The error is a sentence that says why the row is left out.
    pub record: Result<T, String>,
}

pub struct ListedRows<T> {
    pub rows: Vec<ListedRow<T>>,
    /// How many rows sevDesk counts in the whole list.
    pub total: Option<usize>,
    /// Whether the list was read from its start to its end. `gaps` says if rows were lost on the way.
    pub is_whole: bool,
    /// Sentences about rows that should be here and are not.
    pub gaps: Vec<String>,
}

impl<T> ListedRows<T> {
    pub fn into_listing(self) -> Listing<T> {
        let mut listing = Listing { rows: Vec::with_capacity(self.rows.len()), gaps: self.gaps };
        for row in self.rows {
            match row.record {
                Ok(record) => listing.rows.push(record),
                Err(gap) => listing.gaps.push(gap),
            }
        }
        listing
    }
}

impl<T: 'static> List<T> {
    pub(in crate::sevdesk) fn of<W: Row<Read = T>>(request: Request, dates: DateFilter) -> Self {
        Self { any: ListRequest::of::<W>(request), dates, record: PhantomData }
    }

    pub(in crate::sevdesk) fn filtered(&self, filter: impl FnOnce(Request) -> Request) -> Self {
        Self { any: ListRequest { request: filter(self.any.request.clone()), ..self.any }, ..*self }
    }

    pub fn with_status(&self, code: u16) -> Self {
        self.filtered(|request| request.param("status", code))
    }

    pub fn changed_since(&self, since: Timestamp) -> Self {
        self.filtered(|request| request.param("updateAfter", since.as_second()))
    }

    pub fn within(&self, period: Period) -> Self {
        Self { any: self.any.clone(), dates: self.dates.narrowed(period), ..*self }
    }

    fn row(&self, Parsed { id, day, marks, read }: Parsed<AnyRow>) -> Option<ListedRow<T>> {
        let (id, name) = (id?, self.any.name());
        let record = read.map_err(|cause| format!("{name} {id} could not be read and is left out: {cause}."));
        Some(ListedRow { id, day, marks, record: record.map(downcast_row) })
    }
}

impl Reader {
    /// Reads the whole list, in the order of its ids. It is faster if the caller knows how many rows to expect.
    pub async fn whole_list<T: 'static>(&self, list: &List<T>, expected: Option<usize>) -> Result<ListedRows<T>> {
        let collected = self.collect_rows(&list.any, list.dates, expected).await?;
        let (total, gaps) = (collected.total, collected.gaps(list.any.name()));
        let rows = collected.by_id.into_values().filter_map(|row| list.row(row)).collect();
        Ok(ListedRows { rows, total, is_whole: true, gaps })
    }

    /// Reads one page, in sevDesk's order.
    pub async fn page_of<T: 'static>(&self, list: &List<T>, offset: usize, limit: usize) -> Result<ListedRows<T>> {
        let limit = limit.min(PAGE_SIZE);
        let RawPage { rows, total } = self.page(&list.any, list.dates, offset, limit).await?;
        let size = rows.len();
        let is_whole = offset == 0 && total.map_or(size < limit, |total| total <= size);
        let rows: Vec<_> = rows.into_iter().filter_map(|row| list.row(row)).collect();
        Ok(ListedRows {
            gaps: Vec::from_iter(rows_without_id(list.any.name(), size - rows.len())),
            rows,
            total,
            is_whole,
        })
    }

    /// How many rows the list has, if sevDesk says.
    pub async fn count<T>(&self, list: &List<T>) -> Result<Option<usize>> {
        Ok(self.page(&list.any, list.dates, 0, 1).await?.total)
    }

    /// Reads the rows at these offsets and a few more, in sevDesk's order. It returns `None` if two pages have no row
    /// in common, because rows between them may then be lost.
    pub async fn run_of<T: 'static>(&self, list: &List<T>, offsets: Range<usize>) -> Result<Option<ListedRows<T>>> {
        let mut run = ListedRows { rows: Vec::new(), total: None, is_whole: false, gaps: Vec::new() };
        let (mut seen, mut pages) = (HashSet::new(), self.pages(&list.any, list.dates, offsets));
        while let Some(RawPage { rows, total }) = pages.try_next().await? {
            let (size, is_first) = (rows.len(), seen.is_empty());
            let rows: Vec<_> = rows.into_iter().filter_map(|row| list.row(row)).collect();
            if rows.len() < size || !(is_first || rows.is_empty() || rows.iter().any(|row| seen.contains(&row.id))) {
                return Ok(None);
            }
            run.rows.extend(rows.into_iter().filter(|row| seen.insert(row.id)));
            run.total = total;
        }
        run.is_whole = run.total == Some(run.rows.len());
        Ok(Some(run))
    }

    /// Reads one row of the list, or returns `None` if sevDesk does not have it.
    pub async fn row_of<T: 'static>(&self, list: &List<T>, id: u64) -> Result<Option<ListedRow<T>>> {
        let mut request = Request::get(format!("{}/{id}", list.any.request.path));
        request.query.extend(list.any.request.query.iter().filter(|(name, _)| name == "embed").cloned());
        let row = self.row_if_known(&request, list.any.parse).await?;
        Ok(row.filter(|row| !row.marks.is_deleted).and_then(|row| list.row(row)))
    }
}
