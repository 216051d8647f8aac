//! Receipts: the files in the user's folders, and what becomes of them.

mod files;
mod import;
mod journey;
mod vouchers;

pub use files::{Pdf, UBL};
