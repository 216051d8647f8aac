//! The lines of the log.

use std::sync::Arc;

use jiff::Timestamp;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::AuditLog;
use crate::books::{RecordRef, text};
use crate::digest::{random_hex, sha256_hex};
use crate::error::{ErrorKind, Outcome, Result};
use crate::files::UPLOAD_PREFIX;
use crate::guard::ask::Caller;
use crate::guard::change::{Removal, Submission};
use crate::guard::preview::Preview;
use crate::guard::ticket::Approval;
use crate::sevdesk::Reader;
use crate::tier::Tier;

/// Changes only when a field is removed or changes its meaning.
const FORMAT_VERSION: u8 = 1;
const LONGEST_STRING: usize = 20_000;

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Event<'a> {
    DryRun {
        preview: &'a Preview,
        preview_hash: &'a str,
    },
    Refused {
        rule: &'a str,
    },
    ConfirmationRequested {
        preview: &'a Preview,
        preview_hash: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        reference: Option<&'a str>,
        records: &'a [RecordRef],
    },
    ConfirmationRefused {
        reason: &'a str,
    },
    ApprovalDecided {
        decision: &'a str,
        reference: &'a str,
        preview_hash: &'a str,
    },
    Declined {
        rule: &'a str,
    },
    Executing {
        approval: Approval,
        preview_hash: &'a str,
        action: &'a str,
        records: &'a [RecordRef],
        /// So that the log says what was deleted even if no outcome follows.
        #[serde(skip_serializing_if = "Option::is_none")]
        removing: Option<&'a Removal>,
    },
    Executed {
        affected: &'a [RecordRef],
        #[serde(skip_serializing_if = "Option::is_none")]
        removed: Option<&'a Removal>,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        warnings: &'a [String],
    },
    Failed {
        error: ErrorKind,
        outcome: Outcome,
        affected: &'a [RecordRef],
    },
}

/// The log says what was deleted, and never holds the record itself.
impl Serialize for Removal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let summary = json!({
            "objectName": self.reference.object_name,
            "id": self.reference.id,
            "number": self.number,
            "date": self.day,
            "amount": self.amount,
            "contentHash": sha256_hex(self.record.to_string()),
        });
        summary.serialize(serializer)
    }
}

#[derive(Clone, Copy, Serialize)]
pub enum FileEvent {
    #[serde(rename = "file_received")]
    Received,
    #[serde(rename = "file_link_created")]
    LinkCreated,
    #[serde(rename = "file_downloaded")]
    Downloaded,
}

/// Never a file's name or content.
#[derive(Clone, Serialize)]
pub struct Transfer {
    pub reference: String,
    pub kind: &'static str,
    pub bytes: usize,
    pub sha256: String,
}

impl AuditLog {
    pub fn record_file(&self, event: FileEvent, transfer: &Transfer) -> Result<()> {
        let mut line = self.opening(json!(event), &Value::Null);
        line.extend(fields(json!(transfer)));
        self.append(line)
    }

    fn opening(&self, event: Value, known_account: &Value) -> Map<String, Value> {
        let mut line = fields(json!({"ts": format!("{:.3}", Timestamp::now()), "v": FORMAT_VERSION, "event": event}));
        if let Some(grant) = &self.grant {
            let account = grant.account.map(|account| account.to_string());
            let account = account.as_deref().or(known_account.as_str()).unwrap_or(&grant.id);
            line.extend(fields(json!({"account": account, "grant": grant.id})));
        }
        line
    }
}

/// Writes the lines of one request, from the question to the outcome.
#[derive(Clone)]
pub struct CallLog {
    audit: Arc<AuditLog>,
    /// Knows the token, to keep it out.
    sevdesk: Option<Reader>,
    shared: Map<String, Value>,
}

fn without_upload_ids(text: &str) -> String {
    let mut pieces = text.split(UPLOAD_PREFIX);
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |clean, piece| match piece.split_at_checked(32) {
        Some((id, rest)) if id.bytes().all(|byte| byte.is_ascii_hexdigit()) => format!("{clean}[upload]{rest}"),
        _ => format!("{clean}{UPLOAD_PREFIX}{piece}"),
    })
}

fn fields(object: Value) -> Map<String, Value> {
    match object {
        Value::Object(fields) => fields,
        _ => Map::new(),
    }
}

impl CallLog {
    pub fn new(
        audit: &Arc<AuditLog>,
        sevdesk: Option<&Reader>,
        caller: &Caller,
        tool: &str,
        tier: Tier,
        arguments: &Value,
        args_hash: String,
    ) -> Self {
        let shared = json!({
            "callId": random_hex::<8>(),
            "tool": tool,
            "tier": tier,
            "argsHash": args_hash,
            "args": arguments,
            "account": sevdesk.and_then(Reader::company_if_cached).map(|owner| owner.id),
            "client": caller.client,
            "canAsk": caller.offer.can_ask(),
            "osUser": std::env::var("USER").or_else(|_| std::env::var("USERNAME")).ok().filter(|_| audit.grant.is_none()),
            "version": env!("CARGO_PKG_VERSION"),
        });
        Self { audit: Arc::clone(audit), sevdesk: sevdesk.cloned(), shared: fields(shared) }
    }

    pub fn for_step(&self, submission: &Submission, index: usize) -> Self {
        let mut log = self.clone();
        if submission.is_batch {
            let call = &submission.calls[index];
            log.shared.extend(fields(json!({"tool": call.tool, "tier": call.tier, "argsHash": call.args_hash(), "args": call.arguments, "step": index + 1})));
        }
        log
    }

    pub fn record(&self, event: Event<'_>) -> Result<()> {
        let own = fields(json!(event));
        let mut line = self.audit.opening(own["event"].clone(), &self.shared["account"]);
        tracing::info!(event = line["event"].as_str(), tool = self.shared["tool"].as_str(), "guard");
        for (key, value) in own.into_iter().chain(self.shared.clone()) {
            line.entry(key).or_insert(value);
        }
        if matches!(event, Event::ApprovalDecided { .. }) {
            line.shift_remove("args");
        }
        self.audit.append(fields(self.fit_to_keep(Value::Object(line))))
    }

    /// For events after which nothing is sent, so that a failing log changes nothing.
    pub fn note(&self, event: Event<'_>) {
        let _ = self.record(event);
    }

    fn fit_to_keep(&self, value: Value) -> Value {
        let clean = |raw: &str| {
            let redacted = self.sevdesk.as_ref().map_or_else(|| raw.to_owned(), |sevdesk| sevdesk.redact(raw));
            text::truncate(&text::with_hidden_escaped(&without_upload_ids(&redacted)), LONGEST_STRING)
        };
        match value {
            Value::String(raw) => clean(&raw).into(),
            Value::Array(items) => items.into_iter().map(|item| self.fit_to_keep(item)).collect(),
            Value::Object(fields) => {
                Value::Object(fields.into_iter().map(|(key, inner)| (clean(&key), self.fit_to_keep(inner))).collect())
            }
            other => other,
        }
    }
}
