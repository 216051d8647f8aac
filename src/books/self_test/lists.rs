//! Whether sevDesk's lists can be read, hold only values that we know, and count and filter as we think.

use super::finding::{Finding, Tally};
use super::{Evidence, ReadResult, UnreadReason};
use crate::books::{BankAccountKind, DocumentKind, DocumentType, RecordRef, Status, TransactionStatus};

/// No tool depends on these.
const OPTIONAL_LISTS: [&str; 2] = ["VatReport", "TaxRule"];
const EINVOICE_REFERENCES: [&str; 7] = ["CUSTOM", "BT-11", "BT-12", "BT-13", "BT-14", "BT-16", "BT-17"];

pub fn readable_rows(evidence: &Evidence) -> ReadResult<Finding> {
    let mut tally = Tally::default();
    for (name, list) in &evidence.lists {
        match list {
            Ok(list) => {
                tally.sound_many(name, list.rows - list.unreadable.len());
                for (id, cause) in &list.unreadable {
                    tally.fault(&format!("in {name}, {cause}"), id.map(|id| RecordRef::new(name, id)));
                }
            }
            Err(_) if OPTIONAL_LISTS.contains(name) => {}
            Err(unread @ (UnreadReason::Refused | UnreadReason::UnexpectedReply)) => {
                tally.fault(&format!("for {name}, {unread}"), None)
            }
            Err(unread) => tally.unread(name, *unread),
        }
    }
    for filed in evidence.returns.rows.iter().filter(|filed| filed.values.is_none()) {
        tally.fault("in VatReport, `reportingValues` holds no lines", RecordRef::new("VatReport", filed.id));
    }
    Ok(tally.finding("The lists are empty."))
}

pub fn known_codes(evidence: &Evidence) -> ReadResult<Finding> {
    let mut tally = evidence.tally_of(&DocumentKind::ALL);
    let mut count = |kind: &str, record: RecordRef, unknown: Vec<String>| {
        if unknown.is_empty() {
            tally.sound(&format!("{kind} with known codes"));
        }
        for code in &unknown {
            tally.fault(code, record.clone());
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
            tally.unread(name, unread);
        }
    }
    Ok(tally.finding("There is no document, transaction or bank account."))
}

pub fn counts(evidence: &Evidence) -> ReadResult<Finding> {
    let mut tally = Tally::default();
    for (name, list) in &evidence.lists {
        match list {
            Ok(list) if list.is_miscounted => {
                tally.fault(&format!("{name} gives other rows than its total counts"), None)
            }
            Ok(list) if list.has_total && list.rows > 0 => tally.sound("lists whose rows fit their total"),
            Ok(_) => {}
            Err(_) if OPTIONAL_LISTS.contains(name) => {}
            Err(unread) => tally.unread(name, *unread),
        }
    }
    Ok(tally.finding("No list gave both rows and a total."))
}

/// A filter that sevDesk ignores does no harm, as we check every row again. A filter that loses rows is a fault.
pub fn filters(evidence: &Evidence) -> ReadResult<Finding> {
    let mut tally = Tally::default();
    for (name, trial) in &evidence.filters {
        let trial = match trial {
            Ok(trial) => trial,
            Err(unread) => {
                tally.unread(name, *unread);
                continue;
            }
        };
        for (kind, id) in &trial.expected {
            if !trial.returned.contains(&(*kind, *id)) {
                tally.fault(&format!("{name} loses rows"), kind.reference(*id));
            } else if trial.has_rows_that_do_not_match {
                tally.sound(&format!("rows found by {name}, which also gives others"));
            } else {
                tally.sound(&format!("rows found by {name}"));
            }
        }
    }
    Ok(tally.finding("There is no document to filter for."))
}
