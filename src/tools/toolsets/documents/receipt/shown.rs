//! Shows a voucher's receipt file in a preview.

use super::sheet;
use crate::books::{Document, FileType, FullDocument, TypedFile};
use crate::digest::sha256_hex;
use crate::einvoice::EInvoice;
use crate::error::{Error, ErrorKind, Result};
use crate::files::{count_pages, read_einvoice};
use crate::guard::{DocumentPreview, Preview, ReceiptContent, ReceiptLoader, ReceiptPreview, Unhashed};
use crate::language::{Language, say};
use crate::sevdesk::Reader;
use crate::tools::toolsets::documents::previews;

/// Describes a file for the page, which fetches it again with `loader` to draw it.
pub async fn preview_of(language: Language, file: &TypedFile, loader: ReceiptLoader) -> ReceiptPreview {
    let content = if file.r#type == FileType::Xml {
        let invoice = read_einvoice(file).await.ok().flatten();
        invoice.map(|invoice| ReceiptContent::Sheet(Box::new(sheet::of(language, &invoice))))
    } else {
        count_pages(file).await.ok().map(|count| ReceiptContent::Pages { count, loader })
    };
    let content = Unhashed(content.unwrap_or(ReceiptContent::Unreadable));
    ReceiptPreview { sha256: Some(sha256_hex(&file.content)), content }
}

/// Shows the receipt that a voucher has in sevDesk, and so binds the approval to it. Returns the file, if there is one
/// that we can read.
pub async fn show_stored(
    shown: &mut DocumentPreview,
    sevdesk: &Reader,
    language: Language,
    voucher: &Document,
) -> Result<Option<TypedFile>> {
    if voucher.file_id.is_none() {
        return Ok(None);
    }
    let unreadable = |sha256| Some(ReceiptPreview { sha256, content: Unhashed(ReceiptContent::Unreadable) });
    let content = match sevdesk.receipt_content(voucher).await {
        Ok(content) => content,
        Err(error) if error.kind == ErrorKind::Auth => return Err(error),
        Err(_) => {
            shown.receipt = unreadable(None);
            shown.warnings.push(say!(
                language,
                "The receipt file could not be loaded, so it is neither shown nor checked. Look at it in sevDesk.",
                "Die Belegdatei ließ sich nicht laden und wird weder gezeigt noch geprüft. Sehen Sie sie in sevDesk an."
            ));
            return Ok(None);
        }
    };
    let sha256 = sha256_hex(&content);
    let file = TypedFile::from_content(content);
    shown.receipt = match &file {
        Some(file) => Some(preview_of(language, file, loader_of_stored(sevdesk, voucher, sha256)).await),
        None => unreadable(Some(sha256)),
    };
    Ok(file)
}

fn loader_of_stored(sevdesk: &Reader, voucher: &Document, sha256: String) -> ReceiptLoader {
    let source = (sevdesk.without_cache(), voucher.clone(), sha256);
    ReceiptLoader::new(move || {
        let (sevdesk, voucher, sha256) = source.clone();
        async move {
            let file = TypedFile::from_content(sevdesk.receipt_content(&voucher).await?);
            file.filter(|file| sha256_hex(&file.content) == sha256)
                .ok_or_else(|| Error::validation("The file changed after the preview."))
        }
    })
}

/// Adds the document that a step is about, with all its contents and, for a voucher, its receipt.
pub async fn add_contents_and_receipt(
    preview: &mut Preview,
    sevdesk: &Reader,
    language: Language,
    contents: &FullDocument,
) -> Result<()> {
    let mut shown = previews::of_contents(language, contents);
    show_stored(&mut shown, sevdesk, language, &contents.document).await?;
    previews::add_main_document(preview, &contents.document, shown);
    Ok(())
}

/// Returns the e-invoice in a receipt. If the file cannot be searched for one, this adds a warning that says so.
pub async fn einvoice_in(shown: &mut DocumentPreview, language: Language, file: &TypedFile) -> Option<EInvoice> {
    read_einvoice(file).await.unwrap_or_else(|_| {
        shown.warnings.push(say!(
            language,
            "The receipt file could not be read, so an e-invoice in it was not checked. Look at it in sevDesk.",
            "Die Belegdatei ist nicht lesbar. Eine E-Rechnung darin wurde nicht geprüft. Sehen Sie sie in sevDesk an."
        ));
        None
    })
}
