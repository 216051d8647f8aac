//! The arithmetic of a document.
//!
//! sevDesk does not document its rounding. We assume that each position is rounded to cents on
//! its own, half away from zero, and that the head is the sum of the positions.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use rust_decimal::{Decimal, RoundingStrategy};

use super::document::{Discount, Draft, Head, Line};

#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Sums {
    pub net: Decimal,
    pub tax: Decimal,
}

#[derive(Clone, Copy, Default, Hash)]
pub struct Totals {
    /// In the document's currency.
    pub own: Sums,
    pub euros: Sums,
    /// What the document's discounts add to the totals, so usually negative.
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

impl Sums {
    /// Splits an amount that is net or gross, as the head says.
    fn of_amount(amount: Decimal, tax_rate: Decimal, head: &Head) -> Self {
        if head.gross_prices {
            let net = cents(net_of(amount, tax_rate));
            Self { net, tax: amount - net }
        } else {
            Self { net: amount, tax: cents(percent_of(amount, tax_rate)) }
        }
    }

    pub fn of_line(line: &Line, head: &Head) -> Self {
        Self::of_amount(line.amount(), line.tax_rate, head)
    }

    pub fn gross(self) -> Decimal {
        self.net + self.tax
    }

    pub fn in_euros(self, head: &Head) -> Self {
        Self { net: head.in_euros(self.net), tax: head.in_euros(self.tax) }
    }
}

impl AddAssign for Sums {
    fn add_assign(&mut self, other: Self) {
        self.net += other.net;
        self.tax += other.tax;
    }
}

impl Head {
    pub fn in_euros(&self, amount: Decimal) -> Decimal {
        self.foreign.as_ref().map_or(amount, |currency| cents(amount * currency.euros_per_unit))
    }
}

impl Line {
    fn amount(&self) -> Decimal {
        let full = self.quantity * self.price;
        let discount = if self.discount_is_amount { self.discount } else { percent_of(full, self.discount) };
        cents(full - discount)
    }

    pub fn discount_amount(&self) -> Decimal {
        cents(self.quantity * self.price) - self.amount()
    }
}

impl Totals {
    pub fn of(draft: &Draft) -> Self {
        let head = &draft.head;
        let mut totals = Self::default();
        let mut amounts_by_rate = BTreeMap::<Decimal, Decimal>::new();
        for line in &draft.lines {
            totals.add(Sums::of_line(line, head), head);
            *amounts_by_rate.entry(line.tax_rate).or_default() += line.amount();
        }
        for discount in &draft.discounts {
            for (rate, share) in spread(discount, &amounts_by_rate) {
                let sums = Sums::of_amount(share, rate, head);
                totals.add(sums, head);
                totals.discounts += sums;
                *amounts_by_rate.entry(rate).or_default() += share;
            }
        }
        totals
    }

    fn add(&mut self, sums: Sums, head: &Head) {
        self.own += sums;
        self.euros += sums.in_euros(head);
    }
}

/// Each rate's signed share of a discount. The highest rate takes the odd cent.
fn spread(discount: &Discount, amounts_by_rate: &BTreeMap<Decimal, Decimal>) -> Vec<(Decimal, Decimal)> {
    let total: Decimal = amounts_by_rate.values().sum();
    if total.is_zero() {
        return Vec::new();
    }
    let size = cents(if discount.percentage { percent_of(total, discount.value) } else { discount.value });
    let change = if discount.surcharge { size } else { -size };
    let mut shares: Vec<_> =
        amounts_by_rate.iter().map(|(rate, amount)| (*rate, cents(change * amount / total))).collect();
    let shared: Decimal = shares.iter().map(|(_, share)| share).sum();
    if let Some((_, share)) = shares.last_mut() {
        *share += change - shared;
    }
    shares
}
