//! The state that all reads of the self-test share: its deadline, its remaining requests and its notes.

use std::collections::BTreeMap;
use std::sync::Mutex;

use tokio::time::{Instant, timeout_at};

use crate::books::RecordRef;
use crate::books::self_test::{ListFacts, ReadResult, RowCodes, UnreadReason};
use crate::error::{Error, ErrorKind, Result};
use crate::sevdesk::client::Reader;

/// The small checks need two requests for filters, two for a balance, and two for a discount with its positions.
const REQUESTS_FOR_SMALL_CHECKS: usize = 6;

/// Reads within a deadline, and keeps what it has noticed about each list and row.
pub struct EvidenceReader {
    pub sevdesk: Reader,
    pub deadline: Instant,
    pub lists: Mutex<BTreeMap<&'static str, ReadResult<ListFacts>>>,
    pub codes: Mutex<BTreeMap<RecordRef, RowCodes>>,
}

impl From<Error> for UnreadReason {
    fn from(error: Error) -> Self {
        match error.kind {
            ErrorKind::Aborted => Self::NoRequestsLeft,
            ErrorKind::Auth => Self::NoValidToken,
            ErrorKind::Validation | ErrorKind::NotFound | ErrorKind::Forbidden => Self::Refused,
            ErrorKind::OutputInvalid => Self::UnexpectedReply,
            ErrorKind::Timeout | ErrorKind::Network | ErrorKind::Server | ErrorKind::Internal => Self::NoAnswer,
        }
    }
}

impl EvidenceReader {
    pub async fn within_deadline<T>(&self, read: impl Future<Output = Result<T>>) -> ReadResult<T> {
        if Instant::now() >= self.deadline {
            return Err(UnreadReason::NoTimeLeft);
        }
        Ok(timeout_at(self.deadline, read).await.map_err(|_| UnreadReason::NoTimeLeft)??)
    }

    /// How many requests can be sent while still leaving enough for the small checks.
    pub fn spare_requests(&self) -> usize {
        self.sevdesk.requests_left().saturating_sub(REQUESTS_FOR_SMALL_CHECKS)
    }
}
