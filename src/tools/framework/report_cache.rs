//! What reports have read, kept for the next report and for work that outlasts its call.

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

pub struct ReportCache {
    sevdesk: Reader,
    revision: (u64, u64),
    pub since: Timestamp,
    parts: Mutex<HashMap<String, Loading>>,
    positions: Arc<KnownPositions>,
    state: Mutex<State>,
}

struct State {
    /// By the calendar, which goes on while a laptop sleeps.
    expires: Timestamp,
    unfinished: bool,
    has_read: bool,
}

type Loading = Shared<BoxFuture<'static, Result<Arc<dyn Any + Send + Sync>>>>;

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

    pub fn noting(&self, remarks: &mut Remarks) -> &T {
        remarks.gaps.extend(self.gaps.iter().cloned());
        &self.value
    }
}

impl ReportCaches {
    /// `afresh` spares work that is still going on, or repeating the call would never end.
    pub fn open(self: &Arc<Self>, name: &str, sevdesk: Reader, afresh: bool) -> Arc<ReportCache> {
        let mut shelves = lock(&self.0);
        shelves.retain(|_, shelf| shelf.revision == sevdesk.revision() && !shelf.has_expired());
        if let Some(shelf) = shelves.get(name).filter(|shelf| !afresh || lock(&shelf.state).unfinished) {
            return Arc::clone(shelf);
        }
        let since = Timestamp::now();
        let state = State { expires: since + KEPT_AFTER_READING, unfinished: false, has_read: false };
        let shelf = Arc::new(ReportCache {
            revision: sevdesk.revision(),
            sevdesk,
            since,
            parts: Mutex::default(),
            positions: Arc::default(),
            state: Mutex::new(state),
        });
        shelves.insert(name.to_owned(), Arc::clone(&shelf));
        tokio::spawn(clear_when_expired(Arc::downgrade(self), Arc::downgrade(&shelf)));
        shelf
    }
}

async fn clear_when_expired(shelves: Weak<ReportCaches>, shelf: Weak<ReportCache>) {
    while let Some(shelves) = shelves.upgrade().filter(|_| shelf.strong_count() > 0) {
        lock(&shelves.0).retain(|_, shelf| !shelf.has_expired() || Arc::strong_count(shelf) > 1);
        drop(shelves);
        tokio::time::sleep(Duration::from_secs(15)).await;
    }
}

impl ReportCache {
    fn has_expired(&self) -> bool {
        lock(&self.state).expires <= Timestamp::now()
    }

    /// At the end of each call.
    pub fn put_back(&self, finished: bool) {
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
            let task = AbortOnDropHandle::new(tokio::spawn(read(self.sevdesk.clone())));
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
        let is_first_call = self.sevdesk.company_if_cached().is_none();
        let read = move |sevdesk: Reader| async move {
            if is_first_call { sevdesk.cached_company().await.cloned() } else { sevdesk.company().await }
        };
        self.part("company", read).await
    }

    pub async fn ledger(&self) -> Result<Arc<Fetched<Ledger>>> {
        let read = |sevdesk: Reader| async move {
            let mut gaps = Vec::new();
            Ok(Fetched::new(sevdesk.ledger(&mut gaps).await?, gaps))
        };
        self.part("ledger", read).await
    }

    pub async fn payments(&self) -> Result<Arc<Fetched<PaymentLog>>> {
        let read = |sevdesk: Reader| async move {
            let mut gaps = Vec::new();
            Ok(Fetched::new(sevdesk.payments_by_document(&mut gaps).await?, gaps))
        };
        self.part("payments", read).await
    }

    pub async fn parties(&self) -> Result<Arc<Fetched<Parties>>> {
        let read = |sevdesk: Reader| async move {
            let mut gaps = Vec::new();
            Ok(Fetched::new(sevdesk.parties(&mut gaps).await?, gaps))
        };
        self.part("parties", read).await
    }

    pub async fn bank(&self, period: Period) -> Result<Arc<Fetched<BankActivity>>> {
        let read = move |sevdesk: Reader| async move {
            let mut gaps = Vec::new();
            Ok(Fetched::new(sevdesk.bank(period, &mut gaps).await?, gaps))
        };
        self.part(&format!("bank {period:?}"), read).await
    }

    pub async fn assets(&self) -> Result<Arc<Fetched<Vec<Asset>>>> {
        let read = |sevdesk: Reader| async move {
            let listing = sevdesk.assets().await?;
            Ok(Fetched::new(listing.rows, listing.gaps))
        };
        let gap = "sevDesk's asset register could not be read, so `euer` lacks its depreciation.";
        let without = || Arc::new(Fetched::new(Vec::new(), vec![gap.to_owned()]));
        Ok(unless_refused(self.part("assets", read).await)?.unwrap_or_else(without))
    }

    pub async fn unassigned(&self) -> Result<Arc<Fetched<Vec<UnassignedTransaction>>>> {
        let read = |sevdesk: Reader| async move {
            let listing = sevdesk.unassigned_transactions().await?;
            Ok(Fetched::new(listing.rows, listing.gaps))
        };
        self.part("unassigned", read).await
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
        let is_list_cached = lock(&self.parts).contains_key(kind.object_name());
        if !is_list_cached && !self.positions.is_list_cheaper(ledger, kind, wanted) {
            return Ok(());
        }
        let known = Arc::clone(&self.positions);
        let read = move |sevdesk: Reader| async move { sevdesk.list_positions(kind, &known).await };
        let list: Arc<ListedPositions> = self.part(kind.object_name(), read).await?;
        self.positions.take_from_list(&list, ledger, kind, wanted);
        Ok(())
    }
}
