//! How a document divides over tax rates and booking accounts.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rust_decimal::Decimal;

use super::DocumentKey;
use crate::books::chart::{ChartAccount, TaxTreatment};
use crate::books::{Document, Money, PartId, Position, Sums};

/// The positions of one document with the same rate and account.
#[derive(Debug, Clone, PartialEq)]
pub struct DocumentShare {
    /// It is `None` where neither the totals nor the positions show the rate.
    pub rate: Option<Decimal>,
    pub account: Option<Arc<ChartAccount>>,
    /// The positions are marked as fixed assets, whatever their account.
    pub is_asset: bool,
    pub sums: Sums,
    /// The products of the positions, each with its net sum before any discount on the whole document.
    pub products: Arc<[(Product, Money)]>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Product {
    pub part: Option<PartId>,
    pub name: Option<Box<str>>,
}

/// The shares of each document whose positions were asked for, or `None` where those could not be read.
pub type SharesByDocument = HashMap<DocumentKey, Option<Vec<DocumentShare>>>;

impl DocumentShare {
    pub fn of(position: Position, account: Option<Arc<ChartAccount>>) -> Self {
        let product = Product { part: position.part_id, name: position.name.map(String::into_boxed_str) };
        let Position { tax_rate, is_asset, sums, .. } = position;
        Self { rate: Some(tax_rate), account, is_asset, sums, products: Arc::new([(product, sums.net)]) }
    }

    pub(super) fn is_on_account_with(&self, treatment: TaxTreatment) -> bool {
        self.account.as_ref().is_some_and(|account| account.has_treatment(treatment))
    }

    pub(super) fn negated(self) -> Self {
        let products = self.products.iter().map(|(product, net)| (product.clone(), -*net)).collect();
        Self { sums: -self.sums, products, ..self }
    }

    /// Divides the share's sums over its products.
    pub(super) fn by_product(&self) -> Vec<(Product, Sums)> {
        if self.products.is_empty() {
            return vec![(Product::default(), self.sums)];
        }
        let weights: Vec<Money> = self.products.iter().map(|(_, net)| *net).collect();
        let taxed = |net| Sums::of(net, self.rate.unwrap_or_default(), true);
        let mut sums: Vec<Sums> = apportion(self.sums.net, &weights).into_iter().map(taxed).collect();
        let odd_cents = self.sums + -sums.iter().copied().sum::<Sums>();
        if let Some(largest) = sums.iter_mut().max_by_key(|product| product.net.abs()) {
            *largest += odd_cents;
        }
        self.products.iter().map(|(product, _)| product.clone()).zip(sums).collect()
    }
}

pub fn merge_shares(shares: impl IntoIterator<Item = DocumentShare>) -> Vec<DocumentShare> {
    let mut merged = BTreeMap::<_, (Sums, Vec<_>)>::new();
    for share in shares {
        let (sums, products) = merged.entry((share.rate, share.account, share.is_asset)).or_default();
        *sums += share.sums;
        products.extend(share.products.iter().cloned());
    }
    let share = |((rate, account, is_asset), (sums, products)): (_, (_, Vec<_>))| DocumentShare {
        rate,
        account,
        is_asset,
        sums,
        products: products.into(),
    };
    merged.into_iter().map(share).collect()
}

/// Whether these can be all the positions of `document`.
pub fn shares_add_up_to(shares: &[DocumentShare], document: &Document) -> bool {
    add_up_to(shares, document, document.sums)
}

/// Whether the shares and the document's discount come to `total`, apart from rounding.
pub(super) fn add_up_to(shares: &[DocumentShare], document: &Document, total: Sums) -> bool {
    // sevDesk converts each position of a foreign document on its own.
    let slack = Money::cents(if document.foreign.is_some() { 10 } else { 2 });
    let listed: Sums = shares.iter().map(|share| share.sums).sum();
    let meets = |listed: Money, total: Money| (listed + document.discount_sum - total).abs() <= slack;
    let tax_fits = !document.discount_sum.is_zero() || (listed.tax - total.tax).abs() <= Money::cents(100);
    !shares.is_empty() && tax_fits && (meets(listed.net, total.net) || meets(listed.gross, total.gross))
}

/// Totals reveal their VAT rate only if it is 19 % or 0 %. An average of 7 % could be a mix of those two.
pub(super) fn rate_from_totals(sums: Sums) -> Option<Decimal> {
    [Decimal::from(19), Decimal::ZERO].into_iter().find(|rate| sums.net.percent(*rate) == sums.tax)
}

pub(super) fn single_share_from_totals(sums: Sums) -> Vec<DocumentShare> {
    vec![DocumentShare { rate: rate_from_totals(sums), account: None, is_asset: false, sums, products: Arc::default() }]
}

/// Divides `amount` in proportion to `weights`, so that the results add up to it exactly.
fn apportion(amount: Money, weights: &[Money]) -> Vec<Money> {
    let whole: Money = weights.iter().copied().sum();
    let (mut weighed, mut given) = (Money::ZERO, Money::ZERO);
    let amount_for = |(index, weight): (usize, &Money)| {
        weighed += *weight;
        let so_far = if index + 1 == weights.len() {
            amount
        } else if whole.is_zero() {
            weighed
        } else {
            amount.scaled(weighed, whole)
        };
        so_far - std::mem::replace(&mut given, so_far)
    };
    weights.iter().enumerate().map(amount_for).collect()
}

/// Adjusts the shares to the document's totals, which are the authority. As in sevDesk, each share bears its proportion
/// of a discount, the largest takes the odd cent, and the tax follows from what remains.
pub(super) fn fit_to_totals(listed: &[DocumentShare], totals: Sums) -> Vec<DocumentShare> {
    let mut shares = listed.to_vec();
    let listed_net: Money = listed.iter().map(|share| share.sums.net).sum();
    for share in &mut shares {
        share.sums.net += (totals.net - listed_net).scaled(share.sums.net, listed_net);
    }
    let odd_net = totals.net - shares.iter().map(|share| share.sums.net).sum();
    if let Some(largest) = shares.iter_mut().max_by_key(|share| share.sums.net.abs()) {
        largest.sums.net += odd_net;
    }
    // sevDesk may also round the tax once for each rate, and not for each position.
    let listed_tax: Money = listed.iter().map(|share| share.sums.tax).sum();
    for share in &mut shares {
        if (totals.net, totals.tax) != (listed_net, listed_tax) && !share.sums.tax.is_zero() {
            share.sums.tax = share.sums.net.percent(share.rate.unwrap_or_default());
        }
    }
    let odd_tax = totals.tax - shares.iter().map(|share| share.sums.tax).sum();
    if let Some(largest) = shares.iter_mut().max_by_key(|share| share.sums.tax.abs()) {
        largest.sums.tax += odd_tax;
    }
    for share in &mut shares {
        share.sums.gross = share.sums.net + share.sums.tax;
    }
    shares
}

/// The sums of each share that a payment of `gross` covers, if it is spread over them in proportion.
pub(super) fn sums_covered_by(gross: Money, shares: &[DocumentShare]) -> Vec<Sums> {
    let weights: Vec<Money> = shares.iter().map(|share| share.sums.gross).collect();
    let split = |(gross, share): (Money, &DocumentShare)| {
        let tax = share.sums.tax.scaled(gross, share.sums.gross);
        Sums { net: gross - tax, tax, gross }
    };
    apportion(gross, &weights).into_iter().zip(shares).map(split).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn share(rate: u8, cents: i64) -> DocumentShare {
        let sums = Sums::of(Money::cents(cents), rate.into(), true);
        DocumentShare { rate: Some(rate.into()), is_asset: false, account: None, sums, products: Arc::default() }
    }

    #[test]
    fn a_discount_on_the_whole_leaves_each_rate_what_sevdesk_leaves_it() {
        // The net sums at 7 % and at 19 %, the document's net and tax, and then the net and tax of each rate.
        for (listed, (net, tax), expected) in [
            ([2692, 7654], (10_036, 1594), [(2611, 183), (7425, 1411)]),
            ([14_247, 6042], (19_290, 2040), [(13_545, 948), (5745, 1092)]),
        ] {
            let totals = Sums { net: Money::cents(net), tax: Money::cents(tax), gross: Money::cents(net + tax) };
            let shares = fit_to_totals(&[share(7, listed[0]), share(19, listed[1])], totals);
            let found: Vec<_> = shares.iter().map(|share| (share.sums.net, share.sums.tax)).collect();
            assert_eq!(found, expected.map(|(net, tax)| (Money::cents(net), Money::cents(tax))));
        }
    }

    #[test]
    fn instalments_add_up_to_each_share_and_to_what_was_paid() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..500 {
            let shares = [0, 7, 19].map(|rate| share(rate, random.i64(1..500_000)));
            let whole: Sums = shares.iter().map(|share| share.sums).sum();
            let paid = whole.gross.percent(random.u8(1..100).into());
            assert_eq!(sums_covered_by(paid, &shares).into_iter().sum::<Sums>().gross, paid);
            assert_eq!(sums_covered_by(whole.gross, &shares), shares.clone().map(|share| share.sums));

            let net = whole.net.percent(90.into());
            let tax = whole.tax.percent(90.into());
            let discounted = fit_to_totals(&shares, Sums { net, tax, gross: net + tax });
            assert_eq!(discounted.iter().map(|share| share.sums).sum::<Sums>(), Sums { net, tax, gross: net + tax });
            assert!(discounted[0].sums.tax.is_zero());
        }
    }
}
