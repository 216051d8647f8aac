//! Carries out an approved ticket, step by step.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures_util::FutureExt;

use super::Guard;
use super::approval::Approval;
use super::audit::{AuditEvent, CallLog};
use super::capability::WriteCapability;
use super::cause::Cause;
use super::check::CheckedCall;
use super::journal::AccountLock;
use super::objection::{DUPLICATE_RULE, Objection};
use super::preview::Difference;
use super::report::{StepReport, StepStatus};
use super::submission::WriteCall;
use super::ticket::{Consent, Stage, Ticket};
use crate::books::RecordRef;
use crate::error::{Error, ErrorKind, Outcome};
use crate::sevdesk::{Reader, ReplyCache, Writer};
use crate::tier::Tier;

/// The longest `Retry-After` that a run waits out. After a longer one, the approval would be stale.
const MAX_PAUSE: Duration = Duration::from_secs(10 * 60);
/// How often a step is checked again because sevDesk asked for a pause during its check.
const MAX_PAUSES_PER_STEP: usize = 3;

pub(super) enum RunEnd {
    Finished(Vec<StepReport>),
    /// A single call no longer has the approved preview, so nothing was sent.
    Outdated(Box<CheckedCall>, Vec<Difference>),
}

struct Run<'a> {
    guard: &'a Guard,
    ticket: &'a Ticket,
    consent: &'a Consent,
    sevdesk: Reader,
    /// The steps share the reference data in it. Each reads its own records fresh.
    reference_cache: ReplyCache,
    second_user: Option<Reader>,
}

/// Why a step sent nothing.
enum NotSent {
    Outdated(Box<CheckedCall>),
    ThisStep(Objection),
    /// This and the next would stop every later step too.
    AllSteps(Error),
    Interrupted(Cause),
}

impl Guard {
    /// Returns a new reader, or `None` if the token is no longer the one that the ticket was opened under.
    pub(super) async fn reader_for(&self, ticket: &Ticket) -> Option<Reader> {
        self.client.reader().await.ok().filter(|reader| reader.login_id() == ticket.request.key.login)
    }
}

pub(super) async fn carry_out(guard: &Guard, ticket: &Ticket, reference_cache: ReplyCache) -> RunEnd {
    let consent = ticket.consent.get().expect("a running ticket was approved");
    let run = async {
        let changed_token = || StepReport::not_run_because(Cause::TokenChanged);
        let sevdesk = guard.reader_for(ticket).await.ok_or_else(changed_token)?;
        let second_user = guard.second_user(ticket, &sevdesk).await.map_err(StepReport::not_run)?;
        let sevdesk = sevdesk.with_reference_cache(&reference_cache);
        Ok(Run { guard, ticket, consent, sevdesk, reference_cache, second_user })
    };
    match run.await {
        Ok(run) => {
            let end = run.run_all_steps().await;
            run.second_user.iter().for_each(|reader| guard.remember_if_rejected(reader));
            end
        }
        Err(reason) => {
            RunEnd::Finished((0..ticket.step_hashes.len()).map(|index| skip(ticket, index, &reason)).collect())
        }
    }
}

/// Logs and reports a step that is not run, because it was left out or else for this `reason`.
fn skip(ticket: &Ticket, index: usize, reason: &StepReport) -> StepReport {
    let log = ticket.request.log.for_step(&ticket.request.submission, index);
    if ticket.left_out().contains(&index) {
        log.record_best_effort(AuditEvent::Declined { rule: "not_approved" });
        return StepReport::not_run_because(Cause::LeftOut);
    }
    log.record_best_effort(AuditEvent::of_failure(reason));
    reason.clone()
}

impl Run<'_> {
    async fn run_all_steps(&self) -> RunEnd {
        let submission = &self.ticket.request.submission;
        let (mut reports, mut stop_reason) = (Vec::<StepReport>::new(), None);
        for index in 0..submission.calls.len() {
            let left_out = self.consent.left_out.contains(&index).then(|| StepReport::not_run_because(Cause::LeftOut));
            if let Some(reason) = left_out.as_ref().or(stop_reason.as_ref()) {
                reports.push(skip(self.ticket, index, reason));
                continue;
            }
            let log = self.ticket.request.log.for_step(submission, index);
            let report = match AssertUnwindSafe(self.run_step(index, &reports, &log)).catch_unwind().await {
                Ok(Ok(report)) => report,
                Ok(Err(NotSent::Outdated(now))) => {
                    log.record_best_effort(AuditEvent::ConfirmationRefused { reason: "mismatch" });
                    let question = &self.ticket.question;
                    let differences = now.prepared.preview.differences_from(&question.steps[index], question.language);
                    if !submission.is_batch {
                        return RunEnd::Outdated(now, differences);
                    }
                    StepReport { differences, ..StepReport::not_run_because(Cause::Changed) }
                }
                Ok(Err(NotSent::ThisStep(Objection { rule: Some(rule), error }))) => {
                    log.record_best_effort(AuditEvent::Refused { rule });
                    let cause = if rule == DUPLICATE_RULE { Cause::Duplicate } else { Cause::Restricted };
                    StepReport { cause: Some(cause), ..StepReport::not_run(error) }
                }
                Ok(Err(NotSent::ThisStep(Objection { rule: None, error }))) => StepReport::not_run(log.unsent(error)),
                Ok(Err(NotSent::AllSteps(error))) => {
                    skip(self.ticket, index, stop_reason.insert(StepReport::not_run(error)))
                }
                Ok(Err(NotSent::Interrupted(cause))) => {
                    skip(self.ticket, index, stop_reason.insert(StepReport::not_run_because(cause)))
                }
                Err(_panic) => report_panic(&log),
            };
            if stop_reason.is_none() {
                stop_reason =
                    report.error.clone().filter(|error| error.kind == ErrorKind::Auth).map(StepReport::not_run);
            }
            reports.push(report);
            self.ticket.advance(|_| Some(Stage::Running(reports.clone())));
        }
        RunEnd::Finished(reports)
    }

    async fn run_step(&self, index: usize, earlier: &[StepReport], log: &CallLog) -> Result<StepReport, NotSent> {
        let call = &self.ticket.request.submission.calls[index];
        // A closing connection lets the current step finish, and the first one is current from the approval on.
        let is_first = earlier.iter().all(|report| report.cause == Some(Cause::LeftOut));
        let stops_it = |cause| cause != Cause::Closed || !is_first;
        let (account_lock, checked) = tokio::select! {
            biased;
            cause = self.ticket.interrupted(stops_it) => return Err(NotSent::Interrupted(cause)),
            checked = self.lock_and_check(call) => checked?,
        };
        self.require_no_outside_change().await?;
        if let Some(cause) = self.ticket.interruption().filter(|cause| stops_it(*cause)) {
            return Err(NotSent::Interrupted(cause));
        }
        // A step with an unknown outcome may have changed any of the records that the batch is about.
        let in_doubt = earlier.iter().filter(|report| report.status == StepStatus::Unknown);
        let changed_by_batch: Vec<&RecordRef> = earlier
            .iter()
            .flat_map(|report| &report.affected)
            .chain(in_doubt.flat_map(|_| &self.ticket.records))
            .collect();
        if checked.hash != self.ticket.step_hashes[index]
            || checked.prepared.preview.warns_otherwise_than(&self.ticket.question.steps[index], &changed_by_batch)
        {
            return Err(NotSent::Outdated(Box::new(checked)));
        }
        self.send(call, &account_lock, checked, log).await
    }

    /// Looks for the interruptions that nothing in this process announces.
    async fn require_no_outside_change(&self) -> Result<(), NotSent> {
        if self.ticket.was_cancelled_elsewhere() {
            return Err(NotSent::Interrupted(Cause::Cancelled));
        }
        self.guard.reader_for(self.ticket).await.map(drop).ok_or(NotSent::Interrupted(Cause::TokenChanged))
    }

    /// The lock is held until the read-back is done, so that another server sees this write or waits for it.
    async fn lock_and_check(&self, call: &WriteCall) -> Result<(AccountLock<'_>, CheckedCall), NotSent> {
        let request = &self.ticket.request;
        for _ in 0..=MAX_PAUSES_PER_STEP {
            self.wait_out_pause().await?;
            self.require_no_outside_change().await?;
            let account_lock = self.guard.recent_writes.lock(request.account).await.map_err(NotSent::AllSteps)?;
            let checked = self.guard.check(call, &self.sevdesk.with_cache(), &request.permissions).await;
            if self.sevdesk.pause_left().is_none() {
                return Ok((account_lock, checked.map_err(NotSent::ThisStep)?));
            }
        }
        Err(NotSent::Interrupted(Cause::Paused))
    }

    async fn wait_out_pause(&self) -> Result<(), NotSent> {
        let Some(pause) = self.sevdesk.pause_left() else { return Ok(()) };
        if pause > MAX_PAUSE {
            return Err(NotSent::Interrupted(Cause::Paused));
        }
        self.ticket.note_pause(pause);
        self.reference_cache.clear();
        let interrupted = tokio::time::timeout(pause, self.ticket.interrupted(|_| true)).await;
        interrupted.map_or(Ok(()), |cause| Err(NotSent::Interrupted(cause)))
    }

    async fn send(
        &self,
        call: &WriteCall,
        account_lock: &AccountLock<'_>,
        CheckedCall { prepared, .. }: CheckedCall,
        log: &CallLog,
    ) -> Result<StepReport, NotSent> {
        let removal = prepared.footprint.removal.as_ref();
        let copy = removal.map(|removal| self.guard.removed.save_copy(removal)).transpose();
        let copy = copy.map_err(|error| NotSent::ThisStep(error.into()))?;
        let pending_write = account_lock.begin(&call.identity, &prepared.footprint).map_err(NotSent::AllSteps)?;
        let executing = AuditEvent::Executing {
            approval: self.consent.approval,
            preview_hash: &self.ticket.preview_hash,
            action: &prepared.preview.action,
            records: &prepared.footprint.records,
            removing: removal,
            to_finish: prepared.footprint.to_finish.as_deref(),
        };
        if let Err(error) = log.record(executing) {
            pending_write.finish(&StepReport::new(StepStatus::NotRun));
            return Err(NotSent::AllSteps(error));
        }

        let sender = match &self.second_user {
            Some(second_user) if call.tier.is_binding() => second_user,
            _ => &self.sevdesk,
        };
        let may_draft = prepared.footprint.does_work_of.iter().any(|other| other.tier == Tier::Write);
        let writer = Writer::new(WriteCapability::new(), sender, call.tier, may_draft);
        let mut report = prepared.plan.carry_out(&writer, &self.sevdesk, &prepared.footprint).await;
        if let Some(finding) = prepared.footprint.accepts.as_ref().filter(|_| report.status == StepStatus::Done)
            && let Err(error) = self.guard.accepted_findings.add(self.ticket.request.account, finding)
        {
            report = StepReport::failure(error.with_outcome(Outcome::NotApplied), Vec::new());
        }

        pending_write.finish(&report);
        if let Some(copy) = copy
            && matches!(report.status, StepStatus::Done | StepStatus::Unknown)
        {
            copy.keep();
        }
        let outcome = match &report.error {
            None => AuditEvent::Executed { affected: &report.affected, removed: removal, warnings: &report.warnings },
            Some(_) => AuditEvent::of_failure(&report),
        };
        if log.record(outcome).is_err() {
            report.warnings.push(
                "The outcome could not be written to the audit log, which shows this write as interrupted.".to_owned(),
            );
        }
        // Nobody has seen the preview, so its warnings go to the model.
        if matches!(self.consent.approval, Approval::NotRequired | Approval::ConfirmationOff)
            && report.status == StepStatus::Done
        {
            report.warnings.extend(prepared.preview.warning_texts());
        }
        Ok(report)
    }
}

fn report_panic(log: &CallLog) -> StepReport {
    let message = "The connector failed in the middle of this write. Look at the record before doing anything else.";
    let report = StepReport::failure(Error::internal(message).with_outcome(Outcome::Unknown), Vec::new());
    log.record_best_effort(AuditEvent::of_failure(&report));
    report
}
