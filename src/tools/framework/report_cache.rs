//! The cache of what reports have read. It serves the next report, and lets reading go on after a call has timed out.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use jiff::{SignedDuration, Timestamp};
use tokio_util::task::AbortOnDropHandle;

use crate::books::matching::UnassignedTransaction;
use crate::books::reports::journal::BankActivity;
use crate::books::reports::{DocumentKey, Ledger, Parties, PaymentLog, Remarks, SharesByDocument};
use crate::books::{Asset, Company, DocumentKind, Period};
use crate::error::{Error, Result};
use crate::sevdesk::{KnownPositions, ListedPositions, Reader, unless_refused};
use crate::sync::lock;

const KEPT_AFTER_READING: SignedDuration = SignedDuration::from_secs(60);
const KEPT_WHILE_UNFINISHED: SignedDuration = SignedDuration::from_mins(10);

#[derive(Default)]
pub struct ReportCaches(Mutex<HashMap<String, Arc<ReportCache>>>);

/// What was read for reports from one moment on. It is dropped when it expires or a write changes the books.
pub struct ReportCache {
    sevdesk: Reader,
    revision: (u64, u64),
    pub since: Timestamp,
    entries: Mutex<HashMap<String, SharedRead>>,
    positions: Arc<KnownPositions>,
    state: Mutex<CacheState>,
}

struct CacheState {
    /// This is wall-clock time, which goes on while a laptop sleeps.
    expires: Timestamp,
    is_unfinished: bool,
    has_read: bool,
}

type SharedRead = Shared<BoxFuture<'static, Result<Arc<dyn Any + Send + Sync>>>>;

/// Something that was read, and what is missing from it.
pub struct Fetched<T> {
    value: T,
    gaps: Vec<String>,
}

impl<T> Fetched<T> {
    pub fn new(value: T, gaps: Vec<String>) -> Self {
        Self { value, gaps }
    }

    pub fn value(&self) -> &T {
        &self.value
    }

    pub fn gaps(&self) -> &[String] {
        &self.gaps
    }

    /// Returns the value, and adds what is missing from it to `remarks`.
    pub fn noting_gaps(&self, remarks: &mut Remarks) -> &T {
        remarks.gaps.extend(self.gaps.iter().cloned());
        &self.value
    }
}

impl ReportCaches {
    /// Returns the cache with this key, or a new one. `refresh` does not discard unfinished reading, or repeating the
    /// call would never reach an end.
    pub fn open(self: &Arc<Self>, key: &str, sevdesk: Reader, refresh: bool) -> Arc<ReportCache> {
        let mut caches = lock(&self.0);
        caches.retain(|_, cache| cache.revision == sevdesk.revision() && !cache.has_expired());
        if let Some(cache) = caches.get(key).filter(|cache| !refresh || lock(&cache.state).is_unfinished) {
            return Arc::clone(cache);
        }
        let since = Timestamp::now();
        let state = CacheState { expires: since + KEPT_AFTER_READING, is_unfinished: false, has_read: false };
        let cache = Arc::new(ReportCache {
            revision: sevdesk.revision(),
            sevdesk,
            since,
            entries: Mutex::default(),
            positions: Arc::default(),
            state: Mutex::new(state),
        });
        caches.insert(key.to_owned(), Arc::clone(&cache));
        tokio::spawn(clear_when_expired(Arc::downgrade(self), Arc::downgrade(&cache)));
        cache
    }
}

async fn clear_when_expired(caches: Weak<ReportCaches>, cache: Weak<ReportCache>) {
    while cache.strong_count() > 0
        && let Some(caches) = caches.upgrade()
    {
        lock(&caches.0).retain(|_, cache| !cache.has_expired() || Arc::strong_count(cache) > 1);
        drop(caches);
        tokio::time::sleep(Duration::from_secs(15)).await;
    }
}

impl ReportCache {
    /// After the clock was set back, nobody knows how old the cache is.
    fn has_expired(&self) -> bool {
        let (now, expires) = (Timestamp::now(), lock(&self.state).expires);
        expires <= now || expires > now + KEPT_WHILE_UNFINISHED.max(KEPT_AFTER_READING)
    }

    /// Renews the expiry at the end of a call. A call that finished and read nothing new does not prolong it.
    pub fn end_call(&self, is_finished: bool) {
        let mut state = lock(&self.state);
        if !is_finished {
            state.expires = Timestamp::now() + KEPT_WHILE_UNFINISHED;
        } else if std::mem::take(&mut state.has_read) || state.is_unfinished {
            state.expires = Timestamp::now() + KEPT_AFTER_READING;
        }
        state.is_unfinished = !is_finished;
    }

    /// Returns the cached value with this key. It is read only once, in a task that goes on when the call ends, and a
    /// failure is not cached.
    pub async fn get_or_read<T, Work>(&self, key: &str, read: impl FnOnce(Reader) -> Work) -> Result<Arc<T>>
    where
        T: Send + Sync + 'static,
        Work: Future<Output = Result<T>> + Send + 'static,
    {
        let failed = || Error::internal("Reading the books failed. Please report it.");
        let start = || {
            lock(&self.state).has_read = true;
            let task = AbortOnDropHandle::new(tokio::spawn(read(self.sevdesk.clone())));
            async move { Ok(Arc::new(task.await.map_err(|_| failed())??) as Arc<dyn Any + Send + Sync>) }
                .boxed()
                .shared()
        };
        let loading = lock(&self.entries).entry(key.to_owned()).or_insert_with(start).clone();
        let loaded = loading.await.inspect_err(|_| drop(lock(&self.entries).remove(key)))?;
        loaded.downcast().map_err(|_| failed())
    }

    pub async fn company(&self) -> Result<Arc<Company>> {
        // A token's first call reads the company anyway, to learn whose books these are.
        let is_first_call = self.sevdesk.company_if_cached().is_none();
        let read = move |sevdesk: Reader| async move {
            if is_first_call { sevdesk.cached_company().await.cloned() } else { sevdesk.company().await }
        };
        self.get_or_read("company", read).await
    }

    pub async fn ledger(&self) -> Result<Arc<Fetched<Ledger>>> {
        let read = |sevdesk: Reader| async move {
            let mut gaps = Vec::new();
            Ok(Fetched::new(sevdesk.ledger(&mut gaps).await?, gaps))
        };
        self.get_or_read("ledger", read).await
    }

    pub async fn payments(&self) -> Result<Arc<Fetched<PaymentLog>>> {
        let read = |sevdesk: Reader| async move {
            let mut gaps = Vec::new();
            Ok(Fetched::new(sevdesk.payments_by_document(&mut gaps).await?, gaps))
        };
        self.get_or_read("payments", read).await
    }

    pub async fn parties(&self) -> Result<Arc<Fetched<Parties>>> {
        let read = |sevdesk: Reader| async move {
            let mut gaps = Vec::new();
            Ok(Fetched::new(sevdesk.parties(&mut gaps).await?, gaps))
        };
        self.get_or_read("parties", read).await
    }

    pub async fn bank(&self, period: Period) -> Result<Arc<Fetched<BankActivity>>> {
        let read = move |sevdesk: Reader| async move {
            let mut gaps = Vec::new();
            Ok(Fetched::new(sevdesk.bank(period, &mut gaps).await?, gaps))
        };
        self.get_or_read(&format!("bank {period:?}"), read).await
    }

    pub async fn assets(&self) -> Result<Arc<Fetched<Vec<Asset>>>> {
        let read = |sevdesk: Reader| async move {
            let listing = sevdesk.assets().await?;
            Ok(Fetched::new(listing.rows, listing.gaps))
        };
        let gap = "sevDesk's asset register could not be read, so `euer` lacks its depreciation.";
        let without_assets = || Arc::new(Fetched::new(Vec::new(), vec![gap.to_owned()]));
        Ok(unless_refused(self.get_or_read("assets", read).await)?.unwrap_or_else(without_assets))
    }

    pub async fn unassigned(&self) -> Result<Arc<Fetched<Vec<UnassignedTransaction>>>> {
        let read = |sevdesk: Reader| async move {
            let listing = sevdesk.unassigned_transactions().await?;
            Ok(Fetched::new(listing.rows, listing.gaps))
        };
        self.get_or_read("unassigned", read).await
    }

    pub async fn positions(&self, ledger: &Ledger, mut wanted: Vec<DocumentKey>) -> Result<SharesByDocument> {
        wanted.sort();
        wanted.dedup();
        let from_list = |kind| self.take_positions_from_list(ledger, kind, &wanted);
        tokio::try_join!(
            from_list(DocumentKind::Invoice),
            from_list(DocumentKind::CreditNote),
            from_list(DocumentKind::Voucher)
        )?;
        self.sevdesk.read_missing_positions(&self.positions, &wanted, || lock(&self.state).has_read = true).await?;
        Ok(self.positions.of(&wanted))
    }

    async fn take_positions_from_list(
        &self,
        ledger: &Ledger,
        kind: DocumentKind,
        wanted: &[DocumentKey],
    ) -> Result<()> {
        let is_list_cached = lock(&self.entries).contains_key(kind.object_name());
        if !is_list_cached && !self.positions.is_list_cheaper(ledger, kind, wanted) {
            return Ok(());
        }
        let known = Arc::clone(&self.positions);
        let read = move |sevdesk: Reader| async move { sevdesk.list_positions(kind, &known).await };
        let list: Arc<ListedPositions> = self.get_or_read(kind.object_name(), read).await?;
        self.positions.take_from_list(&list, ledger, kind, wanted);
        Ok(())
    }
}
