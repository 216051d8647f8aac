//! Takes a call from its checks to its approval, and tells the caller how it stands.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::{Value, json};
use tokio::time::Instant;

use super::Guard;
use super::ask::{ApprovalAnswer, AttachedAnswer, Caller};
use super::audit::{CallLog, Event};
use super::change::Submission;
use super::check::Reviewed;
use super::report::{self, StepReport, ToolReply};
use super::ticket::{Approval, Key, Stage, Ticket};
use crate::digest::digest;
use crate::error::{Error, ErrorKind, Outcome, Result};
use crate::settings::ApprovalMethod;
use crate::settings::definitions::{CONFIRM, DRY_RUN};
use crate::sevdesk::Reader;
use crate::tier::Tier;

/// Books that change under every question are not worth a fourth.
const MOST_QUESTIONS: usize = 3;

/// One call in progress.
struct Attempt<'a> {
    guard: &'a Arc<Guard>,
    caller: &'a Caller,
    sevdesk: Reader,
    started: Instant,
}

impl Guard {
    pub async fn submit(self: &Arc<Self>, submission: Submission, dry_run: bool, caller: &Caller) -> ToolReply {
        let outcome = async {
            let attempt = self.attempt(caller).await?;
            let log = attempt.log_for(&submission).await?;
            if dry_run || self.settings.is_on(&DRY_RUN) {
                return attempt.dry_run(&submission, &log).await;
            }
            let key = Key { login: attempt.sevdesk.login_id(), args_hash: submission.args_hash() };
            let ticket = match (&caller.attached_answer, self.tickets.repeated_by(&key, attempt.started)) {
                (Some(carried), _) => attempt.accept(carried, &key, &log)?,
                (None, Some(ticket)) => ticket,
                (None, None) => attempt.open(key, Arc::new(submission), log).await?,
            };
            attempt.follow(ticket).await
        };
        outcome.await.unwrap_or_else(|reply| reply)
    }

    pub async fn resume(self: &Arc<Self>, reference: &str, caller: &Caller) -> ToolReply {
        let outcome = async {
            let attempt = self.attempt(caller).await?;
            let signs = |code: &str| code.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
            let ticket = self.tickets.find(|ticket| signs(&ticket.reference) == signs(reference)).ok_or_else(|| {
                ToolReply::error(&Error::not_found(
                    "No request has this reference: it is mistyped, over an hour old, or from before a restart. \
                     sevdesk_activity shows what was done.",
                ))
            })?;
            if let Some(carried) = &caller.attached_answer {
                return attempt.follow(attempt.accept(carried, &ticket.key, &ticket.log)?).await;
            }
            attempt.follow(ticket).await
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
        CallLog::new(&self.audit, sevdesk.as_ref(), caller, tool, tier, arguments, args_hash)
            .note(Event::Refused { rule });
    }

    async fn attempt<'a>(self: &'a Arc<Self>, caller: &'a Caller) -> Result<Attempt<'a>, ToolReply> {
        let started = Instant::now();
        let sevdesk = self.client.reader().await;
        self.tickets.keep_only(sevdesk.as_ref().ok().map(Reader::login_id));
        Ok(Attempt { guard: self, caller, sevdesk: sevdesk.map_err(ToolReply::nothing_sent)?, started })
    }
}

impl Attempt<'_> {
    async fn log_for(&self, submission: &Submission) -> Result<CallLog, ToolReply> {
        self.caller.deadline.enforce(self.sevdesk.cached_company()).await.map_err(ToolReply::nothing_sent)?;
        let (tool, tier) = (submission.tool, submission.highest_tier());
        Ok(CallLog::new(
            &self.guard.audit,
            Some(&self.sevdesk),
            self.caller,
            tool,
            tier,
            &submission.arguments,
            submission.args_hash(),
        ))
    }

    async fn review(&self, submission: &Submission, log: &CallLog) -> Result<Reviewed, ToolReply> {
        let review = async { Ok(self.guard.review(submission, &self.sevdesk, &self.caller.offer, log).await) };
        self.caller.deadline.enforce(review).await.map_err(ToolReply::nothing_sent)?
    }

    async fn dry_run(&self, submission: &Submission, log: &CallLog) -> Result<ToolReply, ToolReply> {
        let reviewed = self.review(submission, log).await?;
        let unlogged = log.record(Event::DryRun { preview: &reviewed.preview, preview_hash: &reviewed.hash }).err();
        let settings = &self.guard.settings;
        let forced =
            settings.is_on(&DRY_RUN).then(|| format!("Nothing is changed while {} is on.", settings.name_of(&DRY_RUN)));
        Ok(ToolReply::ok(json!({
            "status": "dry_run",
            "preview": reviewed.preview.in_brief(settings.language),
            "message": forced,
            "warnings": unlogged.map(|error| [error.message]),
        })))
    }

    async fn open(&self, key: Key, submission: Arc<Submission>, log: CallLog) -> Result<Arc<Ticket>, ToolReply> {
        let reviewed = match self.review(&submission, &log).await {
            Ok(reviewed) => reviewed,
            // An identical call may have run meanwhile, and be the very reason.
            Err(reply) => return self.guard.tickets.repeated_by(&key, self.started).ok_or(reply),
        };
        let offer = &self.caller.offer;
        let stage = match offer.approval_method() {
            _ if !submission.calls.iter().any(|call| offer.asks_for(call.tier)) => {
                Stage::Approved(Approval::NotRequired)
            }
            ApprovalMethod::Off => Stage::Approved(Approval::ConfirmationOff),
            ApprovalMethod::Elicit | ApprovalMethod::Browser => Stage::Asked,
            ApprovalMethod::Impossible => return Err(could_not_ask(&log, no_dialog())),
        };
        let asks = matches!(stage, Stage::Asked);
        let ticket = Ticket::new(key, submission, reviewed, log, stage, self.guard.settings.approval_timeout);
        let announce = |ticket: &Ticket| {
            let reference = (offer.approval_method() == ApprovalMethod::Browser).then_some(ticket.reference.as_str());
            let event = Event::ConfirmationRequested {
                preview: &ticket.preview,
                preview_hash: &ticket.preview_hash,
                reference,
                records: &ticket.records,
            };
            if asks { ticket.log.record(event) } else { Ok(()) }
        };
        self.guard.tickets.add_or_join(ticket, self.started, announce).map_err(ToolReply::nothing_sent)
    }

    /// Applies an answer that came with the call, if it is the first to this very question.
    fn accept(&self, carried: &AttachedAnswer, key: &Key, log: &CallLog) -> Result<Arc<Ticket>, ToolReply> {
        let ticket = carried.round_id.as_ref().and_then(|id| self.guard.tickets.find(|ticket| ticket.round_id == *id));
        let reason = match ticket {
            Some(ticket) if ticket.key != *key => "mismatch",
            Some(ticket) if apply(&ticket, &carried.answer, Approval::Elicit) => return Ok(ticket),
            Some(ticket) if matches!(ticket.stage(), Stage::Lapsed) => {
                ticket.log.note(Event::ConfirmationRefused { reason: "replayed_or_expired" });
                return Ok(ticket);
            }
            None if carried.round_id.is_none() => "mismatch",
            _ => "replayed_or_expired",
        };
        log.note(Event::ConfirmationRefused { reason });
        Err(ToolReply::nothing_sent(Error::forbidden(
            "The approval that came with this call was used before, has expired, or was given for something else. This \
             call sent nothing.",
        )))
    }

    async fn follow(&self, mut ticket: Arc<Ticket>) -> Result<ToolReply, ToolReply> {
        let mut questions = 0;
        while questions < MOST_QUESTIONS {
            if let Some(reply) = self.see_through(&ticket).await? {
                return Ok(reply);
            }
            if ticket.successor.get().is_none() {
                questions += 1;
                let _ = ticket
                    .successor
                    .set(self.open(ticket.key.clone(), Arc::clone(&ticket.submission), ticket.log.clone()).await?);
            }
            ticket = ticket.successor.get().cloned().unwrap_or(ticket);
        }
        ticket.lapse();
        Err(ToolReply::nothing_sent(Error::new(
            ErrorKind::Aborted,
            "The record keeps changing in sevDesk, so nothing was sent. Find out who is editing it.",
        )))
    }

    /// `None` if the books changed and the question must be asked anew.
    async fn see_through(&self, ticket: &Arc<Ticket>) -> Result<Option<ToolReply>, ToolReply> {
        let _attendance = ticket.attend();
        loop {
            let reply = match ticket.stage() {
                Stage::Asked => match self.ask(ticket).await? {
                    Some(whereabouts) => return Ok(Some(self.pending(ticket, &whereabouts))),
                    None => continue,
                },
                Stage::Approved(approval) => {
                    if ticket.advance(|stage| matches!(stage, Stage::Approved(_)).then(|| Stage::Running(Vec::new()))) {
                        self.guard.start_run(
                            Arc::clone(ticket),
                            self.sevdesk.clone(),
                            self.caller.offer.clone(),
                            approval,
                        );
                    }
                    continue;
                }
                Stage::Running(reports) if Instant::now() >= self.caller.deadline.instant() => {
                    return Ok(Some(running(ticket, &reports)));
                }
                Stage::Running(_) => {
                    ticket.wait_until(self.caller.deadline.instant(), Stage::has_ended).await;
                    continue;
                }
                Stage::Outdated if ticket.key.login == self.sevdesk.login_id() => return Ok(None),
                Stage::Refused => declined(ticket, "not_approved", "The user refused this. Nothing was changed."),
                Stage::Lapsed | Stage::Outdated => declined(
                    ticket,
                    "unanswered",
                    "The user did not answer, or the approval was no longer valid. Nothing was changed.",
                ),
                Stage::Finished(reports) if ticket.submission.is_batch => {
                    report::finished_batch(tools(ticket), &reports)
                }
                Stage::Finished(mut reports) => reports.remove(0).into_reply(),
            };
            ticket.mark_delivered();
            return Ok(Some(reply));
        }
    }

    /// Where the user finds the question, if it is still open.
    async fn ask(&self, ticket: &Arc<Ticket>) -> Result<Option<Cow<'static, str>>, ToolReply> {
        let answer = match &self.caller.asker {
            Some(asker) => asker.ask(ticket, &self.caller.deadline).await,
            None => Err(no_dialog()),
        };
        match answer {
            Ok(ApprovalAnswer::Pending(whereabouts)) => {
                Ok(matches!(ticket.stage(), Stage::Asked).then_some(whereabouts))
            }
            Ok(answer) => {
                apply(
                    ticket,
                    &answer,
                    if self.caller.offer.approval_method() == ApprovalMethod::Browser {
                        Approval::Browser
                    } else {
                        Approval::Elicit
                    },
                );
                Ok(None)
            }
            Err(error) => {
                ticket.lapse();
                ticket.mark_delivered();
                Err(could_not_ask(&ticket.log, error))
            }
        }
    }

    fn pending(&self, ticket: &Ticket, whereabouts: &str) -> ToolReply {
        ToolReply::ok(json!({
            "status": "approval_pending",
            "reference": ticket.reference,
            "message": format!("Nothing has happened yet. {whereabouts} Tell the user the reference. Once they have \
                                decided, call sevdesk_resume with it."),
            "preview": ticket.preview.in_brief(self.guard.settings.language),
        }))
    }
}

/// False if the question was no longer open.
fn apply(ticket: &Ticket, answer: &ApprovalAnswer, way: Approval) -> bool {
    let next = match answer {
        ApprovalAnswer::Approved => Stage::Approved(way),
        ApprovalAnswer::Refused => Stage::Refused,
        ApprovalAnswer::Unanswered | ApprovalAnswer::Pending(_) => Stage::Lapsed,
    };
    ticket.advance(|stage| matches!(stage, Stage::Asked).then_some(next))
}

fn tools(ticket: &Ticket) -> impl Iterator<Item = &str> {
    ticket.submission.calls.iter().map(|call| call.tool)
}

fn running(ticket: &Ticket, reports: &[StepReport]) -> ToolReply {
    let mut body = if ticket.submission.is_batch {
        report::batch_body("running", tools(ticket), reports)
    } else {
        json!({"status": "running"})
    };
    body["reference"] = json!(ticket.reference);
    body["message"] =
        json!("The work goes on. Call sevdesk_resume with the reference for the outcome; nothing will run twice.");
    ToolReply::ok(body)
}

fn declined(ticket: &Ticket, rule: &'static str, message: &str) -> ToolReply {
    ticket.log.note(Event::Declined { rule });
    ToolReply::ok(json!({"status": "declined", "reason": rule, "message": message}))
}

fn no_dialog() -> Error {
    Error::forbidden(format!(
        "This needs the user's approval, and this client cannot show the dialog (MCP elicitation), so nobody was \
         asked. The user can set {CONFIRM}=browser to approve on a page instead."
    ))
}

fn could_not_ask(log: &CallLog, error: Error) -> ToolReply {
    log.note(Event::Failed { error: error.kind, outcome: Outcome::NotApplied, affected: &[] });
    ToolReply::nothing_sent(error)
}
