//! The only folders that tools read from.

mod listing;
mod locate;
mod read;
mod root;

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
pub use read::MAX_RECEIPT_MIB;

use self::root::Root;
use super::{Receipt, ReceiptListing, ReceiptSource};

use crate::digest::sha256_hex;
use crate::error::{Error, Result};

#[derive(Clone)]
pub struct ReceiptFolders {
    folders: Arc<[PathBuf]>,
}

impl ReceiptFolders {
    pub fn new(folders: &[PathBuf]) -> Self {
        Self { folders: folders.into() }
    }

    /// The folders are looked up anew for each call, since drives can be connected and removed.
    fn roots(&self) -> Result<Vec<Root>> {
        let roots = Root::all_reachable(&self.folders);
        if roots.is_empty() {
            return Err(Error::not_found(
                "No receipt folder can be reached. The user can check that it still exists and its drive is connected.",
            ));
        }
        Ok(roots)
    }
}

#[async_trait]
impl ReceiptSource for ReceiptFolders {
    /// `typed` is absolute, or relative to a folder.
    async fn open(&self, typed: &str) -> Result<Receipt> {
        let (folders, typed) = (self.clone(), PathBuf::from(typed.trim()));
        run_blocking(move || {
            let roots = folders.roots()?;
            let (root, inside) = locate::resolve(&roots, &typed)?;
            let file = read::file(&root.real, &inside)?;
            let name = inside.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let path = root.display_path(&inside);
            Ok(Receipt { label: path.clone(), path, name, sha256: sha256_hex(&file.content), file })
        })
        .await
    }

    /// The files are sorted by path.
    async fn list(&self) -> Result<ReceiptListing> {
        let folders = self.clone();
        run_blocking(move || Ok(listing::list(&folders.roots()?, folders.folders.len()))).await
    }
}

async fn run_blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let outcome = tokio::task::spawn_blocking(work).await;
    outcome.unwrap_or_else(|_| Err(Error::internal("Reading the receipt folder failed. Please report it.")))
}
