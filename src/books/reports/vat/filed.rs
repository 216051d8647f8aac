//! Compares our lines with the VAT returns that were filed through sevDesk.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::Serialize;

use super::sums::{lines, totals};
use crate::books::reports::Remarks;
use crate::books::reports::journal::Journal;
use crate::books::reports::vat_rules::form::{Basis, LINES, TAX_LINES, VatFigures, VatLines, is_input_tax};
use crate::books::{Day, Money, Period, ReferenceId};

const PAYABLE: &str = "83";
const SPECIAL_PREPAYMENT: &str = "39";
/// These lines are checkboxes on the form, such as "corrected return", and hold no amounts.
const CHECKBOX_LINES: [&str; 5] = ["10", "22", "23", "26", "29"];
/// The form has no line for the tax on these bases. The tax office works it out from the whole euros.
const RATES: [(&str, u8); 4] = [("81", 19), ("86", 7), ("89", 19), ("93", 7)];

/// A return that was sent to the tax office. Test filings are not included.
#[derive(Debug, Clone)]
pub struct FiledReturn {
    pub id: ReferenceId,
    pub period: Period,
    /// A name such as `2026-06` or `2026-Q2`.
    pub period_name: String,
    pub sent_at: Option<Timestamp>,
    pub basis: Basis,
    /// The amounts by the number of their line, or `None` if they could not be read.
    pub values: Option<FiledValues>,
}

type FiledValues = BTreeMap<String, Money>;

#[derive(Debug)]
pub struct Comparison {
    pub filed: FiledTotals,
    pub differences: Vec<LineDifference>,
}

/// The returns for a period, added up, in the shape of our own lines.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FiledTotals {
    pub periods: Vec<String>,
    /// False if a part of the period has no return.
    pub covers_period: bool,
    /// The basis of the latest of these returns.
    pub basis: Basis,
    filed_on: Option<Day>,
    lines: BTreeMap<String, VatFigures>,
    payable: Option<Money>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct LineDifference {
    pub period: String,
    /// The number of the line on the form.
    pub line: String,
    /// A base is cut to whole euros, as on the form.
    ours: Money,
    filed: Money,
    difference: Money,
}

impl FiledReturn {
    /// A correction for an old period is filed late, and does not make that period the newest.
    fn recency(&self) -> impl Ord + use<> {
        (self.period.to, self.sent_at, self.id)
    }

    pub fn filed_on(&self) -> Option<Day> {
        Day::of(self.sent_at?)
    }
}

pub fn newest_return(returns: &[FiledReturn]) -> Option<&FiledReturn> {
    returns.iter().max_by_key(|filed| filed.recency())
}

/// What the return for exactly this period says is to be paid.
pub fn filed_payable(returns: &[FiledReturn], period: Period) -> Option<Money> {
    let filed = current_returns(returns, period).into_iter().find(|filed| filed.period == period)?;
    filed.values.as_ref()?.get(PAYABLE).copied()
}

/// The returns inside `period`, oldest first, without those that a later filing replaced.
fn current_returns(returns: &[FiledReturn], period: Period) -> Vec<&FiledReturn> {
    let is_replaced = |filed: &FiledReturn| {
        returns.iter().any(|other| {
            let overlaps = other.period.from <= filed.period.to && filed.period.from <= other.period.to;
            overlaps && (other.sent_at, other.id) > (filed.sent_at, filed.id)
        })
    };
    let is_inside = |filed: &FiledReturn| period.contains(filed.period.from) && period.contains(filed.period.to);
    let mut current_returns: Vec<_> = returns.iter().filter(|filed| is_inside(filed) && !is_replaced(filed)).collect();
    current_returns.sort_by_key(|filed| filed.recency());
    current_returns
}

/// Compares each readable return inside `period` with the journal, which was made on `basis`. Returns `None` if there
/// is no such return.
pub fn compare(
    journal: &Journal,
    period: Period,
    basis: Basis,
    returns: &[FiledReturn],
    remarks: &mut Remarks,
) -> Option<Comparison> {
    let (mut compared, mut total, mut differences) = (Vec::new(), FiledValues::new(), Vec::new());
    for filed in current_returns(returns, period) {
        let name = &filed.period_name;
        let Some(values) = &filed.values else {
            remarks.add_general_note(&format!(
                "The lines of the return for {name} could not be read, and are not compared."
            ));
            continue;
        };
        differences.extend(differences_from(&lines(journal, filed.period), values, name));
        for (line, value) in values {
            *total.entry(line.clone()).or_default() += *value;
        }
        compared.push(filed);
    }
    if !differences.is_empty() {
        remarks.add_general_note(
            "`differences` names each line on which the books differ from what was filed. They may have changed since, \
             or sevDesk dates a document otherwise. `line` lists the documents behind ours.",
        );
    }
    let others: Vec<_> =
        compared.iter().filter(|filed| filed.basis != basis).map(|filed| filed.period_name.as_str()).collect();
    if !others.is_empty() {
        let periods = others.join(", ");
        remarks.add_general_note(&format!(
            "The other basis was used in the return for {periods}. Set `basis` to compare it."
        ));
    } else if compared.is_empty() && newest_return(returns).is_some_and(|newest| newest.basis != basis) {
        remarks.add_general_note("The newest return was filed on the other basis.");
    }
    let latest = compared.last()?;
    let days = |period: Period| period.to.zip(period.from).map_or(i32::MAX, |(to, from)| to.days_since(from) + 1);
    let filed = FiledTotals {
        periods: compared.iter().map(|filed| filed.period_name.clone()).collect(),
        covers_period: compared.iter().map(|filed| days(filed.period)).sum::<i32>() == days(period),
        basis: latest.basis,
        filed_on: latest.filed_on(),
        lines: in_our_shape(&total),
        payable: total.get(PAYABLE).copied(),
    };
    Some(Comparison { filed, differences })
}

fn is_amount(line: &str) -> bool {
    line != PAYABLE && !CHECKBOX_LINES.contains(&line)
}

fn in_our_shape(values: &FiledValues) -> BTreeMap<String, VatFigures> {
    const OTHER_TAX_LINES: [&str; 7] = [SPECIAL_PREPAYMENT, "59", "63", "64", "65", "69", "74"];
    let mut lines = BTreeMap::<String, VatFigures>::new();
    for (line, value) in values.iter().filter(|(line, value)| is_amount(line) && !value.is_zero()) {
        let base_line = TAX_LINES.iter().find(|(_, tax_line)| tax_line == line).map(|(base_line, _)| *base_line);
        let figures = lines.entry(base_line.unwrap_or(line).to_owned()).or_default();
        if base_line.is_some() || is_input_tax(line) || OTHER_TAX_LINES.contains(&line.as_str()) {
            figures.tax = Some(*value);
        } else {
            figures.base = Some(*value);
        }
    }
    lines
}

fn whole_euros(amount: Money) -> Money {
    Money::round(amount.decimal().trunc())
}

/// Our lines as they would stand on the form. Each has our own value first, and then other values that are equally
/// right.
///
/// Tax that sevDesk works out from a base may be rounded for each document, rounded once, or taken from the whole
/// euros. It is not known which sevDesk does, so none of the three counts as a difference.
fn on_the_form(lines: &VatLines) -> BTreeMap<&'static str, Vec<Money>> {
    let base = |line: &str| lines.get(line).and_then(|figures| figures.base).unwrap_or_default();
    let tax = |line: &str| lines.get(line).and_then(|figures| figures.tax).unwrap_or_default();
    let with_variants = |tax: Money, bases: &[(&str, u8)]| {
        let from = |cut: fn(Money) -> Money| -> Money {
            bases.iter().map(|(line, rate)| cut(base(line)).percent((*rate).into())).sum()
        };
        // The tax cannot be worked out from the bases if it includes another rate, or if a part of it is not deducted.
        let follows_from_bases = (from(|base| base) - tax).abs() < Money::round(Decimal::ONE);
        if follows_from_bases { vec![tax, from(|base| base), from(whole_euros)] } else { vec![tax] }
    };
    let mut form = BTreeMap::new();
    for line in LINES.into_iter().filter(|line| line.parse::<u8>().is_ok()) {
        let values = match line {
            "61" => with_variants(tax(line), &[("89", 19), ("93", 7)]),
            "67" => with_variants(tax(line), &[("46", 19), ("84", 19)]),
            _ if is_input_tax(line) => vec![tax(line)],
            _ => vec![whole_euros(base(line))],
        };
        form.insert(line, values);
    }
    for (base_line, tax_line) in TAX_LINES {
        form.insert(tax_line, with_variants(tax(base_line), &[(base_line, 19)]));
    }
    form
}

fn differences_from(lines: &VatLines, filed: &FiledValues, period: &str) -> Vec<LineDifference> {
    let value = |line: &str| filed.get(line).copied().unwrap_or_default();
    let difference = |line: &str, ours: Money| LineDifference {
        period: period.to_owned(),
        line: line.to_owned(),
        ours,
        filed: value(line),
        difference: ours - value(line),
    };
    let form = on_the_form(lines);
    let (owed, input_tax) = totals(lines);
    // The special prepayment cannot be derived from documents or payments, so the return is the only source for it.
    let exact = owed - input_tax - value(SPECIAL_PREPAYMENT);
    let mut as_on_the_form = exact;
    for (line, rate) in RATES {
        let VatFigures { base, tax } = lines.get(line).copied().unwrap_or_default();
        as_on_the_form += whole_euros(base.unwrap_or_default()).percent(rate.into()) - tax.unwrap_or_default();
    }

    let mut differences = Vec::new();
    let names = form.keys().copied().chain(filed.keys().map(String::as_str));
    for line in names.filter(|line| is_amount(line) && *line != SPECIAL_PREPAYMENT).collect::<BTreeSet<_>>() {
        let right = form.get(line).map_or(&[Money::ZERO][..], Vec::as_slice);
        if !right.contains(&value(line)) {
            differences.push(difference(line, right[0]));
        } else if is_input_tax(line) {
            as_on_the_form += right[0] - value(line);
        } else {
            as_on_the_form += value(line) - right[0];
        }
    }
    if filed.contains_key(PAYABLE) && ![exact, as_on_the_form].contains(&value(PAYABLE)) {
        differences.push(difference(PAYABLE, as_on_the_form));
    }
    differences
}

#[cfg(test)]
mod tests {
    use super::*;

    fn money(text: &str) -> Money {
        Money::round(text.parse().expect("a number"))
    }

    #[test]
    fn only_what_the_forms_rounding_cannot_explain_is_a_difference() {
        let figures = |base: Option<&str>, tax: &str| VatFigures { base: base.map(money), tax: Some(money(tax)) };
        let ours = VatLines::from([
            ("81", figures(Some("1000.99"), "190.19")),
            ("46", figures(Some("60.50"), "11.50")),
            ("66", figures(None, "50.00")),
            ("67", figures(None, "11.50")),
        ]);
        // What the return holds beside or in place of the usual values; then each line that differs, and by how much.
        for (changes, expected) in [
            ("", ""),
            ("83=140.19", ""),
            ("47=11.40 67=11.40", ""),
            ("86=0 10=1", ""),
            ("39=100.00 83=40.00", ""),
            ("81=1001 83=140.19", "81=-1.00"),
            ("81=900 83=121.00", "81=100.00 83=19.00"),
            ("66=50.01 83=139.99", "66=-0.01 83=0.01"),
            ("47=11.45", "47=0.05"),
            ("64=30.00 83=110.00", "64=-30.00 83=30.00"),
            ("46=0 47=0 67=0", "46=60.00 47=11.50 67=11.50"),
        ] {
            let pairs =
                "81=1000 46=60 47=11.50 66=50.00 67=11.50 83=140.00".split(' ').chain(changes.split_whitespace());
            let mut filed = FiledValues::new();
            filed.extend(
                pairs.filter_map(|pair| pair.split_once('=')).map(|(line, value)| (line.to_owned(), money(value))),
            );
            let found = differences_from(&ours, &filed, "2026-06");
            let found: Vec<_> = found.iter().map(|found| format!("{}={}", found.line, found.difference)).collect();
            assert_eq!(found.join(" "), expected, "{changes}");
        }
    }
}
