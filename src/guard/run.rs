//! Carries out an approved ticket, in a task that outlives the call.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;

use super::Guard;
use super::audit::{CallLog, Event};
use super::capability::WriteCapability;
use super::change::WriteCall;
use super::check::{Checked, Objection};
use super::report::{StepReport, StepStatus};
use super::ticket::{Approval, Stage, Ticket};

use crate::error::{Error, ErrorKind, Outcome, Result};
use crate::settings::Offer;
use crate::sevdesk::{Reader, TokenSupply, Writer};
use crate::sync::lock;

struct Run {
    guard: Arc<Guard>,
    ticket: Arc<Ticket>,
    sevdesk: Reader,
    offer: Offer,
    approval: Approval,
    came_too_late: bool,
}

/// Why a step sent nothing.
enum Held {
    Outdated,
    ThisStep(Objection),
    /// No later step could fare better.
    AllSteps(Error),
}

impl Guard {
    pub(super) fn start_run(self: &Arc<Self>, ticket: Arc<Ticket>, sevdesk: Reader, offer: Offer, approval: Approval) {
        // Counted before the look, so that a shutdown either waits for this run or is seen by it.
        let _counted = self.runs.token();
        let run =
            Run { guard: Arc::clone(self), ticket, sevdesk, offer, approval, came_too_late: self.is_shutting_down() };
        self.runs.spawn(async move {
            let end = run.all_steps().await;
            run.ticket.advance(|_| Some(end));
        });
    }
}

impl Run {
    async fn all_steps(&self) -> Stage {
        let submission = &self.ticket.submission;
        let (second_user, mut stop) = match self.second_user().await {
            Ok(reader) => (reader, None),
            Err(error) => {
                log_unsent(&self.ticket.log, &error);
                (None, Some(error))
            }
        };
        let mut reports = Vec::new();
        for (index, call) in submission.calls.iter().enumerate() {
            if self.came_too_late || (index > 0 && self.guard.is_shutting_down()) {
                stop.get_or_insert_with(|| {
                    Error::new(ErrorKind::Aborted, "The server was shut down before this step.")
                });
            }
            if let Some(reason) = &stop {
                reports.push(StepReport::not_run(reason.clone()));
                continue;
            }
            let log = self.ticket.log.for_step(submission, index);
            let sender = second_user.as_ref().filter(|_| call.tier.is_binding()).unwrap_or(&self.sevdesk);
            let step =
                AssertUnwindSafe(self.step(call, &self.ticket.step_hashes[index], sender, &log)).catch_unwind().await;
            let report = match step {
                Ok(Ok(report)) => report,
                Ok(Err(Held::Outdated)) => {
                    log.note(Event::ConfirmationRefused { reason: "mismatch" });
                    if !submission.is_batch {
                        return Stage::Outdated;
                    }
                    StepReport::not_run(Error::new(
                        ErrorKind::Aborted,
                        "The record changed after the preview. Send this step again to get a new one.",
                    ))
                }
                Ok(Err(Held::ThisStep(Objection { rule, error }))) => {
                    match rule {
                        Some(rule) => log.note(Event::Refused { rule }),
                        None => log_unsent(&log, &error),
                    }
                    StepReport::not_run(error)
                }
                Ok(Err(Held::AllSteps(error))) => {
                    log_unsent(&log, &error);
                    StepReport::not_run(stop.insert(error).clone())
                }
                Err(_panic) => {
                    let error = Error::internal(
                        "The connector failed in the middle of this write. Look at the record before doing anything \
                         else.",
                    );
                    log.note(Event::Failed { error: error.kind, outcome: Outcome::Unknown, affected: &[] });
                    StepReport::failure(error.with_outcome(Outcome::Unknown), Vec::new())
                }
            };
            if stop.is_none() {
                stop = report.error.clone().filter(|error| error.kind == ErrorKind::Auth);
            }
            reports.push(report);
            self.ticket.advance(|_| Some(Stage::Running(reports.clone())));
        }
        if let Some(reader) = second_user {
            self.remember_if_rejected(&reader);
        }
        Stage::Finished(reports)
    }

    fn remember_if_rejected(&self, second_user: &Reader) {
        if second_user.was_rejected() {
            *lock(&self.guard.rejected_second_token) = Some(second_user.token_fingerprint());
        }
    }

    async fn step(
        &self,
        call: &WriteCall,
        approved_hash: &str,
        sender: &Reader,
        log: &CallLog,
    ) -> Result<StepReport, Held> {
        let guard = &self.guard;
        let account = self.sevdesk.cached_company().await.map_err(Held::AllSteps)?.id;
        // Held until the read-back is done, so that another server sees this write or waits for it.
        let journal = guard.journal.lock(account).await.map_err(Held::AllSteps)?;
        let Checked { prepared, hash } =
            guard.check(call, &self.sevdesk.with_cache(), &self.offer).await.map_err(Held::ThisStep)?;
        if hash != approved_hash {
            return Err(Held::Outdated);
        }

        let removal = prepared.footprint.removal.as_ref();
        let copy = removal
            .map(|removal| guard.removed.save_copy(removal))
            .transpose()
            .map_err(|error| Held::ThisStep(error.into()))?;
        let entry = journal.begin(&call.identity, &prepared.footprint).map_err(Held::AllSteps)?;
        let executing = Event::Executing {
            approval: self.approval,
            preview_hash: &self.ticket.preview_hash,
            action: &prepared.preview.action,
            records: &prepared.footprint.records,
            removing: removal,
        };
        if let Err(error) = log.record(executing) {
            entry.settle(StepStatus::NotRun, &[]);
            return Err(Held::AllSteps(error));
        }

        let writer = Writer::new(WriteCapability::new(), sender, call.tier);
        let mut report = prepared.plan.carry_out(&writer, &self.sevdesk).await;

        entry.settle(report.status, &report.affected);
        if let (Some(copy), StepStatus::Done | StepStatus::Unknown) = (copy, report.status) {
            copy.keep();
        }
        let outcome = match &report.error {
            None => Event::Executed { affected: &report.affected, removed: removal, warnings: &report.warnings },
            Some(error) => Event::Failed {
                error: error.kind,
                outcome: error.outcome.unwrap_or(Outcome::Unknown),
                affected: &report.affected,
            },
        };
        if log.record(outcome).is_err() {
            report.warnings.push(
                "The outcome could not be written to the audit log, which shows this write as interrupted.".to_owned(),
            );
        }
        // Nobody has seen the preview, so its warnings go to the model.
        if matches!(self.approval, Approval::NotRequired | Approval::ConfirmationOff)
            && report.status == StepStatus::Done
        {
            report.warnings.extend(prepared.preview.warnings);
        }
        Ok(report)
    }

    /// Read only now, after the approval, and dropped when the run ends.
    async fn second_user(&self) -> Result<Option<Reader>> {
        let guard = &self.guard;
        let Some(supply) = guard.second_token.as_ref().filter(|_| self.ticket.submission.highest_tier().is_binding())
        else {
            return Ok(None);
        };
        let reader =
            guard.client.reader_for(supply.token().await?, format!("This was the second token. {}", supply.remedy()));
        if *lock(&guard.rejected_second_token) == Some(reader.token_fingerprint()) {
            return Err(Error::auth(format!(
                "sevDesk rejected the second token earlier, so it is not sent again. {}",
                supply.remedy()
            )));
        }
        let account = reader.cached_company().await.inspect_err(|_| self.remember_if_rejected(&reader))?.id;
        if account != self.sevdesk.cached_company().await?.id {
            return Err(Error::auth(format!(
                "The second token belongs to another sevDesk account, so it was not used. {}",
                supply.remedy()
            )));
        }
        Ok(Some(reader))
    }
}

fn log_unsent(log: &CallLog, error: &Error) {
    log.note(Event::Failed { error: error.kind, outcome: Outcome::NotApplied, affected: &[] });
}
