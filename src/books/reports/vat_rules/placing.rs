//! Which line of the VAT return a share of a document belongs on.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::form::{ONE_STOP_SHOP, UNPLACED_PURCHASES, UNPLACED_SALES, VatFigures, VatPlacement, totals_by};
use crate::books::chart::TaxTreatment;
use crate::books::reports::portion::{Portion, PortionRange};
use crate::books::reports::shares::rate_from_totals;
use crate::books::reports::{DocumentShare, Flow, LedgerEntry, Parties, Remarks};
use crate::books::{Money, Region, TaxRule, TaxSide};

type FiguresByLine = Vec<(&'static str, VatFigures)>;

/// A document's positions are needed if its totals do not show its rates, or if its booking account matters. Only the
/// account shows import VAT, which is a position without tax of its own, and the rate that a buyer owes.
pub(in crate::books::reports) fn needs_positions(Portion { entry, range, .. }: &Portion) -> bool {
    match entry.rule {
        _ if matches!(range, PortionRange::PrivateUse(..)) => true,
        Some(TaxRule::DOMESTIC) => rate_from_totals(entry.sums).is_none(),
        Some(rule) if rule.is_one_stop_shop() => true,
        Some(TaxRule::INPUT_VAT) => rate_from_totals(entry.sums).is_none_or(|rate| rate.is_zero()),
        rule => rule.is_some_and(TaxRule::is_owed_by_buyer),
    }
}

/// Under rule 13 the supplier's country decides whether it is a service from the EU.
pub(super) fn is_eu_service_received(entry: &LedgerEntry, parties: &Parties) -> bool {
    match entry.rule {
        Some(TaxRule::REVERSE_CHARGE_NOT_DEDUCTED) => parties.region(entry.document) == Some(Region::RestOfEu),
        rule => rule == Some(TaxRule::REVERSE_CHARGE_EU),
    }
}

/// Returns what the shares add to each line. Lines whose figures are zero are left out.
pub(in crate::books::reports) fn place(
    portion: &Portion,
    shares: &[DocumentShare],
    parties: &Parties,
    remarks: &mut Remarks,
) -> BTreeMap<VatPlacement, VatFigures> {
    let entry = &portion.entry;
    let mut rows = Vec::new();
    let counts = |share: &&DocumentShare| {
        !matches!(portion.range, PortionRange::PrivateUse(..)) || share.is_on_account_with(TaxTreatment::PrivateUse)
    };
    for share in shares.iter().filter(counts) {
        let placed = match entry.flow {
            Flow::Revenue => of_sale(entry, share, remarks),
            Flow::Expense => of_purchase(entry, share, parties, remarks),
        };
        for (line, figures) in placed {
            let rate = if entry.flow == Flow::Revenue { share.rate } else { None };
            rows.push((VatPlacement { line, rate }, figures));
        }
    }
    totals_by(rows.into_iter())
}

fn base_and_tax(base: Money, tax: Money) -> VatFigures {
    VatFigures { base: Some(base), tax: Some(tax) }
}

fn tax_only(tax: Money) -> VatFigures {
    VatFigures { base: None, tax: Some(tax) }
}

fn unplaced(line: &'static str, entry: &LedgerEntry, share: &DocumentShare, remarks: &mut Remarks) -> FiguresByLine {
    let cause = match entry.rule {
        Some(TaxRule::DOMESTIC) if line == UNPLACED_SALES => "Its tax rates are not known".to_owned(),
        Some(rule) => format!("Tax rule {} ({}) does not fit this kind of document", rule.0, rule.english()),
        None => "It has no tax rule that this connector knows".to_owned(),
    };
    remarks.add_gap(entry.document, &format!("{cause}. It is under `{line}`, and its tax is in `payable`."));
    vec![(line, base_and_tax(share.sums.net, share.sums.tax))]
}

fn of_sale(entry: &LedgerEntry, share: &DocumentShare, remarks: &mut Remarks) -> FiguresByLine {
    let sums = share.sums;
    let base_only = VatFigures { base: Some(sums.net), tax: None };
    let line = match entry.rule.map(|rule| rule.0) {
        Some(1) => {
            return match share.rate {
                None => unplaced(UNPLACED_SALES, entry, share, remarks),
                Some(rate) if rate == Decimal::from(19) => vec![("81", base_and_tax(sums.net, sums.tax))],
                Some(rate) if rate == Decimal::from(7) => vec![("86", base_and_tax(sums.net, sums.tax))],
                Some(rate) if rate.is_zero() => vec![("87", base_only)],
                Some(_) => vec![("35", base_and_tax(sums.net, sums.tax))],
            };
        }
        Some(18..=20) => return vec![(ONE_STOP_SHOP, base_and_tax(sums.net, sums.tax))],
        Some(2) => "43",
        Some(3) => "41",
        Some(4 | 11) => "48",
        Some(5) => "60",
        Some(17) => "45",
        Some(21) => "21",
        _ => return unplaced(UNPLACED_SALES, entry, share, remarks),
    };
    if !sums.tax.is_zero() {
        let cause = format!(
            "It charges {} EUR VAT under a tax rule that has none. That is not in `payable`, but may be owed.",
            entry.source.sums.tax
        );
        remarks.add_gap(entry.document, &cause);
    }
    vec![(line, base_only)]
}

fn of_purchase(entry: &LedgerEntry, share: &DocumentShare, parties: &Parties, remarks: &mut Remarks) -> FiguresByLine {
    let sums = share.sums;
    let rule = match entry.rule {
        // On the account for import VAT, the amount itself is the tax.
        Some(TaxRule::INPUT_VAT) if share.is_on_account_with(TaxTreatment::ImportVat) => {
            return vec![("62", tax_only(if sums.tax.is_zero() { sums.net } else { sums.tax }))];
        }
        Some(TaxRule::INPUT_VAT) => return vec![("66", tax_only(sums.tax))],
        Some(rule) if rule.is_owed_by_buyer() => rule,
        Some(rule) if rule.side() == Some(TaxSide::Expense) => return Vec::new(),
        _ => return unplaced(UNPLACED_PURCHASES, entry, share, remarks),
    };

    let rate = match share.rate {
        Some(rate) if !rate.is_zero() => rate,
        _ if share.is_on_account_with(TaxTreatment::ReducedRate) => Decimal::from(7),
        _ => {
            remarks.add_general_note(
                "sevDesk holds no tax for reverse charge and intra-EU acquisitions. Unless the booking account is one \
                 for 7 %, 19 % is assumed.",
            );
            Decimal::from(19)
        }
    };
    if rule == TaxRule::REVERSE_CHARGE_NOT_DEDUCTED && parties.region(entry.document).is_none() {
        let remark = "Its supplier's country is not known. It is on line 84, and belongs on 46 if that is in the EU.";
        remarks.add_note(entry.document, remark);
    }
    let owed = match rule {
        TaxRule::INTRA_EU_ACQUISITION if rate == Decimal::from(7) => "93",
        TaxRule::INTRA_EU_ACQUISITION => "89",
        _ if is_eu_service_received(entry, parties) => "46",
        _ => "84",
    };
    let deducted = match rule {
        TaxRule::INTRA_EU_ACQUISITION => Some("61"),
        TaxRule::REVERSE_CHARGE_NOT_DEDUCTED => None,
        _ => Some("67"),
    };
    let tax = sums.net.percent(rate);
    [(owed, base_and_tax(sums.net, tax))].into_iter().chain(deducted.map(|line| (line, tax_only(tax)))).collect()
}
