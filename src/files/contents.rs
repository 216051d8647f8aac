//! Counts or draws the pages of an untrusted file, or reads the e-invoice in it.

use tokio::sync::Semaphore;

use super::picture::DrawingSummary;
use super::worker::{self, Job};
use crate::books::{FileType, TypedFile};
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
    pub picture: Picture,
    pub pages: usize,
}

/// `page` counts from 1.
pub async fn draw_page(file: TypedFile, page: usize) -> Result<DrawnPage> {
    let (DrawingSummary { pages, incomplete }, bytes) = worker::run(Job::Draw { page }, file.content).await?;
    let media_type = if FileType::of(&bytes) == Some(FileType::Png) { "image/png" } else { "image/jpeg" };
    Ok(DrawnPage { picture: Picture { media_type, bytes, is_incomplete: incomplete }, pages })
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
        einvoice::read_xml(&xml).map(Some)
    });
    read.await.unwrap_or_else(|_| Err(Error::internal("Reading this e-invoice failed. Please report it.")))
}
