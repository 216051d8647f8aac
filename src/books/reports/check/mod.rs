//! Finds what should be corrected before a period goes to the tax adviser.

mod cash;
mod duplicates;
mod finding;
mod finding_id;
mod inputs;
mod kind;
mod numbers;
mod subscriptions;
mod tax_rules;
mod unfinished;
mod vat_ids;
mod vouchers;

use super::{DocumentKey, Ledger};
use crate::books::{Document, Period};

pub use cash::CashBook;
pub use finding::{Finding, Fix};
pub use finding_id::{FindingId, RecordState, Subject};
pub use inputs::CheckInputs;
pub use kind::{CheckKind, Severity};

fn is_checked(document: &Document, period: Period) -> bool {
    document.is_claim() && (document.day.is_none() || period.contains(document.day))
}

/// The documents whose positions `findings` needs.
pub fn wanted_positions(ledger: &Ledger, period: Period) -> Vec<DocumentKey> {
    let checked = ledger.documents().iter().filter(|document| is_checked(document, period));
    checked.filter(|document| vouchers::is_looked_into(document)).map(Document::key).collect()
}

pub fn findings(inputs: &CheckInputs, period: Period) -> Vec<Finding> {
    let claims: Vec<&Document> = inputs.ledger.documents().iter().filter(|document| document.is_claim()).collect();
    let checked: Vec<&Document> = claims.iter().copied().filter(|document| is_checked(document, period)).collect();
    let mut findings = Vec::new();
    for document in &checked {
        findings.extend(unfinished::leftover_draft(document));
        findings.extend(unfinished::missing_file(document));
        findings.extend(tax_rules::check(document, inputs));
        findings.extend(vouchers::queries(document, inputs));
        findings.extend(vouchers::self_made_receipt(document));
    }
    let unassigned =
        inputs.unassigned.iter().filter(|(unassigned, _)| period.contains(Some(unassigned.transaction.date)));
    findings.extend(unassigned.map(|(unassigned, category)| Finding::of_transaction(unassigned, *category)));
    findings.extend(duplicates::find(&claims, period));
    findings.extend(subscriptions::missing_months(&claims, period, inputs.today));
    findings.extend(numbers::gaps(&claims, period));
    findings.extend(vat_ids::invalid(&checked, inputs.parties));
    findings.extend(inputs.cash_books.iter().filter_map(|book| cash::below_zero(book, period.from)));
    findings.sort_by(|one, other| one.rank().cmp(&other.rank()));
    findings
}
