//! The outcome of one check, and the counting that leads to it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::UnreadReason;
use crate::books::RecordRef;

/// These limits leave the owner enough to look at, and keep the report short.
const MAX_RECORDS_NAMED: usize = 3;
const MAX_FAULTS_NAMED: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SelfTestStatus {
    Passed,
    Failed,
    NotChecked,
}

#[derive(Debug)]
pub struct CheckResult {
    pub status: SelfTestStatus,
    pub message: String,
}

impl CheckResult {
    pub fn passed(message: impl Into<String>) -> Self {
        Self { status: SelfTestStatus::Passed, message: message.into() }
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self { status: SelfTestStatus::Failed, message: message.into() }
    }

    pub fn not_checked(message: impl Into<String>) -> Self {
        Self { status: SelfTestStatus::NotChecked, message: message.into() }
    }
}

impl From<UnreadReason> for CheckResult {
    fn from(unread: UnreadReason) -> Self {
        Self::not_checked(format!("What it needs was not read: {unread}."))
    }
}

/// What a check saw, case by case. Each description completes a list such as "Seen: … (3)".
#[derive(Default)]
pub struct Observations {
    passed: BTreeMap<String, usize>,
    faults: BTreeMap<String, Vec<Option<RecordRef>>>,
    unread: BTreeMap<String, UnreadReason>,
}

impl Observations {
    pub fn add_passed(&mut self, seen: &str) {
        self.add_passed_many(seen, 1);
    }

    pub fn add_passed_many(&mut self, seen: &str, count: usize) {
        if count > 0 {
            *self.passed.entry(seen.to_owned()).or_default() += count;
        }
    }

    pub fn add_fault(&mut self, seen: &str, record: impl Into<Option<RecordRef>>) {
        self.faults.entry(seen.to_owned()).or_default().push(record.into());
    }

    pub fn add(&mut self, outcome: Result<&str, &str>, record: RecordRef) {
        match outcome {
            Ok(seen) => self.add_passed(seen),
            Err(seen) => self.add_fault(seen, record),
        }
    }

    /// A part of the check could not be made, so it cannot pass.
    pub fn add_unread(&mut self, what: &str, cause: UnreadReason) {
        self.unread.insert(what.to_owned(), cause);
    }

    /// `nothing_to_see` is the reason if no case was counted.
    pub fn into_result(self, nothing_to_see: &str) -> CheckResult {
        let fault = |(seen, records): (&String, &Vec<Option<RecordRef>>)| {
            let named: Vec<String> =
                records.iter().flatten().take(MAX_RECORDS_NAMED).map(ToString::to_string).collect();
            match named.len() {
                0 => seen.clone(),
                count if count == records.len() => format!("{seen} ({})", named.join(", ")),
                count => format!("{seen} ({} and {} more)", named.join(", "), records.len() - count),
            }
        };
        let mut faults: Vec<String> = self.faults.iter().take(MAX_FAULTS_NAMED).map(fault).collect();
        if self.faults.len() > MAX_FAULTS_NAMED {
            faults.push(format!("{} further kinds of fault", self.faults.len() - MAX_FAULTS_NAMED));
        }
        let unread = self.unread.iter().map(|(what, cause)| format!("{what}, as {cause}")).collect();
        let passed = self.passed.iter().map(|(seen, count)| format!("{seen} ({count})")).collect();
        let sections: [(&str, Vec<String>); 3] = [("Found", faults), ("Not read", unread), ("Seen", passed)];
        let sentences = sections.iter().filter(|(_, items)| !items.is_empty());
        let message = sentences.map(|(label, items)| format!("{label}: {}.", items.join("; "))).collect::<Vec<_>>();
        if !self.faults.is_empty() {
            CheckResult::failed(message.join(" "))
        } else if !self.unread.is_empty() {
            CheckResult::not_checked(message.join(" "))
        } else if self.passed.is_empty() {
            CheckResult::not_checked(nothing_to_see)
        } else {
            CheckResult::passed(message.join(" "))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_check_passes_only_if_it_saw_something_and_missed_nothing() {
        use SelfTestStatus::*;
        for (passed, faults, has_unread, status, message) in [
            (0, 0, false, NotChecked, "There is none."),
            (2, 0, false, Passed, "Seen: good (2)."),
            (2, 0, true, NotChecked, "Not read: Voucher, as no requests were left. Seen: good (2)."),
            (0, 1, true, Failed, "Found: bad (Invoice 1). Not read: Voucher, as no requests were left."),
            (1, 5, false, Failed, "Found: bad (Invoice 1, Invoice 2, Invoice 3 and 2 more). Seen: good (1)."),
        ] {
            let mut observations = Observations::default();
            observations.add_passed_many("good", passed);
            for id in 1..=faults {
                observations.add_fault("bad", RecordRef::new("Invoice", id));
            }
            if has_unread {
                observations.add_unread("Voucher", UnreadReason::NoRequestsLeft);
            }
            let check_result = observations.into_result("There is none.");
            assert_eq!((check_result.status, check_result.message.as_str()), (status, message));
        }
    }
}
