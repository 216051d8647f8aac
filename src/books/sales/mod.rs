//! The rules for invoices, credit notes and orders: what may be saved, finished, corrected or derived.
//!
//! A rule that refuses gives a typed reason, and `tools` puts it into words.

pub mod concerns;
pub mod credit;
pub mod drafting;
#[cfg(test)]
pub(super) mod examples;
pub mod lifecycle;
pub mod orders;
pub mod pricing;
pub mod reminder;
pub mod service_days;
pub mod terms;

pub use super::discount;
