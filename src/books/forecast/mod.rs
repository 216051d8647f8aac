//! The cash forecast: what will come in and go out in the next 13 weeks. `docs/forecast.md` explains its method.
//!
//! Each source turns the books into `CashFlow`s, and `balances` adds those up day by day.

mod assumptions;
mod balances;
mod bank_coverage;
mod bank_history;
mod cash_flow;
#[cfg(test)]
mod examples;
mod habits;
mod inputs;
mod open_items;
mod probable_payments;
mod recurring_costs;
mod recurring_invoices;
mod series;
#[cfg(test)]
mod tests;
mod usual_business;
mod vat;
mod whole;

pub use assumptions::Assumption;
pub use balances::{DayBalance, Week};
pub use bank_history::BankHistory;
pub use cash_flow::{CashFlow, CashSource, InAndOut};
pub use inputs::{ForecastInputs, first_day_of_documents, first_day_of_transactions, last_day};
pub use open_items::LeftOut;
pub use probable_payments::ProbablePayment;
pub use whole::Forecast;
