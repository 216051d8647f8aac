//! Matching and booking bank transactions.

mod booking;
pub mod bookings_sent;
mod fees;
mod interrupted;
mod matching;
mod payments;
mod payout;
mod write_offs;
