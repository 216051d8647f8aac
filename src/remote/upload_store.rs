//! Gives the tools of one grant access to the file store, in place of folders on disk.

use std::sync::Arc;

use async_trait::async_trait;

use super::account::account_of;
use super::file_store::{FileDirection, FileOwner, FileStore, MAX_BYTES, StoreError, StoredFile};
use crate::books::{Day, TypedFile};
use crate::error::{Error, Result};
use crate::files::{ListedFile, OutputDestination, Receipt, ReceiptListing, ReceiptSource, SavedFile, file_stem};
use crate::settings::remote::GrantLabel;
use crate::sevdesk::Client;

/// The file store as the tools of one grant see it: they read uploads from it, and save files for download in it.
pub struct UploadStore {
    pub file_store: Arc<FileStore>,
    pub grant: GrantLabel,
    pub client: Arc<Client>,
}

impl UploadStore {
    async fn owner(&self) -> Result<FileOwner> {
        Ok(FileOwner { account: account_of(&self.grant, &self.client).await?, grant: self.grant.id.clone() })
    }
}

#[async_trait]
impl ReceiptSource for UploadStore {
    async fn open(&self, upload_id: &str) -> Result<Receipt> {
        let stored = self.file_store.find(self.owner().await?.account, FileDirection::Upload, upload_id.trim());
        let found = stored.and_then(|stored| Some((TypedFile::from_content(stored.content.to_vec())?, stored)));
        let (file, StoredFile { id, name, transfer, .. }) = found.ok_or_else(|| {
            Error::not_found(
                "No upload has this id, or it has expired. sevdesk_receipts_list shows the uploads, and a link for \
                 more.",
            )
        })?;
        Ok(Receipt { path: id, label: name.clone(), name, file, sha256: transfer.sha256 })
    }

    async fn list(&self) -> Result<ReceiptListing> {
        let owner = self.owner().await?;
        let listed = |file: StoredFile| ListedFile {
            path: file.id,
            name: Some(file.name),
            bytes: file.content.len() as u64,
            modified: Some(file.stored),
        };
        let files = self.file_store.files_of(owner.account, FileDirection::Upload).into_iter().map(listed).collect();
        Ok(ReceiptListing { files, gaps: Vec::new(), upload_link: Some(self.file_store.upload_link(owner)) })
    }
}

#[async_trait]
impl OutputDestination for UploadStore {
    async fn save(&self, title: &str, extension: &'static str, content: Vec<u8>) -> Result<SavedFile> {
        let name = format!("{}.{extension}", file_stem(title, self.file_store.practice));
        let stored = self.file_store.store(self.owner().await?, FileDirection::Download, name, extension, content);
        let StoredFile { id, name, content, expires, .. } = stored.map_err(|cause| match cause {
            StoreError::NoRoom => Error::validation(format!(
                "This server has no room for the file, and holds none above {} MiB. Ask for less, or try again in an \
                 hour.",
                MAX_BYTES >> 20
            )),
            StoreError::NotLogged(error) => error,
        })?;
        let link = format!("{}/downloads/{id}", self.file_store.origin);
        Ok(SavedFile::ForDownload { link, name, expires: Day::format_berlin_time(expires), bytes: content.len() })
    }
}
