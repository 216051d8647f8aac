//! The file of a voucher. A plan holds its hash and not its bytes, so that a batch of scans stays small.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::books::{DocumentId, FileType, TypedFile};
use crate::error::{Error, Outcome, Result};
use crate::files::{Receipt, ReceiptSource};
use crate::guard::{GuardView, Preview, ReceiptLoader};
use crate::language::Language;
use crate::sevdesk::Reader;
use crate::tools::framework::services::Services;
use crate::tools::framework::values::FilePath;

pub struct ReceiptAccess {
    source: Result<Arc<dyn ReceiptSource>>,
    guard: GuardView,
}

#[derive(Clone)]
pub struct ReceiptAttachment {
    source: Arc<dyn ReceiptSource>,
    path: String,
    label: String,
    r#type: FileType,
    pub sha256: String,
}

impl ReceiptAccess {
    pub fn of(services: &Services) -> Self {
        Self { source: services.receipts(), guard: services.guard.clone() }
    }

    pub async fn open(&self, typed: &FilePath) -> Result<(ReceiptAttachment, TypedFile)> {
        let source = self.source.clone()?;
        let Receipt { path, label, file, sha256, .. } = source.open(&typed.0).await?;
        Ok((ReceiptAttachment { source, path, label, r#type: file.r#type, sha256 }, file))
    }

    pub async fn attachment(&self, typed: Option<&FilePath>) -> Result<Option<ReceiptAttachment>> {
        match typed {
            Some(typed) => Ok(Some(self.open(typed).await?.0)),
            None => Ok(None),
        }
    }

    /// Returns the voucher to which this connector attached the same file. It may have been deleted since.
    pub async fn attached_to(&self, sevdesk: &Reader, attachment: &ReceiptAttachment) -> Result<Option<DocumentId>> {
        let uploads = self.guard.recent_attachments(sevdesk.cached_company().await?.id)?;
        Ok(uploads.get(&attachment.sha256).and_then(|record| record.id.parse().ok()).map(DocumentId))
    }
}

impl ReceiptAttachment {
    /// Returns the file with its name, and fails if it has changed since the preview.
    pub async fn load(&self) -> Result<(String, TypedFile)> {
        let receipt = self.source.open(&self.path).await.map_err(|error| error.with_outcome(Outcome::NotApplied))?;
        if receipt.sha256 != self.sha256 {
            return Err(Error::validation("The file changed after the preview. Send the call again.")
                .with_outcome(Outcome::NotApplied));
        }
        Ok((receipt.name, receipt.file))
    }

    pub fn show(&self, preview: &mut Preview, language: Language) {
        preview.fact(language.pick("File", "Datei"), &self.label);
        if self.r#type != FileType::Xml {
            let attachment = self.clone();
            preview.receipts.push(ReceiptLoader::new(move || {
                let attachment = attachment.clone();
                async move { Ok(attachment.load().await?.1) }
            }));
        }
    }
}

impl Hash for ReceiptAttachment {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.sha256.hash(state);
    }
}
