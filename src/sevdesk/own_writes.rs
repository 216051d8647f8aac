//! Remembers which records our own latest writes were about, so that the copy of the books can read them again.

use std::collections::VecDeque;
use std::sync::Mutex;

use super::request::Request;
use crate::books::RecordRef;
use crate::sync::lock;

const MAX_REMEMBERED: usize = 1000;

/// How many writes had been noted at some moment.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct WriteCount(usize);

#[derive(Default)]
pub(super) struct OwnWrites(Mutex<Latest>);

#[derive(Default)]
struct Latest {
    count: usize,
    /// A write that makes a new record names none.
    records: VecDeque<Option<RecordRef>>,
}

impl OwnWrites {
    /// Call this whatever the reply was, because a write that failed may have been applied.
    pub fn note_request(&self, request: &Request) {
        let mut segments = request.path.split('/').skip(1);
        let target = segments.next().zip(segments.next().and_then(|id| id.parse::<u64>().ok()));
        self.note(target.map(|(object_name, id)| RecordRef::new(object_name, id)));
    }

    pub fn note(&self, record: Option<RecordRef>) {
        let mut latest = lock(&self.0);
        latest.count += 1;
        latest.records.push_back(record);
        if latest.records.len() > MAX_REMEMBERED {
            latest.records.pop_front();
        }
    }

    pub fn count(&self) -> WriteCount {
        WriteCount(lock(&self.0).count)
    }

    /// Returns `None` if there have been more writes than are remembered.
    pub fn since(&self, WriteCount(earlier): WriteCount) -> Option<Vec<RecordRef>> {
        let latest = lock(&self.0);
        let start = latest.records.len().checked_sub(latest.count.checked_sub(earlier)?)?;
        Some(latest.records.range(start..).flatten().cloned().collect())
    }
}
