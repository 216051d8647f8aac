//! How a document, or a part of it, divides over tax rates and booking accounts.

use std::collections::{BTreeMap, HashMap};

use rust_decimal::Decimal;

use super::{Entry, Key, Ledger, Remarks};
use crate::books::{Day, Document, Money, Position, PostedAccount, Sums};

/// The positions of one document with the same rate and account.
#[derive(Debug, Clone, PartialEq)]
pub struct Share {
    /// `None` where neither the head nor the positions tell.
    pub rate: Option<Decimal>,
    pub account: Option<PostedAccount>,
    pub is_asset: bool,
    pub sums: Sums,
}

/// The documents whose positions were asked for. `None` where they could not be read.
pub type Positions = HashMap<Key, Option<Vec<Share>>>;

/// As much of an entry as counts on one day.
#[derive(Debug, Clone, Copy)]
pub struct Portion<'a> {
    pub entry: Entry<'a>,
    pub day: Day,
    pub(super) extent: Extent,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Extent {
    Whole,
    /// From one part of the gross sum to another. Both ends are rounded from the start of the
    /// document, so that its instalments add up to it exactly.
    Between(Money, Money),
}

impl From<Position> for Share {
    fn from(position: Position) -> Self {
        Self {
            rate: Some(position.tax_rate),
            account: position.account,
            is_asset: position.is_asset,
            sums: position.sums,
        }
    }
}

pub fn merged(shares: impl IntoIterator<Item = Share>) -> Vec<Share> {
    let mut merged = BTreeMap::<_, Sums>::new();
    for share in shares {
        *merged.entry((share.rate, share.account, share.is_asset)).or_default() += share.sums;
    }
    merged.into_iter().map(|((rate, account, is_asset), sums)| Share { rate, account, is_asset, sums }).collect()
}

/// Whether these can be all the positions of `document`.
pub fn add_up_to(shares: &[Share], document: &Document) -> bool {
    explain(shares, document, document.sums)
}

fn explain(shares: &[Share], document: &Document, total: Sums) -> bool {
    // sevDesk converts each position of a foreign document on its own.
    let slack = Money::cents(if document.foreign.is_some() { 10 } else { 2 });
    let listed: Sums = shares.iter().map(|share| share.sums).sum();
    let meets = |listed: Money, total: Money| (listed + document.discount_sum - total).abs() <= slack;
    let tax_fits = !document.discount_sum.is_zero() || (listed.tax - total.tax).abs() <= Money::cents(100);
    !shares.is_empty() && tax_fits && (meets(listed.net, total.net) || meets(listed.gross, total.gross))
}

/// A head shows its rate only if that is the highest or none: 7 % could be a mix of both.
pub(super) fn evident_rate(sums: Sums) -> Option<Decimal> {
    [Decimal::from(19), Decimal::ZERO].into_iter().find(|rate| sums.net.percent(*rate) == sums.tax)
}

fn by_head(sums: Sums) -> Vec<Share> {
    vec![Share { rate: evident_rate(sums), account: None, is_asset: false, sums }]
}

/// In proportion to `weights`, adding up to `amount` exactly.
fn apportioned(amount: Money, weights: &[Money]) -> Vec<Money> {
    let whole: Money = weights.iter().copied().sum();
    let (mut weighed, mut given) = (Money::ZERO, Money::ZERO);
    let part_for = |(place, weight): (usize, &Money)| {
        weighed += *weight;
        let so_far = match place + 1 == weights.len() {
            true => amount,
            false if whole.is_zero() => weighed,
            false => amount.scaled(weighed, whole),
        };
        so_far - std::mem::replace(&mut given, so_far)
    };
    weights.iter().enumerate().map(part_for).collect()
}

/// The head is right, so a discount on it is spread over the positions.
fn fitted(shares: &[Share], head: Sums) -> Vec<Share> {
    let nets = apportioned(head.net, &shares.iter().map(|share| share.sums.net).collect::<Vec<_>>());
    let tax_on = |(share, net): (&Share, &Money)| match share.rate {
        Some(rate) if *net != share.sums.net && !share.sums.tax.is_zero() => net.percent(rate),
        _ => share.sums.tax,
    };
    let taxes = apportioned(head.tax, &shares.iter().zip(&nets).map(tax_on).collect::<Vec<_>>());
    let with_sums = |((share, net), tax): ((&Share, Money), Money)| Share {
        sums: Sums { net, tax, gross: net + tax },
        ..share.clone()
    };
    shares.iter().zip(nets).zip(taxes).map(with_sums).collect()
}

impl Portion<'_> {
    /// The documents whose positions `shares` looks at.
    pub(super) fn sources(&self, ledger: &Ledger) -> Vec<Key> {
        let advances = ledger.advances(self.entry.source).into_iter().flat_map(|advances| &advances.invoices);
        advances.copied().chain([self.entry.source.key()]).collect()
    }

    pub(super) fn shares(&self, ledger: &Ledger, positions: &Positions, remarks: &mut Remarks) -> Vec<Share> {
        self.part_of(whole_shares(self.entry.source, self.entry.sums, ledger, positions, remarks))
    }

    pub(super) fn head_shares(&self) -> Vec<Share> {
        self.part_of(by_head(self.entry.sums))
    }

    fn part_of(&self, mut shares: Vec<Share>) -> Vec<Share> {
        if let Extent::Between(from, to) = self.extent {
            let (before, after) = (up_to(from, &shares), up_to(to, &shares));
            for (share, (before, after)) in shares.iter_mut().zip(before.into_iter().zip(after)) {
                share.sums = after + -before;
            }
        }
        shares.iter_mut().for_each(|share| share.sums = self.entry.signed(share.sums));
        shares
    }
}

fn up_to(gross: Money, shares: &[Share]) -> Vec<Sums> {
    let weights: Vec<Money> = shares.iter().map(|share| share.sums.gross).collect();
    let split = |(gross, share): (Money, &Share)| {
        let tax = share.sums.tax.scaled(gross, share.sums.gross);
        Sums { net: gross - tax, tax, gross }
    };
    apportioned(gross, &weights).into_iter().zip(shares).map(split).collect()
}

fn whole_shares(
    document: &Document,
    sums: Sums,
    ledger: &Ledger,
    positions: &Positions,
    remarks: &mut Remarks,
) -> Vec<Share> {
    let Some(listed) = positions.get(&document.key()).and_then(Option::as_deref).filter(|own| !own.is_empty()) else {
        if sums != Sums::default() {
            remarks.gap(document, "Its positions could not be read, so it is counted by its totals alone.");
        }
        return by_head(sums);
    };
    // A final invoice lists the whole order, of which its advances have billed a part.
    if let Some(advances) = ledger.advances(document).filter(|own| explain(listed, document, sums + own.sums)) {
        let mut shares = fitted(listed, sums + advances.sums);
        for advance in advances.invoices.iter().filter_map(|key| ledger.get(*key)) {
            let billed = whole_shares(advance, advance.sums, ledger, positions, remarks);
            shares.extend(billed.into_iter().map(|share| Share { sums: -share.sums, ..share }));
        }
        return merged(shares);
    }
    if !explain(listed, document, sums) {
        remarks.gap(document, "Its positions do not add up to its total, which is spread over them in proportion.");
    }
    fitted(listed, sums)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn instalments_add_up_to_each_share_and_to_what_was_paid() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..500 {
            let share = |rate: u8, cents| Share {
                rate: Some(rate.into()),
                is_asset: false,
                account: None,
                sums: Sums::of(Money::cents(cents), rate.into(), true),
            };
            let shares = [0, 7, 19].map(|rate| share(rate, random.i64(1..500_000)));
            let whole: Sums = shares.iter().map(|share| share.sums).sum();
            let paid = whole.gross.percent(random.u8(1..100).into());
            assert_eq!(up_to(paid, &shares).into_iter().sum::<Sums>().gross, paid);
            assert_eq!(up_to(whole.gross, &shares), shares.clone().map(|share| share.sums));

            let net = whole.net.percent(90.into());
            let tax = whole.tax.percent(90.into());
            let discounted = fitted(&shares, Sums { net, tax, gross: net + tax });
            assert_eq!(discounted.iter().map(|share| share.sums).sum::<Sums>(), Sums { net, tax, gross: net + tax });
            assert!(discounted[0].sums.tax.is_zero());
        }
    }
}
