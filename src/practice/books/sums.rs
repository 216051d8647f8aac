//! The arithmetic of a document.
//!
//! Amounts are rounded to cents, half away from zero. Whether the tax is rounded for each position or
//! for each rate is a guess, but the tax after a discount on the whole was measured on a live account.

use std::collections::BTreeMap;
use std::ops::{AddAssign, Neg};

use rust_decimal::{Decimal, RoundingStrategy};

use super::document::{Discount, Draft, Head, Line};

#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Sums {
    pub net: Decimal,
    pub tax: Decimal,
}

pub type ByRate = BTreeMap<Decimal, Sums>;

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

pub fn gross_of(net: Decimal, tax_rate: Decimal) -> Decimal {
    net + percent_of(net, tax_rate)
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

impl Neg for Sums {
    type Output = Self;

    fn neg(self) -> Self {
        Self { net: -self.net, tax: -self.tax }
    }
}

pub fn by_rate(parts: impl IntoIterator<Item = (Decimal, Sums)>) -> ByRate {
    let mut sums = ByRate::new();
    for (rate, part) in parts {
        *sums.entry(rate).or_default() += part;
    }
    sums
}

pub fn total<'a>(parts: impl IntoIterator<Item = &'a Sums>) -> Sums {
    let mut sums = Sums::default();
    parts.into_iter().for_each(|part| sums += *part);
    sums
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
        self.lines.iter().filter(|line| !line.optional)
    }

    /// The rounded parts that the positions add to the head, each with its rate.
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

    /// The discount that counts, which is only the newest, and what it adds at each rate. Each rate gives
    /// up its share of the net, and its tax is then worked out anew from the net that remains.
    pub fn discount_shares(&self) -> Option<(&Discount, ByRate)> {
        let discount = self.discounts.last()?;
        let before = by_rate(self.line_sums());
        let whole = total(before.values());
        let size = cents(if discount.percentage {
            percent_of(whole.net, discount.value)
        } else if self.head.gross_prices {
            (discount.value * whole.net).checked_div(whole.gross()).unwrap_or_default()
        } else {
            discount.value
        });
        let nets = before.iter().map(|(rate, sums)| (*rate, sums.net)).collect();
        let shares = spread(if discount.surcharge { size } else { -size }, &nets).into_iter().map(|(rate, net)| {
            let tax = cents(percent_of(before[&rate].net + net, rate)) - before[&rate].tax;
            (rate, Sums { net, tax })
        });
        Some((discount, shares.collect()))
    }

    /// Positions and discounts, whatever was billed before.
    pub fn worth(&self) -> ByRate {
        by_rate(self.line_sums().into_iter().chain(self.discount_shares().into_iter().flat_map(|(_, shares)| shares)))
    }

    /// What the head's sums are made of.
    pub fn charged(&self) -> ByRate {
        let deductions = self.head.billed_before.iter().map(|(rate, sums)| (*rate, -*sums));
        by_rate(self.worth().into_iter().chain(deductions))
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

/// Each rate's share of an amount, by its weight. The largest weight takes the odd cent.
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
