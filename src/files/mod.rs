//! Reads receipts from files, saves exports as files, and draws pages.

mod contents;
mod output_folder;
mod picture;
mod places;
mod receipt_folders;
pub mod spreadsheet;
pub mod worker;

pub use contents::{DrawnPage, Picture, count_pages, draw_page, read_einvoice};
pub use output_folder::{OutputFolder, file_stem};
pub use places::{
    FileAccess, ListedFile, OutputDestination, Receipt, ReceiptListing, ReceiptSource, SavedFile, UPLOAD_PREFIX,
};
pub use receipt_folders::{MAX_RECEIPT_MIB, ReceiptFolders};
