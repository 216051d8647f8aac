//! The rules for invoices, credit notes and orders: what may be saved, finished, corrected or derived.
//!
//! A rule that refuses gives a typed reason, and `tools` puts it into words.

pub mod concerns;
pub mod copy;
pub mod credit;
pub mod customer;
pub mod drafting;
pub mod e_invoice_duty;
#[cfg(test)]
pub(super) mod examples;
pub mod lifecycle;
pub mod one_stop_shop;
pub mod orders;
pub mod pricing;
pub mod printed;
pub mod recurring;
pub mod reminder;
pub mod rule_choice;
pub mod service_days;
pub mod terms;

pub use super::discount;
