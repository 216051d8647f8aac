//! Writes the lines of one request to the audit log, without the token or the ids of uploads.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::event::AuditEvent;
use super::log::{AuditLog, into_fields};
use crate::books::text;
use crate::digest::random_hex;
use crate::error::{Error, Outcome, Result};
use crate::files::UPLOAD_PREFIX;
use crate::guard::submission::Submission;
use crate::personal::Filter;
use crate::sevdesk::Reader;
use crate::tier::Tier;

const MAX_STRING_LENGTH: usize = 20_000;

/// What every line of a request says about the call.
pub struct LoggedCall<'a> {
    pub client: &'a str,
    pub can_ask: bool,
    pub tool: &'a str,
    pub tier: Tier,
    pub arguments: &'a Value,
    pub args_hash: String,
}

/// Writes the lines of one request, from the question to the outcome.
#[derive(Clone)]
pub struct CallLog {
    audit: Arc<AuditLog>,
    /// The reader knows the token, and is used to remove it from every line.
    sevdesk: Option<Reader>,
    shared_fields: Map<String, Value>,
}

impl CallLog {
    pub fn new(audit: &Arc<AuditLog>, sevdesk: Option<&Reader>, call: LoggedCall<'_>) -> Self {
        let LoggedCall { client, can_ask, tool, tier, arguments, args_hash } = call;
        // On a remote server, the user of the operating system is not the one who calls.
        let os_user =
            if audit.is_for_grant() { None } else { std::env::var("USER").or_else(|_| std::env::var("USERNAME")).ok() };
        let shared_fields = json!({
            "callId": random_hex::<8>(),
            "tool": tool,
            "tier": tier,
            "argsHash": args_hash,
            "args": arguments,
            "account": sevdesk.and_then(Reader::company_if_cached).map(|owner| owner.id),
            "client": client,
            "canAsk": can_ask,
            "osUser": os_user,
            "version": env!("CARGO_PKG_VERSION"),
        });
        Self { audit: Arc::clone(audit), sevdesk: sevdesk.cloned(), shared_fields: into_fields(shared_fields) }
    }

    pub fn client(&self) -> &str {
        self.shared_fields["client"].as_str().unwrap_or_default()
    }

    pub fn for_step(&self, submission: &Submission, index: usize) -> Self {
        let mut log = self.clone();
        if submission.is_batch {
            let call = &submission.calls[index];
            log.shared_fields.extend(into_fields(json!({
                "tool": call.tool,
                "tier": call.tier,
                "argsHash": call.args_hash(),
                "args": call.arguments,
                "step": index + 1,
            })));
        }
        log
    }

    pub fn record(&self, event: AuditEvent<'_>) -> Result<()> {
        let event_fields = into_fields(Filter::reveal(json!(event)));
        let mut line = self.audit.start_line(event_fields["event"].clone(), &self.shared_fields["account"]);
        tracing::info!(event = line["event"].as_str(), tool = self.shared_fields["tool"].as_str(), "guard");
        for (key, value) in event_fields.into_iter().chain(self.shared_fields.clone()) {
            line.entry(key).or_insert(value);
        }
        if matches!(event, AuditEvent::ApprovalDecided { .. }) {
            line.shift_remove("args");
        }
        self.audit.append(into_fields(self.sanitize(Value::Object(line))))
    }

    /// Records an event and ignores a failure. Use it only for events after which nothing is sent to sevDesk.
    pub fn record_best_effort(&self, event: AuditEvent<'_>) {
        let _ = self.record(event);
    }

    /// Logs that nothing was sent because of this error, and returns the error.
    pub fn unsent(&self, error: Error) -> Error {
        let outcome = Outcome::NotApplied;
        self.record_best_effort(AuditEvent::Failed { error: error.kind, outcome, affected: &[], reason: None });
        error
    }

    fn sanitize(&self, value: Value) -> Value {
        let clean = |raw: &str| {
            let redacted = self.sevdesk.as_ref().map_or_else(|| raw.to_owned(), |sevdesk| sevdesk.redact(raw));
            text::truncate(&text::with_hidden_escaped(&without_upload_ids(&redacted)), MAX_STRING_LENGTH)
        };
        match value {
            Value::String(raw) => clean(&raw).into(),
            Value::Array(items) => items.into_iter().map(|item| self.sanitize(item)).collect(),
            Value::Object(fields) => {
                Value::Object(fields.into_iter().map(|(key, inner)| (clean(&key), self.sanitize(inner))).collect())
            }
            other => other,
        }
    }
}

fn without_upload_ids(text: &str) -> String {
    let mut pieces = text.split(UPLOAD_PREFIX);
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |clean, piece| match piece.split_at_checked(32) {
        Some((id, rest)) if id.bytes().all(|byte| byte.is_ascii_hexdigit()) => format!("{clean}[upload]{rest}"),
        _ => format!("{clean}{UPLOAD_PREFIX}{piece}"),
    })
}
