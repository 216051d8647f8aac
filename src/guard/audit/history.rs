//! Summarizes the log's lines as one entry for each request or batch step.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::chain::without_zero_bytes;
use super::lines::Snapshot;
use crate::books::RecordRef;

#[derive(Debug, Default)]
pub struct History {
    entries: Vec<HistoryEntry>,
    /// The index in `entries` for each call id and step.
    entry_indexes: HashMap<(String, Option<usize>), usize>,
    pub unreadable_lines: usize,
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
    /// How to finish a write that may have stopped half-way.
    pub to_finish: Option<String>,
    pub client: Option<String>,
    #[serde(skip)]
    pub account: Option<String>,
    /// The position of its first line. A later line has a higher one.
    #[serde(skip)]
    pub(super) position: u64,
    pub call_id: String,
    /// Is true for a batch whose steps have entries of their own, which are shown in its place.
    #[serde(skip)]
    has_step_entries: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LogLine {
    ts: Timestamp,
    event: String,
    pub call_id: String,
    tool: String,
    step: Option<usize>,
    pub account: Option<String>,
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
    to_finish: Option<String>,
    #[serde(alias = "removing")]
    removed: Option<Value>,
}

#[derive(Deserialize)]
struct LoggedPreview {
    action: String,
}

/// A line that is torn or damaged.
pub(super) struct Unreadable;

impl LogLine {
    /// Returns `None` for a line that belongs to no request, such as one about an upload.
    pub(super) fn parse(raw: &[u8]) -> Result<Option<Self>, Unreadable> {
        let raw = without_zero_bytes(raw);
        serde_json::from_slice(raw).map(Some).or_else(|_| {
            let line: Value = serde_json::from_slice(raw).unwrap_or_default();
            let is_of_no_request = line["event"].is_string() && line["callId"].is_null();
            if is_of_no_request { Ok(None) } else { Err(Unreadable) }
        })
    }

    /// Whether an earlier line of the same request must exist.
    pub(super) fn continues_request(&self) -> bool {
        let was_asked = matches!(self.approval.as_deref(), Some("browser" | "elicit"));
        was_asked || !matches!(self.event.as_str(), "dry_run" | "refused" | "confirmation_requested" | "executing")
    }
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

    /// Whether the write was sent and sevDesk turned it down, so that sending it again would not help.
    pub fn was_refused_by_sevdesk(&self) -> bool {
        self.outcome == "failed" && self.approval.is_some() && self.reason.as_deref() == Some("validation")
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
        let may_be_half_done = self.warning().is_some() || (self.outcome == "failed" && !self.affected.is_empty());
        self.to_finish = line.to_finish.or(self.to_finish.take()).filter(|_| may_be_half_done);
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
    pub fn read(path: &Path) -> io::Result<Self> {
        let mut history = Self::default();
        for (position, raw) in (0..).zip(Snapshot::open(path)?.oldest_first()) {
            match LogLine::parse(&raw?) {
                Ok(Some(line)) => history.add(position, line),
                Ok(None) => {}
                Err(Unreadable) => history.unreadable_lines += 1,
            }
        }
        Ok(history)
    }

    /// Returns the entries, oldest first.
    pub fn into_entries(self) -> impl Iterator<Item = HistoryEntry> {
        self.entries.into_iter().filter(|entry| !entry.has_step_entries)
    }

    pub(super) fn add(&mut self, position: u64, line: LogLine) {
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
                to_finish: None,
                client: line.client.clone(),
                account: line.account.clone(),
                call_id: line.call_id.clone(),
                position,
                has_step_entries: false,
            });
            self.entries.len() - 1
        });
        self.entries[index].update_from(line);
    }
}
