//! The rules for vouchers, from the receipt to the draft that is ready to count.

pub mod booking;
pub mod concerns;
pub mod correction;
mod draft;
#[cfg(test)]
mod examples;
pub mod from_transaction;
mod guidance;
pub mod known;
pub mod own_number;
pub mod readiness;
pub mod skonto_terms;
pub mod supplier_invoice;

pub use draft::{DraftCaution, VoucherAspect, VoucherDraft, cautions, differing_aspects, gross_of};
pub use guidance::AccountProblem;
