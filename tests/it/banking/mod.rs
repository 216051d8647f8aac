//! Matching and booking bank transactions.

mod booking;
mod fees;
mod interrupted;
mod matching;
pub mod records;
pub mod statement;
mod write_offs;
