//! The events that the audit log records, with the fields of each.

use serde::{Serialize, Serializer};
use serde_json::json;

use crate::books::RecordRef;
use crate::digest::sha256_hex;
use crate::error::{ErrorKind, Outcome};
use crate::guard::approval::Approval;
use crate::guard::cause::Cause;
use crate::guard::change::Removal;
use crate::guard::preview::FlatPreview;
use crate::guard::report::StepReport;

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum AuditEvent<'a> {
    DryRun {
        preview: &'a FlatPreview,
        preview_hash: &'a str,
    },
    Refused {
        rule: &'a str,
    },
    ConfirmationRequested {
        preview: &'a FlatPreview,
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
        /// The numbers of the steps that the approval does not cover.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        left_out: Vec<usize>,
    },
    Declined {
        rule: &'a str,
    },
    Executing {
        approval: Approval,
        preview_hash: &'a str,
        action: &'a str,
        records: &'a [RecordRef],
        /// This is logged beforehand, so that the log says what was deleted even if no outcome follows.
        #[serde(skip_serializing_if = "Option::is_none")]
        removing: Option<&'a Removal>,
        #[serde(skip_serializing_if = "Option::is_none")]
        to_finish: Option<&'a str>,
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
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<Cause>,
    },
}

impl<'a> AuditEvent<'a> {
    pub(in crate::guard) fn of_failure(report: &'a StepReport) -> Self {
        let error = report.error.as_ref();
        Self::Failed {
            error: error.map_or(ErrorKind::Internal, |error| error.kind),
            outcome: error.and_then(|error| error.outcome).unwrap_or(Outcome::Unknown),
            affected: &report.affected,
            reason: report.cause,
        }
    }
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
            "contentHash": sha256_hex(self.whole_record().to_string()),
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

/// Describes an uploaded or downloaded file for the log, which never holds a file's name or content.
#[derive(Clone, Serialize)]
pub struct Transfer {
    pub reference: String,
    pub kind: &'static str,
    pub bytes: usize,
    pub sha256: String,
}
