//! The log's lines folded into one entry per request or batch step.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::books::{RecordRef, ReferenceId};

#[derive(Debug, Default)]
pub struct History {
    entries: Vec<HistoryEntry>,
    /// Where the entry of each call and step is.
    places: HashMap<(String, Option<usize>), usize>,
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
    /// What it was meant to change, whether or not it did.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub records: Vec<RecordRef>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    pub removed: Option<Value>,
    pub client: Option<String>,
    #[serde(skip)]
    pub account: Option<String>,
    pub call_id: String,
    /// A batch whose steps have entries of their own.
    #[serde(skip)]
    told_by_steps: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line {
    ts: Timestamp,
    event: String,
    call_id: String,
    tool: String,
    step: Option<usize>,
    account: Option<String>,
    client: Option<String>,
    grant: Option<String>,
    os_user: Option<String>,
    preview: Option<Action>,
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
struct Action {
    action: String,
}

impl HistoryEntry {
    const INTERRUPTED: &str = "interrupted";

    /// Set where the log cannot say whether the write landed.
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

    fn take_in(&mut self, line: Line) {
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
        self.removed = line.removed.or(self.removed.take()).filter(|_| self.outcome != "failed");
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
        super::for_each_line(path, |_, line| history.add(line))?;
        Ok(history)
    }

    pub(super) fn of(only: Option<ReferenceId>, lines: impl Iterator<Item = Vec<u8>>) -> Self {
        let mut history = Self::empty(only);
        lines.for_each(|line| history.add(&line));
        history
    }

    /// Oldest first.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &HistoryEntry> {
        self.entries.iter().filter(|entry| !entry.told_by_steps)
    }

    fn add(&mut self, raw: &[u8]) {
        let Ok(line) = serde_json::from_slice::<Line>(raw) else {
            let line: Value = serde_json::from_slice(raw).unwrap_or_default();
            self.unreadable_lines +=
                usize::from(!line["event"].as_str().is_some_and(|event| event.starts_with("file_")));
            return;
        };
        if self.only_account.is_some() && line.account != self.only_account {
            return;
        }
        if let Some(batch) = self.places.get(&(line.call_id.clone(), None)).filter(|_| line.step.is_some()) {
            self.entries[*batch].told_by_steps = true;
        }
        // Once a write has left, only its outcome may change its entry. Any later line gets its own.
        let key = (line.call_id.clone(), line.step);
        let is_outcome = matches!(line.event.as_str(), "executed" | "failed");
        if self.places.get(&key).map(|place| &self.entries[*place]).is_some_and(|entry| {
            entry.approval.is_some() && !(is_outcome && entry.outcome == HistoryEntry::INTERRUPTED)
        }) {
            self.places.remove(&key);
        }
        let place = *self.places.entry(key).or_insert_with(|| {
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
                told_by_steps: false,
            });
            self.entries.len() - 1
        });
        self.entries[place].take_in(line);
    }
}
