//! The files that documents become: PDFs, e-invoice XML and export archives.

pub mod datev;
pub mod paper;
mod pdf;
pub mod xrechnung;

use super::books::document::Document;
use super::books::receipts::{Content, Receipt};

pub fn receipt_content(receipt: &Receipt, voucher: Option<&Document>) -> Vec<u8> {
    match &receipt.content {
        Content::Invented { title } => paper::receipt(title, voucher),
        Content::Uploaded(bytes) => bytes.to_vec(),
    }
}
