//! Matching and booking bank transactions.

mod booking;
mod matching;
pub mod records;
pub mod statement;
