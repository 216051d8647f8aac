//! The files that documents become: PDFs, e-invoice XML and export archives.

pub mod bills;
pub mod datev;
pub mod letter;
mod pdf;
mod receipts;
pub mod xrechnung;

pub use receipts::receipt_content;
