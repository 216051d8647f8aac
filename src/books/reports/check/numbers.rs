//! Gaps in the invoice numbers, whatever their format.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::finding::{Finding, Fix};
use super::kind::CheckKind;
use crate::books::{Document, DocumentKind, Period};

/// A larger jump between two numbers starts a new number range, and is no gap.
const MAX_GAP: u64 = 100;

struct NumberedInvoice<'a> {
    invoice: &'a Document,
    /// The runs of digits in its number.
    values: Vec<u64>,
}

pub fn gaps(claims: &[&Document], period: Period) -> Vec<Finding> {
    let mut by_format = BTreeMap::<String, Vec<NumberedInvoice>>::new();
    for invoice in claims.iter().copied().filter(|document| document.kind == DocumentKind::Invoice) {
        let Some(number) = &invoice.number else { continue };
        let runs = number.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
        let values: Vec<u64> = runs.flat_map(month_and_counter).filter_map(|run| run.parse().ok()).collect();
        let letters = number.to_uppercase().replace(|c: char| !c.is_alphabetic(), "");
        if !values.is_empty() {
            by_format
                .entry(format!("{letters} {}", values.len()))
                .or_default()
                .push(NumberedInvoice { invoice, values });
        }
    }
    let ranges: Vec<NumberRange> = by_format.values().flat_map(|numbered| ranges(numbered)).collect();

    let mut findings = Vec::new();
    for range in &ranges {
        for ((last, before), (next, after)) in range.iter().zip(range.iter().skip(1)) {
            if next - last > MAX_GAP + 1 || !(period.contains(before.day) || period.contains(after.day)) {
                continue;
            }
            // Cancellations and advances can take their numbers from the same counter, under other letters.
            let meanwhile = Period { from: before.day.min(after.day), to: before.day.max(after.day) };
            let is_used = |value: &u64| {
                ranges.iter().any(|other| other.get(value).is_some_and(|invoice| meanwhile.contains(invoice.day)))
            };
            let missing: Vec<u64> = (last + 1..*next).filter(|value| !is_used(value)).collect();
            let problem = match missing[..] {
                [] => continue,
                [only] => format!("No invoice has the number {only}, which lies between these two."),
                [first, .., last] => {
                    format!("{} numbers from {first} to {last} are missing between these two invoices.", missing.len())
                }
            };
            findings.push(Finding::new(CheckKind::NumberGap, problem, &[before, after], Fix::ExplainNumberGap));
        }
    }
    findings
}

/// sevDesk can write the year and month straight before the counter.
fn month_and_counter(run: &str) -> [&str; 2] {
    let is_dated = run.len() >= 9 && run.starts_with("20") && ("01"..="12").contains(&&run[4..6]);
    run.split_at(if is_dated { 6 } else { 0 }).into()
}

/// The invoices of one number range, by the counter in their numbers.
type NumberRange<'a> = BTreeMap<u64, &'a Document>;

/// Splits the invoices of one format into number ranges. The counter is the run of digits that varies most. If it
/// repeats, it starts anew with each year or month.
fn ranges<'a>(numbered: &[NumberedInvoice<'a>]) -> Vec<NumberRange<'a>> {
    let variety = |index: &usize| numbered.iter().map(|invoice| invoice.values[*index]).collect::<HashSet<_>>().len();
    let counter = (0..numbered[0].values.len()).max_by_key(variety).unwrap_or_default();
    let distinct: BTreeSet<&Vec<u64>> = numbered.iter().map(|invoice| &invoice.values).collect();
    let restarts = variety(&counter) < distinct.len();

    let mut ranges = BTreeMap::<Vec<u64>, NumberRange>::new();
    for NumberedInvoice { invoice, values } in numbered {
        let mut rest = values.clone();
        let value = rest.remove(counter);
        ranges.entry(if restarts { rest } else { Vec::new() }).or_default().insert(value, invoice);
    }
    ranges.into_values().collect()
}
