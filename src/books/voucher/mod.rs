//! The rules for vouchers, from the receipt to the draft that is ready to count.

pub mod booking;
mod draft;
#[cfg(test)]
mod examples;
mod guidance;
pub mod known;
pub mod readiness;
pub mod supplier_invoice;

pub use draft::{Caution, Part, VoucherDraft, cautions, differing_parts, gross_of};
pub use guidance::AccountProblem;
