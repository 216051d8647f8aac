//! The arithmetic of a document.
//!
//! Amounts are rounded to cents, half away from zero. Whether the tax is rounded for each position or
//! for each rate is a guess, but the tax after a discount on the whole was measured on a live account.

use rust_decimal::Decimal;

use super::document::{Discount, Draft, Head, Line};
use super::sums::{ByRate, Sums, Totals, by_rate, cents, net_of, percent_of, spread, total};

impl Sums {
    /// Splits an amount that is net or gross, as the head says.
    fn of_amount(amount: Decimal, tax_rate: Decimal, head: &Head) -> Self {
        if head.has_gross_prices {
            let net = cents(net_of(amount, tax_rate));
            Self { net, tax: amount - net }
        } else {
            Self { net: amount, tax: cents(percent_of(amount, tax_rate)) }
        }
    }

    pub fn of_line(line: &Line, head: &Head) -> Self {
        Self::of_amount(line.amount(), line.tax_rate, head)
    }

    pub fn in_euros(self, head: &Head) -> Self {
        Self { net: head.in_euros(self.net), tax: head.in_euros(self.tax) }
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

impl Draft {
    fn charged_lines(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| !line.is_optional)
    }

    /// Returns the rounded sums that the positions add to the totals, each with its rate.
    fn line_sums(&self) -> Vec<(Decimal, Sums)> {
        let mut amounts: Vec<(Decimal, Decimal)> = Vec::new();
        for line in self.charged_lines() {
            match amounts.iter_mut().find(|(rate, _)| *rate == line.tax_rate) {
                Some((_, amount)) if self.head.arithmetic.rounds_per_rate => *amount += line.amount(),
                _ => amounts.push((line.tax_rate, line.amount())),
            }
        }
        amounts.into_iter().map(|(rate, amount)| (rate, Sums::of_amount(amount, rate, &self.head))).collect()
    }

    /// Returns the newest discount, which is the only one that counts, and what it adds at each rate. Each rate's net
    /// is lowered by its share, and its tax is then worked out anew from the net that remains.
    pub fn discount_shares(&self) -> Option<(&Discount, ByRate)> {
        let discount = self.discounts.last()?;
        let before = by_rate(self.line_sums());
        let whole = total(before.values());
        let size = cents(if discount.is_percentage {
            percent_of(whole.net, discount.value)
        } else if self.head.has_gross_prices {
            (discount.value * whole.net).checked_div(whole.gross()).unwrap_or_default()
        } else {
            discount.value
        });
        let nets = before.iter().map(|(rate, sums)| (*rate, sums.net)).collect();
        let shares = spread(if discount.is_surcharge { size } else { -size }, &nets).into_iter().map(|(rate, net)| {
            let tax = cents(percent_of(before[&rate].net + net, rate)) - before[&rate].tax;
            (rate, Sums { net, tax })
        });
        Some((discount, shares.collect()))
    }

    /// Returns the sums of the positions and discounts, without deducting what was billed before.
    pub fn sums_by_rate(&self) -> ByRate {
        by_rate(self.line_sums().into_iter().chain(self.discount_shares().into_iter().flat_map(|(_, shares)| shares)))
    }

    /// Returns the sums that the document charges, after deducting what was billed before.
    pub fn charged_by_rate(&self) -> ByRate {
        let deductions = self.head.billed_before.iter().map(|(rate, sums)| (*rate, -*sums));
        by_rate(self.sums_by_rate().into_iter().chain(deductions))
    }
}

impl Totals {
    pub fn of(draft: &Draft) -> Self {
        let head = &draft.head;
        let mut totals = Self::default();
        for (_, sums) in draft.line_sums() {
            totals.add(sums, head);
        }
        for sums in draft.discount_shares().into_iter().flat_map(|(_, shares)| shares.into_values()) {
            totals.add(sums, head);
            totals.discounts += sums;
        }
        for sums in head.billed_before.values() {
            totals.add(-*sums, head);
        }
        totals
    }

    pub fn add(&mut self, sums: Sums, head: &Head) {
        self.own += sums;
        self.euros += sums.in_euros(head);
    }
}
