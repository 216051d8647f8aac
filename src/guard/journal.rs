//! What was sent lately, shared by all servers of this user. It holds hashes, ids and times.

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
/// For planted addresses and attached files.
const LONG_WINDOW: SignedDuration = SignedDuration::from_hours(90 * 24);
/// Longer than one stalled write with its read-back.
const LOCK_PATIENCE: Duration = Duration::from_secs(150);

pub(super) struct Journal {
    store: Store,
    turn: tokio::sync::Mutex<()>,
}

enum Store {
    /// `None` for a user without a home folder.
    Folder(Option<PathBuf>),
    Memory(Mutex<Vec<Earlier>>),
}

/// A call that landed, or may have.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Earlier {
    call: String,
    #[serde(default)]
    effect: Option<String>,
    pub at: Timestamp,
    pub done: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partly_applied: bool,
    /// While the outcome is unknown, the records that it was meant to change.
    pub affected: Vec<RecordRef>,
    /// Hashes of the e-mail addresses and IBANs that it put on a contact.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    planted: Vec<String>,
    /// The hash of the file that it attached to its first record.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    upload: Option<String>,
}

/// The sole right to write to one account.
pub(super) struct Locked<'a> {
    journal: &'a Journal,
    account: ReferenceId,
    _file: Option<File>,
    _turn: tokio::sync::MutexGuard<'a, ()>,
}

/// A call that counts as `unknown` until it is settled, which covers a crash.
pub(super) struct Begun<'a> {
    locked: &'a Locked<'a>,
    before: Vec<Earlier>,
    entry: Earlier,
}

impl Journal {
    pub fn in_folder(data_dir: Option<PathBuf>) -> Self {
        Self {
            store: Store::Folder(data_dir.map(|folder| folder.join("journal"))),
            turn: tokio::sync::Mutex::default(),
        }
    }

    pub fn in_memory() -> Self {
        Self { store: Store::Memory(Mutex::default()), turn: tokio::sync::Mutex::default() }
    }

    /// Oldest first.
    pub fn recent(&self, account: ReferenceId) -> Result<Recent> {
        self.load(account).map(Recent)
    }

    pub async fn lock(&self, account: ReferenceId) -> Result<Locked<'_>> {
        let acquire = async {
            let turn = self.turn.lock().await;
            let file = match &self.store {
                Store::Folder(folder) => Some(lock_file(file_in(folder, account, "lock")?).await?),
                Store::Memory(_) => None,
            };
            Ok(Locked { journal: self, account, _file: file, _turn: turn })
        };
        let locked = tokio::time::timeout(LOCK_PATIENCE, acquire).await;
        locked.unwrap_or_else(|_| {
            Err(Error::new(
                ErrorKind::Timeout,
                "Another write to these books has not finished, so this one was not sent. Try again later.",
            ))
        })
    }

    fn load(&self, account: ReferenceId) -> Result<Vec<Earlier>> {
        let mut entries = match &self.store {
            Store::Memory(entries) => lock(entries).clone(),
            Store::Folder(folder) => {
                let path = file_in(folder, account, "jsonl")?;
                match std::fs::read(&path) {
                    Ok(bytes) => bytes
                        .split(|byte| *byte == b'\n')
                        .filter_map(|line| serde_json::from_slice(line).ok())
                        .collect(),
                    Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
                    Err(error) => return Err(unusable(&path, &error)),
                }
            }
        };
        entries.retain(|entry| {
            entry.is_within(if entry.planted.is_empty() && entry.upload.is_none() {
                REPEAT_WINDOW
            } else {
                LONG_WINDOW
            })
        });
        Ok(entries)
    }

    fn save(&self, account: ReferenceId, entries: Vec<Earlier>) -> Result<()> {
        match &self.store {
            Store::Memory(kept) => *lock(kept) = entries,
            Store::Folder(folder) => {
                let path = file_in(folder, account, "jsonl")?;
                let lines: String = entries.iter().map(|entry| format!("{}\n", serde_json::json!(entry))).collect();
                private_file::replace(&path, lines.as_bytes()).map_err(|error| unusable(&path, &error))?;
            }
        }
        Ok(())
    }
}

pub(super) struct Recent(Vec<Earlier>);

impl Earlier {
    fn is_within(&self, window: SignedDuration) -> bool {
        Timestamp::now().duration_since(self.at) < window
    }
}

fn planted_hash(value: &str) -> String {
    sha256_hex(value.to_lowercase().replace(' ', ""))
}

impl Recent {
    fn repeatable(&self) -> impl DoubleEndedIterator<Item = &Earlier> {
        self.0.iter().filter(|entry| entry.is_within(REPEAT_WINDOW))
    }

    /// When the assistant last put this e-mail address or IBAN on a contact.
    pub fn planted(&self, value: &str) -> Option<Timestamp> {
        let hash = planted_hash(value);
        self.0.iter().rfind(|entry| entry.planted.contains(&hash)).map(|entry| entry.at)
    }

    pub fn uploads(&self) -> impl Iterator<Item = (String, RecordRef)> {
        self.0
            .iter()
            .filter(|entry| entry.done)
            .filter_map(|entry| entry.upload.clone().zip(entry.affected.first().cloned()))
    }

    pub fn same_call(&self, call: &str) -> Option<&Earlier> {
        self.repeatable().rfind(|entry| entry.call == call)
    }

    pub fn same_effect(&self, footprint: &Footprint) -> Option<&Earlier> {
        self.repeatable().rfind(|entry| entry.effect.is_some() && entry.effect == footprint.effect_hash)
    }

    pub fn leaves_in_doubt(&self, footprint: &Footprint) -> bool {
        self.repeatable()
            .filter(|entry| !entry.done && !entry.partly_applied)
            .any(|entry| entry.affected.iter().any(|record| footprint.records.contains(record)))
    }
}

impl Locked<'_> {
    pub fn begin(&self, call: &str, footprint: &Footprint) -> Result<Begun<'_>> {
        let entry = Earlier {
            call: call.to_owned(),
            effect: footprint.effect_hash.clone(),
            at: Timestamp::now(),
            done: false,
            partly_applied: false,
            affected: footprint.records.clone(),
            planted: footprint.sets_contact_details.iter().map(|value| planted_hash(value)).collect(),
            upload: footprint.attachment_hash.clone(),
        };
        let begun = Begun { locked: self, before: self.journal.load(self.account)?, entry };
        begun.save(true)?;
        Ok(begun)
    }
}

impl Begun<'_> {
    /// If this cannot be saved the call stays `unknown`, which errs on the safe side.
    pub fn settle(mut self, status: StepStatus, affected: &[RecordRef]) {
        self.entry.at = Timestamp::now();
        if status == StepStatus::Done {
            (self.entry.done, self.entry.affected) = (true, affected.to_vec());
        } else if status == StepStatus::Failed {
            (self.entry.partly_applied, self.entry.affected) = (true, affected.to_vec());
        }
        if self.save(matches!(status, StepStatus::Done | StepStatus::Unknown) || !affected.is_empty()).is_err() {
            tracing::warn!("the journal could not be updated");
        }
    }

    fn save(&self, with_entry: bool) -> Result<()> {
        let entries = self.before.iter().chain(with_entry.then_some(&self.entry));
        self.locked.journal.save(self.locked.account, entries.cloned().collect())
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
        .map_err(|error| unusable(&path, &error))?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(20)).await,
            Err(TryLockError::Error(error)) => return Err(unusable(&path, &error)),
        }
    }
}

fn unusable(path: &std::path::Path, error: &io::Error) -> Error {
    Error::internal(format!(
        "The journal that prevents repeats ({}) cannot be used: {error}. Nothing was sent. The user must make that \
         folder writable.",
        path.display()
    ))
}
