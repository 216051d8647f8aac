//! The file of a voucher. A plan holds its hash and not its bytes, so that a batch of scans stays small.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::books::voucher::known::KnownVouchers;
use crate::books::{Document, DocumentId, DocumentKind, TypedFile};
use crate::error::{Error, OrAbsent, Outcome, Result};
use crate::files::{Receipt, ReceiptSource};
use crate::guard::{DocumentPreview, GuardView, ReceiptLoader, ReceiptPreview};
use crate::language::Language;
use crate::sevdesk::Reader;
use crate::tools::framework::services::Services;
use crate::tools::framework::values::FilePath;
use crate::tools::toolsets::documents::receipt;

pub struct ReceiptAccess {
    source: Result<Arc<dyn ReceiptSource>>,
    guard: GuardView,
}

pub struct ReceiptAttachment {
    source: Arc<dyn ReceiptSource>,
    path: String,
    label: String,
    pub sha256: String,
    preview: ReceiptPreview,
}

impl ReceiptAccess {
    pub fn of(services: &Services) -> Self {
        Self { source: services.receipts(), guard: services.guard.clone() }
    }

    pub async fn open(&self, language: Language, typed: &FilePath) -> Result<(ReceiptAttachment, TypedFile)> {
        let source = self.source.clone()?;
        let Receipt { path, label, file, sha256, .. } = source.open(&typed.0).await?;
        let place = (Arc::clone(&source), path.clone(), sha256.clone());
        let loader = ReceiptLoader::new(move || {
            let (source, path, sha256) = place.clone();
            async move { Ok(open_unchanged(&*source, &path, &sha256).await?.file) }
        });
        let preview = receipt::preview_of(language, &file, loader).await;
        Ok((ReceiptAttachment { source, path, label, sha256, preview }, file))
    }

    pub async fn attachment(&self, language: Language, typed: Option<&FilePath>) -> Result<Option<ReceiptAttachment>> {
        match typed {
            Some(typed) => Ok(Some(self.open(language, typed).await?.0)),
            None => Ok(None),
        }
    }

    /// Returns a voucher that has the same file, going by sevDesk's hashes and then by our own recent uploads.
    pub async fn voucher_with(
        &self,
        sevdesk: &Reader,
        known: &KnownVouchers,
        attachment: &ReceiptAttachment,
    ) -> Result<Option<Document>> {
        if let Some(voucher) = known.with_file(&attachment.sha256) {
            return Ok(Some(voucher.clone()));
        }
        let uploads = self.guard.recent_attachments(sevdesk.cached_company().await?.id)?;
        match uploads.get(&attachment.sha256).and_then(|record| record.id.parse().ok()) {
            // It may have been deleted since.
            Some(id) => sevdesk.document(DocumentKind::Voucher, DocumentId(id)).await.or_absent(),
            None => Ok(None),
        }
    }
}

async fn open_unchanged(source: &dyn ReceiptSource, path: &str, sha256: &str) -> Result<Receipt> {
    let receipt = source.open(path).await?;
    if receipt.sha256 != sha256 {
        return Err(Error::validation("The file changed after the preview. Send the call again."));
    }
    Ok(receipt)
}

impl ReceiptAttachment {
    /// Returns the file with its name, and fails if it has changed since the preview.
    pub async fn load(&self) -> Result<(String, TypedFile)> {
        let receipt = open_unchanged(&*self.source, &self.path, &self.sha256).await;
        receipt.map(|receipt| (receipt.name, receipt.file)).map_err(|error| error.with_outcome(Outcome::NotApplied))
    }

    pub fn show(&self, shown: &mut DocumentPreview, language: Language) {
        shown.terms.add(language.pick("File", "Datei"), &self.label);
        shown.receipt = Some(self.preview.clone());
    }
}

impl Hash for ReceiptAttachment {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.sha256.hash(state);
    }
}
