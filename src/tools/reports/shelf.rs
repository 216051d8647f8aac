//! What reports have read, kept for the next report and for work that outlasts its call.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use futures_util::future::{BoxFuture, Shared};
use futures_util::{FutureExt, StreamExt, stream};
use jiff::{SignedDuration, Timestamp};
use tokio_util::task::AbortOnDropHandle;

use crate::books::matching::Movement;
use crate::books::reports::journal::Bank;
use crate::books::reports::{Key, Ledger, Parties, Payments, Positions, Remarks, Share, add_up_to};
use crate::books::{Asset, Company, DocumentId, DocumentKind, Period};
use crate::error::{Error, ErrorKind, Result};
use crate::sevdesk::{KnownAccounts, Reader};
use crate::sync::lock;

const KEPT_AFTER_READING: SignedDuration = SignedDuration::from_secs(60);
const KEPT_WHILE_UNFINISHED: SignedDuration = SignedDuration::from_mins(10);
/// Leaves one of the client's four requests to other calls.
const DOCUMENTS_AT_ONCE: usize = 3;
/// About as many documents as have their positions on one page.
const DOCUMENTS_A_PAGE: usize = 700;
/// sevDesk blocks tokens that cause many errors.
const MOST_FAILURES: usize = 5;

#[derive(Default)]
pub struct Shelves(Mutex<HashMap<String, Arc<Shelf>>>);

pub struct Shelf {
    books: Reader,
    revision: (u64, u64),
    pub since: Timestamp,
    parts: Mutex<HashMap<String, Loading>>,
    positions: Mutex<Positions>,
    accounts: Arc<KnownAccounts>,
    state: Mutex<State>,
}

struct State {
    /// By the calendar, which goes on while a laptop sleeps.
    expires: Timestamp,
    unfinished: bool,
    has_read: bool,
}

type Loading = Shared<BoxFuture<'static, Result<Arc<dyn Any + Send + Sync>>>>;
type InBulk = HashMap<DocumentId, Vec<Share>>;

/// Something that was read, and what is missing from it.
pub struct Part<T> {
    value: T,
    gaps: Vec<String>,
}

impl<T> Part<T> {
    pub fn new(value: T, gaps: Vec<String>) -> Self {
        Self { value, gaps }
    }

    pub fn value(&self) -> &T {
        &self.value
    }

    pub fn gaps(&self) -> &[String] {
        &self.gaps
    }

    pub fn noting(&self, remarks: &mut Remarks) -> &T {
        remarks.gaps.extend(self.gaps.iter().cloned());
        &self.value
    }
}

/// For what a report can do without. A rejected token still fails it.
pub fn unless_refused<T>(read: Result<T>) -> Result<Option<T>> {
    match read {
        Err(error) if error.kind != ErrorKind::Auth => Ok(None),
        read => read.map(Some),
    }
}

impl Shelves {
    /// `afresh` spares work that is still going on, or repeating the call would never end.
    pub(super) fn open(self: &Arc<Self>, name: &str, books: Reader, afresh: bool) -> Arc<Shelf> {
        let mut shelves = lock(&self.0);
        shelves.retain(|_, shelf| shelf.revision == books.revision() && !shelf.has_expired());
        if let Some(shelf) = shelves.get(name).filter(|shelf| !afresh || lock(&shelf.state).unfinished) {
            return Arc::clone(shelf);
        }
        let since = Timestamp::now();
        let state = State { expires: since + KEPT_AFTER_READING, unfinished: false, has_read: false };
        let shelf = Arc::new(Shelf {
            revision: books.revision(),
            books,
            since,
            parts: Mutex::default(),
            positions: Mutex::default(),
            accounts: Arc::default(),
            state: Mutex::new(state),
        });
        shelves.insert(name.to_owned(), Arc::clone(&shelf));
        tokio::spawn(clear_when_expired(Arc::downgrade(self), Arc::downgrade(&shelf)));
        shelf
    }
}

async fn clear_when_expired(shelves: Weak<Shelves>, shelf: Weak<Shelf>) {
    while let Some(shelves) = shelves.upgrade().filter(|_| shelf.strong_count() > 0) {
        lock(&shelves.0).retain(|_, shelf| !shelf.has_expired() || Arc::strong_count(shelf) > 1);
        drop(shelves);
        tokio::time::sleep(Duration::from_secs(15)).await;
    }
}

impl Shelf {
    fn has_expired(&self) -> bool {
        lock(&self.state).expires <= Timestamp::now()
    }

    /// At the end of each call.
    pub(super) fn put_back(&self, finished: bool) {
        let mut state = lock(&self.state);
        if !finished {
            state.expires = Timestamp::now() + KEPT_WHILE_UNFINISHED;
        } else if std::mem::take(&mut state.has_read) || state.unfinished {
            state.expires = Timestamp::now() + KEPT_AFTER_READING;
        }
        state.unfinished = !finished;
    }

    /// Read once, in a task that goes on when the call ends. A failure is not kept.
    pub async fn part<T, Work>(&self, name: &str, read: impl FnOnce(Reader) -> Work) -> Result<Arc<T>>
    where
        T: Send + Sync + 'static,
        Work: Future<Output = Result<T>> + Send + 'static,
    {
        let failed = || Error::internal("Reading the books failed. Please report it.");
        let start = || {
            lock(&self.state).has_read = true;
            let task = AbortOnDropHandle::new(tokio::spawn(read(self.books.clone())));
            async move { Ok(Arc::new(task.await.map_err(|_| failed())??) as Arc<dyn Any + Send + Sync>) }
                .boxed()
                .shared()
        };
        let loading = lock(&self.parts).entry(name.to_owned()).or_insert_with(start).clone();
        let loaded = loading.await.inspect_err(|_| drop(lock(&self.parts).remove(name)))?;
        loaded.downcast().map_err(|_| failed())
    }

    pub async fn company(&self) -> Result<Arc<Company>> {
        // A token's first call reads the company anyway, to learn whose books these are.
        let is_first_call = self.books.known_owner().is_none();
        let read = move |books: Reader| async move {
            if is_first_call { books.owner().await.cloned() } else { books.company().await }
        };
        self.part("company", read).await
    }

    pub async fn ledger(&self) -> Result<Arc<Part<Ledger>>> {
        let read = |books: Reader| async move {
            let mut gaps = Vec::new();
            Ok(Part::new(books.ledger(&mut gaps).await?, gaps))
        };
        self.part("ledger", read).await
    }

    pub async fn payments(&self) -> Result<Arc<Part<Payments>>> {
        let read = |books: Reader| async move {
            let mut gaps = Vec::new();
            Ok(Part::new(books.payments_by_document(&mut gaps).await?, gaps))
        };
        self.part("payments", read).await
    }

    pub async fn parties(&self) -> Result<Arc<Part<Parties>>> {
        let read = |books: Reader| async move {
            let mut gaps = Vec::new();
            Ok(Part::new(books.parties(&mut gaps).await?, gaps))
        };
        self.part("parties", read).await
    }

    pub async fn bank(&self, period: Period) -> Result<Arc<Part<Bank>>> {
        let read = move |books: Reader| async move {
            let mut gaps = Vec::new();
            Ok(Part::new(books.bank(period, &mut gaps).await?, gaps))
        };
        self.part(&format!("bank {period:?}"), read).await
    }

    pub async fn assets(&self) -> Result<Arc<Part<Vec<Asset>>>> {
        let read = |books: Reader| async move {
            let listing = books.assets().await?;
            Ok(Part::new(listing.rows, listing.gaps))
        };
        let gap = "sevDesk's asset register could not be read, so `euer` lacks its depreciation.";
        let without = || Arc::new(Part::new(Vec::new(), vec![gap.to_owned()]));
        Ok(unless_refused(self.part("assets", read).await)?.unwrap_or_else(without))
    }

    pub async fn unassigned(&self) -> Result<Arc<Part<Vec<Movement>>>> {
        let read = |books: Reader| async move {
            let listing = books.unassigned().await?;
            Ok(Part::new(listing.rows, listing.gaps))
        };
        self.part("unassigned", read).await
    }

    pub async fn positions(&self, ledger: &Ledger, mut wanted: Vec<Key>) -> Result<Positions> {
        wanted.sort();
        wanted.dedup();
        let in_bulk = |kind| self.take_from_bulk(ledger, kind, &wanted);
        tokio::try_join!(
            in_bulk(DocumentKind::Invoice),
            in_bulk(DocumentKind::CreditNote),
            in_bulk(DocumentKind::Voucher)
        )?;
        self.read_one_by_one(self.unread(&wanted)).await?;
        let known = lock(&self.positions);
        Ok(wanted.iter().map(|key| (*key, known.get(key).cloned().flatten())).collect())
    }

    fn unread(&self, wanted: &[Key]) -> Vec<Key> {
        let known = lock(&self.positions);
        wanted.iter().copied().filter(|key| !known.contains_key(key)).collect()
    }

    async fn take_from_bulk(&self, ledger: &Ledger, kind: DocumentKind, wanted: &[Key]) -> Result<()> {
        let mut unread = self.unread(wanted);
        unread.retain(|(own, _)| *own == kind);
        let pages =
            ledger.documents().iter().filter(|document| document.kind == kind).count().div_ceil(DOCUMENTS_A_PAGE);
        if unread.len() <= pages && !lock(&self.parts).contains_key(kind.object_name()) {
            return Ok(());
        }
        // Nobody has seen sevDesk list positions without a parent, so a refusal is no failure.
        let accounts = Arc::clone(&self.accounts);
        let read = move |books: Reader| async move {
            Ok(unless_refused(books.shares_in_bulk(kind, &accounts).await)?.unwrap_or_default())
        };
        let listed: Arc<InBulk> = self.part(kind.object_name(), read).await?;
        let trusted = |key: Key| {
            let shares =
                listed.get(&key.1).filter(|shares| ledger.get(key).is_some_and(|own| add_up_to(shares, own)))?;
            Some((key, Some(shares.clone())))
        };
        lock(&self.positions).extend(unread.into_iter().filter_map(trusted));
        Ok(())
    }

    async fn read_one_by_one(&self, unread: Vec<Key>) -> Result<()> {
        let read = |key: Key| async move { (key, self.books.shares(key.0, key.1, &self.accounts).await) };
        let mut answers = stream::iter(unread).map(read).buffer_unordered(DOCUMENTS_AT_ONCE).boxed();
        let mut failures = 0;
        while let Some((key, answer)) = answers.next().await {
            lock(&self.state).has_read = true;
            failures += usize::from(answer.is_err());
            match answer {
                Ok(shares) => drop(lock(&self.positions).insert(key, shares)),
                Err(error) if failures >= MOST_FAILURES || error.kind == ErrorKind::Auth => return Err(error),
                // The report names it, and the next one tries again.
                Err(_) => {}
            }
        }
        Ok(())
    }
}
