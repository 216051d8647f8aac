//! Keeps one copy for each token that is in use, and drops those that are too old, idle or in the way.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use super::freshness::{Moment, is_within};
use super::reader::{BooksCopy, CopyReader};
use crate::error::{Error, ErrorKind, Result};
use crate::sevdesk::{Client, Reader};
use crate::sync::lock;

/// No check reveals every edit, so a copy is read anew after this time.
const MAX_AGE: SignedDuration = SignedDuration::from_mins(30);
const SWEEP_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, Copy)]
pub struct CopyLimits {
    /// A copy that was checked less than this ago answers without asking sevDesk.
    pub recheck_after: Duration,
    pub idle_time: Option<Duration>,
    /// It applies to all copies together.
    pub max_bytes: Option<usize>,
}

/// The copies of one process.
pub struct Copies {
    limits: CopyLimits,
    /// They are found by the token's fingerprint.
    slots: Mutex<HashMap<String, Weak<Slot>>>,
}

/// The place of one token's copy. It lasts as long as some connection uses that token.
struct Slot {
    fingerprint: String,
    kept: Mutex<Option<KeptCopy>>,
}

struct KeptCopy {
    copy: Arc<BooksCopy>,
    created: Timestamp,
}

/// One connection's way to the copy of its token.
pub struct CopyAccess {
    copies: Arc<Copies>,
    slot: Mutex<Option<Arc<Slot>>>,
}

impl KeptCopy {
    fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.copy) > 1
    }

    fn has_expired(&self, limits: CopyLimits) -> bool {
        let idle_time = limits.idle_time.and_then(|time| time.try_into().ok()).unwrap_or(MAX_AGE);
        let is_idle = !self.is_in_use() && !is_within(self.copy.last_used(), idle_time);
        (is_idle || !is_within(self.created, MAX_AGE)) && !self.copy.is_awaited()
    }
}

impl Copies {
    pub fn new(limits: CopyLimits) -> Arc<Self> {
        Arc::new(Self { limits, slots: Mutex::default() })
    }

    fn slot(&self, fingerprint: String) -> Arc<Slot> {
        let mut slots = lock(&self.slots);
        slots.retain(|_, slot| slot.strong_count() > 0);
        slots.get(&fingerprint).and_then(Weak::upgrade).unwrap_or_else(|| {
            let slot = Arc::new(Slot { fingerprint: fingerprint.clone(), kept: Mutex::default() });
            slots.insert(fingerprint, Arc::downgrade(&slot));
            slot
        })
    }

    /// Drops other copies, the one that has been idle longest first, until all fit into the memory limit. If that is
    /// not enough, the copy in `growing` is dropped, and its call fails.
    fn make_room(&self, growing: &Weak<Slot>) -> Result<()> {
        let Some(max_bytes) = self.limits.max_bytes else { return Ok(()) };
        let mut slots: Vec<Arc<Slot>> = lock(&self.slots).values().filter_map(Weak::upgrade).collect();
        slots.sort_by_cached_key(|slot| lock(&slot.kept).as_ref().map(|kept| kept.copy.last_used()));
        let bytes_in = |slot: &Arc<Slot>| {
            let copy = lock(&slot.kept).as_ref().map(|kept| Arc::clone(&kept.copy));
            copy.map_or(0, |copy| copy.bytes())
        };
        let fits = || slots.iter().map(bytes_in).sum::<usize>() <= max_bytes;
        let own = growing.upgrade();
        // No other copy is dropped for books that would not fit anyway.
        let can_fit = own.as_ref().map_or(0, bytes_in) <= max_bytes;
        for slot in slots.iter().filter(|slot| can_fit && own.as_ref().is_none_or(|own| !Arc::ptr_eq(own, slot))) {
            if fits() {
                break;
            }
            lock(&slot.kept).take_if(|kept| !kept.is_in_use() && !kept.copy.is_awaited());
        }
        if fits() {
            return Ok(());
        }
        own.iter().for_each(|own| *lock(&own.kept) = None);
        let advice = if can_fit {
            "Other users need it just now, so try again in a few minutes"
        } else {
            "Ask about a shorter period"
        };
        Err(Error::new(
            ErrorKind::Aborted,
            format!(
                "This needs more memory than the {} MB that this server has for books. {advice}, or have its operator \
                 raise the limit.",
                max_bytes / 1_000_000
            ),
        ))
    }
}

impl CopyAccess {
    pub fn new(copies: Arc<Copies>) -> Self {
        Self { copies, slot: Mutex::default() }
    }

    /// Lets go of the copy unless it belongs to the client's latest token, and sevDesk still takes that token.
    pub fn keep_only_for(&self, client: &Client) {
        let fingerprint = client.usable_token_fingerprint();
        lock(&self.slot).take_if(|slot| Some(&slot.fingerprint) != fingerprint.as_ref());
    }

    /// `call` is the same for calls that repeat each other. With `refresh`, everything is read anew, unless this
    /// repeats an unfinished call, which would otherwise never reach an end.
    pub fn open(&self, sevdesk: Reader, call: &str, refresh: bool) -> CopyReader {
        let slot = self.copies.slot(sevdesk.token_fingerprint());
        *lock(&self.slot) = Some(Arc::clone(&slot));
        let (limits, now) = (self.copies.limits, Moment::now(&sevdesk));
        let mut kept = lock(&slot.kept);
        kept.take_if(|kept| {
            kept.has_expired(limits)
                || (refresh && !kept.copy.is_awaited_by(call))
                || sevdesk.was_rejected()
                || !kept.copy.can_follow_writes(&sevdesk)
        });
        let kept = kept.get_or_insert_with(|| {
            let copy = Arc::new(BooksCopy::new(now));
            tokio::spawn(drop_when_expired(Arc::downgrade(&slot), Arc::downgrade(&copy), limits));
            KeptCopy { copy, created: now.time }
        });
        let (copies, growing) = (Arc::clone(&self.copies), Arc::downgrade(&slot));
        let earliest = Moment { time: now.time - limits.recheck_after, ..now };
        CopyReader::new(Arc::clone(&kept.copy), sevdesk, call, earliest, Arc::new(move || copies.make_room(&growing)))
    }
}

async fn drop_when_expired(slot: Weak<Slot>, copy: Weak<BooksCopy>, limits: CopyLimits) {
    while copy.strong_count() > 0 {
        tokio::time::sleep(SWEEP_INTERVAL).await;
        if let Some(slot) = slot.upgrade() {
            let mut kept = lock(&slot.kept);
            // A call that is under way may turn out to need the copy again.
            kept.take_if(|kept| !kept.is_in_use() && kept.has_expired(limits));
            kept.iter().for_each(|kept| kept.copy.drop_stale_replies(limits.recheck_after));
        }
    }
}
