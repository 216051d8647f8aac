//! Reads receipts from files, saves exports as files, and draws pages.

pub mod archive;
mod contents;
mod output_folder;
mod pdf_text;
mod picture;
mod places;
mod receipt_folders;
pub mod self_made_receipt;
pub mod spreadsheet;
pub mod worker;

pub use contents::{
    DrawnPage, PdfText, Picture, count_pages, draw_page, draw_page_in_strips, einvoice_attachment, read_einvoice,
    read_text,
};
pub use output_folder::{OutputFolder, file_stem};
pub use picture::MAX_RESULT_PICTURE_BYTES;
pub use places::{
    FileAccess, ListedFile, OutputDestination, Receipt, ReceiptListing, ReceiptSource, SavedFile, UPLOAD_PREFIX,
};
pub use receipt_folders::{MAX_RECEIPT_MIB, ReceiptFolders};
