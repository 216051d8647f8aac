//! Carries out an approved ticket, in a task that outlives the call.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;

use super::Guard;
use super::approval::Approval;
use super::audit::{AuditEvent, CallLog};
use super::capability::WriteCapability;
use super::check::CheckedCall;
use super::objection::Objection;
use super::report::{StepReport, StepStatus};
use super::submission::WriteCall;
use super::ticket::{Stage, Ticket};
use crate::error::{Error, ErrorKind, Outcome, Result};
use crate::settings::Permissions;
use crate::sevdesk::{Reader, TokenSupply, Writer};
use crate::sync::lock;

struct Run {
    guard: Arc<Guard>,
    ticket: Arc<Ticket>,
    sevdesk: Reader,
    permissions: Permissions,
    approval: Approval,
    started_during_shutdown: bool,
}

/// Why a step sent nothing.
enum NotSent {
    Outdated,
    ThisStep(Objection),
    /// The cause would stop every later step too.
    AllSteps(Error),
}

impl Guard {
    pub(super) fn start_run(
        self: &Arc<Self>,
        ticket: Arc<Ticket>,
        sevdesk: Reader,
        permissions: Permissions,
        approval: Approval,
    ) {
        // The run is counted before we check for a shutdown, so that a shutdown either waits for it or is seen by it.
        let _run_token = self.runs.token();
        let run = Run {
            guard: Arc::clone(self),
            ticket,
            sevdesk,
            permissions,
            approval,
            started_during_shutdown: self.is_shutting_down(),
        };
        self.runs.spawn(async move {
            let end = run.run_all_steps().await;
            run.ticket.advance(|_| Some(end));
        });
    }
}

impl Run {
    async fn run_all_steps(&self) -> Stage {
        let submission = &self.ticket.submission;
        let (second_user, mut stop_reason) = match self.second_user().await {
            Ok(reader) => (reader, None),
            Err(error) => {
                log_unsent(&self.ticket.log, &error);
                (None, Some(error))
            }
        };
        let mut reports = Vec::new();
        for (index, call) in submission.calls.iter().enumerate() {
            if self.started_during_shutdown || (index > 0 && self.guard.is_shutting_down()) {
                stop_reason.get_or_insert_with(|| {
                    Error::new(ErrorKind::Aborted, "The server was shut down before this step.")
                });
            }
            if let Some(reason) = &stop_reason {
                reports.push(StepReport::not_run(reason.clone()));
                continue;
            }
            let log = self.ticket.log.for_step(submission, index);
            let sender = match &second_user {
                Some(second_user) if call.tier.is_binding() => second_user,
                _ => &self.sevdesk,
            };
            let step = AssertUnwindSafe(self.run_step(call, &self.ticket.step_hashes[index], sender, &log))
                .catch_unwind()
                .await;
            let report = match step {
                Ok(Ok(report)) => report,
                Ok(Err(NotSent::Outdated)) => {
                    log.record_best_effort(AuditEvent::ConfirmationRefused { reason: "mismatch" });
                    if !submission.is_batch {
                        return Stage::Outdated;
                    }
                    StepReport::not_run(Error::new(
                        ErrorKind::Aborted,
                        "The record changed after the preview. Send this step again to get a new one.",
                    ))
                }
                Ok(Err(NotSent::ThisStep(Objection { rule, error }))) => {
                    match rule {
                        Some(rule) => log.record_best_effort(AuditEvent::Refused { rule }),
                        None => log_unsent(&log, &error),
                    }
                    StepReport::not_run(error)
                }
                Ok(Err(NotSent::AllSteps(error))) => {
                    log_unsent(&log, &error);
                    StepReport::not_run(stop_reason.insert(error).clone())
                }
                Err(_panic) => {
                    let error = Error::internal(
                        "The connector failed in the middle of this write. Look at the record before doing anything \
                         else.",
                    );
                    log.record_best_effort(AuditEvent::Failed {
                        error: error.kind,
                        outcome: Outcome::Unknown,
                        affected: &[],
                    });
                    StepReport::failure(error.with_outcome(Outcome::Unknown), Vec::new())
                }
            };
            if stop_reason.is_none() {
                stop_reason = report.error.clone().filter(|error| error.kind == ErrorKind::Auth);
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

    async fn run_step(
        &self,
        call: &WriteCall,
        approved_hash: &str,
        sender: &Reader,
        log: &CallLog,
    ) -> Result<StepReport, NotSent> {
        let guard = &self.guard;
        let account = self.sevdesk.cached_company().await.map_err(NotSent::AllSteps)?.id;
        // The lock is held until the read-back is done, so that another server sees this write or waits for it.
        let account_lock = guard.recent_writes.lock(account).await.map_err(NotSent::AllSteps)?;
        let CheckedCall { prepared, hash } =
            guard.check(call, &self.sevdesk.with_cache(), &self.permissions).await.map_err(NotSent::ThisStep)?;
        if hash != approved_hash {
            return Err(NotSent::Outdated);
        }

        let removal = prepared.footprint.removal.as_ref();
        let copy = match removal {
            Some(removal) => Some(guard.removed.save_copy(removal).map_err(|error| NotSent::ThisStep(error.into()))?),
            None => None,
        };
        let pending_write = account_lock.begin(&call.identity, &prepared.footprint).map_err(NotSent::AllSteps)?;
        let executing = AuditEvent::Executing {
            approval: self.approval,
            preview_hash: &self.ticket.preview_hash,
            action: &prepared.preview.action,
            records: &prepared.footprint.records,
            removing: removal,
        };
        if let Err(error) = log.record(executing) {
            pending_write.finish(StepStatus::NotRun, &[]);
            return Err(NotSent::AllSteps(error));
        }

        let writer = Writer::new(WriteCapability::new(), sender, call.tier);
        let mut report = prepared.plan.carry_out(&writer, &self.sevdesk).await;

        pending_write.finish(report.status, &report.affected);
        if let Some(copy) = copy
            && matches!(report.status, StepStatus::Done | StepStatus::Unknown)
        {
            copy.keep();
        }
        let outcome = match &report.error {
            None => AuditEvent::Executed { affected: &report.affected, removed: removal, warnings: &report.warnings },
            Some(error) => AuditEvent::Failed {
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

    /// Returns a reader for the second token, if this run needs it. The token is read only now, after the approval,
    /// and is dropped when the run ends.
    async fn second_user(&self) -> Result<Option<Reader>> {
        let guard = &self.guard;
        let Some(supply) = &guard.second_token else { return Ok(None) };
        if !self.ticket.submission.highest_tier().is_binding() {
            return Ok(None);
        }
        let reader = guard
            .client
            .reader_for(supply.token().await?, format!("This was the second token. {}", supply.how_to_fix()));
        if *lock(&guard.rejected_second_token) == Some(reader.token_fingerprint()) {
            return Err(Error::auth(format!(
                "sevDesk rejected the second token earlier, so it is not sent again. {}",
                supply.how_to_fix()
            )));
        }
        let account = reader.cached_company().await.inspect_err(|_| self.remember_if_rejected(&reader))?.id;
        if account != self.sevdesk.cached_company().await?.id {
            return Err(Error::auth(format!(
                "The second token belongs to another sevDesk account, so it was not used. {}",
                supply.how_to_fix()
            )));
        }
        Ok(Some(reader))
    }
}

fn log_unsent(log: &CallLog, error: &Error) {
    log.record_best_effort(AuditEvent::Failed { error: error.kind, outcome: Outcome::NotApplied, affected: &[] });
}
