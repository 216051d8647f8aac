//! The interface through which tools get and save files. Behind it are local folders, or a browser's uploads and
//! downloads.

use std::sync::Arc;

use async_trait::async_trait;
use jiff::Timestamp;
use serde::Serialize;

use crate::books::TypedFile;
use crate::error::Result;

/// The id of every uploaded file starts with this, so that the log can recognise it and leave it out.
pub const UPLOAD_PREFIX: &str = "upload_";

/// A tool is not offered if the source or destination that it needs is missing.
#[derive(Clone)]
pub struct FileAccess {
    pub receipts: Option<Arc<dyn ReceiptSource>>,
    pub output: Option<Arc<dyn OutputDestination>>,
}

#[async_trait]
pub trait ReceiptSource: Send + Sync {
    async fn open(&self, typed: &str) -> Result<Receipt>;

    /// Lists the files without opening any.
    async fn list(&self) -> Result<ReceiptListing>;
}

#[async_trait]
pub trait OutputDestination: Send + Sync {
    /// `title` may come from anyone, and only suggests the name.
    async fn save(&self, title: &str, extension: &'static str, content: Vec<u8>) -> Result<SavedFile>;
}

pub struct Receipt {
    /// The path as `open` takes it, and as `list` gives it.
    pub path: String,
    /// What the user knows the file as, for previews.
    pub label: String,
    pub name: String,
    pub file: TypedFile,
    pub sha256: String,
}

pub struct ReceiptListing {
    pub files: Vec<ListedFile>,
    /// Sentences on what is missing from `files`.
    pub gaps: Vec<String>,
    /// Where the user adds files, if not in a folder.
    pub upload_link: Option<String>,
}

pub struct ListedFile {
    /// The path as `open` takes it.
    pub path: String,
    /// The file's name, if `path` is only an id.
    pub name: Option<String>,
    pub bytes: u64,
    pub modified: Option<Timestamp>,
}

#[derive(Clone, Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum SavedFile {
    InFolder { path: String, bytes: usize },
    ForDownload { link: String, name: String, expires: String, bytes: usize },
}
