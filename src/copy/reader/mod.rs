//! What one call reads the copy through. Its methods are in one file for each subject.

mod bank;
mod books_copy;
mod changes;
mod contacts;
mod documents;
mod journal;
mod payment_currency;
mod ranked;
mod searchable;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use futures_util::future::try_join_all;
use jiff::{SignedDuration, Timestamp};
use tokio::sync::RwLockReadGuard;

pub(super) use self::books_copy::BooksCopy;
pub use self::changes::Changes;
pub use self::journal::JournalRecords;
pub use self::ranked::Ranked;
pub use self::searchable::Searchable;
use super::freshness::{Moment, is_within};
use super::records::{Need, Records};
use crate::error::Result;
use crate::sevdesk::Reader;
use crate::sync::lock;

/// A shorter reading is hardly more likely to meet a payment than a check is.
const MIN_READING_TO_CATCH_UP: SignedDuration = SignedDuration::from_secs(2);

/// Fails if the copies take more memory than they may.
type MakeRoom = Arc<dyn Fn() -> Result<()> + Send + Sync>;

pub struct CopyReader {
    copy: Arc<BooksCopy>,
    /// The tables are filled with this one, since a cache would keep their pages a second time.
    uncached: Reader,
    /// It shares its replies with the other calls of the last few seconds.
    recent: Reader,
    /// When the oldest reading began that the call uses beside the tables.
    oldest_reading: Mutex<Timestamp>,
    /// Nothing that was last checked before this may answer the call.
    earliest: Moment,
    make_room: MakeRoom,
    call: String,
    /// If any are left when the call ends, it has given up waiting.
    open_waits: AtomicUsize,
    has_loaded: AtomicBool,
}

/// While it lives, no row is dropped from the copy.
type Hold<'a> = RwLockReadGuard<'a, Moment>;

impl CopyReader {
    pub(super) fn new(
        copy: Arc<BooksCopy>,
        sevdesk: Reader,
        call: &str,
        earliest: Moment,
        make_room: MakeRoom,
    ) -> Self {
        let (since, replies) = copy.recent_replies(&sevdesk, earliest);
        Self {
            copy,
            recent: sevdesk.with_cache_of(&replies),
            oldest_reading: since.time.into(),
            uncached: sevdesk,
            earliest,
            make_room,
            call: call.to_owned(),
            open_waits: AtomicUsize::new(0),
            has_loaded: AtomicBool::new(false),
        }
    }

    /// Makes it wait out the longer pauses that sevDesk asks for. That suits a call which can answer that it is still
    /// running.
    pub fn patient(mut self) -> Self {
        (self.uncached, self.recent) = (self.uncached.patient(), self.recent.patient());
        self
    }

    /// The reader for short lists and single records, which the copy does not keep. Its replies are as fresh as the
    /// copy is.
    pub fn sevdesk(&self) -> &Reader {
        &self.recent
    }

    /// The answers hold every change from before this time.
    pub fn as_of(&self) -> Timestamp {
        let checked = self.records().checked.try_read().map_or(self.earliest.time, |checked| checked.time);
        checked.max(self.earliest.time).min(*lock(&self.oldest_reading))
    }

    /// A payment that is booked during a long reading shows in the lists that were read after it and not in the others.
    /// If there was one, this checks the copy again and returns true, and the caller should ask for its rows anew.
    pub async fn catch_up_with_payments(&self) -> Result<bool> {
        let (records, sevdesk) = (self.records(), &self.uncached);
        if !self.has_loaded.load(Ordering::Relaxed) || is_within(self.as_of(), MIN_READING_TO_CATCH_UP) {
            return Ok(false);
        }
        let moved = tokio::try_join!(records.payments.has_moved(sevdesk), records.transactions.has_moved(sevdesk))?;
        if moved == (false, false) {
            return Ok(false);
        }
        let now = Moment::now(sevdesk);
        self.in_background(|records, sevdesk| async move { records.check(&sevdesk, now).await }).await.map(|()| true)
    }

    /// It is read anew for each call, unless that repeats one which could not wait for the end.
    pub async fn changes_since(&self, since: Timestamp) -> Result<Arc<Changes>> {
        let reading = {
            let mut under_way = lock(&self.copy.changes);
            under_way.take_if(|(other, _)| *other != since || !self.copy.is_awaited_by(&self.call));
            let start = || changes::share(self.copy.spawn(changes::read(self.uncached.clone(), since)));
            under_way.get_or_insert_with(|| (since, start())).1.clone()
        };
        let changes = self.wait_for(reading).await;
        lock(&self.copy.changes).take_if(|(other, _)| *other == since);
        let mut oldest = lock(&self.oldest_reading);
        changes.inspect(|changes| *oldest = changes.as_of.min(*oldest))
    }

    fn records(&self) -> &Records {
        &self.copy.records
    }

    async fn in_background<Work>(&self, work: impl FnOnce(Arc<Records>, Reader) -> Work) -> Result<()>
    where
        Work: Future<Output = Result<()>> + Send + 'static,
    {
        self.wait_for(self.copy.spawn(work(Arc::clone(&self.copy.records), self.uncached.clone()))).await
    }

    /// Marks a wait that can outlast the call.
    async fn wait_for<T>(&self, work: impl Future<Output = T>) -> T {
        self.open_waits.fetch_add(1, Ordering::Relaxed);
        let outcome = work.await;
        self.open_waits.fetch_sub(1, Ordering::Relaxed);
        outcome
    }

    /// Brings the copy up to date, and reads what it lacks.
    async fn hold(&self, needs: &[Need]) -> Result<Hold<'_>> {
        // Reports join many of these futures, and each would otherwise carry the large one of a whole check.
        self.wait_for(Box::pin(self.check_and_load(needs))).await
    }

    async fn check_and_load(&self, needs: &[Need]) -> Result<Hold<'_>> {
        if needs.iter().any(|need| matches!(need, Need::Documents(..) | Need::DocumentsWithStatus(..))) {
            self.recent.require_euro_books().await?;
        }
        let earliest = self.earliest;
        if !self.records().checked.read().await.is_since(earliest) {
            self.in_background(|records, sevdesk| async move { records.check(&sevdesk, earliest).await }).await?;
        }
        loop {
            let hold = self.records().checked.read().await;
            let lacking: Vec<Need> = needs.iter().copied().filter(|need| !self.records().has(*need)).collect();
            if lacking.is_empty() {
                return Ok(hold);
            }
            drop(hold);
            try_join_all(lacking.into_iter().map(|need| self.load(need))).await?;
        }
    }

    async fn load(&self, need: Need) -> Result<()> {
        self.has_loaded.store(true, Ordering::Relaxed);
        let make_room = Arc::clone(&self.make_room);
        let load = |records: Arc<Records>, sevdesk| async move {
            while !records.has(need) {
                records.load_step(&sevdesk, need).await?;
                make_room()?;
            }
            Ok(())
        };
        self.in_background(load).await
    }
}

impl Drop for CopyReader {
    fn drop(&mut self) {
        self.copy.note_end_of(&self.call, *self.open_waits.get_mut() == 0);
    }
}
