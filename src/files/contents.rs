//! Counts or draws the pages of an untrusted file, or reads its text or the e-invoice in it.

use base64::prelude::{BASE64_STANDARD, Engine};
use tokio::sync::Semaphore;

use super::picture::{DrawingSummary, MAX_PICTURE_BYTES};
use super::worker::{self, Job};
use crate::books::{FileType, TypedFile, text};
use crate::einvoice::{self, EInvoice};
use crate::error::{Error, Result};

/// Only one XML file is read at a time. That happens inside the server, where the trees of several large files would
/// add up.
static READING_XML: Semaphore = Semaphore::const_new(1);

pub struct Picture {
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
    /// An image or a font on the page could not be drawn.
    pub is_incomplete: bool,
}

pub struct DrawnPage {
    /// There is one, or one for each strip from the top down.
    pub pictures: Vec<Picture>,
    pub pages: usize,
}

pub struct PdfText {
    /// It is `None` for a scan.
    pub text: Option<String>,
    pub pages: usize,
}

/// Draws the page as one picture, however long it is. `page` counts from 1.
pub async fn draw_page(file: TypedFile, page: usize) -> Result<DrawnPage> {
    draw(file, Job::Draw { page, max_bytes: MAX_PICTURE_BYTES, in_strips: false }).await
}

/// A long page, such as a till roll, is cut into strips, because Claude scales every picture down to one size.
pub async fn draw_page_in_strips(file: TypedFile, page: usize, max_bytes: usize) -> Result<DrawnPage> {
    draw(file, Job::Draw { page, max_bytes, in_strips: true }).await
}

async fn draw(file: TypedFile, job: Job) -> Result<DrawnPage> {
    let (DrawingSummary { pages, incomplete, lengths }, mut rest) = worker::run(job, file.content).await?;
    let picture = |length: usize| {
        let bytes: Vec<u8> = rest.drain(..length.min(rest.len())).collect();
        let media_type = if FileType::of(&bytes) == Some(FileType::Png) { "image/png" } else { "image/jpeg" };
        Picture { media_type, bytes, is_incomplete: incomplete }
    };
    Ok(DrawnPage { pictures: lengths.into_iter().map(picture).collect(), pages })
}

/// Reads the text of `count` pages of a PDF, from `page` on.
pub async fn read_text(file: &TypedFile, page: usize, count: usize) -> Result<PdfText> {
    let (pages, bytes) = worker::run(Job::Text { page, count }, file.content.clone()).await?;
    let text = text::strip_hidden(String::from_utf8_lossy(&bytes).trim());
    Ok(PdfText { text: (!text.is_empty()).then_some(text), pages })
}

/// A photo has one page, and XML has none.
pub async fn count_pages(file: &TypedFile) -> Result<usize> {
    match file.r#type {
        FileType::Png | FileType::Jpeg => Ok(1),
        FileType::Xml => Ok(0),
        FileType::Pdf => Ok(worker::run(Job::CountPages, file.content.clone()).await?.0),
    }
}

/// Returns `None` for a photo, and for a PDF without invoice XML. XML that is no invoice is an error.
pub async fn read_einvoice(file: &TypedFile) -> Result<Option<EInvoice>> {
    with_invoice_xml(file, |xml| einvoice::read_xml(xml).map(Some)).await
}

/// The file that an e-invoice carries at this place in its list of attachments, which counts from 1.
pub async fn einvoice_attachment(file: &TypedFile, number: usize) -> Result<TypedFile> {
    let encoded =
        with_invoice_xml(file, move |xml| einvoice::encoded_attachment(xml, number.saturating_sub(1))).await?;
    let encoded = encoded.ok_or_else(|| Error::validation("This file has no such attachment."))?;
    let content = BASE64_STANDARD.decode(encoded).map_err(|_| Error::validation("This attachment is damaged."))?;
    let file = TypedFile::from_content(content).filter(|file| file.r#type != FileType::Xml);
    file.ok_or_else(|| Error::validation("This attachment is not a PDF, PNG or JPEG, so it cannot be shown."))
}

async fn with_invoice_xml<T: Send + 'static>(
    file: &TypedFile,
    read: impl FnOnce(&[u8]) -> Result<Option<T>> + Send + 'static,
) -> Result<Option<T>> {
    let xml = match file.r#type {
        FileType::Png | FileType::Jpeg => return Ok(None),
        FileType::Xml => file.content.clone(),
        FileType::Pdf => match worker::run(Job::InvoiceXml, file.content.clone()).await? {
            (true, xml) => xml,
            (false, _) => return Ok(None),
        },
    };
    let turn = READING_XML.acquire().await;
    let read = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        read(&xml)
    });
    read.await.unwrap_or_else(|_| Err(Error::internal("Reading this e-invoice failed. Please report it.")))
}
