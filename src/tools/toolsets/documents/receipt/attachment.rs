//! The file of a voucher. A plan holds its hash and not its bytes, so that a batch of scans stays small.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::shown::preview_of;
use crate::books::voucher::known::KnownVouchers;
use crate::books::{Document, DocumentId, DocumentKind, TypedFile};
use crate::digest::sha256_hex;
use crate::error::{Error, OrAbsent, Outcome, Result};
use crate::files::{Receipt, ReceiptSource};
use crate::guard::{DocumentPreview, GuardView, ReceiptContent, ReceiptLoader, ReceiptPreview, Unhashed};
use crate::language::Language;
use crate::sevdesk::{Reader, UploadedFile, Writer};
use crate::tools::framework::services::Services;
use crate::tools::framework::values::FilePath;

pub struct ReceiptAccess {
    source: Result<Arc<dyn ReceiptSource>>,
    guard: GuardView,
}

#[derive(Clone)]
pub struct ReceiptAttachment {
    /// It fails if the file has changed since the preview.
    loader: ReceiptLoader,
    name: String,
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
        let Receipt { path, label, name, file, sha256 } = source.open(&typed.0).await?;
        let place = (source, path, sha256.clone());
        let loader = ReceiptLoader::new(move || {
            let (source, path, sha256) = place.clone();
            async move { Ok(open_unchanged(&*source, &path, &sha256).await?.file) }
        });
        let preview = preview_of(language, &file, loader.clone()).await;
        Ok((ReceiptAttachment { loader, name, label, sha256, preview }, file))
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
    /// A self-made receipt, which is one small page and so is held in memory.
    pub fn self_made(language: Language, file: TypedFile) -> Self {
        let sha256 = sha256_hex(&file.content);
        let loader = ReceiptLoader::new(move || std::future::ready(Ok(file.clone())));
        let content = Unhashed(ReceiptContent::Pages { count: 1, loader: loader.clone() });
        Self {
            loader,
            name: "Eigenbeleg.pdf".to_owned(),
            label: language.pick("Self-made receipt (Eigenbeleg)", "Eigenbeleg, selbst erstellt").to_owned(),
            preview: ReceiptPreview { sha256: Some(sha256.clone()), content },
            sha256,
        }
    }

    pub async fn upload(attachment: Option<&Self>, sevdesk: &Writer) -> Result<Option<UploadedFile>> {
        let Some(Self { loader, name, .. }) = attachment else { return Ok(None) };
        let file = loader.file().await.map_err(|error| error.with_outcome(Outcome::NotApplied))?;
        sevdesk.upload_receipt(name, file).await.map(Some)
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
