//! The lines (Kennzahlen) of the advance VAT return.

mod timing;

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use serde::Serialize;
pub use timing::{Basis, portions};

use super::shares::evident_rate;
use super::{Flow, Key, Ledger, Parties, Portion, Positions, Remarks, Share};
use crate::books::{Day, Document, Money, Region, TaxRule, TaxSide};

/// In place of a line's number.
pub const ONE_STOP_SHOP: &str = "oss";
const UNPLACED_SALES: &str = "unplaced_sales";
const UNPLACED_PURCHASES: &str = "unplaced_purchases";
#[rustfmt::skip]
pub const LINES: [&str; 21] = [
    "81", "86", "87", "35", "41", "43", "48", "60", "45", "21", "89", "93", "46", "84", "61", "62", "66", "67",
    ONE_STOP_SHOP, UNPLACED_SALES, UNPLACED_PURCHASES,
];
const INPUT_TAX: [&str; 5] = ["61", "62", "66", "67", UNPLACED_PURCHASES];

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Figures {
    pub base: Option<Money>,
    pub tax: Option<Money>,
}

/// What one portion adds to one line.
pub struct Posting<'a> {
    pub line: &'static str,
    pub document: &'a Document,
    /// The document that names the other party and its country.
    pub source: &'a Document,
    pub day: Day,
    pub figures: Figures,
}

impl std::ops::AddAssign for Figures {
    fn add_assign(&mut self, other: Self) {
        let add =
            |own: Option<Money>, other: Option<Money>| own.into_iter().chain(other).reduce(|own, other| own + other);
        *self = Self { base: add(self.base, other.base), tax: add(self.tax, other.tax) };
    }
}

impl Posting<'_> {
    pub fn is_input_tax(&self) -> bool {
        INPUT_TAX.contains(&self.line)
    }
}

impl Figures {
    pub fn is_zero(&self) -> bool {
        [self.base, self.tax].into_iter().flatten().all(Money::is_zero)
    }
}

fn needs_positions(portion: &Portion) -> bool {
    let rate = evident_rate(portion.entry.sums);
    match portion.entry.rule {
        Some(TaxRule::DOMESTIC) => rate.is_none(),
        // Import VAT is a position without tax of its own.
        Some(TaxRule::INPUT_VAT) => rate.is_none_or(|rate| rate.is_zero()),
        rule => rule.is_some_and(TaxRule::is_owed_by_buyer),
    }
}

pub fn wanted_positions(ledger: &Ledger, portions: &[Portion]) -> Vec<Key> {
    portions.iter().filter(|portion| needs_positions(portion)).flat_map(|portion| portion.sources(ledger)).collect()
}

pub fn needs_parties(portions: &[Portion]) -> bool {
    portions.iter().filter_map(|portion| portion.entry.rule).any(|rule| {
        rule.needs_customer_vat_id() || rule.is_one_stop_shop() || rule == TaxRule::REVERSE_CHARGE_NOT_DEDUCTED
    })
}

pub fn postings<'a>(
    ledger: &Ledger,
    portions: &[Portion<'a>],
    positions: &Positions,
    parties: &Parties,
    remarks: &mut Remarks,
) -> Vec<Posting<'a>> {
    let mut postings = Vec::new();
    for portion in portions {
        let entry = portion.entry;
        entry.name_doubt(remarks);
        let shares =
            if needs_positions(portion) { portion.shares(ledger, positions, remarks) } else { portion.head_shares() };
        let mut lines = BTreeMap::<_, Figures>::new();
        for share in &shares {
            let placed = match entry.flow {
                Flow::Revenue => of_sale(portion, share, remarks),
                Flow::Expense => of_purchase(portion, share, parties, remarks),
            };
            placed.into_iter().for_each(|(line, figures)| *lines.entry(line).or_default() += figures);
        }
        let (document, source) = (entry.document, entry.cancels.unwrap_or(entry.document));
        let lines = lines.into_iter().filter(|(_, figures)| !figures.is_zero());
        postings.extend(lines.map(|(line, figures)| Posting { line, document, source, day: portion.day, figures }));
    }
    postings
}

/// Without the One Stop Shop, which has a return of its own, and without lines that come to nothing.
pub fn lines(postings: &[Posting]) -> BTreeMap<&'static str, Figures> {
    let mut lines = BTreeMap::<_, Figures>::new();
    for posting in postings.iter().filter(|posting| posting.line != ONE_STOP_SHOP) {
        *lines.entry(posting.line).or_default() += posting.figures;
    }
    lines.retain(|_, figures| !figures.is_zero());
    lines
}

/// The tax owed, and the input tax.
pub fn totals(lines: &BTreeMap<&'static str, Figures>) -> (Money, Money) {
    let total = |is_input: bool| {
        lines.iter().filter(|(line, _)| INPUT_TAX.contains(line) == is_input).filter_map(|(_, own)| own.tax).sum()
    };
    (total(false), total(true))
}

type Placed = Vec<(&'static str, Figures)>;

fn both(base: Money, tax: Money) -> Figures {
    Figures { base: Some(base), tax: Some(tax) }
}

fn tax_only(tax: Money) -> Figures {
    Figures { base: None, tax: Some(tax) }
}

fn unplaced(line: &'static str, portion: &Portion, share: &Share, remarks: &mut Remarks) -> Placed {
    let cause = match portion.entry.rule {
        Some(TaxRule::DOMESTIC) if line == UNPLACED_SALES => "Its tax rates are not known".to_owned(),
        Some(rule) => format!("Tax rule {} ({}) does not fit this kind of document", rule.0, rule.english()),
        None => "It has no tax rule that this connector knows".to_owned(),
    };
    remarks.gap(portion.entry.document, &format!("{cause}. It is under `{line}`, and its tax is in `payable`."));
    vec![(line, both(share.sums.net, share.sums.tax))]
}

fn of_sale(portion: &Portion, share: &Share, remarks: &mut Remarks) -> Placed {
    let (document, sums) = (portion.entry.document, share.sums);
    let base_only = Figures { base: Some(sums.net), tax: None };
    let line = match portion.entry.rule.map(|rule| rule.0) {
        Some(1) => {
            return match share.rate {
                None => unplaced(UNPLACED_SALES, portion, share, remarks),
                Some(rate) if rate == Decimal::from(19) => vec![("81", both(sums.net, sums.tax))],
                Some(rate) if rate == Decimal::from(7) => vec![("86", both(sums.net, sums.tax))],
                Some(rate) if rate.is_zero() => vec![("87", base_only)],
                Some(_) => vec![("35", both(sums.net, sums.tax))],
            };
        }
        Some(18..=20) => return vec![(ONE_STOP_SHOP, both(sums.net, sums.tax))],
        Some(2) => "43",
        Some(3) => "41",
        Some(4 | 11) => "48",
        Some(5) => "60",
        Some(17) => "45",
        Some(21) => "21",
        _ => return unplaced(UNPLACED_SALES, portion, share, remarks),
    };
    if !sums.tax.is_zero() {
        let tax = portion.entry.source.sums.tax;
        remarks.gap(
            document,
            &format!(
                "It charges {tax} EUR VAT under a tax rule that has none. That is not in `payable`, but may be owed."
            ),
        );
    }
    vec![(line, base_only)]
}

fn of_purchase(portion: &Portion, share: &Share, parties: &Parties, remarks: &mut Remarks) -> Placed {
    let (document, sums) = (portion.entry.document, share.sums);
    let Some(rule) = portion.entry.rule.filter(|rule| rule.side() == Some(TaxSide::Expense)) else {
        return unplaced(UNPLACED_PURCHASES, portion, share, remarks);
    };
    if rule == TaxRule::INPUT_VAT {
        return vec![share.import_vat().map_or(("66", tax_only(sums.tax)), |tax| ("62", tax_only(tax)))];
    }
    if !rule.is_owed_by_buyer() {
        return Vec::new();
    }

    let rate = share.rate.filter(|rate| !rate.is_zero()).unwrap_or_else(|| {
        remarks.in_general("sevDesk holds no tax for reverse charge and intra-EU acquisitions. Where a position has 0 %, 19 % is assumed.");
        Decimal::from(19)
    });
    let tax = sums.net.percent(rate);
    let (owed, deducted) = match rule {
        TaxRule::INTRA_EU_ACQUISITION => (if rate == Decimal::from(7) { "93" } else { "89" }, Some("61")),
        TaxRule::REVERSE_CHARGE_EU => ("46", Some("67")),
        TaxRule::REVERSE_CHARGE => ("84", Some("67")),
        _ => {
            let region = parties.region(document);
            if region.is_none() {
                remarks.note(
                    document,
                    "Its supplier's country is not known. It is on line 84, and belongs on 46 if that is in the EU.",
                );
            }
            (if region == Some(Region::RestOfEu) { "46" } else { "84" }, None)
        }
    };
    [(owed, both(sums.net, tax))].into_iter().chain(deducted.map(|line| (line, tax_only(tax)))).collect()
}

impl Share {
    /// On the account for import VAT, the amount itself is the tax.
    pub(super) fn import_vat(&self) -> Option<Money> {
        const SKR04: u32 = 1433;
        const SKR03: &str = "1588";
        let account = self.account.as_ref()?;
        let is_import = account.skr04.map_or(account.number == SKR03, |number| number == SKR04);
        is_import.then_some(if self.sums.tax.is_zero() { self.sums.net } else { self.sums.tax })
    }
}
