//! One write in the journal, and what an account's writes say about a new one.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::books::RecordRef;
use crate::digest::sha256_hex;
use crate::guard::change::Footprint;
use crate::guard::report::{StepReport, StepStatus};

const REPEAT_WINDOW: SignedDuration = SignedDuration::from_mins(10);
/// How long we remember the e-mail addresses and IBANs that were put on contacts, and the files that were attached.
const RETENTION_OF_DETAILS: SignedDuration = SignedDuration::from_hours(90 * 24);

/// A write that was applied, or may have been. It is stored in a file, so its keys must not change.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct EarlierWrite {
    call: String,
    #[serde(default)]
    effect: Option<String>,
    pub at: Timestamp,
    pub done: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partly_applied: bool,
    /// The records that the write changed or, while its outcome is unknown, was meant to change.
    pub affected: Vec<RecordRef>,
    /// The hashes of the e-mail addresses and IBANs that the write put on a contact.
    #[serde(rename = "planted", default, skip_serializing_if = "Vec::is_empty")]
    contact_details: Vec<String>,
    /// The hash of the file that the write attached to its first record.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    upload: Option<String>,
    /// The documents on which a payment of this write still stands.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pays: Vec<RecordRef>,
    /// The write created its first record.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    creates: bool,
    /// The write has been taken back, so doing it again is no repeat.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    undone: bool,
    /// This is no write. It stands for lines that could not be read, which were written no later than `at`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    damaged: bool,
    #[serde(skip)]
    pub(super) age: SignedDuration,
}

fn contact_detail_hash(value: &str) -> String {
    sha256_hex(value.to_lowercase().replace(' ', ""))
}

impl EarlierWrite {
    /// Describes a write that is about to be sent, whose outcome is therefore unknown.
    pub(super) fn begun(call: &str, footprint: &Footprint) -> Self {
        Self {
            call: call.to_owned(),
            effect: footprint.effect_hash.clone(),
            at: Timestamp::now(),
            affected: footprint.records.clone(),
            contact_details: footprint.sets_contact_details.iter().map(|value| contact_detail_hash(value)).collect(),
            upload: footprint.attachment_hash.clone(),
            pays: footprint.pays.clone(),
            creates: footprint.effect_hash.is_some() && footprint.pays.is_empty() && footprint.recipients.is_empty(),
            ..Self::default()
        }
    }

    pub(super) fn damage(at: Timestamp) -> Self {
        Self { at, damaged: true, ..Self::default() }
    }

    pub(super) fn end(&mut self, report: &StepReport) {
        self.at = Timestamp::now();
        (self.done, self.partly_applied) = (report.status == StepStatus::Done, report.status == StepStatus::Failed);
        if self.has_known_outcome() {
            self.affected = report.affected.clone();
            self.pays.retain(|document| report.affected.contains(document));
        }
    }

    fn has_known_outcome(&self) -> bool {
        self.done || self.partly_applied
    }

    /// Whether none of its payments stands any more. A payment with an unknown outcome may yet land, so it counts on.
    fn loses_all_payments(&self, later: &Footprint) -> bool {
        let is_gone = |document| later.unpaid.contains(document);
        self.has_known_outcome() && !self.pays.is_empty() && self.pays.iter().all(is_gone)
    }

    /// Notes what a later write, which is done, has taken back of this one.
    pub(super) fn note_undoing(&mut self, later: &Footprint) {
        let is_removed = |record| (later.removal.is_some() || later.cancels) && later.records.contains(record);
        self.undone |=
            self.loses_all_payments(later) || (self.creates && self.affected.first().is_some_and(is_removed));
        if self.has_known_outcome() {
            self.pays.retain(|document| !later.unpaid.contains(document));
        }
    }

    pub(super) fn is_recent(&self) -> bool {
        self.age < REPEAT_WINDOW
    }

    pub(super) fn is_worth_keeping(&self) -> bool {
        let has_details = !self.contact_details.is_empty() || self.upload.is_some() || self.damaged;
        self.is_recent() || (has_details && self.age < RETENTION_OF_DETAILS)
    }
}

/// The recent writes of one account, oldest first, as they were when they were loaded.
pub struct AccountWrites(pub(super) Vec<EarlierWrite>);

impl AccountWrites {
    fn recent(&self) -> impl DoubleEndedIterator<Item = &EarlierWrite> {
        self.0.iter().filter(|entry| entry.is_recent())
    }

    /// When the assistant last put this e-mail address or IBAN on a contact.
    pub fn contact_detail_set_at(&self, value: &str) -> Option<Timestamp> {
        let hash = contact_detail_hash(value);
        self.0.iter().rfind(|entry| entry.contact_details.contains(&hash)).map(|entry| entry.at)
    }

    pub fn attachments(&self) -> impl Iterator<Item = (String, RecordRef)> {
        self.0
            .iter()
            .filter(|entry| entry.done)
            .filter_map(|entry| entry.upload.clone().zip(entry.affected.first().cloned()))
    }

    /// Returns the write that this call would repeat, which had the same arguments or the same effect.
    pub fn repeated_by(&self, call: &str, footprint: &Footprint) -> Option<&EarlierWrite> {
        self.recent().rfind(|entry| {
            let is_same = entry.call == call || (entry.effect.is_some() && entry.effect == footprint.effect_hash);
            is_same && !entry.undone && !entry.loses_all_payments(footprint)
        })
    }

    pub fn has_unknown_outcome_for(&self, footprint: &Footprint) -> bool {
        self.recent()
            .filter(|entry| !entry.has_known_outcome())
            .any(|entry| entry.affected.iter().any(|record| footprint.records.contains(record)))
    }

    /// A write with an unknown outcome does not count, because it may be the very one that a crash cut off.
    pub fn has_write_since(&self, since: Timestamp, records: &[RecordRef]) -> bool {
        let mut applied = self.0.iter().filter(|entry| entry.has_known_outcome());
        applied.any(|entry| entry.at > since && entry.affected.iter().any(|record| records.contains(record)))
    }

    /// Whether the lost lines of a damaged journal may include a write that a new one would repeat.
    pub fn may_lack_recent_writes(&self) -> bool {
        self.recent().any(|entry| entry.damaged)
    }

    /// Whether they may include an e-mail address or IBAN that the assistant put on a contact.
    pub fn may_lack_contact_details(&self) -> bool {
        self.0.iter().any(|entry| entry.damaged)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Most keys are optional, so a renamed one would be dropped without an error.
    #[test]
    fn a_line_of_the_first_format_is_read_whole() {
        let line = serde_json::json!({
            "call": "aa", "effect": "bb", "at": "2026-06-15T10:00:00Z", "done": false, "partly_applied": true,
            "affected": [{"objectName": "Contact", "id": "7"}], "planted": ["cc"], "upload": "dd",
        });
        let write: EarlierWrite = serde_json::from_value(line.clone()).expect("a write");
        assert_eq!(serde_json::to_value(write).expect("JSON"), line);
    }
}
