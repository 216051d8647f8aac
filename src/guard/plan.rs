//! Executes the plan of one change, and works out from the reply and the read-back what became of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use async_trait::async_trait;

use super::change::{AppliedChange, Change, Footprint, SpellOut};
use super::report::{RecordStates, StepReport, StepStatus};
use crate::books::{DocumentKind, RecordRef};
use crate::digest::digest;
use crate::error::{Error, ErrorKind, Outcome};
use crate::sevdesk::{Reader, Writer};

/// A change with its plan, whatever their types are.
#[async_trait]
pub(super) trait ExecutablePlan: Send + Sync {
    fn hash(&self) -> String;

    /// Sends the change once, and finds out what became of it.
    async fn carry_out(&self, writer: &Writer, reader: &Reader, footprint: &Footprint) -> StepReport;
}

pub(super) struct ChangeWithPlan<C: Change> {
    pub change: Arc<C>,
    pub plan: C::Plan,
    pub spell_out: SpellOut,
}

#[async_trait]
impl<C: Change> ExecutablePlan for ChangeWithPlan<C> {
    fn hash(&self) -> String {
        digest(&self.plan)
    }

    async fn carry_out(&self, writer: &Writer, reader: &Reader, footprint: &Footprint) -> StepReport {
        let failure = self.change.execute(writer, &self.plan).await.err().map(self.spell_out);
        let confirmed = writer.affected();
        if let Some(error) = &failure
            && matches!(error.outcome, Some(Outcome::NotApplied | Outcome::UnknownMidway))
        {
            return self.failure_report(reader, footprint, error.clone(), confirmed).await;
        }
        // The cache lets the records' states be hashed without reading them again.
        let cached = reader.with_cache();
        match (self.change.read_back(&cached, &self.plan, &confirmed).await.map_err(self.spell_out), failure) {
            (Ok(Some(AppliedChange { record, affected, mut warnings })), failure) => {
                if failure.is_some() {
                    warnings.insert(
                        0,
                        "sevDesk's reply was an error or got lost, but reading back shows that the change landed. Do \
                         not repeat it."
                            .to_owned(),
                    );
                }
                StepReport {
                    record: serde_json::to_value(record).ok(),
                    states: states_of(&cached, &affected, footprint).await,
                    affected,
                    warnings,
                    ..StepReport::new(StepStatus::Done)
                }
            }
            (Err(error), None) => {
                let warning = format!(
                    "sevDesk confirmed the change, but the record could not be read back. Do not repeat it. {error}"
                );
                StepReport { affected: confirmed, warnings: vec![warning], ..StepReport::new(StepStatus::Done) }
            }
            (read_back, failure) => {
                let mut affected = self.change.partly_applied_records(reader, &self.plan).await.unwrap_or_default();
                affected.retain(|record| !confirmed.contains(record));
                let shows_no_change = read_back.is_ok() && affected.is_empty();
                let error = match failure {
                    Some(error) if error.outcome == Some(Outcome::RefusedInsideSuccess) && shows_no_change => error,
                    failure => unknown_outcome_error(failure),
                };
                self.failure_report(reader, footprint, error, [confirmed, affected].concat()).await
            }
        }
    }
}

impl<C: Change> ChangeWithPlan<C> {
    async fn failure_report(
        &self,
        reader: &Reader,
        footprint: &Footprint,
        mut error: Error,
        affected: Vec<RecordRef>,
    ) -> StepReport {
        let states = if affected.is_empty() { None } else { states_of(reader, &affected, footprint).await };
        let is_in_doubt = matches!(error.outcome, Some(Outcome::Unknown | Outcome::UnknownMidway));
        let Some(remaining_work) = self.change.remaining_work(reader, &self.plan, is_in_doubt).await else {
            return StepReport { states, ..StepReport::failure(error, affected) };
        };
        if remaining_work.last_request_was_applied {
            error.message = format!(
                "{} Reading back shows that this request landed. The later ones were not sent.",
                first_sentence(&error)
            );
            error.outcome = Some(Outcome::PartlyApplied);
        }
        let mut report = StepReport { states, ..StepReport::failure(error, affected) };
        if let Some(error) = &mut report.error {
            error.message = format!("{} {}", error.message, remaining_work.advice);
        }
        report
    }
}

/// Hashes the first record, and every document and contact, which are the ones that a read-back has read. A deleted
/// record needs no hash, because it stays deleted.
async fn states_of(reader: &Reader, affected: &[RecordRef], footprint: &Footprint) -> Option<RecordStates> {
    if footprint.removal.is_some() {
        return Some(Vec::new());
    }
    let documents = affected.iter().filter(|record| DocumentKind::of_record(record).is_some());
    let contacts = footprint.records.iter().filter(|record| record.object_name == "Contact");
    let records: BTreeSet<&RecordRef> = affected.first().into_iter().chain(documents).chain(contacts).collect();
    let mut states = Vec::new();
    for record in records.into_iter().chain(&footprint.further_state) {
        states.extend(reader.state_hash(record).await.ok()?.map(|hash| (record.clone(), hash)));
    }
    Some(states)
}

/// Returns the first sentence of an error, without the advice that follows it.
fn first_sentence(error: &Error) -> &str {
    error.message.split_inclusive(". ").next().unwrap_or_default().trim()
}

/// Builds the error for a write whose outcome is unknown. It keeps the kind of the cause and drops its advice,
/// because "try again" is wrong for a write that may have been applied.
fn unknown_outcome_error(cause: Option<Error>) -> Error {
    let cause = cause.unwrap_or_else(|| Error::new(ErrorKind::Server, "sevDesk reported success."));
    let first_sentence = first_sentence(&cause);
    let message = format!(
        "{first_sentence} Reading back did not show the change, but it may have landed or may yet land. Do not repeat \
         it: look at the record first."
    );
    Error { message, ..cause }.with_outcome(Outcome::Unknown)
}
