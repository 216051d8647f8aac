//! The documents and transactions that make up a generated bank statement.

use jiff::civil::Date;
use rust_decimal::Decimal;

pub struct Statement {
    /// All of them are open before the first transaction is booked.
    pub documents: Vec<Document>,
    /// The oldest comes first.
    pub transactions: Vec<Transaction>,
    pub second_own_iban: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Invoice,
    ExpenseVoucher,
    /// A refund that we owe.
    CreditNote,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub index: usize,
    pub kind: Kind,
    pub number: String,
    pub party: String,
    pub party_iban: Option<String>,
    pub date: Date,
    pub days_to_pay: u16,
    pub gross: Decimal,
    pub skonto: Option<Skonto>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skonto {
    pub percent: Decimal,
    pub days: u16,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Transaction {
    pub date: Date,
    /// The amount is positive when money arrives.
    pub amount: Decimal,
    pub payer: String,
    pub purpose: String,
    pub iban: Option<String>,
    pub case: &'static str,
    /// The documents that it really pays, by index, each with its unsigned share of the amount.
    pub expected_shares: Vec<(usize, Decimal)>,
    /// Whether a matcher can tell the expected shares from the data.
    pub is_decidable: bool,
}
