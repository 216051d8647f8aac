//! When taxes are due, which of them a bank transaction pays, and what VAT is still owed.

pub mod deadlines;
pub mod outstanding;
pub mod payment;
mod period;
pub mod purpose;
pub mod schedule;
mod working_days;

pub use period::VatPeriod;
