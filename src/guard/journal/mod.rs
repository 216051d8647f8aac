//! What all servers of this user share on disk, so that nothing runs twice. It holds only hashes, ids, times and
//! outcomes. It has nothing to do with the journal of postings that the reports use.

mod earlier_write;
mod recent_writes;
mod stored_request;
mod stored_requests;

pub(super) use earlier_write::{AccountWrites, EarlierWrite};
pub(super) use recent_writes::{AccountLock, RecentWrites};
pub(super) use stored_request::{StoredRequest, StoredStage, StoredStep};
pub(super) use stored_requests::{RequestFile, StoredRequests};
