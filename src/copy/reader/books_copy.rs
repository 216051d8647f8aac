//! All that is kept of one token's books.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use jiff::Timestamp;
use tokio_util::sync::CancellationToken;

use super::changes::ChangesUnderWay;
use crate::books::Country;
use crate::copy::freshness::Moment;
use crate::copy::positions::Positions;
use crate::copy::records::Records;
use crate::error::{Error, Result};
use crate::sevdesk::{Reader, ReplyCache};
use crate::sync::lock;

pub struct BooksCopy {
    pub(super) records: Arc<Records>,
    pub(super) positions: Arc<Positions>,
    pub(super) countries: OnceLock<Vec<Country>>,
    /// The changes since a time, while their call has not got them.
    pub(super) changes: Mutex<Option<(Timestamp, ChangesUnderWay)>>,
    /// The replies to short reads since a moment.
    recent: Mutex<Option<(Moment, ReplyCache)>>,
    usage: Mutex<Usage>,
    stop: CancellationToken,
}

#[derive(Debug, Clone, Copy)]
pub struct Usage {
    pub last_used: Timestamp,
    /// The last long call ended before it had all that it needed.
    pub is_unfinished: bool,
}

impl BooksCopy {
    pub fn new(now: Moment) -> Self {
        Self {
            records: Arc::new(Records::new(now)),
            positions: Arc::default(),
            countries: OnceLock::new(),
            changes: Mutex::default(),
            recent: Mutex::default(),
            usage: Mutex::new(Usage { last_used: now.time, is_unfinished: false }),
            stop: CancellationToken::new(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.records.bytes() + self.positions.bytes()
    }

    pub fn usage(&self) -> Usage {
        *lock(&self.usage)
    }

    pub(super) fn note_use(&self, is_finished: Option<bool>) {
        let mut usage = lock(&self.usage);
        *usage =
            Usage { last_used: Timestamp::now(), is_unfinished: is_finished.map_or(usage.is_unfinished, |is| !is) };
    }

    /// Is false if we have written more since the last check than is remembered.
    pub fn can_follow_writes(&self, sevdesk: &Reader) -> bool {
        self.records.checked.try_read().ok().is_none_or(|checked| sevdesk.written_since(checked.writes).is_some())
    }

    pub(super) fn recent_replies(&self, sevdesk: &Reader, earliest: Moment) -> (Moment, ReplyCache) {
        let mut recent = lock(&self.recent);
        recent.take_if(|(since, _)| !since.is_since(earliest));
        recent.get_or_insert_with(|| (Moment::now(sevdesk), ReplyCache::default())).clone()
    }

    pub fn drop_stale_replies(&self, max_age: Duration) {
        lock(&self.recent).take_if(|(since, _)| since.time + max_age < Timestamp::now());
    }

    /// Runs work in a task that goes on when its call ends, until the copy is dropped.
    pub(super) fn spawn<T, Work>(&self, work: Work) -> impl Future<Output = Result<T>> + use<T, Work>
    where
        T: Send + 'static,
        Work: Future<Output = Result<T>> + Send + 'static,
    {
        let task = tokio::spawn(self.stop.clone().run_until_cancelled_owned(work));
        let failed = || Err(Error::internal("Reading the books failed. Please report it."));
        async move { task.await.ok().flatten().unwrap_or_else(failed) }
    }
}

impl Drop for BooksCopy {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}
