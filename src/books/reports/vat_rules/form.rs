//! The lines (Kennzahlen) of the advance VAT return, and the figures that stand on them.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::books::Money;

/// These names stand in place of a line's number, for amounts that have no line on the form.
pub const ONE_STOP_SHOP: &str = "oss";
pub const UNPLACED_SALES: &str = "unplaced_sales";
pub const UNPLACED_PURCHASES: &str = "unplaced_purchases";
#[rustfmt::skip]
pub const LINES: [&str; 21] = [
    "81", "86", "87", "35", "41", "43", "48", "60", "45", "21", "89", "93", "46", "84", "61", "62", "66", "67",
    ONE_STOP_SHOP, UNPLACED_SALES, UNPLACED_PURCHASES,
];
/// The form has a line of its own for the tax on these bases, which we keep with its base.
pub const TAX_LINES: [(&str, &str); 3] = [("35", "36"), ("46", "47"), ("84", "85")];

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    Accrual,
    Cash,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct VatFigures {
    pub base: Option<Money>,
    pub tax: Option<Money>,
}

impl std::ops::AddAssign for VatFigures {
    fn add_assign(&mut self, other: Self) {
        let add =
            |one: Option<Money>, other: Option<Money>| one.into_iter().chain(other).reduce(|one, other| one + other);
        *self = Self { base: add(self.base, other.base), tax: add(self.tax, other.tax) };
    }
}

impl VatFigures {
    pub fn is_zero(&self) -> bool {
        [self.base, self.tax].into_iter().flatten().all(Money::is_zero)
    }
}

pub type VatLines = BTreeMap<&'static str, VatFigures>;

/// Where in the return a figure stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct VatPlacement {
    pub line: &'static str,
    /// The VAT rate. It is set only for a sale.
    pub rate: Option<Decimal>,
}

pub fn is_input_tax(line: &str) -> bool {
    ["61", "62", "66", "67", UNPLACED_PURCHASES].contains(&line)
}

/// Sums the figures by key, and leaves out the keys whose figures are zero.
pub fn totals_by<Key: Ord>(rows: impl Iterator<Item = (Key, VatFigures)>) -> BTreeMap<Key, VatFigures> {
    let mut totals = BTreeMap::<Key, VatFigures>::new();
    for (key, figures) in rows {
        *totals.entry(key).or_default() += figures;
    }
    totals.retain(|_, figures| !figures.is_zero());
    totals
}
