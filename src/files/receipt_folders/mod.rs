//! The only folders that tools read from.

mod listing;
mod locate;
mod read;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
pub use read::MAX_RECEIPT_MIB;

use super::{Receipt, ReceiptListing, ReceiptSource};

use crate::digest::sha256_hex;
use crate::error::{Error, Result};

#[derive(Clone)]
pub struct ReceiptFolders {
    folders: Arc<[PathBuf]>,
}

/// A receipt folder that exists right now.
struct Root {
    as_set: PathBuf,
    /// The folder's path with all links resolved.
    real: PathBuf,
}

impl ReceiptFolders {
    pub fn new(folders: &[PathBuf]) -> Self {
        Self { folders: folders.into() }
    }
}

#[async_trait]
impl ReceiptSource for ReceiptFolders {
    /// `typed` is absolute, or relative to a folder.
    async fn open(&self, typed: &str) -> Result<Receipt> {
        let (folders, typed) = (self.clone(), PathBuf::from(typed.trim()));
        off_the_runtime(move || {
            let roots = folders.roots()?;
            let (root, inside) = locate::among(&roots, &typed)?;
            let file = read::file(&root.real, &inside)?;
            let name = inside.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let path = folders.shown(root, &inside);
            Ok(Receipt { label: path.clone(), path, name, sha256: sha256_hex(&file.content), file })
        })
        .await
    }

    /// The files are sorted by path.
    async fn list(&self) -> Result<ReceiptListing> {
        let folders = self.clone();
        off_the_runtime(move || Ok(listing::of(&folders, &folders.roots()?))).await
    }
}

impl ReceiptFolders {
    /// The folders are looked up anew for each call, since drives can be connected and removed.
    fn roots(&self) -> Result<Vec<Root>> {
        let root = |folder: &PathBuf| Some(Root { as_set: folder.clone(), real: folder.canonicalize().ok()? });
        let roots: Vec<Root> = self.folders.iter().filter_map(root).collect();
        if roots.is_empty() {
            return Err(Error::not_found(
                "No receipt folder can be reached. The user can check that it still exists and its drive is connected.",
            ));
        }
        Ok(roots)
    }

    /// Among several folders, only a full path is sure to name one file.
    fn shown(&self, root: &Root, inside: &Path) -> String {
        let path = if self.folders.len() == 1 { inside.to_owned() } else { root.as_set.join(inside) };
        path.to_string_lossy().into_owned()
    }
}

async fn off_the_runtime<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let outcome = tokio::task::spawn_blocking(work).await;
    outcome.unwrap_or_else(|_| Err(Error::internal("Reading the receipt folder failed. Please report it.")))
}
