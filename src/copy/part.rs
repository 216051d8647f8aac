//! One of sevDesk's lists together with its table, and the reads that loading and checking have in common.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard};

use jiff::{SignedDuration, Timestamp};

use super::clock::SevdeskClock;
use super::table::{HeldRow, Purpose, Reach, Record, Table};
use crate::books::{Day, Period};
use crate::error::Result;
use crate::sevdesk::{List, ListedRows, Reader};
use crate::sync::lock;

/// A list of up to this many rows is checked by reading it, which takes one request and misses nothing.
pub const MAX_SHORT_LIST_ROWS: usize = 200;
/// A request for a single record takes about as long as this many rows of a long list.
pub const ROWS_PER_REQUEST: usize = 250;
/// A long list is read in steps of eight pages, which are two turns of the requests that can be in flight.
pub const ROWS_PER_STEP: usize = 7400;
/// A run of rows starts this far inside what we hold, in case rows have been deleted since.
const RUN_OVERLAP: usize = 10;

/// The order of a list that is sorted by day and pages without loss, as the transactions and the payment log do.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Order {
    NewestFirst,
    OldestFirst,
}

pub struct Part<T> {
    pub list: List<T>,
    /// Is held while rows are loaded, so that calls which need the same rows read them once.
    pub loading: tokio::sync::Mutex<()>,
    table: Mutex<Table<T>>,
    clock: Arc<Mutex<SevdeskClock>>,
}

/// What a run of rows has shown.
#[derive(Debug, Clone, Copy)]
pub struct Run {
    pub total: Option<usize>,
    /// Every row that this covers has now been seen.
    pub reach: Reach,
}

impl<T: Record> Part<T> {
    pub fn new(list: List<T>, clock: &Arc<Mutex<SevdeskClock>>) -> Self {
        Self { list, loading: tokio::sync::Mutex::default(), table: Mutex::default(), clock: Arc::clone(clock) }
    }

    pub fn table(&self) -> MutexGuard<'_, Table<T>> {
        lock(&self.table)
    }

    pub fn is_in_use(&self) -> bool {
        self.table().mark.is_some()
    }

    pub fn is_short(&self) -> bool {
        let table = self.table();
        table.reach == Reach::Everything && table.len() <= MAX_SHORT_LIST_ROWS
    }

    /// Passes the rows on, after their time stamps have told us about sevDesk's clock.
    pub fn observed(&self, listed: ListedRows<T>) -> ListedRows<T> {
        if let Some(stamp) = listed.rows.iter().filter_map(|row| row.marks.updated).max() {
            lock(&self.clock).observe(stamp, Timestamp::now());
        }
        listed
    }

    /// Notes that the table has every change from before `began`.
    pub fn set_mark(&self, began: Timestamp) {
        let mark = lock(&self.clock).mark_for(began);
        let mut table = self.table();
        (table.mark, table.first_counted) = (table.mark.max(Some(mark)), None);
    }

    pub fn note_first_count(&self, began: Timestamp) {
        // A time stamp drops the fraction of its second, so one from the same second may be later.
        let counted = lock(&self.clock).estimate(began - SignedDuration::from_secs(1));
        self.table().first_counted = Some(counted);
    }

    pub async fn read_everything(&self, sevdesk: &Reader, expected: Option<usize>, purpose: Purpose) -> Result<Run> {
        let listed = self.observed(sevdesk.whole_list(&self.list, expected).await?);
        let total = listed.total;
        self.table().replace_everything(listed, purpose);
        Ok(Run { total, reach: Reach::Everything })
    }

    pub fn with_status(&self, code: u16, period: Period) -> List<T> {
        let list = self.list.with_status(code);
        if period == Period::ALL_TIME { list } else { list.within(period) }
    }

    /// Reads the rows of a period that have this status. Those that have lost it become doubted.
    pub async fn read_status(&self, sevdesk: &Reader, code: u16, period: Period, purpose: Purpose) -> Result<()> {
        let listed = self.observed(sevdesk.whole_list(&self.with_status(code, period), None).await?);
        let mut table = self.table();
        let absent = table.put_all(listed, purpose, |row| row.status_code == code && period.contains(row.day));
        table.doubted.extend(absent);
        Ok(())
    }

    /// Reads about `size` rows of a list in this order, from where the rows that `seen` covers end.
    pub async fn read_run(
        &self,
        sevdesk: &Reader,
        order: Order,
        seen: Run,
        size: usize,
        purpose: Purpose,
    ) -> Result<Run> {
        let offsets = self.offsets_after(order, seen, size);
        let start = offsets.start;
        let listed = sevdesk.run_of(&self.list, offsets).await?;
        match listed.and_then(|listed| self.take_run(listed, start, order, seen.reach, purpose)) {
            Some(run) => Ok(run),
            None => self.read_everything(sevdesk, None, purpose).await,
        }
    }

    fn offsets_after(&self, order: Order, seen: Run, size: usize) -> Range<usize> {
        let table = self.table();
        let start = table.count(|row| seen.reach.covers(row.day));
        // The day at which the last run ended must be passed, however many rows it has.
        let of_next_day = table.count(|row| Reach::of(row.day.map(|day| day.plus_days(1))) == seen.reach);
        let total = seen.total.unwrap_or(usize::MAX);
        let (start, end) = (start.saturating_sub(RUN_OVERLAP).min(total), start + of_next_day + size);
        match order {
            Order::NewestFirst => start..end.min(total).max(start),
            Order::OldestFirst => seen.total.map_or(0..0, |total| total.saturating_sub(end)..total - start),
        }
    }

    /// Takes in rows that follow each other from `offset` on. It returns `None`, and takes nothing, unless they are in
    /// order and join what `seen` covers.
    pub fn take_run(
        &self,
        listed: ListedRows<T>,
        offset: usize,
        order: Order,
        seen: Reach,
        purpose: Purpose,
    ) -> Option<Run> {
        let total = listed.total?;
        let mut days: Vec<Day> = listed.rows.iter().filter_map(|row| row.day).collect();
        let (mut has_oldest, mut has_newest) = (offset == 0, offset + listed.rows.len() >= total);
        if order == Order::NewestFirst {
            days.reverse();
            (has_oldest, has_newest) = (has_newest, has_oldest);
        }
        let (oldest, newest) = (days.first().copied(), days.last().copied());
        let is_everything = has_oldest && has_newest;
        if !is_everything && (days.is_empty() || !days.is_sorted() || !(has_newest || seen.covers(newest))) {
            return None;
        }
        let listed = self.observed(listed);
        let mut table = self.table();
        if is_everything {
            table.replace_everything(listed, purpose);
            return Some(Run { total: Some(total), reach: Reach::Everything });
        }
        // The first and the last day may have more rows outside the run.
        let is_inside = |row: &HeldRow<T>| {
            row.day.is_some() && (has_oldest || row.day > oldest) && (has_newest || row.day < newest)
        };
        table.replace(listed, purpose, is_inside);
        let from = if has_oldest { None } else { oldest.map(|day| day.plus_days(1)) };
        table.extend_reach(from);
        Some(Run { total: Some(total), reach: if seen.covers(from) { seen } else { Reach::of(from) } })
    }
}
