//! Exact amounts in cents.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Neg, Sub};

use rust_decimal::{Decimal, RoundingStrategy};
use serde::{Serialize, Serializer};

/// An amount rounded to cents. It is in euros unless the record that holds it names another currency.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Money(Decimal);

impl Money {
    pub const ZERO: Self = Self(Decimal::ZERO);

    /// Commercial rounding: half a cent goes away from zero.
    pub fn round(amount: Decimal) -> Self {
        Self(amount.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero).normalize())
    }

    pub fn decimal(self) -> Decimal {
        self.0
    }

    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    pub fn is_zero(self) -> bool {
        self.0.is_zero()
    }

    pub fn cents(cents: i64) -> Self {
        Self::round(Decimal::new(cents, 2))
    }

    /// Returns `self * numerator / denominator`, or zero if the denominator is zero.
    pub fn scaled(self, numerator: Self, denominator: Self) -> Self {
        Self::round((self.0 * numerator.0).checked_div(denominator.0).unwrap_or_default())
    }

    pub fn percent(self, rate: Decimal) -> Self {
        Self::round(self.0 * rate / Decimal::ONE_HUNDRED)
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2}", self.0.normalize())
    }
}

impl Serialize for Money {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Add for Money {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::round(self.0 + other.0)
    }
}

impl AddAssign for Money {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Money {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::round(self.0 - other.0)
    }
}

impl Neg for Money {
    type Output = Self;
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl Sum for Money {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Add::add)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Sums {
    pub net: Money,
    pub tax: Money,
    pub gross: Money,
}

impl Sums {
    pub fn of(amount: Money, tax_rate: Decimal, amount_is_net: bool) -> Self {
        if amount_is_net {
            let tax = amount.percent(tax_rate);
            return Self { net: amount, tax, gross: amount + tax };
        }
        let net = Money::round(amount.0 * Decimal::ONE_HUNDRED / (Decimal::ONE_HUNDRED + tax_rate));
        Self { net, tax: amount - net, gross: amount }
    }
}

impl Add for Sums {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { net: self.net + other.net, tax: self.tax + other.tax, gross: self.gross + other.gross }
    }
}

impl Neg for Sums {
    type Output = Self;

    fn neg(self) -> Self {
        Self { net: -self.net, tax: -self.tax, gross: -self.gross }
    }
}

impl AddAssign for Sums {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Sums {
    fn sum<I: Iterator<Item = Self>>(sums: I) -> Self {
        sums.fold(Self::default(), Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_cent_rounds_away_from_zero_and_zero_has_no_sign() {
        let shown = |thousandths| Money::round(Decimal::new(thousandths, 3)).to_string();
        assert_eq!(shown(15_295), "15.30");
        assert_eq!(shown(-15_285), "-15.29");
        assert_eq!(shown(-4), "0.00");
        assert_eq!(shown(119_000), "119.00");
    }
}
