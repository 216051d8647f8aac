//! What the tools of one connection share. None of it can send a write or ask for an approval.

use std::sync::Arc;

use async_trait::async_trait;
use tokio::time::Instant;

use super::receipt_names::ByShownName;
use crate::error::{Error, Result};
use crate::files::{FileAccess, ReceiptSource, SavedFile};
use crate::guard::GuardView;
use crate::settings::Settings;
use crate::settings::definitions::{OUTPUT_DIR, RECEIPT_DIRS};
use crate::sevdesk::Client;
use crate::views::{FilledView, ViewCalls};

#[derive(Clone)]
pub struct Services {
    pub settings: Arc<Settings>,
    /// It hands out readers only.
    pub client: Arc<Client>,
    pub guard: GuardView,
    /// This is `None` on a hosted server, since the user does not sit at that computer.
    pub desktop: Option<Arc<dyn Desktop>>,
    pub files: FileAccess,
}

/// Opens pages in the user's browser. It is a trait because `tools` may not import `pages`.
#[async_trait]
pub trait Desktop: Send + Sync {
    /// Returns a sentence that says where the user finds the page.
    async fn open_connect_page(&self, keychain_label: &str, has_token: bool) -> Result<String>;

    /// Returns `None` if the browser has it by `limit`, and otherwise a sentence that says where the user finds it.
    async fn open_report(
        &self,
        report: FilledView,
        calls: Arc<dyn ViewCalls>,
        limit: Instant,
    ) -> Result<Option<String>>;

    /// Returns the program that opens links, or an error if no page can be served at all.
    async fn browser_launcher(&self) -> Result<Option<String>>;
}

impl Services {
    pub fn receipts(&self) -> Result<Arc<dyn ReceiptSource>> {
        let source = self.files.receipts.clone().ok_or_else(|| self.no_receipt_folder())?;
        Ok(Arc::new(ByShownName(source)))
    }

    pub async fn save(&self, title: &str, extension: &'static str, content: Vec<u8>) -> Result<SavedFile> {
        let output = self.files.output.as_ref().ok_or_else(|| self.no_output_folder())?;
        output.save(title, extension, content).await
    }

    pub fn no_receipt_folder(&self) -> Error {
        Error::forbidden(format!(
            "Reading files needs a receipt folder, and none is set. Only the user can choose one, with {}. Do not work \
             around it.",
            self.settings.name_of(&RECEIPT_DIRS)
        ))
    }

    pub fn no_output_folder(&self) -> Error {
        Error::forbidden(format!(
            "Saving needs an output folder, and none is set. Only the user can choose one, with {}. Do not work around \
             it.",
            self.settings.name_of(&OUTPUT_DIR)
        ))
    }
}
