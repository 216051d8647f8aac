//! Exact amounts in cents, each with its currency.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::iter::Sum;
use std::ops::{Add, AddAssign, Neg, Sub};

use rust_decimal::{Decimal, RoundingStrategy};
use serde::{Serialize, Serializer};

use super::Currency;

/// An amount rounded to cents. It is in euros unless it was given another currency with `in_currency`.
///
/// Amounts in different currencies are never equal, and adding them panics, so that a call fails in place of showing a
/// wrong figure. Zero is the same in every currency.
#[derive(Debug, Clone, Copy, Default)]
pub struct Money {
    amount: Decimal,
    currency: Currency,
}

impl Money {
    pub const ZERO: Self = Self { amount: Decimal::ZERO, currency: Currency::EUR };

    /// Commercial rounding: half a cent goes away from zero.
    pub fn round(amount: Decimal) -> Self {
        Self::ZERO.with_amount(amount)
    }

    /// Returns another amount in the same currency.
    fn with_amount(self, amount: Decimal) -> Self {
        Self { amount: amount.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero).normalize(), ..self }
    }

    /// Takes the same number for an amount in `currency`. It converts nothing.
    pub fn in_currency(self, currency: Currency) -> Self {
        Self { currency, ..self }
    }

    pub fn decimal(self) -> Decimal {
        self.amount
    }

    pub fn currency(self) -> Currency {
        self.currency
    }

    pub fn abs(self) -> Self {
        Self { amount: self.amount.abs(), ..self }
    }

    pub fn is_zero(self) -> bool {
        self.amount.is_zero()
    }

    pub fn cents(cents: i64) -> Self {
        Self::round(Decimal::new(cents, 2))
    }

    /// Returns `self * numerator / denominator` in the currency of `self`, or zero if the denominator is zero.
    pub fn scaled(self, numerator: Self, denominator: Self) -> Self {
        self.with_amount((self.amount * numerator.amount).checked_div(denominator.amount).unwrap_or_default())
    }

    pub fn percent(self, rate: Decimal) -> Self {
        self.with_amount(self.amount * rate / Decimal::ONE_HUNDRED)
    }

    /// The most that the amount can be worth in euros, for a limit that must hold before any rate is known.
    pub fn at_most_in_euros(self) -> Self {
        if self.currency.is_foreign() { Self::round(self.amount * self.currency.highest_rate()) } else { self }
    }

    /// Formats the amount for the model, such as `119.00 USD`.
    pub fn with_code(self) -> String {
        format!("{self} {}", self.currency)
    }

    /// Returns the one of the two whose currency their sum has.
    fn shared_currency(self, other: Self) -> Self {
        if self.currency == other.currency {
            return self;
        }
        assert!(self.is_zero() || other.is_zero(), "{} and {} cannot be added", self.currency, other.currency);
        if self.is_zero() && (!other.is_zero() || other.currency.is_foreign()) { other } else { self }
    }
}

/// The order is that of the numbers. It means something only within one currency, and across them serves for sorting.
impl Ord for Money {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_currency = || if self.is_zero() { Ordering::Equal } else { self.currency.cmp(&other.currency) };
        self.amount.cmp(&other.amount).then_with(by_currency)
    }
}

impl PartialOrd for Money {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Money {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Money {}

/// An amount hashes as its bare number, because stored hashes, such as those of accepted findings, were made that way.
impl Hash for Money {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.amount.hash(state);
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2}", self.amount.normalize())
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
        self.shared_currency(other).with_amount(self.amount + other.amount)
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
        self.shared_currency(other).with_amount(self.amount - other.amount)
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
        let net = amount.with_amount(amount.amount * Decimal::ONE_HUNDRED / (Decimal::ONE_HUNDRED + tax_rate));
        Self { net, tax: amount - net, gross: amount }
    }

    pub fn in_currency(self, currency: Currency) -> Self {
        let [net, tax, gross] = [self.net, self.tax, self.gross].map(|sum| sum.in_currency(currency));
        Self { net, tax, gross }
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

    fn dollars(cents: i64) -> Money {
        Money::cents(cents).in_currency(Currency::with_code("USD").expect("a currency"))
    }

    #[test]
    fn an_amount_keeps_its_currency_through_arithmetic() {
        let total: Money = [dollars(100), Money::ZERO, dollars(50)].into_iter().sum();
        let sums = Sums::of(dollars(11_900), 19.into(), false);
        let shown = [total, -total, total - total, sums.net, sums.tax, dollars(100).percent(0.into())];
        assert_eq!(
            shown.map(Money::with_code),
            ["1.50", "-1.50", "0.00", "100.00", "19.00", "0.00"].map(|amount| format!("{amount} USD"))
        );
        assert_ne!(dollars(100), Money::cents(100));
        assert_eq!(dollars(0), Money::ZERO);
    }

    #[test]
    #[should_panic(expected = "EUR and USD cannot be added")]
    fn euros_and_dollars_cannot_be_added() {
        let _ = Money::cents(100) + dollars(100);
    }

    #[test]
    #[should_panic(expected = "USD and EUR cannot be added")]
    fn euros_cannot_be_taken_from_dollars() {
        let _ = dollars(100) - Money::cents(100);
    }
}
