//! An invented bank statement with known right answers, for judging a payment matcher.
//!
//! It uses nothing of the product. Amounts are unique unless a case repeats one on purpose, which is
//! what lets a name and an amount decide where the purpose has no number.

mod cases;
mod enter;
mod generator;
mod month_cases;
mod statement;

use fastrand::Rng;
use jiff::ToSpan;
use jiff::civil::Date;

pub use enter::enter;
use generator::Generator;
use statement::Statement;

pub fn generate(seed: u64, transactions: usize, today: Date) -> Statement {
    generate_from(cases::CASES, seed, transactions, today)
}

/// About half of these lines pay no document. The name of such a line's case says what it is.
pub fn generate_with_every_kind(seed: u64, transactions: usize, today: Date) -> Statement {
    generate_from(&[cases::CASES, month_cases::CASES].concat(), seed, transactions, today)
}

fn generate_from(cases: &[cases::Case], seed: u64, transactions: usize, today: Date) -> Statement {
    let mut generator = Generator { random: Rng::with_seed(seed), ..Generator::default() };
    generator.own_iban = generator.iban();
    generator.customers = (0..transactions / 8 + 5).map(|_| generator.new_party()).collect();
    generator.suppliers = (0..transactions / 40 + 3).map(|_| generator.new_party()).collect();
    while generator.transactions.len() < transactions {
        // This leaves room for the dates that a case puts before and after its day.
        let days_ago = 255 - 190 * generator.transactions.len() / transactions;
        generator.day = today - (days_ago as i64).days();
        cases::add_random_case(&mut generator, cases);
    }
    generator.transactions.truncate(transactions);
    generator.transactions.sort_by_key(|transaction| transaction.date);
    Statement {
        documents: generator.documents,
        transactions: generator.transactions,
        second_own_iban: generator.own_iban,
    }
}
