//! Keeps one file for each request whose outcome another process, or a later one, may be asked for.
//!
//! Only the process that runs a request writes its file until it has ended. Meanwhile it locks a second file, by which
//! the others can tell that it is still alive. With a third, they tell it that a call which waited has been cancelled.

use std::fs::{File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use jiff::Timestamp;

use super::stored_request::StoredRequest;
use crate::books::ReferenceId;
use crate::private_file;
use crate::sync::lock;

const EXTENSION: &str = "request";
const LOCK_EXTENSION: &str = "held";
const CANCEL_EXTENSION: &str = "cancelled";
const RETENTION: Duration = Duration::from_secs(24 * 3600);
/// A second `sevdesk_resume` still gets its answer for this long.
const RETENTION_ONCE_FETCHED: Duration = Duration::from_secs(3600);

pub struct StoredRequests {
    /// Without a folder, nothing is stored.
    folder: Option<PathBuf>,
    /// On a hosted server, each grant sees only its own requests.
    grant: Option<String>,
}

pub struct RequestFile {
    path: Option<PathBuf>,
    pub grant: Option<String>,
    held: Mutex<Option<File>>,
}

impl StoredRequests {
    pub fn new(folder: Option<PathBuf>, grant: Option<String>) -> Self {
        Self { folder, grant }
    }

    pub fn file_for(&self, account: ReferenceId, reference: &str) -> RequestFile {
        let path = self.folder.as_ref().map(|folder| folder.join(format!("{account}.{reference}.{EXTENSION}")));
        RequestFile { path, grant: self.grant.clone(), held: Mutex::default() }
    }

    /// Returns the account's requests, oldest first, and removes the files that are no longer needed.
    pub fn of_account(&self, account: ReferenceId) -> Vec<StoredRequest> {
        let prefix = format!("{account}.");
        let entries = self.folder.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let mut requests: Vec<StoredRequest> = entries
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix))
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|extension| extension == EXTENSION))
            .filter_map(|path| read_or_remove(&path))
            .filter(|request| request.grant == self.grant)
            .collect();
        requests.sort_by_key(|request| request.at);
        requests
    }

    pub fn mark_fetched(&self, account: ReferenceId, request: &StoredRequest) {
        if !request.fetched {
            self.file_for(account, &request.reference).save(&StoredRequest { fetched: true, ..request.clone() });
        }
    }
}

fn read_or_remove(path: &Path) -> Option<StoredRequest> {
    // The lock is looked at first, because its holder writes the last stage before it lets go.
    let is_alive = is_locked(&path.with_extension(LOCK_EXTENSION));
    let request: Option<StoredRequest> = serde_json::from_slice(&std::fs::read(path).ok()?).ok();
    let Some(mut request) = request else {
        if path.metadata().ok()?.modified().ok()?.elapsed().is_ok_and(|age| age > RETENTION) {
            remove(path);
        }
        return None;
    };
    if is_alive {
        return Some(request);
    }
    let retention = if request.fetched { RETENTION_ONCE_FETCHED } else { RETENTION };
    if Timestamp::now().duration_since(request.at).unsigned_abs() > retention {
        remove(path);
        return None;
    }
    request.end_abruptly();
    Some(request)
}

fn remove(path: &Path) {
    for file in [path, &path.with_extension(LOCK_EXTENSION), &path.with_extension(CANCEL_EXTENSION)] {
        let _ = std::fs::remove_file(file);
    }
}

fn is_locked(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

impl RequestFile {
    pub fn cancel(&self) {
        if let Some(path) = &self.path
            && let Err(error) = private_file::replace(&path.with_extension(CANCEL_EXTENSION), b"")
        {
            tracing::warn!(kind = %error.kind(), "a cancelled call could not be noted in the journal");
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.path.as_ref().is_some_and(|path| path.with_extension(CANCEL_EXTENSION).exists())
    }

    /// A failure only costs the other processes their answer. The recent writes still keep them from repeating it.
    pub fn save(&self, request: &StoredRequest) {
        if let Some(path) = &self.path
            && let Err(error) = self.write(path, request)
        {
            tracing::warn!(kind = %error.kind(), "a request could not be noted in the journal");
        }
    }

    fn write(&self, path: &Path, request: &StoredRequest) -> io::Result<()> {
        let (mut held, lock_path) = (lock(&self.held), path.with_extension(LOCK_EXTENSION));
        if !request.stage.has_ended() && held.is_none() {
            let file = private_file::open(&lock_path, OpenOptions::new().write(true).create(true))?;
            file.lock()?;
            *held = Some(file);
        }
        let written = private_file::replace(path, &serde_json::to_vec(request)?);
        if request.stage.has_ended() && held.take().is_some() {
            let _ = std::fs::remove_file(lock_path);
        }
        written
    }
}
