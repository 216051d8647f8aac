//! Files on the user's computer, and what they hold.

mod contents;
mod output_folder;
mod picture;
mod places;
mod receipt_folders;
pub mod spreadsheet;
pub mod worker;

pub use contents::{DrawnPage, Picture, draw_page, read_einvoice};
pub use output_folder::{OutputFolder, file_stem};
pub use places::{Destination, ListedFile, Places, Receipt, ReceiptListing, ReceiptSource, Saved, UPLOAD_PREFIX};
pub use receipt_folders::{LARGEST_RECEIPT_MIB, ReceiptFolders};
