//! The content of a voucher's receipt file.

use super::letter;
use crate::practice::database::document::Document;
use crate::practice::database::receipts::{Content, Receipt};

pub fn receipt_content(receipt: &Receipt, voucher: Option<&Document>) -> Vec<u8> {
    match &receipt.content {
        Content::Invented { title } => letter::receipt(title, voucher),
        Content::Uploaded(bytes) => bytes.to_vec(),
    }
}
