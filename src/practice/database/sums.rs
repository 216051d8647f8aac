//! Net and tax amounts, and the calculations on them that need no document.

use std::collections::BTreeMap;
use std::ops::{AddAssign, Neg};

use rust_decimal::{Decimal, RoundingStrategy};

#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Sums {
    pub net: Decimal,
    pub tax: Decimal,
}

pub type ByRate = BTreeMap<Decimal, Sums>;

#[derive(Clone, Copy, Default, Hash)]
pub struct Totals {
    /// The sums in the document's currency.
    pub own: Sums,
    pub euros: Sums,
    /// What the document's discounts add to the totals, which is usually negative.
    pub discounts: Sums,
}

pub fn cents(amount: Decimal) -> Decimal {
    amount.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero)
}

pub fn percent_of(amount: Decimal, percent: Decimal) -> Decimal {
    amount * percent / Decimal::ONE_HUNDRED
}

pub fn net_of(gross: Decimal, tax_rate: Decimal) -> Decimal {
    gross * Decimal::ONE_HUNDRED / (Decimal::ONE_HUNDRED + tax_rate)
}

pub fn gross_of(net: Decimal, tax_rate: Decimal) -> Decimal {
    net + percent_of(net, tax_rate)
}

impl Sums {
    pub fn gross(self) -> Decimal {
        self.net + self.tax
    }
}

impl AddAssign for Sums {
    fn add_assign(&mut self, other: Self) {
        self.net += other.net;
        self.tax += other.tax;
    }
}

impl Neg for Sums {
    type Output = Self;

    fn neg(self) -> Self {
        Self { net: -self.net, tax: -self.tax }
    }
}

pub fn by_rate(summands: impl IntoIterator<Item = (Decimal, Sums)>) -> ByRate {
    let mut sums = ByRate::new();
    for (rate, summand) in summands {
        *sums.entry(rate).or_default() += summand;
    }
    sums
}

pub fn total<'a>(summands: impl IntoIterator<Item = &'a Sums>) -> Sums {
    let mut sums = Sums::default();
    for summand in summands {
        sums += *summand;
    }
    sums
}

/// Divides an amount among the rates in proportion to their amounts. The largest takes the cent that rounding leaves
/// over.
pub fn spread(change: Decimal, amounts_by_rate: &BTreeMap<Decimal, Decimal>) -> Vec<(Decimal, Decimal)> {
    let total: Decimal = amounts_by_rate.values().sum();
    if total.is_zero() {
        return Vec::new();
    }
    let mut shares: Vec<_> =
        amounts_by_rate.iter().map(|(rate, amount)| (*rate, cents(change * amount / total))).collect();
    let shared: Decimal = shares.iter().map(|(_, share)| share).sum();
    if let Some((_, share)) = shares.iter_mut().max_by_key(|(rate, _)| amounts_by_rate[rate].abs()) {
        *share += change - shared;
    }
    shares
}
