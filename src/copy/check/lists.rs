//! The checks of a list that has time stamps, statuses or both.

use futures_util::future::try_join_all;

use crate::books::Period;
use crate::copy::freshness::Moment;
use crate::copy::part::{Part, ROWS_PER_REQUEST};
use crate::copy::table::{Purpose, Record};
use crate::error::Result;
use crate::sevdesk::Reader;

/// Up to this many rows of a status are read at each check, and more are only counted.
const MAX_PROBED_ROWS: usize = 300;
/// This many rows are read singly however short their list is.
const MIN_READ_SINGLY: usize = 8;
/// A row that is entered between two of our requests makes a count look wrong once, so we ask this often.
const COUNT_ATTEMPTS: usize = 2;

/// What sevDesk says about the length of a list.
#[derive(Debug, Clone, Copy)]
pub(super) enum Counts {
    /// There is nothing to compare: the list is not held, or was just read whole.
    NotNeeded,
    Total(Option<usize>),
}

/// How many rows sevDesk counts under one status.
#[derive(Debug, Clone, Copy)]
pub(super) struct StatusProbe {
    code: u16,
    period: Period,
    total: Option<usize>,
}

impl<T: Record> Part<T> {
    pub(super) fn doubt_if_held(&self, id: u64) {
        let mut table = self.table();
        if table.get(id).is_some() {
            table.doubted.insert(id);
        }
    }

    pub(super) fn renew_mark(&self, began: Moment) {
        if self.is_in_use() {
            self.set_mark(began.time);
        }
    }

    /// The days in which we hold every row with this status.
    pub(super) fn period_with_status(&self, code: u16) -> Option<Period> {
        let table = self.table();
        if table.statuses.contains(&code) { Some(Period::ALL_TIME) } else { table.reach.period() }
    }

    pub(super) async fn ask_for_changes(&self, sevdesk: &Reader, is_counted: bool) -> Result<Counts> {
        if !self.is_in_use() {
            return Ok(Counts::NotNeeded);
        }
        if self.is_short() {
            return self.read_everything(sevdesk, None, Purpose::Check).await.map(|_| Counts::NotNeeded);
        }
        let count =
            async { Ok(if is_counted { Counts::Total(sevdesk.count(&self.list).await?) } else { Counts::NotNeeded }) };
        Ok(tokio::try_join!(self.read_changed(sevdesk), count)?.1)
    }

    async fn read_changed(&self, sevdesk: &Reader) -> Result<()> {
        let since = self.table().mark.unwrap_or_default();
        let changed = self.observed(sevdesk.whole_list(&self.list.changed_since(since), None).await?);
        self.table().replace(changed, Purpose::Check, |_| false);
        Ok(())
    }

    /// Reads the rows with this status if they are few, and otherwise counts them.
    pub(super) async fn probe_status(
        &self,
        sevdesk: &Reader,
        code: u16,
        period: Option<Period>,
    ) -> Result<Option<StatusProbe>> {
        let Some(period) = period.filter(|_| !self.is_short()) else { return Ok(None) };
        if self.count_with_status(code, period) <= MAX_PROBED_ROWS {
            return self.read_status(sevdesk, code, period, Purpose::Check).await.map(|()| None);
        }
        Ok(Some(StatusProbe { code, period, total: sevdesk.count(&self.with_status(code, period)).await? }))
    }

    fn count_with_status(&self, code: u16, period: Period) -> usize {
        self.table().count(|row| row.status_code == code && period.contains(row.day))
    }

    pub(super) async fn settle_status(&self, sevdesk: &Reader, probe: Option<StatusProbe>) -> Result<()> {
        match probe {
            Some(StatusProbe { code, period, total }) if total != Some(self.count_with_status(code, period)) => {
                self.read_status(sevdesk, code, period, Purpose::Check).await
            }
            _ => Ok(()),
        }
    }

    /// Reads each doubted row, or forgets the table if reading it again is quicker. Returns whether there were any.
    pub(super) async fn read_doubted(&self, sevdesk: &Reader) -> Result<bool> {
        let doubted = {
            let mut table = self.table();
            if table.doubted.len() > MIN_READ_SINGLY.max(table.len() / ROWS_PER_REQUEST) {
                let total = table.expected_total();
                table.forget(Some(total));
            }
            table.doubted.clone()
        };
        let read = |id| async move {
            let row = sevdesk.row_of(&self.list, id).await?;
            let mut table = self.table();
            match row {
                Some(row) => table.put(row, Purpose::Check),
                None => table.remove(id),
            }
            table.doubted.remove(&id);
            Result::<()>::Ok(())
        };
        Ok(!try_join_all(doubted.into_iter().map(read)).await?.is_empty())
    }

    pub(super) fn adds_up(&self, counts: Counts) -> bool {
        match counts {
            Counts::NotNeeded => true,
            Counts::Total(total) => total == Some(self.table().expected_total()),
        }
    }

    /// Forgets the table if sevDesk keeps counting other rows than we do, and returns whether it did.
    pub(super) async fn settle_count(&self, sevdesk: &Reader, mut counts: Counts) -> Result<bool> {
        for _ in 0..COUNT_ATTEMPTS {
            if !self.adds_up(counts) {
                counts = self.ask_for_changes(sevdesk, true).await?;
            }
        }
        if let (false, Counts::Total(total)) = (self.adds_up(counts), counts) {
            self.table().forget(total);
            return Ok(true);
        }
        Ok(false)
    }
}
