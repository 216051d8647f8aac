//! Takes a call from its checks to its approval, and tells the caller how it stands.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::{Value, json};
use tokio::time::Instant;

use super::Guard;
use super::approval::Approval;
use super::ask::{ApprovalAnswer, AttachedAnswer, Caller};
use super::audit::{AuditEvent, CallLog, LoggedCall};
use super::check::CheckedSubmission;
use super::report::{self, StepReport, ToolReply};
use super::submission::Submission;
use super::ticket::{RequestKey, Stage, Ticket};
use crate::digest::digest;
use crate::error::{Error, ErrorKind, Outcome, Result};
use crate::settings::ApprovalMethod;
use crate::settings::definitions::{CONFIRM, DRY_RUN};
use crate::sevdesk::Reader;
use crate::tier::Tier;

/// How often one call asks for approval when the record keeps changing between the question and the write.
const MAX_QUESTIONS: usize = 3;

/// One call in progress.
struct ActiveCall<'a> {
    guard: &'a Arc<Guard>,
    caller: &'a Caller,
    sevdesk: Reader,
    started: Instant,
}

impl Guard {
    /// Takes a write call through the pipeline. A call that repeats an open request joins that request.
    pub async fn submit(self: &Arc<Self>, submission: Submission, dry_run: bool, caller: &Caller) -> ToolReply {
        let outcome = async {
            let active_call = self.begin_call(caller).await?;
            let log = active_call.log_for(&submission).await?;
            if dry_run || self.settings.is_on(&DRY_RUN) {
                return active_call.dry_run(&submission, &log).await;
            }
            let key = RequestKey { login: active_call.sevdesk.login_id(), args_hash: submission.args_hash() };
            let ticket = match (&caller.attached_answer, self.tickets.repeated_by(&key, active_call.started)) {
                (Some(attached), _) => active_call.accept_attached_answer(attached, &key, &log)?,
                (None, Some(ticket)) => ticket,
                (None, None) => active_call.open_ticket(key, Arc::new(submission), log).await?,
            };
            active_call.follow(ticket).await
        };
        outcome.await.unwrap_or_else(|reply| reply)
    }

    /// Continues the request with this reference, or reports its outcome.
    pub async fn resume(self: &Arc<Self>, reference: &str, caller: &Caller) -> ToolReply {
        let outcome = async {
            let active_call = self.begin_call(caller).await?;
            let normalize = |code: &str| code.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
            let ticket =
                self.tickets.find(|ticket| normalize(&ticket.reference) == normalize(reference)).ok_or_else(|| {
                    ToolReply::error(&Error::not_found(
                        "No request has this reference: it is mistyped, over an hour old, or from before a restart. \
                         sevdesk_activity shows what was done.",
                    ))
                })?;
            if let Some(attached) = &caller.attached_answer {
                return active_call
                    .follow(active_call.accept_attached_answer(attached, &ticket.key, &ticket.log)?)
                    .await;
            }
            active_call.follow(ticket).await
        };
        outcome.await.unwrap_or_else(|reply| reply)
    }

    /// Logs a call to a write tool that is not on offer. sevDesk is not contacted for it.
    pub async fn log_refusal(
        &self,
        tool: &'static str,
        tier: Tier,
        arguments: &Value,
        rule: &'static str,
        caller: &Caller,
    ) {
        let sevdesk = if self.audit.path().is_some() { self.client.reader().await.ok() } else { None };
        let args_hash = digest(&(tool, arguments.to_string()));
        let call = LoggedCall {
            client: &caller.client,
            can_ask: caller.permissions.can_ask(),
            tool,
            tier,
            arguments,
            args_hash,
        };
        CallLog::new(&self.audit, sevdesk.as_ref(), call).record_best_effort(AuditEvent::Refused { rule });
    }

    async fn begin_call<'a>(self: &'a Arc<Self>, caller: &'a Caller) -> Result<ActiveCall<'a>, ToolReply> {
        let started = Instant::now();
        let sevdesk = self.client.reader().await;
        self.tickets.expire_other_logins(sevdesk.as_ref().ok().map(Reader::login_id));
        Ok(ActiveCall { guard: self, caller, sevdesk: sevdesk.map_err(ToolReply::nothing_sent)?, started })
    }
}

impl ActiveCall<'_> {
    async fn log_for(&self, submission: &Submission) -> Result<CallLog, ToolReply> {
        self.caller.deadline.enforce(self.sevdesk.cached_company()).await.map_err(ToolReply::nothing_sent)?;
        let call = LoggedCall {
            client: &self.caller.client,
            can_ask: self.caller.permissions.can_ask(),
            tool: submission.tool,
            tier: submission.highest_tier(),
            arguments: &submission.arguments,
            args_hash: submission.args_hash(),
        };
        Ok(CallLog::new(&self.guard.audit, Some(&self.sevdesk), call))
    }

    async fn review(&self, submission: &Submission, log: &CallLog) -> Result<CheckedSubmission, ToolReply> {
        let review = async { Ok(self.guard.review(submission, &self.sevdesk, &self.caller.permissions, log).await) };
        self.caller.deadline.enforce(review).await.map_err(ToolReply::nothing_sent)?
    }

    async fn dry_run(&self, submission: &Submission, log: &CallLog) -> Result<ToolReply, ToolReply> {
        let reviewed = self.review(submission, log).await?;
        let log_error =
            log.record(AuditEvent::DryRun { preview: &reviewed.preview, preview_hash: &reviewed.hash }).err();
        let settings = &self.guard.settings;
        let why_forced =
            settings.is_on(&DRY_RUN).then(|| format!("Nothing is changed while {} is on.", settings.name_of(&DRY_RUN)));
        Ok(ToolReply::ok(json!({
            "status": "dry_run",
            "preview": reviewed.preview.summary(settings.language),
            "message": why_forced,
            "warnings": log_error.map(|error| [error.message]),
        })))
    }

    /// Checks the submission and opens a ticket for it.
    async fn open_ticket(
        &self,
        key: RequestKey,
        submission: Arc<Submission>,
        log: CallLog,
    ) -> Result<Arc<Ticket>, ToolReply> {
        let reviewed = match self.review(&submission, &log).await {
            Ok(reviewed) => reviewed,
            // An identical call may have run meanwhile and caused this refusal. If so, we report its outcome.
            Err(reply) => return self.guard.tickets.repeated_by(&key, self.started).ok_or(reply),
        };
        let permissions = &self.caller.permissions;
        let needs_approval = submission.calls.iter().any(|call| permissions.asks_for(call.tier));
        let stage = if needs_approval {
            match permissions.approval_method() {
                ApprovalMethod::Off => Stage::Approved(Approval::ConfirmationOff),
                ApprovalMethod::Elicit | ApprovalMethod::Browser => Stage::Asked,
                ApprovalMethod::Impossible => return Err(log_failure_to_ask(&log, no_dialog_error())),
            }
        } else {
            Stage::Approved(Approval::NotRequired)
        };
        let is_asked = matches!(stage, Stage::Asked);
        let ticket = Ticket::new(key, submission, reviewed, log, stage, self.guard.settings.approval_timeout);
        let log_question = |ticket: &Ticket| {
            let reference =
                (permissions.approval_method() == ApprovalMethod::Browser).then_some(ticket.reference.as_str());
            let event = AuditEvent::ConfirmationRequested {
                preview: &ticket.preview,
                preview_hash: &ticket.preview_hash,
                reference,
                records: &ticket.records,
            };
            if is_asked { ticket.log.record(event) } else { Ok(()) }
        };
        self.guard.tickets.add_or_join(ticket, self.started, log_question).map_err(ToolReply::nothing_sent)
    }

    /// Applies an answer that came with the call, if it is the first answer and belongs to this request.
    fn accept_attached_answer(
        &self,
        attached: &AttachedAnswer,
        key: &RequestKey,
        log: &CallLog,
    ) -> Result<Arc<Ticket>, ToolReply> {
        let ticket =
            attached.question_id.as_ref().and_then(|id| self.guard.tickets.find(|ticket| ticket.question_id == *id));
        let reason = match ticket {
            Some(ticket) if ticket.key != *key => "mismatch",
            Some(ticket) if apply_answer(&ticket, &attached.answer, Approval::Elicit) => return Ok(ticket),
            Some(ticket) if matches!(ticket.stage(), Stage::Expired) => {
                ticket.log.record_best_effort(AuditEvent::ConfirmationRefused { reason: "replayed_or_expired" });
                return Ok(ticket);
            }
            None if attached.question_id.is_none() => "mismatch",
            _ => "replayed_or_expired",
        };
        log.record_best_effort(AuditEvent::ConfirmationRefused { reason });
        Err(ToolReply::nothing_sent(Error::forbidden(
            "The approval that came with this call was used before, has expired, or was given for something else. This \
             call sent nothing.",
        )))
    }

    /// Follows the ticket to its result, and opens a new one each time that the data has changed.
    async fn follow(&self, mut ticket: Arc<Ticket>) -> Result<ToolReply, ToolReply> {
        let mut questions = 0;
        while questions < MAX_QUESTIONS {
            if let Some(reply) = self.drive_ticket(&ticket).await? {
                return Ok(reply);
            }
            if ticket.successor.get().is_none() {
                questions += 1;
                let successor =
                    self.open_ticket(ticket.key.clone(), Arc::clone(&ticket.submission), ticket.log.clone()).await?;
                // If a parallel call has set a successor meanwhile, both calls follow that one.
                let _ = ticket.successor.set(successor);
            }
            ticket = ticket.successor.get().cloned().unwrap_or(ticket);
        }
        ticket.expire();
        Err(ToolReply::nothing_sent(Error::new(
            ErrorKind::Aborted,
            "The record keeps changing in sevDesk, so nothing was sent. Find out who is editing it.",
        )))
    }

    /// Takes the ticket as far as this call can. Returns `None` if the data changed and the user must be asked again.
    async fn drive_ticket(&self, ticket: &Arc<Ticket>) -> Result<Option<ToolReply>, ToolReply> {
        let _waiting = ticket.count_waiting_call();
        loop {
            let reply = match ticket.stage() {
                Stage::Asked => match self.ask(ticket).await? {
                    Some(where_to_decide) => return Ok(Some(self.pending_reply(ticket, &where_to_decide))),
                    None => continue,
                },
                Stage::Approved(approval) => {
                    if ticket.advance(|stage| matches!(stage, Stage::Approved(_)).then(|| Stage::Running(Vec::new()))) {
                        self.guard.start_run(
                            Arc::clone(ticket),
                            self.sevdesk.clone(),
                            self.caller.permissions.clone(),
                            approval,
                        );
                    }
                    continue;
                }
                Stage::Running(reports) if Instant::now() >= self.caller.deadline.instant() => {
                    return Ok(Some(running_reply(ticket, &reports)));
                }
                Stage::Running(_) => {
                    ticket.wait_until(self.caller.deadline.instant(), Stage::has_ended).await;
                    continue;
                }
                Stage::Outdated if ticket.key.login == self.sevdesk.login_id() => return Ok(None),
                Stage::Refused => declined_reply(ticket, "not_approved", "The user refused this. Nothing was changed."),
                Stage::Expired | Stage::Outdated => declined_reply(
                    ticket,
                    "unanswered",
                    "The user did not answer, or the approval was no longer valid. Nothing was changed.",
                ),
                Stage::Finished(reports) if ticket.submission.is_batch => {
                    report::finished_batch(tool_names(ticket), &reports)
                }
                Stage::Finished(mut reports) => reports.remove(0).into_reply(),
            };
            ticket.mark_delivered();
            return Ok(Some(reply));
        }
    }

    /// Asks the user. If the question is still open afterwards, this returns the text that says
    /// where the user finds it.
    async fn ask(&self, ticket: &Arc<Ticket>) -> Result<Option<Cow<'static, str>>, ToolReply> {
        let answer = match &self.caller.asker {
            Some(asker) => asker.ask(ticket, &self.caller.deadline).await,
            None => Err(no_dialog_error()),
        };
        match answer {
            Ok(ApprovalAnswer::Pending(where_to_decide)) => {
                Ok(matches!(ticket.stage(), Stage::Asked).then_some(where_to_decide))
            }
            Ok(answer) => {
                apply_answer(
                    ticket,
                    &answer,
                    if self.caller.permissions.approval_method() == ApprovalMethod::Browser {
                        Approval::Browser
                    } else {
                        Approval::Elicit
                    },
                );
                Ok(None)
            }
            Err(error) => {
                ticket.expire();
                ticket.mark_delivered();
                Err(log_failure_to_ask(&ticket.log, error))
            }
        }
    }

    fn pending_reply(&self, ticket: &Ticket, where_to_decide: &str) -> ToolReply {
        ToolReply::ok(json!({
            "status": "approval_pending",
            "reference": ticket.reference,
            "message": format!("Nothing has happened yet. {where_to_decide} Tell the user the reference. Once they \
                                have decided, call sevdesk_resume with it."),
            "preview": ticket.preview.summary(self.guard.settings.language),
        }))
    }
}

/// Applies the answer to the ticket. Returns false if the question was no longer open.
fn apply_answer(ticket: &Ticket, answer: &ApprovalAnswer, way: Approval) -> bool {
    let next = match answer {
        ApprovalAnswer::Approved => Stage::Approved(way),
        ApprovalAnswer::Refused => Stage::Refused,
        ApprovalAnswer::Unanswered | ApprovalAnswer::Pending(_) => Stage::Expired,
    };
    ticket.advance(|stage| matches!(stage, Stage::Asked).then_some(next))
}

fn tool_names(ticket: &Ticket) -> impl Iterator<Item = &str> {
    ticket.submission.calls.iter().map(|call| call.tool)
}

fn running_reply(ticket: &Ticket, reports: &[StepReport]) -> ToolReply {
    let mut body = if ticket.submission.is_batch {
        report::batch_body("running", tool_names(ticket), reports)
    } else {
        json!({"status": "running"})
    };
    body["reference"] = json!(ticket.reference);
    body["message"] =
        json!("The work goes on. Call sevdesk_resume with the reference for the outcome; nothing will run twice.");
    ToolReply::ok(body)
}

fn declined_reply(ticket: &Ticket, rule: &'static str, message: &str) -> ToolReply {
    ticket.log.record_best_effort(AuditEvent::Declined { rule });
    ToolReply::ok(json!({"status": "declined", "reason": rule, "message": message}))
}

fn no_dialog_error() -> Error {
    Error::forbidden(format!(
        "This needs the user's approval, and this client cannot show the dialog (MCP elicitation), so nobody was \
         asked. The user can set {CONFIRM}=browser to approve on a page instead."
    ))
}

fn log_failure_to_ask(log: &CallLog, error: Error) -> ToolReply {
    log.record_best_effort(AuditEvent::Failed { error: error.kind, outcome: Outcome::NotApplied, affected: &[] });
    ToolReply::nothing_sent(error)
}
