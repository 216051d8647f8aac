//! All that is kept of one token's books.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tokio_util::sync::CancellationToken;

use super::changes::ChangesUnderWay;
use crate::books::Country;
use crate::copy::freshness::{Moment, is_within};
use crate::copy::positions::Positions;
use crate::copy::records::Records;
use crate::error::{Error, Result};
use crate::sevdesk::{Reader, ReplyCache};
use crate::sync::lock;

/// How long a call that could not finish has to come again. The copy is kept until then, or it would never finish.
const TIME_TO_CONTINUE: SignedDuration = SignedDuration::from_mins(10);

pub struct BooksCopy {
    pub(super) records: Arc<Records>,
    pub(super) positions: Arc<Positions>,
    pub(super) countries: OnceLock<Vec<Country>>,
    /// The changes since a time, while their call has not got them.
    pub(super) changes: Mutex<Option<(Timestamp, ChangesUnderWay)>>,
    /// The replies to short reads since a moment.
    recent: Mutex<Option<(Moment, ReplyCache)>>,
    last_used: Mutex<Timestamp>,
    /// The calls that gave up waiting for the copy, and when they did.
    unfinished_calls: Mutex<HashMap<String, Timestamp>>,
    stop: CancellationToken,
}

impl BooksCopy {
    pub fn new(now: Moment) -> Self {
        Self {
            records: Arc::new(Records::new(now)),
            positions: Arc::default(),
            countries: OnceLock::new(),
            changes: Mutex::default(),
            recent: Mutex::default(),
            last_used: Mutex::new(now.time),
            unfinished_calls: Mutex::default(),
            stop: CancellationToken::new(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.records.bytes() + self.positions.bytes()
    }

    pub fn last_used(&self) -> Timestamp {
        *lock(&self.last_used)
    }

    /// Whether a call has recently ended before it had all that it needed.
    pub fn is_awaited(&self) -> bool {
        !self.awaiting_calls().is_empty()
    }

    pub fn is_awaited_by(&self, call: &str) -> bool {
        self.awaiting_calls().contains_key(call)
    }

    fn awaiting_calls(&self) -> MutexGuard<'_, HashMap<String, Timestamp>> {
        let mut calls = lock(&self.unfinished_calls);
        calls.retain(|_, ended| is_within(*ended, TIME_TO_CONTINUE));
        calls
    }

    pub(super) fn note_end_of(&self, call: &str, is_finished: bool) {
        *lock(&self.last_used) = Timestamp::now();
        if is_finished {
            self.awaiting_calls().remove(call);
        } else {
            self.awaiting_calls().insert(call.to_owned(), Timestamp::now());
        }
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
