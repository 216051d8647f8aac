//! A document with all that is printed on it, and the arithmetic that gives its totals.

use rust_decimal::Decimal;

use super::{Discount, Document, DocumentType, ForeignSums, Money, Position, Sums, Unit, discount};

#[derive(Debug, Clone, Hash)]
pub struct FullDocument {
    pub document: Document,
    pub positions: Vec<Position>,
    /// The oldest comes first. Only the last one counts in the totals.
    pub discounts: Vec<Discount>,
    pub units: Vec<Unit>,
}

impl FullDocument {
    /// Each position is rounded on its own, and the discount that counts is shared out over the tax rates. A document
    /// in a foreign currency then awaits its conversion, since sevDesk chooses the rate.
    pub fn recalculate(&mut self) {
        let is_net = self.document.prices_are_net;
        for position in &mut self.positions {
            position.sums = Sums::of(position.amount(), position.tax_rate, is_net);
        }
        let total = match self.discounts.last() {
            Some(newest) => discount::totals(self.charged_positions(), newest, is_net),
            None => self.charged_positions().map(|position| position.sums).sum(),
        };
        self.document.sums = total;
        self.document.discount_sum = total.net - self.charged_positions().map(|position| position.sums.net).sum();
        if let Some(foreign) = &mut self.document.foreign {
            *foreign = ForeignSums::new(foreign.currency, total);
            (self.document.sums, self.document.discount_sum) = Default::default();
            for position in &mut self.positions {
                position.foreign_sums = std::mem::take(&mut position.sums).in_currency(foreign.currency);
            }
        }
    }

    /// A position's sums in the document's own currency, which may be euros.
    pub fn sums_in_own_currency(&self, position: &Position) -> Sums {
        self.document.foreign.map_or(position.sums, |foreign| position.foreign_sums.in_currency(foreign.currency))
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

    /// Each discount row, and whether it counts in the totals.
    pub fn discounts_counted(&self) -> impl Iterator<Item = (&Discount, bool)> {
        self.discounts.iter().zip(1..).map(|(discount, count)| (discount, count == self.discounts.len()))
    }

    fn charged_positions(&self) -> impl Iterator<Item = &Position> {
        self.positions.iter().filter(|position| !position.optional)
    }
}

impl Position {
    /// Quantity times price, less the position's discount. It is net or gross, as the price is.
    fn amount(&self) -> Money {
        let kept = Decimal::ONE_HUNDRED - self.discount_percent.unwrap_or_default();
        Money::round(self.quantity.unwrap_or_default() * self.price.unwrap_or_default() * kept / Decimal::ONE_HUNDRED)
    }
}
