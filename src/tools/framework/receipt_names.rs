//! Opens a receipt by the name under which the model saw it, in which an IBAN or an e-mail address may be withheld.

use std::sync::Arc;

use async_trait::async_trait;

use crate::books::text;
use crate::error::{Error, Result};
use crate::files::{Receipt, ReceiptListing, ReceiptSource};
use crate::personal::{Filter, PersonalKinds};

pub(super) struct ByShownName(pub Arc<dyn ReceiptSource>);

#[async_trait]
impl ReceiptSource for ByShownName {
    async fn open(&self, typed: &str) -> Result<Receipt> {
        let withheld = PersonalKinds::with_placeholder_in(typed);
        if withheld.is_empty() {
            return self.0.open(typed).await;
        }
        let mut files = self.0.list().await?.files;
        files.retain(|file| Filter::withholding(withheld).free_text(text::strip_hidden(&file.path)) == typed.trim());
        match &files[..] {
            [only] => self.0.open(&only.path).await,
            [] => Err(Error::not_found("No file is listed like this. Give `file` as sevdesk_receipts_list shows it.")),
            _ => Err(Error::validation(
                "Several files differ only in the part of their names that is withheld. Ask the user to rename them.",
            )),
        }
    }

    async fn list(&self) -> Result<ReceiptListing> {
        self.0.list().await
    }
}
