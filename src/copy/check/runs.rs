//! The checks of the transactions and the payment log, which have no filter on their time stamps but are sorted by day.

use super::lists::Counts;
use crate::copy::load::FIRST_ROWS;
use crate::copy::part::{Order, Part, ROWS_PER_STEP, Run};
use crate::copy::table::{Purpose, Reach, Record};
use crate::error::Result;
use crate::sevdesk::Reader;

const ROWS_OF_FIRST_REPAIR: usize = 350;

impl<T: Record> Part<T> {
    /// One request brings both the newest rows and the length of the list.
    pub(super) async fn read_newest(&self, sevdesk: &Reader, order: Order) -> Result<Counts> {
        if !self.is_in_use() {
            return Ok(Counts::NotNeeded);
        }
        let (offset, limit) = match order {
            _ if self.is_short() => (0, usize::MAX),
            Order::NewestFirst => (0, FIRST_ROWS),
            Order::OldestFirst => (self.table().expected_total().saturating_sub(FIRST_ROWS), usize::MAX),
        };
        let newest = sevdesk.page_of(&self.list, offset, limit).await?;
        let total = newest.total;
        // Rows that cannot be taken in are read again, whatever their count says.
        let is_taken = self.take_run(newest, offset, order, Reach::Nothing, Purpose::Check).is_some();
        Ok(Counts::Total(total.filter(|_| is_taken)))
    }

    /// Whether a row has come or gone since the last check, as far as one request shows.
    pub async fn has_moved(&self, sevdesk: &Reader) -> Result<bool> {
        if !self.is_in_use() {
            return Ok(false);
        }
        let total = sevdesk.count(&self.list).await?;
        Ok(!self.adds_up(Counts::Total(total)) || !self.table().changes.is_empty())
    }

    /// Reads ever older rows until the count adds up. Returns true if the difference lies beyond the rows that we hold.
    pub(super) async fn read_until_it_adds_up(&self, sevdesk: &Reader, order: Order, counts: Counts) -> Result<bool> {
        let Counts::Total(total) = counts else { return Ok(false) };
        if self.adds_up(counts) {
            return Ok(false);
        }
        let held = self.table().reach.period();
        let total = if total.is_some() { total } else { sevdesk.count(&self.list).await? };
        let (mut size, nothing) = (ROWS_OF_FIRST_REPAIR, Run { total, reach: Reach::Nothing });
        let mut seen = self.read_run(sevdesk, order, nothing, size, Purpose::Check).await?;
        // Only this count was made together with the newest rows. A later one may include a row that we have not seen.
        let total = seen.total;
        while !self.adds_up(Counts::Total(total)) {
            if held.is_none_or(|held| seen.reach.covers(held.from)) {
                self.table().count_anew(total);
                return Ok(true);
            }
            size = (3 * size).min(ROWS_PER_STEP);
            seen = self.read_run(sevdesk, order, Run { total, ..seen }, size, Purpose::Check).await?;
        }
        Ok(false)
    }
}
