//! Keeps copies of deleted records. This is not an undo, because entering a copy again creates a new record.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;
use serde_json::Value;

use super::change::Removal;
use crate::books::RecordRef;
use crate::digest::random_hex;
use crate::error::{Error, Result};
use crate::private_file;
use crate::settings::definitions::KEEP_DELETED_DIR;
use crate::sync::lock;

const RETENTION_IN_MEMORY: Duration = Duration::from_secs(15 * 60);
const MAX_IN_MEMORY: usize = 50;
const RETENTION_ON_DISK: Duration = Duration::from_secs(30 * 24 * 3600);
/// Only files whose names start like this are ever deleted.
const FILE_PREFIX: &str = "sevdesk-deleted-";

pub struct RemovedRecords {
    folder: Option<PathBuf>,
    recent: Arc<Mutex<VecDeque<(Timestamp, Removal)>>>,
}

/// A copy that is saved before the delete is sent. It is discarded on drop, unless `keep` was called.
pub(super) struct PendingCopy<'a> {
    records: &'a RemovedRecords,
    removal: Removal,
    file: Option<PathBuf>,
}

impl RemovedRecords {
    pub(super) fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, recent: Arc::default() }
    }

    pub fn find(&self, reference: &RecordRef) -> Option<Value> {
        let mut recent = lock(&self.recent);
        forget_old(&mut recent);
        recent.iter().find(|(_, removal)| removal.reference == *reference).map(|(_, removal)| removal.record.clone())
    }

    pub(super) fn save_copy(&self, removal: &Removal) -> Result<PendingCopy<'_>> {
        self.clear_old_files();
        let RecordRef { object_name, id } = &removal.reference;
        let file = self
            .folder
            .as_ref()
            .map(|folder| folder.join(format!("{FILE_PREFIX}{object_name}-{id}-{}.json", random_hex::<4>())));
        if let Some(file) = &file {
            private_file::create_new(file, format!("{:#}\n", removal.whole_record()).as_bytes()).map_err(|error| {
                Error::internal(format!(
                    "A copy could not be saved in {KEEP_DELETED_DIR} ({error}), so nothing was deleted. The user must \
                     make that folder writable."
                ))
            })?;
        }
        Ok(PendingCopy { records: self, removal: removal.clone(), file })
    }

    pub fn clear_old_files(&self) {
        for entry in self.folder.iter().flat_map(std::fs::read_dir).flatten().flatten() {
            let age = entry
                .metadata()
                .and_then(|metadata| metadata.modified())
                .ok()
                .and_then(|modified| modified.elapsed().ok());
            if entry.file_name().to_string_lossy().starts_with(FILE_PREFIX)
                && age.is_some_and(|age| age > RETENTION_ON_DISK)
            {
                let _ = std::fs::remove_file(entry.path());
            }
        }
    }
}

fn forget_old(recent: &mut VecDeque<(Timestamp, Removal)>) {
    recent.retain(|(at, _)| Timestamp::now().duration_since(*at).unsigned_abs() < RETENTION_IN_MEMORY);
    recent.truncate(MAX_IN_MEMORY);
}

impl PendingCopy<'_> {
    pub fn keep(mut self) {
        self.file = None;
        let recent = Arc::clone(&self.records.recent);
        lock(&recent).push_front((Timestamp::now(), self.removal.clone()));
        forget_old(&mut lock(&recent));
        tokio::spawn(async move {
            tokio::time::sleep(RETENTION_IN_MEMORY + Duration::from_secs(1)).await;
            forget_old(&mut lock(&recent));
        });
    }
}

impl Drop for PendingCopy<'_> {
    fn drop(&mut self) {
        if let Some(file) = &self.file {
            let _ = std::fs::remove_file(file);
        }
    }
}
