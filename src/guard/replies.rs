//! What a call is told about a request, whether this process has run it or the journal tells of it.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::cause::Cause;
use super::journal::StoredRequest;
use super::report::{StepReport, StepStatus, ToolReply};
use crate::books::Day;
use crate::error::{Error, ErrorKind, Outcome};

/// Why a request ended in a no.
#[derive(Clone, Copy)]
pub(super) enum Decline {
    Refused,
    /// The same request was refused just before, so nobody was asked.
    RefusedBefore,
    Unanswered,
    Withdrawn(Cause),
}

impl Decline {
    pub fn rule(self) -> &'static str {
        match self {
            Self::Refused | Self::RefusedBefore => "not_approved",
            Self::Unanswered | Self::Withdrawn(_) => "unanswered",
        }
    }

    pub fn reply(self) -> ToolReply {
        let what_happened = match self {
            Self::Refused => "The user refused this.",
            Self::RefusedBefore => {
                "The user has just refused this, and was not asked again. That lasts for a minute after a refusal."
            }
            Self::Unanswered => "The user did not answer, or the approval was no longer valid.",
            Self::Withdrawn(cause) => &format!("The user had not decided yet. {}", cause.sentence()),
        };
        let message = format!("{what_happened} Nothing was changed.");
        ToolReply::ok(json!({"status": "declined", "reason": self.rule(), "message": message}))
    }
}

pub(super) fn pending(reference: &str, where_to_decide: &str) -> ToolReply {
    ToolReply::ok(json!({
        "status": "approval_pending",
        "reference": reference,
        "message": format!("Nothing has happened yet. {where_to_decide} Tell the user the reference. Approving carries \
                            it out; once they have decided, call sevdesk_resume with it for the outcome."),
    }))
}

pub(super) fn running(request: &StoredRequest, reports: &[StepReport]) -> ToolReply {
    let mut body =
        if request.is_batch { batch_body("running", &request.tools, reports) } else { json!({"status": "running"}) };
    body["reference"] = json!(request.reference);
    body["message"] =
        json!("The work goes on. Call sevdesk_resume with the reference for the outcome; nothing will run twice.");
    ToolReply::ok(body)
}

pub(super) fn finished(request: &StoredRequest, reports: &[StepReport]) -> ToolReply {
    match reports {
        [only] if !request.is_batch => only.clone().into_reply(),
        _ => finished_batch(&request.tools, reports),
    }
}

/// Adds to an outcome that is fetched later when it happened.
pub(super) fn dated(mut reply: ToolReply, at: Timestamp, was_written_again: bool) -> ToolReply {
    reply.body["finishedAt"] = json!(Day::format_berlin_time(at));
    if reply.body["message"].is_null() {
        let since =
            if was_written_again { " Its records have been changed again since, so read them anew." } else { "" };
        reply.body["message"] =
            json!(format!("This is the outcome as of `finishedAt`; this call sent nothing.{since}"));
    }
    reply
}

/// `reports` may be shorter than `tools` while the batch is running.
fn batch_body(status: &str, tools: &[String], reports: &[StepReport]) -> Value {
    let count = |status| reports.iter().filter(|report| report.status == status).count();
    json!({
        "status": status,
        "succeeded": count(StepStatus::Done),
        "failed": count(StepStatus::Failed),
        "unknown": count(StepStatus::Unknown),
        "notRun": count(StepStatus::NotRun),
        "items": tools.iter().zip(reports).map(|(tool, report)| report.as_batch_item(tool)).collect::<Vec<_>>(),
    })
}

fn finished_batch(tools: &[String], reports: &[StepReport]) -> ToolReply {
    if reports.iter().any(|report| report.status == StepStatus::Done) {
        return ToolReply::ok(batch_body("done", tools, reports));
    }
    let is_in_doubt = reports.iter().any(|report| report.status == StepStatus::Unknown);
    let kind = reports.iter().find_map(|report| report.error.as_ref()).map_or(ErrorKind::Aborted, |error| error.kind);
    let error = Error::new(kind, "No step of the batch succeeded. `items` gives the reason for each.");
    let outcome = if is_in_doubt {
        Outcome::Unknown
    } else if reports.iter().any(|report| !report.affected.is_empty()) {
        Outcome::PartlyApplied
    } else {
        Outcome::NotApplied
    };
    let mut body = batch_body("failed", tools, reports);
    body["error"] = json!(error.with_outcome(outcome));
    body["affected"] = json!(reports.iter().flat_map(|report| &report.affected).collect::<Vec<_>>());
    ToolReply { body, is_error: true }
}
