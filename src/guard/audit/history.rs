//! Summarizes the log's lines as one entry for each request or batch step.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::chain::for_each_line;
use crate::books::{RecordRef, ReferenceId};

#[derive(Debug, Default)]
pub struct History {
    entries: Vec<HistoryEntry>,
    /// The index in `entries` for each call id and step.
    entry_indexes: HashMap<(String, Option<usize>), usize>,
    pub unreadable_lines: usize,
    only_account: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HistoryEntry {
    #[serde(skip)]
    pub at: Timestamp,
    pub tool: String,
    pub step: Option<usize>,
    pub action: Option<String>,
    pub outcome: &'static str,
    pub reason: Option<String>,
    pub approval: Option<String>,
    pub approved_by: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub affected: Vec<RecordRef>,
    /// The records that the call was meant to change, whether or not it did.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub records: Vec<RecordRef>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    pub removed: Option<Value>,
    pub client: Option<String>,
    #[serde(skip)]
    pub account: Option<String>,
    pub call_id: String,
    /// Is true for a batch whose steps have entries of their own, which are shown in its place.
    #[serde(skip)]
    has_step_entries: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LogLine {
    ts: Timestamp,
    event: String,
    call_id: String,
    tool: String,
    step: Option<usize>,
    account: Option<String>,
    client: Option<String>,
    grant: Option<String>,
    os_user: Option<String>,
    preview: Option<LoggedPreview>,
    action: Option<String>,
    decision: Option<String>,
    approval: Option<String>,
    rule: Option<String>,
    reason: Option<String>,
    error: Option<String>,
    outcome: Option<String>,
    affected: Option<Vec<RecordRef>>,
    records: Option<Vec<RecordRef>>,
    warnings: Option<Vec<String>>,
    #[serde(alias = "removing")]
    removed: Option<Value>,
}

#[derive(Deserialize)]
struct LoggedPreview {
    action: String,
}

impl HistoryEntry {
    const INTERRUPTED: &str = "interrupted";

    /// Returns a warning if the log cannot say whether the write was applied.
    pub fn warning(&self) -> Option<&'static str> {
        match self.outcome {
            Self::INTERRUPTED => Some(
                "No outcome was logged: the server stopped in mid-write, or is still at it. The change may have \
                 landed. Check the record in sevDesk.",
            ),
            "unknown" => Some("sevDesk's answer was lost. The change may have landed. Check the record in sevDesk."),
            _ => None,
        }
    }

    fn update_from(&mut self, line: LogLine) {
        self.at = line.ts;
        self.outcome = match line.event.as_str() {
            "dry_run" => "dry_run",
            "refused" => "refused",
            "confirmation_requested" => "asked",
            "confirmation_refused" => "approval_refused",
            "approval_decided" if line.decision.as_deref() == Some("approved") => "approved_not_run",
            "approval_decided" | "declined" => "declined",
            "executing" => Self::INTERRUPTED,
            "executed" => "done",
            "failed" if line.outcome.as_deref() == Some("unknown") => "unknown",
            "failed" => "failed",
            _ => self.outcome,
        };
        self.reason = line.rule.or(line.reason).or(line.error);
        self.action = line.action.or(line.preview.map(|preview| preview.action)).or(self.action.take());
        self.affected = line.affected.unwrap_or_default();
        self.warnings = line.warnings.unwrap_or_default();
        if let Some(records) = line.records {
            self.records = records;
        }
        self.removed = if self.outcome == "failed" { None } else { line.removed.or(self.removed.take()) };
        if let Some(approval) = line.approval {
            let person = match (line.grant, line.os_user) {
                (Some(grant), _) => format!("a user of this account (grant {grant})"),
                (None, Some(name)) => format!("the person signed in as {name}"),
                (None, None) => "the person at this computer".to_owned(),
            };
            self.approved_by = Some(match approval.as_str() {
                "browser" => format!("{person}, on the approval page"),
                "elicit" => format!("{person}, in the client's dialog"),
                "confirmation_off" => "nobody: confirmation was switched off".to_owned(),
                _ => "nobody was asked: this kind of change was switched on beforehand".to_owned(),
            });
            self.approval = Some(approval);
        }
    }
}

impl History {
    fn empty(only: Option<ReferenceId>) -> Self {
        Self { only_account: only.map(|account| account.to_string()), ..Self::default() }
    }

    pub fn read(path: &Path, only: Option<ReferenceId>) -> io::Result<Self> {
        let mut history = Self::empty(only);
        for_each_line(path, |_, line| history.add(line))?;
        Ok(history)
    }

    pub(super) fn of(only: Option<ReferenceId>, lines: impl Iterator<Item = Vec<u8>>) -> Self {
        let mut history = Self::empty(only);
        for line in lines {
            history.add(&line);
        }
        history
    }

    /// Returns the entries, oldest first.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &HistoryEntry> {
        self.entries.iter().filter(|entry| !entry.has_step_entries)
    }

    fn add(&mut self, raw: &[u8]) {
        let Ok(line) = serde_json::from_slice::<LogLine>(raw) else {
            let line: Value = serde_json::from_slice(raw).unwrap_or_default();
            // The lines about uploads and downloads belong to no request, and are not faults.
            let is_file_event = line["event"].as_str().is_some_and(|event| event.starts_with("file_"));
            if !is_file_event {
                self.unreadable_lines += 1;
            }
            return;
        };
        if self.only_account.is_some() && line.account != self.only_account {
            return;
        }
        if line.step.is_some()
            && let Some(batch) = self.entry_indexes.get(&(line.call_id.clone(), None))
        {
            self.entries[*batch].has_step_entries = true;
        }
        // Once a write has been sent, only its outcome may change its entry. Any other later line starts a new entry.
        let key = (line.call_id.clone(), line.step);
        let is_outcome = matches!(line.event.as_str(), "executed" | "failed");
        if let Some(&index) = self.entry_indexes.get(&key) {
            let entry = &self.entries[index];
            let was_sent = entry.approval.is_some();
            let completes_entry = is_outcome && entry.outcome == HistoryEntry::INTERRUPTED;
            if was_sent && !completes_entry {
                self.entry_indexes.remove(&key);
            }
        }
        let index = *self.entry_indexes.entry(key).or_insert_with(|| {
            self.entries.push(HistoryEntry {
                at: line.ts,
                tool: line.tool.clone(),
                step: line.step,
                action: None,
                outcome: "asked",
                reason: None,
                approval: None,
                approved_by: None,
                affected: Vec::new(),
                records: Vec::new(),
                warnings: Vec::new(),
                removed: None,
                client: line.client.clone(),
                account: line.account.clone(),
                call_id: line.call_id.clone(),
                has_step_entries: false,
            });
            self.entries.len() - 1
        });
        self.entries[index].update_from(line);
    }
}
