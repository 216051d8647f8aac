//! Finds months that lack the voucher which a supplier sends every month.

use std::collections::BTreeMap;

use super::finding::{Finding, Fix};
use super::inputs::party_key;
use super::kind::CheckKind;
use crate::books::{Day, Document, DocumentType, Month, Period};

/// The amount of a subscription may vary by this much, as a phone bill does.
const MAX_CHANGE_PERCENT: u8 = 25;
/// A supplier with more vouchers in a month is taken for ordinary purchases.
const MAX_VOUCHERS_PER_MONTH: usize = 2;
const MAX_PAUSE_MONTHS: i8 = 4;
/// A subscription is recognised from vouchers in three months. Each row gives such months, relative to the month
/// without a voucher.
const MONTH_OFFSETS: [[i8; 3]; 3] = [[-1, -2, -3], [-1, -2, 1], [-1, 1, 2]];

type ByMonth<'a> = BTreeMap<Month, Vec<&'a Document>>;

pub fn missing_months(claims: &[&Document], period: Period, today: Day) -> Vec<Finding> {
    let mut by_supplier = BTreeMap::<_, ByMonth>::new();
    for voucher in claims.iter().copied().filter(|claim| claim.r#type == DocumentType::Expense && !claim.is_refund()) {
        if let Some((supplier, day)) = party_key(voucher).zip(voucher.day) {
            by_supplier.entry(supplier).or_default().entry(day.month()).or_default().push(voucher);
        }
    }
    let mut findings = Vec::new();
    for months in by_supplier.values() {
        for month in months.keys().map(|month| month.plus(1)).filter(|month| !months.contains_key(month)) {
            let Some(series) = MONTH_OFFSETS.iter().find_map(|offsets| series(months, month, offsets)) else {
                continue;
            };
            // A subscription that does not resume has likely ended, so only its first missing month is reported.
            let pause = (1..=MAX_PAUSE_MONTHS).find(|later| months.contains_key(&month.plus(*later))).unwrap_or(1);
            for (later, month) in (0..pause).map(|later| (later, month.plus(later))) {
                let usual_day =
                    series[0].day.map(|day| day.plus_days(31 * (i32::from(later) + 1)).min(month.last_day()));
                if period.contains(usual_day) && usual_day < Some(today) {
                    let problem = format!("This supplier bills every month, and {month} has no voucher from it.");
                    let finding =
                        Finding::new(CheckKind::MissingSubscription, problem, &series, Fix::EnterMissingReceipt);
                    findings.push(finding.concerning(month));
                }
            }
        }
    }
    findings
}

fn series<'a>(months: &ByMonth<'a>, gap: Month, offsets: &[i8]) -> Option<Vec<&'a Document>> {
    let of_month =
        |offset: &i8| months.get(&gap.plus(*offset)).filter(|vouchers| vouchers.len() <= MAX_VOUCHERS_PER_MONTH);
    let around: Vec<_> = offsets.iter().map(of_month).collect::<Option<_>>()?;
    around[0].iter().find_map(|model| {
        let amount = model.sums_in_own_currency().gross;
        let is_alike = |other: &&Document| {
            other.currency() == model.currency()
                && (other.sums_in_own_currency().gross - amount).abs() <= amount.percent(MAX_CHANGE_PERCENT.into())
        };
        around.iter().map(|vouchers| vouchers.iter().copied().find(is_alike)).collect()
    })
}
