//! Holds uploaded files and files for download. They stay in memory, and each belongs to one account.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::body::Bytes;
use jiff::{SignedDuration, Timestamp};

use super::findings::Findings;
use crate::books::ReferenceId;
use crate::digest::{random_hex, sha256_hex};
use crate::error::{Error, Result};
use crate::files::UPLOAD_PREFIX;
use crate::guard::audit::{AuditLog, FileEvent, Transfer};
use crate::settings::Settings;
use crate::settings::remote::GrantLabel;
use crate::sync::lock;

const UPLOAD_LIFETIME: SignedDuration = SignedDuration::from_hours(4);
const LINK_LIFETIME: SignedDuration = SignedDuration::from_hours(1);
/// This limit and the next apply to each account, and to its uploads and its downloads separately.
const MAX_FILES: usize = 100;
pub const MAX_BYTES: usize = 128 << 20;
const MAX_BYTES_IN_TOTAL: usize = 1 << 30;

pub struct FileStore {
    pub origin: String,
    audit_log: Option<PathBuf>,
    pub practice: bool,
    /// Oldest first.
    files: Mutex<Vec<StoredFile>>,
    upload_pages: Mutex<Vec<UploadPage>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FileDirection {
    Upload,
    Download,
}

#[derive(Clone)]
pub struct FileOwner {
    pub account: ReferenceId,
    /// The grant that asked for the link.
    pub grant: String,
}

#[derive(Clone)]
pub struct StoredFile {
    pub id: String,
    pub name: String,
    pub content: Bytes,
    pub owner: FileOwner,
    direction: FileDirection,
    pub transfer: Transfer,
    pub findings: Arc<Mutex<Findings>>,
    pub stored: Timestamp,
    pub expires: Timestamp,
}

struct UploadPage {
    id: String,
    owner: FileOwner,
    expires: Timestamp,
}

pub enum StoreError {
    NoRoom,
    NotLogged(Error),
}

impl FileStore {
    pub fn new(settings: &Settings, origin: &str) -> Self {
        let (origin, audit_log) = (origin.to_owned(), settings.audit_log.clone());
        Self { origin, audit_log, practice: settings.practice, files: Mutex::default(), upload_pages: Mutex::default() }
    }

    pub fn forget_expired(&self) {
        drop(self.current());
        lock(&self.upload_pages).retain(|page| page.expires > Timestamp::now());
    }

    fn current(&self) -> MutexGuard<'_, Vec<StoredFile>> {
        let mut files = lock(&self.files);
        files.retain(|file| file.expires > Timestamp::now());
        files
    }

    pub fn files_of(&self, account: ReferenceId, direction: FileDirection) -> Vec<StoredFile> {
        self.current().iter().filter(|file| file.is_of(account, direction)).cloned().collect()
    }

    pub fn find(&self, account: ReferenceId, direction: FileDirection, id: &str) -> Option<StoredFile> {
        self.files_of(account, direction).into_iter().find(|file| file.id == id)
    }

    pub fn remove_upload(&self, account: ReferenceId, id: &str) {
        self.current().retain(|file| !(file.is_of(account, FileDirection::Upload) && file.id == id));
    }

    pub fn upload_page(&self, account: ReferenceId, id: &str) -> Option<FileOwner> {
        let pages = lock(&self.upload_pages);
        let page =
            pages.iter().find(|page| page.id == id && page.owner.account == account && page.expires > Timestamp::now());
        page.map(|page| page.owner.clone())
    }

    /// Returns a link to an upload page. An existing link is reused while at least half of its lifetime is left.
    pub fn upload_link(&self, owner: FileOwner) -> String {
        let (mut pages, now) = (lock(&self.upload_pages), Timestamp::now());
        let is_fresh = |page: &&UploadPage| {
            (page.owner.account, &page.owner.grant) == (owner.account, &owner.grant)
                && page.expires > now + LINK_LIFETIME / 2
        };
        let id = pages.iter().find(is_fresh).map(|page| page.id.clone()).unwrap_or_else(|| {
            let id = random_hex::<16>();
            pages.push(UploadPage { id: id.clone(), owner, expires: now + LINK_LIFETIME });
            id
        });
        format!("{}/uploads/{id}", self.origin)
    }

    /// Stores a file. If there is no room, old downloads are dropped for a new one, since they can be made again. An
    /// upload is never dropped.
    pub fn store(
        &self,
        owner: FileOwner,
        direction: FileDirection,
        name: String,
        extension: &'static str,
        content: Vec<u8>,
    ) -> Result<StoredFile, StoreError> {
        let (prefix, lifetime, event) = match direction {
            FileDirection::Upload => (UPLOAD_PREFIX, UPLOAD_LIFETIME, FileEvent::Received),
            FileDirection::Download => ("", LINK_LIFETIME, FileEvent::LinkCreated),
        };
        let kind = if extension == "jpg" { "jpeg" } else { extension };
        let transfer =
            Transfer { reference: random_hex::<8>(), kind, bytes: content.len(), sha256: sha256_hex(&content) };
        let id = format!("{prefix}{}", random_hex::<16>());
        let content = content.into_boxed_slice().into();
        let mut files = self.current();
        let is_taken = |name: &str| {
            direction == FileDirection::Upload
                && files.iter().any(|other| other.is_of(owner.account, direction) && other.name == name)
        };
        let (name, findings, stored) = (distinct_name(name, is_taken), Arc::default(), Timestamp::now());
        let file =
            StoredFile { id, name, content, owner, direction, transfer, findings, stored, expires: stored + lifetime };
        let shares_quota = |other: &StoredFile| other.is_of(file.owner.account, direction);
        if direction == FileDirection::Upload
            && let Some(identical) = files.iter().find(|other| shares_quota(other) && other.content == file.content)
        {
            return Ok(identical.clone());
        }
        let size = |files: &[StoredFile], counts: &dyn Fn(&StoredFile) -> bool| -> usize {
            files.iter().filter(|other| counts(other)).chain([&file]).map(|counted| counted.content.len()).sum()
        };
        while files.iter().filter(|other| shares_quota(other)).count() >= MAX_FILES
            || size(&files, &shares_quota) > MAX_BYTES
            || size(&files, &|_| true) > MAX_BYTES_IN_TOTAL
        {
            let may_evict = direction == FileDirection::Download && file.content.len() <= MAX_BYTES;
            if !may_evict {
                return Err(StoreError::NoRoom);
            }
            let oldest = files.iter().position(shares_quota).ok_or(StoreError::NoRoom)?;
            files.remove(oldest);
        }
        self.log(event, &file).map_err(StoreError::NotLogged)?;
        files.push(file.clone());
        Ok(file)
    }

    pub fn log(&self, event: FileEvent, file: &StoredFile) -> Result<()> {
        let grant = GrantLabel { id: file.owner.grant.clone(), account: Some(file.owner.account) };
        AuditLog::new(self.audit_log.clone(), Some(grant)).record_file(event, &file.transfer)
    }
}

/// Scanners and phones give many files the same name. A number tells them apart, on the page and in the chat alike.
fn distinct_name(name: String, is_taken: impl Fn(&str) -> bool) -> String {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let numbered = (2..).map(|number: usize| format!("{stem} ({number}){extension}"));
    std::iter::once(name.clone()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

impl StoredFile {
    fn is_of(&self, account: ReferenceId, direction: FileDirection) -> bool {
        self.owner.account == account && self.direction == direction
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_and_links_expire() {
        let file_store = FileStore {
            origin: String::new(),
            audit_log: None,
            practice: false,
            files: Mutex::default(),
            upload_pages: Mutex::default(),
        };
        let owner = FileOwner { account: ReferenceId(1), grant: "g".to_owned() };
        let page = file_store.upload_link(owner.clone()).replace("/uploads/", "");
        let file = file_store
            .store(owner.clone(), FileDirection::Download, "a.csv".to_owned(), "csv", vec![1])
            .ok()
            .expect("room");
        let alive = || {
            (
                file_store.upload_page(owner.account, &page).is_some(),
                file_store.find(owner.account, FileDirection::Download, &file.id).is_some(),
            )
        };
        assert_eq!(alive(), (true, true));
        lock(&file_store.files)[0].expires -= LINK_LIFETIME;
        lock(&file_store.upload_pages)[0].expires -= LINK_LIFETIME;
        assert_eq!(alive(), (false, false));
    }
}
