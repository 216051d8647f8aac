//! The files that documents become: PDFs and e-invoice XML.

pub mod paper;
mod pdf;
pub mod xrechnung;
