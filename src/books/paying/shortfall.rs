//! What it means when a document is closed with less than its total.

use rust_decimal::Decimal;

use crate::books::{Document, Money};

/// No early-payment discount or fee takes more of a document's total, and sevDesk would accept any.
pub const MAX_WRITE_OFF_PERCENT: u8 = 20;
const USUAL_SKONTO_PERCENTS: [u8; 2] = [2, 3];

/// Whether `shortfall` is Skonto (an early-payment discount): the document's agreed percentage of `total`, or a
/// usual one, to the cent. Payers round a part of a cent either way. Both amounts are positive.
pub fn is_skonto(document: &Document, total: Money, shortfall: Money) -> bool {
    let agreed = document.skonto.map(|skonto| skonto.percent);
    let mut percents = agreed.into_iter().chain(USUAL_SKONTO_PERCENTS.map(Decimal::from));
    shortfall > Money::ZERO && percents.any(|percent| is_percent_of(total, percent, shortfall))
}

fn is_percent_of(total: Money, percent: Decimal, part: Money) -> bool {
    let exact = total.decimal() * percent / Decimal::ONE_HUNDRED;
    (part.decimal() - exact).abs() < Decimal::new(1, 2)
}
