//! The rules for booking a payment: which documents and transactions take one, how it is spread, and what a shortfall
//! means.

mod allocate;
#[cfg(test)]
pub(super) mod examples;
pub mod fee;
pub mod foreign;
pub mod offset;
mod payable;
mod shortfall;
mod skonto_offer;
pub mod transaction;

pub use allocate::{
    AllocationProblem, BookingRole, EarlierFee, PaymentRequest, PlannedBooking, SettlementKind, TransactionFunds,
    allocate,
};
pub use payable::{UnpayableReason, check_payable};
pub use shortfall::{
    MAX_WRITE_OFF_PERCENT, USUAL_SKONTO_PERCENTS, WriteOffTreatment, claim_total, has_size_of_skonto, is_agreed_skonto,
    terms_allow_skonto, unrefunded_total, write_off_in_reports,
};
pub use skonto_offer::SkontoOffer;
