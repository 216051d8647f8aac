//! A voucher's receipt file: how it is attached, how a preview shows it, and the warnings on its e-invoice.

pub mod attachment;
mod sheet;
mod shown;
pub mod warnings;

pub use shown::{add_contents_and_receipt, einvoice_in, show_stored};
