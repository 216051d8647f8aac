//! Remembers recent writes, so that repeats can be refused. All servers of this user share the file, which holds only
//! hashes, ids and times.
//!
//! The folder on disk is called `journal`, and so is this file in messages to the user.

use std::fs::{File, OpenOptions, TryLockError};
use std::io;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::change::Footprint;
use super::report::StepStatus;
use crate::books::{RecordRef, ReferenceId};
use crate::digest::sha256_hex;
use crate::error::{Error, ErrorKind, Result};
use crate::private_file;
use crate::sync::lock;

const REPEAT_WINDOW: SignedDuration = SignedDuration::from_mins(10);
/// How long we remember the e-mail addresses and IBANs that were put on contacts, and the files that were attached.
const RETENTION_OF_DETAILS: SignedDuration = SignedDuration::from_hours(90 * 24);
/// This is longer than one stalled write and its read-back can take.
const LOCK_TIMEOUT: Duration = Duration::from_secs(150);

pub(super) struct RecentWrites {
    storage: Storage,
    process_lock: tokio::sync::Mutex<()>,
}

enum Storage {
    /// The folder is `None` for a user without a home folder.
    Folder(Option<PathBuf>),
    Memory(Mutex<Vec<EarlierWrite>>),
}

/// A write that was applied, or may have been. It is stored in a file, so its keys must not change.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct EarlierWrite {
    call: String,
    #[serde(default)]
    effect: Option<String>,
    pub at: Timestamp,
    pub done: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partly_applied: bool,
    /// The records that the write changed or, while its outcome is unknown, was meant to change.
    pub affected: Vec<RecordRef>,
    /// The hashes of the e-mail addresses and IBANs that the write put on a contact.
    #[serde(rename = "planted", default, skip_serializing_if = "Vec::is_empty")]
    contact_details: Vec<String>,
    /// The hash of the file that the write attached to its first record.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    upload: Option<String>,
}

/// The exclusive right to write to one account.
pub(super) struct AccountLock<'a> {
    recent_writes: &'a RecentWrites,
    account: ReferenceId,
    _file: Option<File>,
    _process_lock: tokio::sync::MutexGuard<'a, ()>,
}

/// A write in progress. It is stored as `unknown` until `finish` is called, so that a crash leaves that outcome behind.
pub(super) struct PendingWrite<'a> {
    account_lock: &'a AccountLock<'a>,
    before: Vec<EarlierWrite>,
    entry: EarlierWrite,
}

impl RecentWrites {
    pub fn in_folder(data_dir: Option<PathBuf>) -> Self {
        Self {
            storage: Storage::Folder(data_dir.map(|folder| folder.join("journal"))),
            process_lock: tokio::sync::Mutex::default(),
        }
    }

    pub fn in_memory() -> Self {
        Self { storage: Storage::Memory(Mutex::default()), process_lock: tokio::sync::Mutex::default() }
    }

    /// Returns the account's recent writes, oldest first.
    pub fn of_account(&self, account: ReferenceId) -> Result<AccountWrites> {
        self.load(account).map(AccountWrites)
    }

    pub async fn lock(&self, account: ReferenceId) -> Result<AccountLock<'_>> {
        let acquire = async {
            let process_lock = self.process_lock.lock().await;
            let file = match &self.storage {
                Storage::Folder(folder) => Some(lock_file(file_in(folder, account, "lock")?).await?),
                Storage::Memory(_) => None,
            };
            Ok(AccountLock { recent_writes: self, account, _file: file, _process_lock: process_lock })
        };
        let account_lock = tokio::time::timeout(LOCK_TIMEOUT, acquire).await;
        account_lock.unwrap_or_else(|_| {
            Err(Error::new(
                ErrorKind::Timeout,
                "Another write to these books has not finished, so this one was not sent. Try again later.",
            ))
        })
    }

    fn load(&self, account: ReferenceId) -> Result<Vec<EarlierWrite>> {
        let mut entries = match &self.storage {
            Storage::Memory(entries) => lock(entries).clone(),
            Storage::Folder(folder) => {
                let path = file_in(folder, account, "jsonl")?;
                match std::fs::read(&path) {
                    Ok(bytes) => bytes
                        .split(|byte| *byte == b'\n')
                        .filter_map(|line| serde_json::from_slice(line).ok())
                        .collect(),
                    Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
                    Err(error) => return Err(unusable_file_error(&path, &error)),
                }
            }
        };
        entries.retain(|entry| {
            entry.is_within(if entry.contact_details.is_empty() && entry.upload.is_none() {
                REPEAT_WINDOW
            } else {
                RETENTION_OF_DETAILS
            })
        });
        Ok(entries)
    }

    fn save(&self, account: ReferenceId, entries: Vec<EarlierWrite>) -> Result<()> {
        match &self.storage {
            Storage::Memory(kept) => *lock(kept) = entries,
            Storage::Folder(folder) => {
                let path = file_in(folder, account, "jsonl")?;
                let lines: String = entries.iter().map(|entry| format!("{}\n", serde_json::json!(entry))).collect();
                private_file::replace(&path, lines.as_bytes()).map_err(|error| unusable_file_error(&path, &error))?;
            }
        }
        Ok(())
    }
}

/// The recent writes of one account, as they were when they were loaded.
pub(super) struct AccountWrites(Vec<EarlierWrite>);

impl EarlierWrite {
    fn is_within(&self, window: SignedDuration) -> bool {
        Timestamp::now().duration_since(self.at) < window
    }
}

fn contact_detail_hash(value: &str) -> String {
    sha256_hex(value.to_lowercase().replace(' ', ""))
}

impl AccountWrites {
    fn within_repeat_window(&self) -> impl DoubleEndedIterator<Item = &EarlierWrite> {
        self.0.iter().filter(|entry| entry.is_within(REPEAT_WINDOW))
    }

    /// When the assistant last put this e-mail address or IBAN on a contact.
    pub fn contact_detail_set_at(&self, value: &str) -> Option<Timestamp> {
        let hash = contact_detail_hash(value);
        self.0.iter().rfind(|entry| entry.contact_details.contains(&hash)).map(|entry| entry.at)
    }

    pub fn attachments(&self) -> impl Iterator<Item = (String, RecordRef)> {
        self.0
            .iter()
            .filter(|entry| entry.done)
            .filter_map(|entry| entry.upload.clone().zip(entry.affected.first().cloned()))
    }

    pub fn same_call(&self, call: &str) -> Option<&EarlierWrite> {
        self.within_repeat_window().rfind(|entry| entry.call == call)
    }

    pub fn same_effect(&self, footprint: &Footprint) -> Option<&EarlierWrite> {
        self.within_repeat_window().rfind(|entry| entry.effect.is_some() && entry.effect == footprint.effect_hash)
    }

    pub fn has_unknown_outcome_for(&self, footprint: &Footprint) -> bool {
        self.within_repeat_window()
            .filter(|entry| !entry.done && !entry.partly_applied)
            .any(|entry| entry.affected.iter().any(|record| footprint.records.contains(record)))
    }
}

impl AccountLock<'_> {
    pub fn begin(&self, call: &str, footprint: &Footprint) -> Result<PendingWrite<'_>> {
        let entry = EarlierWrite {
            call: call.to_owned(),
            effect: footprint.effect_hash.clone(),
            at: Timestamp::now(),
            done: false,
            partly_applied: false,
            affected: footprint.records.clone(),
            contact_details: footprint.sets_contact_details.iter().map(|value| contact_detail_hash(value)).collect(),
            upload: footprint.attachment_hash.clone(),
        };
        let pending = PendingWrite { account_lock: self, before: self.recent_writes.load(self.account)?, entry };
        pending.save(true)?;
        Ok(pending)
    }
}

impl PendingWrite<'_> {
    /// Stores the outcome. If that fails, the write stays `unknown`, which errs on the safe side.
    pub fn finish(mut self, status: StepStatus, affected: &[RecordRef]) {
        self.entry.at = Timestamp::now();
        if status == StepStatus::Done {
            (self.entry.done, self.entry.affected) = (true, affected.to_vec());
        } else if status == StepStatus::Failed {
            (self.entry.partly_applied, self.entry.affected) = (true, affected.to_vec());
        }
        let may_have_changed_anything =
            matches!(status, StepStatus::Done | StepStatus::Unknown) || !affected.is_empty();
        if self.save(may_have_changed_anything).is_err() {
            tracing::warn!("the journal could not be updated");
        }
    }

    fn save(&self, with_entry: bool) -> Result<()> {
        let mut entries = self.before.clone();
        if with_entry {
            entries.push(self.entry.clone());
        }
        self.account_lock.recent_writes.save(self.account_lock.account, entries)
    }
}

fn file_in(folder: &Option<PathBuf>, account: ReferenceId, extension: &str) -> Result<PathBuf> {
    let folder = folder.as_ref().ok_or_else(|| {
        Error::internal(
            "This user has no home folder for the journal that prevents repeats, so nothing was sent. Set HOME.",
        )
    })?;
    Ok(folder.join(format!("{account}.{extension}")))
}

async fn lock_file(path: PathBuf) -> Result<File> {
    let file = private_file::open(&path, OpenOptions::new().write(true).create(true))
        .map_err(|error| unusable_file_error(&path, &error))?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(20)).await,
            Err(TryLockError::Error(error)) => return Err(unusable_file_error(&path, &error)),
        }
    }
}

fn unusable_file_error(path: &std::path::Path, error: &io::Error) -> Error {
    Error::internal(format!(
        "The journal that prevents repeats ({}) cannot be used: {error}. Nothing was sent. The user must make that \
         folder writable.",
        path.display()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Most keys are optional, so a renamed one would be dropped without an error.
    #[test]
    fn a_line_of_the_first_format_is_read_whole() {
        let line = serde_json::json!({
            "call": "aa", "effect": "bb", "at": "2026-06-15T10:00:00Z", "done": false, "partly_applied": true,
            "affected": [{"objectName": "Contact", "id": "7"}], "planted": ["cc"], "upload": "dd",
        });
        let write: EarlierWrite = serde_json::from_value(line.clone()).expect("a write");
        assert_eq!(serde_json::to_value(write).expect("JSON"), line);
    }
}
