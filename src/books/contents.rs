//! A document with all that is printed on it, and the arithmetic that gives its totals.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::{Discount, Document, DocumentType, Money, Position, Sums, Unit};

#[derive(Debug, Clone, Hash)]
pub struct Contents {
    pub document: Document,
    pub positions: Vec<Position>,
    pub discounts: Vec<Discount>,
    pub units: Vec<Unit>,
}

impl Contents {
    /// Each position is rounded on its own, and each discount is shared out over the tax rates.
    pub fn recalculate(&mut self) {
        let is_net = self.document.prices_are_net;
        for position in &mut self.positions {
            position.sums = Sums::of(position.amount(), position.tax_rate, is_net);
        }
        let mut total: Sums = self.charged().map(|position| position.sums).sum();
        let mut by_rate = self.amounts_by_rate();
        for discount in &self.discounts {
            let base: Money = by_rate.values().copied().sum();
            let size = if discount.is_percentage { base.percent(discount.value) } else { Money::round(discount.value) };
            for (rate, share) in shared_out(if discount.is_surcharge { size } else { -size }, &by_rate) {
                total += Sums::of(share, rate, is_net);
                *by_rate.entry(rate).or_default() += share;
            }
        }
        self.document.sums = total;
        self.document.discount_sum = total.net - self.charged().map(|position| position.sums.net).sum();
    }

    /// Whether the tax rule fits the document, the account and every rate.
    pub fn check_tax(&self, small_business: bool) -> Result<(), String> {
        let Some(rule) = self.document.tax_rule else { return Ok(()) };
        let rates = self.positions.iter().map(|position| position.tax_rate);
        if self.document.r#type == DocumentType::Commission {
            rule.check_purchase(small_business, rates)
        } else {
            rule.check_sale(small_business, rates)
        }
    }

    fn charged(&self) -> impl Iterator<Item = &Position> {
        self.positions.iter().filter(|position| !position.optional)
    }

    fn amounts_by_rate(&self) -> BTreeMap<Decimal, Money> {
        let mut by_rate = BTreeMap::<Decimal, Money>::new();
        for position in self.charged() {
            *by_rate.entry(position.tax_rate).or_default() += position.amount();
        }
        by_rate
    }
}

impl Position {
    /// Net or gross, as its price is.
    fn amount(&self) -> Money {
        let kept = Decimal::ONE_HUNDRED - self.discount_percent.unwrap_or_default();
        Money::round(self.quantity.unwrap_or_default() * self.price.unwrap_or_default() * kept / Decimal::ONE_HUNDRED)
    }
}

/// In proportion, with the odd cent going to the highest rate.
fn shared_out(amount: Money, by_rate: &BTreeMap<Decimal, Money>) -> Vec<(Decimal, Money)> {
    let base: Money = by_rate.values().copied().sum();
    let mut rest = amount;
    let share_of = |(index, (rate, own)): (usize, (&Decimal, &Money))| {
        let is_last = index + 1 == by_rate.len();
        let share = if is_last { rest } else { Money::round(amount.decimal() * own.decimal() / base.decimal()) };
        rest = rest - share;
        (*rate, share)
    };
    if base.is_zero() { Vec::new() } else { by_rate.iter().enumerate().map(share_of).collect() }
}
