//! The results of writes, in the shapes that the model receives.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::cause::Cause;
use super::preview::Difference;
use crate::books::RecordRef;
use crate::error::{Error, ErrorKind, Outcome};

/// The result of any tool.
#[derive(Debug, Clone)]
pub struct ToolReply {
    pub body: Value,
    pub is_error: bool,
}

impl ToolReply {
    pub fn ok(body: Value) -> Self {
        Self { body, is_error: false }
    }

    pub fn error(error: &Error) -> Self {
        Self { body: json!({ "error": error }), is_error: true }
    }

    /// Builds the reply for a write that failed before anything was sent.
    pub fn nothing_sent(error: Error) -> Self {
        StepReport::failure(error.with_outcome(Outcome::NotApplied), Vec::new()).into_reply()
    }

    /// Builds the reply for a batch that failed its checks. Each problem comes with its step's number, counted from 1.
    pub fn batch_refused(problems: Vec<(usize, Error)>) -> Self {
        let kind = if problems.iter().all(|(_, error)| error.kind == problems[0].1.kind) {
            problems.first().map(|(_, error)| error.kind)
        } else {
            None
        };
        let listed: Vec<String> = problems.iter().map(|(step, error)| format!("Step {step}: {error}")).collect();
        let message = format!(
            "Nobody was asked and nothing was sent. Fix or drop these steps and send the batch again. {}",
            listed.join(" ")
        );
        let mut reply = Self::nothing_sent(Error::new(kind.unwrap_or(ErrorKind::Validation), message));
        reply.body["problems"] = problems
            .iter()
            .map(|(step, error)| json!({"step": step, "kind": error.kind, "detail": error.detail}))
            .collect();
        reply
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepStatus {
    Done,
    Failed,
    Unknown,
    NotRun,
}

#[derive(Debug, Clone, Serialize)]
pub struct StepReport {
    pub status: StepStatus,
    pub error: Option<Error>,
    pub affected: Vec<RecordRef>,
    pub record: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Why the guard itself did not run the step.
    #[serde(skip)]
    pub cause: Option<Cause>,
    /// What had changed, if that is the cause.
    #[serde(skip)]
    pub differences: Vec<Difference>,
    /// It is `None` if the records were not read back.
    #[serde(skip)]
    pub(super) states: Option<RecordStates>,
}

/// The hash of each main record as it was read back, by which a later call can tell whether it is still so.
pub(super) type RecordStates = Vec<(RecordRef, String)>;

impl StepReport {
    pub(super) fn new(status: StepStatus) -> Self {
        Self {
            status,
            error: None,
            affected: Vec::new(),
            record: None,
            warnings: Vec::new(),
            cause: None,
            differences: Vec::new(),
            states: None,
        }
    }

    pub fn may_have_changed_anything(&self) -> bool {
        matches!(self.status, StepStatus::Done | StepStatus::Unknown) || !self.affected.is_empty()
    }

    pub(super) fn failure(mut error: Error, affected: Vec<RecordRef>) -> Self {
        if !affected.is_empty() {
            error.message += " The records in `affected` were changed before that.";
            if matches!(error.outcome, Some(Outcome::NotApplied | Outcome::RefusedInsideSuccess)) {
                error.outcome = Some(Outcome::PartlyApplied);
            }
        }
        let status = if matches!(error.outcome, Some(Outcome::Unknown | Outcome::UnknownMidway)) {
            StepStatus::Unknown
        } else {
            StepStatus::Failed
        };
        Self { error: Some(error), affected, ..Self::new(status) }
    }

    pub(super) fn not_run(reason: Error) -> Self {
        Self { error: Some(reason.with_outcome(Outcome::NotApplied)), ..Self::new(StepStatus::NotRun) }
    }

    pub(super) fn not_run_because(cause: Cause) -> Self {
        Self { cause: Some(cause), ..Self::not_run(cause.error()) }
    }

    pub(super) fn into_reply(self) -> ToolReply {
        match &self.error {
            None => ToolReply::ok(json!(self)),
            Some(error) => {
                let warnings = (!self.warnings.is_empty()).then_some(&self.warnings);
                ToolReply {
                    body: json!({"error": error, "affected": self.affected, "warnings": warnings}),
                    is_error: true,
                }
            }
        }
    }

    /// Keeps only the main fields of the record, because twenty-five whole records would not fit into one result.
    pub(super) fn as_batch_item(&self, tool: &str) -> Value {
        const KEPT_FIELDS: [&str; 15] = [
            "id",
            "number",
            "name",
            "type",
            "contact",
            "status",
            "gross",
            "open",
            "foreign",
            "recurring",
            "reminderLevel",
            "reminderTotal",
            "currency",
            "accounts",
            "link",
        ];
        let mut item = json!({ "tool": tool });
        if let (Some(fields), Value::Object(report)) = (item.as_object_mut(), json!(self)) {
            fields.extend(report);
        }
        if self.cause == Some(Cause::LeftOut) {
            item["leftOut"] = true.into();
        }
        if let Some(record) = item["record"].as_object_mut() {
            record.retain(|key, _| KEPT_FIELDS.contains(&key.as_str()));
        }
        item
    }
}
