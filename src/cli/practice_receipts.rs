//! Offers the practice company's receipts beside those in the user's folders. They exist only in memory.

use std::sync::Arc;

use async_trait::async_trait;

use crate::books::{FileType, TypedFile};
use crate::digest::sha256_hex;
use crate::error::{Error, Result};
use crate::files::{ListedFile, Receipt, ReceiptListing, ReceiptSource};
use crate::practice::{Company, Options};

const FOLDER: &str = "Übungsbelege/";

pub struct PracticeReceipts {
    pub folders: Option<Arc<dyn ReceiptSource>>,
    pub options: Options,
}

#[async_trait]
impl ReceiptSource for PracticeReceipts {
    async fn open(&self, typed: &str) -> Result<Receipt> {
        let wanted = typed.trim().strip_prefix(FOLDER).or(self.folders.is_none().then_some(typed.trim()));
        let found = Company::receipts_of_open_month(&self.options).find(|(name, ..)| Some(*name) == wanted);
        match (found, &self.folders) {
            (Some((name, _, content)), _) => Ok(Receipt {
                path: format!("{FOLDER}{name}"),
                label: format!("{FOLDER}{name}"),
                name: name.to_owned(),
                sha256: sha256_hex(&content),
                file: TypedFile { r#type: FileType::Pdf, content },
            }),
            (None, Some(folders)) => folders.open(typed).await,
            (None, None) => Err(Error::not_found(
                "There is no such file among the practice company's receipts. Other files need a receipt folder, which \
                 only the user can choose.",
            )),
        }
    }

    async fn list(&self) -> Result<ReceiptListing> {
        let mut listing = match &self.folders {
            Some(folders) => folders.list().await?,
            None => ReceiptListing { files: Vec::new(), gaps: Vec::new(), upload_link: None },
        };
        listing.files.extend(Company::receipts_of_open_month(&self.options).map(|(name, saved, content)| ListedFile {
            path: format!("{FOLDER}{name}"),
            name: None,
            bytes: content.len() as u64,
            modified: Some(saved),
        }));
        Ok(listing)
    }
}
