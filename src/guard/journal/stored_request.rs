//! What the journal knows of a request whose outcome no call may be waiting for.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::books::RecordRef;
use crate::error::{Error, ErrorKind, Outcome};
use crate::guard::cause::Cause;
use crate::guard::report::{RecordStates, StepReport, StepStatus};

/// It is stored in a file, so its keys must not change.
#[derive(Clone, Serialize, Deserialize)]
pub struct StoredRequest {
    pub reference: String,
    pub grant: Option<String>,
    pub args_hash: String,
    pub preview_hash: String,
    /// The tool of each step.
    pub tools: Vec<String>,
    pub is_batch: bool,
    /// The existing records that it is about.
    pub records: Vec<RecordRef>,
    /// The indexes of the steps that the user left out.
    pub left_out: BTreeSet<usize>,
    pub stage: StoredStage,
    /// When it reached that stage.
    pub at: Timestamp,
    /// A call has been told how it ended.
    pub fetched: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredStage {
    Asked,
    Running(Vec<StoredStep>),
    Finished(Vec<StoredStep>),
    Refused,
    Expired,
    Withdrawn(Cause),
    /// Holds the reference of the question that was asked in its place.
    Outdated(String),
}

/// The outcome of a step without its texts, which may hold business data.
#[derive(Clone, Serialize, Deserialize)]
pub struct StoredStep {
    status: StepStatus,
    error: Option<ErrorKind>,
    cause: Option<Cause>,
    affected: Vec<RecordRef>,
    record_status: Option<String>,
    /// Earlier releases did not store it.
    #[serde(default)]
    record_link: Option<String>,
    has_warnings: bool,
    states: Option<RecordStates>,
}

impl StoredStep {
    pub fn of(report: &StepReport) -> Self {
        let of_record = |field: &str| Some(report.record.as_ref()?[field].as_str()?.to_owned());
        Self {
            status: report.status,
            error: report.error.as_ref().map(|error| error.kind),
            cause: report.cause,
            affected: report.affected.clone(),
            record_status: of_record("status"),
            record_link: of_record("link"),
            has_warnings: !report.warnings.is_empty(),
            states: report.states.clone(),
        }
    }

    pub fn report(&self) -> StepReport {
        let error = |message| Error::new(self.error.unwrap_or(ErrorKind::Aborted), message);
        let affected = self.affected.clone();
        let mut report = match (self.status, self.cause) {
            (StepStatus::Done, _) => {
                let record = affected
                    .first()
                    .map(|first| json!({"id": first.id, "status": self.record_status, "link": self.record_link}));
                StepReport { record, affected, ..StepReport::new(StepStatus::Done) }
            }
            (StepStatus::NotRun, Some(cause)) => StepReport::not_run_because(cause),
            (StepStatus::NotRun, None) => StepReport::not_run(error("It failed its last check, and was not sent.")),
            (StepStatus::Failed, _) => StepReport::failure(
                error("It failed. Look at the record before sending it again.").with_outcome(Outcome::NotApplied),
                affected,
            ),
            (StepStatus::Unknown, _) => StepReport::failure(
                error("It may have landed. Do not repeat it: look at the record first.").with_outcome(Outcome::Unknown),
                affected,
            ),
        };
        if self.has_warnings {
            report.warnings.push("It ended with a warning, which sevdesk_activity shows.".to_owned());
        }
        StepReport { states: self.states.clone(), ..report }
    }
}

impl StoredStage {
    pub fn has_ended(&self) -> bool {
        !matches!(self, Self::Asked | Self::Running(_))
    }
}

impl StoredRequest {
    /// Gives an unfinished request the end that it had when its process died. The step that was next may have been
    /// sent.
    pub(super) fn end_abruptly(&mut self) {
        self.stage = match self.stage.clone() {
            StoredStage::Asked => StoredStage::Withdrawn(Cause::Closed),
            StoredStage::Running(mut steps) => {
                let next = (steps.len()..).find(|index| !self.left_out.contains(index));
                for index in steps.len()..self.tools.len() {
                    steps.push(StoredStep::of(&if self.left_out.contains(&index) {
                        StepReport::not_run_because(Cause::LeftOut)
                    } else if Some(index) == next {
                        StepReport::new(StepStatus::Unknown)
                    } else {
                        StepReport::not_run_because(Cause::Closed)
                    }));
                }
                StoredStage::Finished(steps)
            }
            ended => ended,
        };
    }
}
