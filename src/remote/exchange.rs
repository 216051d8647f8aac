//! Files on their way in or out. They stay in memory, and belong to one account.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use async_trait::async_trait;
use axum::body::Bytes;
use jiff::{SignedDuration, Timestamp};

use super::tenants::account_of;
use crate::books::{Day, ReferenceId, TypedFile};
use crate::digest::{random_hex, sha256_hex};
use crate::error::{Error, Result};
use crate::files::{
    ListedFile, OutputDestination, Receipt, ReceiptListing, ReceiptSource, SavedFile, UPLOAD_PREFIX, file_stem,
};
use crate::guard::audit::{AuditLog, FileEvent, Transfer};
use crate::settings::Settings;
use crate::settings::remote::GrantLabel;
use crate::sevdesk::Client;
use crate::sync::lock;

const UPLOAD_LIFE: SignedDuration = SignedDuration::from_hours(4);
const LINK_LIFE: SignedDuration = SignedDuration::from_hours(1);
/// For each account, and for uploads and downloads each.
const MOST_FILES: usize = 100;
const MOST_BYTES: usize = 128 << 20;
const MOST_BYTES_IN_ALL: usize = 1 << 30;

pub struct Exchange {
    origin: String,
    audit_log: Option<PathBuf>,
    practice: bool,
    /// Oldest first.
    files: Mutex<Vec<Stored>>,
    upload_pages: Mutex<Vec<UploadPage>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Upload,
    Download,
}

#[derive(Clone)]
pub struct Owner {
    pub account: ReferenceId,
    /// The grant that asked for the link.
    pub grant: String,
}

#[derive(Clone)]
pub struct Stored {
    pub id: String,
    pub name: String,
    pub content: Bytes,
    pub owner: Owner,
    direction: Direction,
    transfer: Transfer,
    expires: Timestamp,
}

struct UploadPage {
    id: String,
    owner: Owner,
    expires: Timestamp,
}

pub enum NotStored {
    NoRoom,
    NotLogged(Error),
}

impl Exchange {
    pub fn new(settings: &Settings, origin: &str) -> Self {
        let (origin, audit_log) = (origin.to_owned(), settings.audit_log.clone());
        Self { origin, audit_log, practice: settings.practice, files: Mutex::default(), upload_pages: Mutex::default() }
    }

    pub fn forget_expired(&self) {
        drop(self.current());
        lock(&self.upload_pages).retain(|page| page.expires > Timestamp::now());
    }

    fn current(&self) -> MutexGuard<'_, Vec<Stored>> {
        let mut files = lock(&self.files);
        files.retain(|file| file.expires > Timestamp::now());
        files
    }

    pub fn of(&self, account: ReferenceId, direction: Direction) -> Vec<Stored> {
        self.current().iter().filter(|file| file.is_of(account, direction)).cloned().collect()
    }

    pub fn find(&self, account: ReferenceId, direction: Direction, id: &str) -> Option<Stored> {
        self.of(account, direction).into_iter().find(|file| file.id == id)
    }

    pub fn remove_upload(&self, account: ReferenceId, id: &str) {
        self.current().retain(|file| !(file.is_of(account, Direction::Upload) && file.id == id));
    }

    pub fn upload_page(&self, account: ReferenceId, id: &str) -> Option<Owner> {
        let pages = lock(&self.upload_pages);
        let page =
            pages.iter().find(|page| page.id == id && page.owner.account == account && page.expires > Timestamp::now());
        page.map(|page| page.owner.clone())
    }

    /// A link that is handed out has at least half its life left.
    fn upload_link(&self, owner: Owner) -> String {
        let (mut pages, now) = (lock(&self.upload_pages), Timestamp::now());
        let is_fresh = |page: &&UploadPage| {
            (page.owner.account, &page.owner.grant) == (owner.account, &owner.grant)
                && page.expires > now + LINK_LIFE / 2
        };
        let id = pages.iter().find(is_fresh).map(|page| page.id.clone()).unwrap_or_else(|| {
            let id = random_hex::<16>();
            pages.push(UploadPage { id: id.clone(), owner, expires: now + LINK_LIFE });
            id
        });
        format!("{}/uploads/{id}", self.origin)
    }

    /// A download can be made again, so old ones give way. An upload is never dropped for another.
    pub fn store(
        &self,
        owner: Owner,
        direction: Direction,
        name: String,
        extension: &'static str,
        content: Vec<u8>,
    ) -> Result<Stored, NotStored> {
        let (prefix, life, event) = match direction {
            Direction::Upload => (UPLOAD_PREFIX, UPLOAD_LIFE, FileEvent::Received),
            Direction::Download => ("", LINK_LIFE, FileEvent::LinkCreated),
        };
        let kind = if extension == "jpg" { "jpeg" } else { extension };
        let transfer =
            Transfer { reference: random_hex::<8>(), kind, bytes: content.len(), sha256: sha256_hex(&content) };
        let id = format!("{prefix}{}", random_hex::<16>());
        let content = content.into_boxed_slice().into();
        let file = Stored { id, name, content, owner, direction, transfer, expires: Timestamp::now() + life };

        let mut files = self.current();
        let is_beside = |other: &Stored| other.is_of(file.owner.account, direction);
        if let Some(twin) = files
            .iter()
            .find(|other| direction == Direction::Upload && is_beside(other) && other.content == file.content)
        {
            return Ok(twin.clone());
        }
        let size = |files: &[Stored], counts: &dyn Fn(&Stored) -> bool| -> usize {
            files.iter().filter(|other| counts(other)).chain([&file]).map(|own| own.content.len()).sum()
        };
        while files.iter().filter(|other| is_beside(other)).count() >= MOST_FILES
            || size(&files, &is_beside) > MOST_BYTES
            || size(&files, &|_| true) > MOST_BYTES_IN_ALL
        {
            let may_evict = direction == Direction::Download && file.content.len() <= MOST_BYTES;
            let oldest = files.iter().position(is_beside).filter(|_| may_evict).ok_or(NotStored::NoRoom)?;
            files.remove(oldest);
        }
        self.log(event, &file).map_err(NotStored::NotLogged)?;
        files.push(file.clone());
        Ok(file)
    }

    pub fn log(&self, event: FileEvent, file: &Stored) -> Result<()> {
        let grant = GrantLabel { id: file.owner.grant.clone(), account: Some(file.owner.account) };
        AuditLog::new(self.audit_log.clone(), Some(grant)).record_file(event, &file.transfer)
    }
}

impl Stored {
    fn is_of(&self, account: ReferenceId, direction: Direction) -> bool {
        self.owner.account == account && self.direction == direction
    }
}

/// The exchange as the tools of one grant see it.
pub struct Locker {
    pub exchange: Arc<Exchange>,
    pub grant: GrantLabel,
    pub client: Arc<Client>,
}

impl Locker {
    async fn owner(&self) -> Result<Owner> {
        Ok(Owner { account: account_of(&self.grant, &self.client).await?, grant: self.grant.id.clone() })
    }
}

#[async_trait]
impl ReceiptSource for Locker {
    async fn open(&self, typed: &str) -> Result<Receipt> {
        let stored = self.exchange.find(self.owner().await?.account, Direction::Upload, typed.trim());
        let found = stored.and_then(|stored| Some((TypedFile::from_content(stored.content.to_vec())?, stored)));
        let (file, Stored { id, name, transfer, .. }) = found.ok_or_else(|| {
            Error::not_found(
                "No upload has this id, or it has expired. sevdesk_receipts_list shows the uploads, and a link for \
                 more.",
            )
        })?;
        Ok(Receipt { path: id, label: name.clone(), name, file, sha256: transfer.sha256 })
    }

    async fn list(&self) -> Result<ReceiptListing> {
        let owner = self.owner().await?;
        let listed = |file: Stored| ListedFile {
            path: file.id,
            name: Some(file.name),
            bytes: file.content.len() as u64,
            modified: Some(file.expires - UPLOAD_LIFE),
        };
        let files = self.exchange.of(owner.account, Direction::Upload).into_iter().map(listed).collect();
        Ok(ReceiptListing { files, gaps: Vec::new(), upload_link: Some(self.exchange.upload_link(owner)) })
    }
}

#[async_trait]
impl OutputDestination for Locker {
    async fn save(&self, title: &str, extension: &'static str, content: Vec<u8>) -> Result<SavedFile> {
        let name = format!("{}.{extension}", file_stem(title, self.exchange.practice));
        let stored = self.exchange.store(self.owner().await?, Direction::Download, name, extension, content);
        let Stored { id, name, content, expires, .. } = stored.map_err(|cause| match cause {
            NotStored::NoRoom => Error::validation(format!(
                "This server has no room for the file, and holds none above {} MiB. Ask for less, or try again in an \
                 hour.",
                MOST_BYTES >> 20
            )),
            NotStored::NotLogged(error) => error,
        })?;
        let link = format!("{}/downloads/{id}", self.exchange.origin);
        Ok(SavedFile::ForDownload { link, name, expires: Day::format_berlin_time(expires), bytes: content.len() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_and_links_end_with_their_time() {
        let exchange = Exchange {
            origin: String::new(),
            audit_log: None,
            practice: false,
            files: Mutex::default(),
            upload_pages: Mutex::default(),
        };
        let owner = Owner { account: ReferenceId(1), grant: "g".to_owned() };
        let page = exchange.upload_link(owner.clone()).replace("/uploads/", "");
        let file =
            exchange.store(owner.clone(), Direction::Download, "a.csv".to_owned(), "csv", vec![1]).ok().expect("room");
        let alive = || {
            (
                exchange.upload_page(owner.account, &page).is_some(),
                exchange.find(owner.account, Direction::Download, &file.id).is_some(),
            )
        };
        assert_eq!(alive(), (true, true));
        lock(&exchange.files)[0].expires -= LINK_LIFE;
        lock(&exchange.upload_pages)[0].expires -= LINK_LIFE;
        assert_eq!(alive(), (false, false));
    }
}
