//! The part of the server's `books` that the reader uses.

#[path = "../../../src/books/currency.rs"]
mod currency;
#[path = "../../../src/books/day/mod.rs"]
mod day;
#[path = "../../../src/books/iban.rs"]
pub mod iban;
#[path = "../../../src/books/money.rs"]
mod money;
#[path = "../../../src/books/text.rs"]
pub mod text;

pub use currency::Currency;
pub use day::Day;
pub use money::Money;
