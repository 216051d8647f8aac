//! Finds the days on which a cash register held less than nothing, which an auditor takes for missing takings.

use std::collections::BTreeMap;

use super::finding::Finding;
use crate::books::{BankAccount, Day, Money, Transaction};

pub struct CashBook {
    pub register: BankAccount,
    /// The balance before the period.
    pub opening: Money,
    /// Those of the period.
    pub transactions: Vec<Transaction>,
}

/// Entries carry no time of day, so only the end of each day counts. The finding names the lowest.
pub fn below_zero(book: &CashBook, first_day: Option<Day>) -> Option<Finding> {
    let mut by_day: BTreeMap<Day, Money> = first_day.into_iter().map(|day| (day, Money::ZERO)).collect();
    for transaction in &book.transactions {
        *by_day.entry(transaction.date).or_default() += transaction.amount;
    }
    let balances = by_day.into_iter().scan(book.opening, |balance, (day, moved)| {
        *balance += moved;
        Some((*balance, day))
    });
    let (lowest, day) = balances.min().filter(|(lowest, _)| *lowest < Money::ZERO)?;
    Some(Finding::of_negative_cash(&book.register, day, lowest))
}
