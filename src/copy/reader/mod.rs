//! What one call reads the copy through. Its methods are in one file for each subject.

mod bank;
mod books_copy;
mod changes;
mod contacts;
mod documents;
mod journal;
mod ranked;
mod searchable;

use std::sync::{Arc, Mutex};

use futures_util::future::try_join_all;
use jiff::Timestamp;
use tokio::sync::RwLockReadGuard;

pub(super) use self::books_copy::BooksCopy;
pub use self::changes::Changes;
pub use self::journal::JournalRecords;
pub use self::ranked::Ranked;
pub use self::searchable::Searchable;
use super::freshness::Moment;
use super::records::{Need, Records};
use crate::error::Result;
use crate::sevdesk::Reader;
use crate::sync::lock;

/// Fails if the copies take more memory than they may.
type MakeRoom = Arc<dyn Fn() -> Result<()> + Send + Sync>;

pub struct CopyReader {
    copy: Arc<BooksCopy>,
    sevdesk: Reader,
    /// It shares its replies with the other calls of the last few seconds.
    recent: Reader,
    /// When the oldest reading began that the call uses beside the tables.
    oldest_reading: Mutex<Timestamp>,
    /// Nothing that was last checked before this may answer the call.
    earliest: Moment,
    make_room: MakeRoom,
}

/// While it lives, no row is dropped from the copy.
type Hold<'a> = RwLockReadGuard<'a, Moment>;

impl CopyReader {
    pub(super) fn new(copy: Arc<BooksCopy>, sevdesk: Reader, earliest: Moment, make_room: MakeRoom) -> Self {
        copy.note_use(None);
        let (since, replies) = copy.recent_replies(&sevdesk, earliest);
        Self {
            copy,
            recent: sevdesk.with_cache_of(&replies),
            oldest_reading: since.time.into(),
            sevdesk,
            earliest,
            make_room,
        }
    }

    /// Makes it wait out the longer pauses that sevDesk asks for. That suits a call which can answer that it is still
    /// running.
    pub fn patient(mut self) -> Self {
        (self.sevdesk, self.recent) = (self.sevdesk.patient(), self.recent.patient());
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

    /// Says whether the call got all that it needed. If not, the copy is kept for its repetition.
    pub fn end_call(&self, is_finished: bool) {
        self.copy.note_use(Some(is_finished));
    }

    /// It is read anew for each call, unless that repeats one which could not wait for the end.
    pub async fn changes_since(&self, since: Timestamp) -> Result<Arc<Changes>> {
        let reading = {
            let mut under_way = lock(&self.copy.changes);
            under_way.take_if(|(other, _)| *other != since || !self.copy.usage().is_unfinished);
            let start = || changes::share(self.copy.spawn(changes::read(self.sevdesk.clone(), since)));
            under_way.get_or_insert_with(|| (since, start())).1.clone()
        };
        let changes = reading.await;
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
        self.copy.spawn(work(Arc::clone(&self.copy.records), self.sevdesk.clone())).await
    }

    /// Brings the copy up to date, and reads what it lacks.
    async fn hold(&self, needs: &[Need]) -> Result<Hold<'_>> {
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
        self.copy.note_use(None);
    }
}
