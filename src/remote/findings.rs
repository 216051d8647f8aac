//! What is known about an uploaded file besides its bytes: whether it can be read, and whether sevDesk has it.

use crate::books::{FileType, TypedFile};
use crate::einvoice::EInvoice;
use crate::error::{Error, ErrorKind};
use crate::files::{count_pages, draw_page, read_einvoice};

/// A field is `None` until it has been checked.
#[derive(Default)]
pub struct Findings {
    pub content: Option<Content>,
    pub entry: Option<Entry>,
}

#[derive(Clone)]
pub enum Content {
    Readable(Option<Box<EInvoice>>),
    Damaged,
    /// The file is XML, or a PDF that holds some, and that is no readable invoice.
    BadInvoice,
}

pub enum Entry {
    NotFound,
    /// Holds the voucher's number, or its id if it has none.
    AsVoucher(String),
}

impl Content {
    /// Returns `None` if we failed, which says nothing about the file.
    pub async fn of(file: TypedFile) -> Option<Self> {
        let is_our_fault = |error: &Error| matches!(error.kind, ErrorKind::Internal | ErrorKind::Timeout);
        let opened = match file.r#type {
            FileType::Png | FileType::Jpeg => draw_page(file.clone(), 1).await.map(drop),
            FileType::Pdf | FileType::Xml => count_pages(&file).await.map(drop),
        };
        if let Err(error) = opened {
            return (!is_our_fault(&error)).then_some(Self::Damaged);
        }
        match read_einvoice(&file).await {
            Ok(found) => Some(Self::Readable(found.map(|invoice| EInvoice { lines: Vec::new(), ..invoice }.into()))),
            Err(error) => (!is_our_fault(&error)).then_some(Self::BadInvoice),
        }
    }

    pub fn invoice(&self) -> Option<&EInvoice> {
        match self {
            Self::Readable(invoice) => invoice.as_deref(),
            Self::Damaged | Self::BadInvoice => None,
        }
    }
}
