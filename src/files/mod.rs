//! Files on the user's computer, and what they hold.

mod contents;
mod output_folder;
mod picture;
mod receipt_folders;
pub mod spreadsheet;
pub mod worker;

pub use contents::{DrawnPage, Picture, draw_page, read_einvoice};
pub use output_folder::{OutputFolder, Saved};
pub use receipt_folders::{ListedFile, Receipt, ReceiptFolders};
