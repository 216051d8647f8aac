//! The rules for vouchers, from the receipt to the draft that is ready to count.

pub mod booking;
mod draft;
#[cfg(test)]
mod examples;
mod guidance;
pub mod known;
pub mod readiness;
pub mod supplier_invoice;

pub use draft::{DraftCaution, VoucherAspect, VoucherDraft, cautions, differing_aspects, gross_of};
pub use guidance::AccountProblem;
