//! Whether sevDesk's lists can be read, hold only values that we know, and count and filter as we think.

use super::check_result::{CheckResult, Observations};
use super::{Evidence, ReadResult, UnreadReason};
use crate::books::{BankAccountKind, DocumentKind, DocumentType, RecordRef, Status, TransactionStatus};

/// No tool depends on these lists, so it is no fault if one of them cannot be read.
const OPTIONAL_LISTS: [&str; 2] = ["VatReport", "TaxRule"];
const EINVOICE_REFERENCES: [&str; 7] = ["CUSTOM", "BT-11", "BT-12", "BT-13", "BT-14", "BT-16", "BT-17"];

pub fn readable_rows(evidence: &Evidence) -> ReadResult<CheckResult> {
    let mut observations = Observations::default();
    for (name, list) in &evidence.lists {
        match list {
            Ok(list) => {
                observations.add_passed_many(name, list.rows - list.unreadable.len());
                for (id, cause) in &list.unreadable {
                    observations.add_fault(&format!("in {name}, {cause}"), id.map(|id| RecordRef::new(name, id)));
                }
            }
            Err(_) if OPTIONAL_LISTS.contains(name) => {}
            Err(unread @ (UnreadReason::Refused | UnreadReason::UnexpectedReply)) => {
                observations.add_fault(&format!("for {name}, {unread}"), None)
            }
            Err(unread) => observations.add_unread(name, *unread),
        }
    }
    for filed in evidence.returns.rows.iter().filter(|filed| filed.values.is_none()) {
        observations.add_fault("in VatReport, `reportingValues` holds no lines", RecordRef::new("VatReport", filed.id));
    }
    Ok(observations.into_result("The lists are empty."))
}

pub fn known_codes(evidence: &Evidence) -> ReadResult<CheckResult> {
    let mut observations = evidence.observations_for(&DocumentKind::ALL);
    let mut count = |kind: &str, record: RecordRef, unknown: Vec<String>| {
        if unknown.is_empty() {
            observations.add_passed(&format!("{kind} with known codes"));
        }
        for code in &unknown {
            observations.add_fault(code, record.clone());
        }
    };
    for document in evidence.ledger.documents().iter().chain(&evidence.orders) {
        let (codes, mut unknown) = (evidence.codes_of(&document.reference()), Vec::new());
        if document.status == Status::Unknown {
            unknown.push(format!("status {}", codes.status));
        }
        if document.r#type == DocumentType::Unknown {
            unknown.push(format!("type {}", codes.r#type));
        }
        match document.tax_rule {
            Some(rule) if rule.side().is_none() => unknown.push(format!("tax rule {}", rule.0)),
            None if document.is_claim() && document.status != Status::Draft && document.tax_set.is_none() => {
                unknown.push("a finished document without a tax rule".to_owned());
            }
            _ => {}
        }
        let reference = &codes.einvoice_reference;
        if reference.0.is_some() && !EINVOICE_REFERENCES.iter().any(|known| reference.is(known)) {
            unknown.push(format!("`einvoiceReference` {reference}"));
        }
        count("documents", document.reference(), unknown);
    }
    for transaction in &evidence.transactions.rows {
        let status = evidence.codes_of(&transaction.reference()).status;
        let unknown = (transaction.status == TransactionStatus::Unknown).then(|| format!("status {status}"));
        count("transactions", transaction.reference(), Vec::from_iter(unknown));
    }
    for account in &evidence.bank_accounts.rows {
        let record = RecordRef::new("CheckAccount", account.id);
        let r#type = evidence.codes_of(&record).r#type;
        let unknown = (account.kind == BankAccountKind::Unknown).then(|| format!("type {type}"));
        count("bank accounts", record, Vec::from_iter(unknown));
    }
    for (name, read) in [
        ("transactions", evidence.transactions.available_rows().err()),
        ("accounts", evidence.bank_accounts.available_rows().err()),
    ] {
        if let Some(unread) = read {
            observations.add_unread(name, unread);
        }
    }
    Ok(observations.into_result("There is no document, transaction or bank account."))
}

pub fn counts(evidence: &Evidence) -> ReadResult<CheckResult> {
    let mut observations = Observations::default();
    for (name, list) in &evidence.lists {
        match list {
            Ok(list) if list.is_miscounted => {
                observations.add_fault(&format!("{name} gives other rows than its total counts"), None)
            }
            Ok(list) if list.has_total && list.rows > 0 => observations.add_passed("lists whose rows fit their total"),
            Ok(_) => {}
            Err(_) if OPTIONAL_LISTS.contains(name) => {}
            Err(unread) => observations.add_unread(name, *unread),
        }
    }
    Ok(observations.into_result("No list gave both rows and a total."))
}

/// A filter that sevDesk ignores does no harm, as we check every row again. A filter that loses rows is a fault.
pub fn filters(evidence: &Evidence) -> ReadResult<CheckResult> {
    let mut observations = Observations::default();
    for (name, trial) in &evidence.filters {
        let trial = match trial {
            Ok(trial) => trial,
            Err(unread) => {
                observations.add_unread(name, *unread);
                continue;
            }
        };
        for (kind, id) in &trial.expected {
            if !trial.returned.contains(&(*kind, *id)) {
                observations.add_fault(&format!("{name} loses rows"), kind.reference(*id));
            } else if trial.has_rows_that_do_not_match {
                observations.add_passed(&format!("rows found by {name}, which also gives others"));
            } else {
                observations.add_passed(&format!("rows found by {name}"));
            }
        }
    }
    Ok(observations.into_result("There is no document to filter for."))
}
