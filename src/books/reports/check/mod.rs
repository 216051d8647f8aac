//! Finds what should be corrected before a period goes to the tax adviser.

mod duplicates;
mod finding;
mod inputs;
mod numbers;
mod subscriptions;
mod tax_rules;
mod unfinished;

use crate::books::{Document, Period};

pub use finding::{CheckKind, Finding, Fix};
pub use inputs::CheckInputs;

pub fn findings(inputs: &CheckInputs, period: Period) -> Vec<Finding> {
    let claims: Vec<&Document> = inputs.ledger.documents().iter().filter(|document| document.is_claim()).collect();
    let mut findings = Vec::new();
    for document in claims.iter().filter(|document| document.day.is_none() || period.contains(document.day)) {
        findings.extend(unfinished::leftover_draft(document));
        findings.extend(unfinished::missing_file(document));
        findings.extend(tax_rules::check(document, inputs));
    }
    findings.extend(
        inputs
            .unassigned
            .iter()
            .filter(|unassigned| period.contains(Some(unassigned.transaction.date)))
            .map(finding::of_unassigned_transaction),
    );
    findings.extend(duplicates::find(&claims, period));
    findings.extend(subscriptions::missing_months(&claims, period, inputs.today));
    findings.extend(numbers::gaps(&claims, period));
    findings.sort_by(|one, other| one.order().cmp(&other.order()));
    findings
}
