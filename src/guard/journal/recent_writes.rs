//! Keeps each account's recent writes in a file, and lets only one write to the account run at a time.

use std::collections::HashMap;
use std::fs::{File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};

use super::earlier_write::{AccountWrites, EarlierWrite};
use crate::books::ReferenceId;
use crate::error::{Error, ErrorKind, Result};
use crate::guard::change::Footprint;
use crate::guard::report::{StepReport, StepStatus};
use crate::private_file;
use crate::sync::lock;

/// This is longer than one stalled write and its read-back can take.
const LOCK_TIMEOUT: Duration = Duration::from_secs(150);

pub struct RecentWrites {
    storage: Storage,
    process_lock: tokio::sync::Mutex<()>,
    ages: Mutex<Ages>,
}

/// For the time of each entry, when this process first saw it and how old it was then. From there on it ages by the
/// monotonic clock, so that changing the system's clock neither lifts nor prolongs a refusal.
#[derive(Default)]
struct Ages(HashMap<Timestamp, (Instant, SignedDuration)>);

impl Ages {
    fn assign(&mut self, entries: &mut [EarlierWrite], now: Timestamp) {
        let known = std::mem::take(&mut self.0);
        for entry in entries {
            let first_sight = || (Instant::now(), now.duration_since(entry.at).max(SignedDuration::ZERO));
            let (seen, age_then) = known.get(&entry.at).copied().unwrap_or_else(first_sight);
            entry.age = age_then.saturating_add(seen.elapsed().try_into().unwrap_or(SignedDuration::MAX));
            self.0.insert(entry.at, (seen, age_then));
        }
    }
}

enum Storage {
    /// The folder is `None` for a user without a home folder.
    Folder(Option<PathBuf>),
    Memory(Mutex<Vec<EarlierWrite>>),
}

/// The exclusive right to write to one account.
pub struct AccountLock<'a> {
    recent_writes: &'a RecentWrites,
    account: ReferenceId,
    _file: Option<File>,
    _process_lock: tokio::sync::MutexGuard<'a, ()>,
}

/// A write in progress. It is stored as `unknown` until `finish` is called, so that a crash leaves that outcome behind.
pub struct PendingWrite<'a> {
    account_lock: &'a AccountLock<'a>,
    footprint: &'a Footprint,
    before: Vec<EarlierWrite>,
    entry: EarlierWrite,
}

impl RecentWrites {
    pub fn in_folder(folder: Option<PathBuf>) -> Self {
        Self::with(Storage::Folder(folder))
    }

    pub fn in_memory() -> Self {
        Self::with(Storage::Memory(Mutex::default()))
    }

    fn with(storage: Storage) -> Self {
        Self { storage, process_lock: tokio::sync::Mutex::default(), ages: Mutex::default() }
    }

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
        let mut ages = lock(&self.ages);
        let mut entries = match &self.storage {
            Storage::Memory(entries) => lock(entries).clone(),
            Storage::Folder(folder) => {
                let path = file_in(folder, account, "jsonl")?;
                match read_entries(&path) {
                    Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
                    entries => entries.map_err(|error| unusable_file_error(&path, &error))?,
                }
            }
        };
        ages.assign(&mut entries, Timestamp::now());
        entries.retain(EarlierWrite::is_worth_keeping);
        Ok(entries)
    }

    fn save(&self, account: ReferenceId, mut entries: Vec<EarlierWrite>) -> Result<()> {
        let mut ages = lock(&self.ages);
        ages.assign(&mut entries, Timestamp::now());
        match &self.storage {
            Storage::Memory(kept) => *lock(kept) = entries,
            Storage::Folder(folder) => {
                let path = file_in(folder, account, "jsonl")?;
                // Even without entries the file has a line break, so that an empty file is known to be damaged.
                let lines: Vec<String> = entries.iter().map(|entry| serde_json::json!(entry).to_string()).collect();
                private_file::replace(&path, (lines.join("\n") + "\n").as_bytes())
                    .map_err(|error| unusable_file_error(&path, &error))?;
            }
        }
        Ok(())
    }
}

/// If anything in the file cannot be read, the last entry says so.
fn read_entries(path: &Path) -> io::Result<Vec<EarlierWrite>> {
    let bytes = std::fs::read(path)?;
    let lines = || bytes.split(|byte| *byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
    let mut entries: Vec<EarlierWrite> = lines().filter_map(|line| serde_json::from_slice(line).ok()).collect();
    if entries.len() < lines().count() || bytes.is_empty() {
        let mut damage = EarlierWrite::damage(path.metadata()?.modified()?.try_into().map_err(io::Error::other)?);
        damage.age = Timestamp::now().duration_since(damage.at);
        // Earlier versions left an empty file when they had nothing to remember, so an old one is taken as sound.
        if !bytes.is_empty() || damage.is_recent() {
            entries.push(damage);
        }
    }
    Ok(entries)
}

impl AccountLock<'_> {
    pub fn begin<'a>(&'a self, call: &str, footprint: &'a Footprint) -> Result<PendingWrite<'a>> {
        let (before, entry) = (self.recent_writes.load(self.account)?, EarlierWrite::begun(call, footprint));
        let pending = PendingWrite { account_lock: self, footprint, before, entry };
        pending.save(true)?;
        Ok(pending)
    }
}

impl PendingWrite<'_> {
    /// Stores the outcome. If that fails, the write stays `unknown`, which errs on the safe side.
    pub fn finish(mut self, report: &StepReport) {
        self.entry.end(report);
        if report.status == StepStatus::Done {
            self.before.iter_mut().for_each(|earlier| earlier.note_undoing(self.footprint));
        }
        if self.save(report.may_have_changed_anything()).is_err() {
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

fn unusable_file_error(path: &Path, error: &io::Error) -> Error {
    Error::internal(format!(
        "The journal that prevents repeats ({}) cannot be used: {error}. Nothing was sent. The user must make that \
         folder writable.",
        path.display()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_that_was_seen_does_not_age_when_the_clock_is_changed() {
        let (written, hour) = (Timestamp::now(), SignedDuration::from_hours(1));
        let is_recent_at = |ages: &mut Ages, now| {
            let mut entries = [EarlierWrite::damage(written)];
            ages.assign(&mut entries, now);
            assert!(entries[0].age >= SignedDuration::ZERO);
            entries[0].is_recent()
        };
        let mut ages = Ages::default();
        assert_eq!([written, written + hour, written - hour].map(|now| is_recent_at(&mut ages, now)), [true; 3]);
        assert!(!is_recent_at(&mut Ages::default(), written + hour));
        assert!(is_recent_at(&mut Ages::default(), written - hour));
    }
}
