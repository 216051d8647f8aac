//! One call in progress, which follows a ticket for as long as it can and tells its caller how that stands.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde_json::json;
use tokio::time::Instant;

use super::Guard;
use super::approval::Approval;
use super::ask::{ApprovalAnswer, AttachedAnswer, Caller, no_dialog_error};
use super::audit::AuditEvent;
use super::cause::Cause;
use super::journal::StoredRequest;
use super::replies::{self, Decline};
use super::report::{StepReport, ToolReply};
use super::ticket::{Request, Stage, Ticket};
use crate::books::ReferenceId;
use crate::error::Error;
use crate::sevdesk::{Reader, ReplyCache};

pub(super) struct ActiveCall<'a> {
    pub guard: &'a Arc<Guard>,
    pub caller: &'a Caller,
    pub sevdesk: Reader,
    /// The reference data that `sevdesk` has read during this call.
    pub reference_cache: ReplyCache,
    pub started: Instant,
    /// Is true if the call named a reference, and so cannot be meant as a new request.
    is_resume: bool,
}

/// Counts a call as waiting for a ticket. If it is dropped without `leave`, the call was cancelled.
struct Waiting {
    ticket: Arc<Ticket>,
    was_cancelled: bool,
}

impl Waiting {
    fn for_ticket(ticket: &Arc<Ticket>) -> Self {
        ticket.waiting_calls.fetch_add(1, Ordering::SeqCst);
        Self { ticket: Arc::clone(ticket), was_cancelled: true }
    }

    fn leave(mut self) {
        self.was_cancelled = false;
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        // A host that repeats a call may cancel the first one, so only the last call to go decides.
        if self.ticket.waiting_calls.fetch_sub(1, Ordering::SeqCst) > 1 {
            return;
        }
        if self.was_cancelled {
            self.ticket.interrupt(Cause::Cancelled);
        }
        if !self.ticket.was_delivered() && matches!(self.ticket.stage(), Stage::Running(_) | Stage::Finished(_)) {
            self.ticket.keep();
        }
    }
}

impl<'a> ActiveCall<'a> {
    pub async fn begin(guard: &'a Arc<Guard>, caller: &'a Caller, is_resume: bool) -> Result<Self, ToolReply> {
        let (started, reference_cache) = (Instant::now(), ReplyCache::default());
        let sevdesk = guard.client.reader().await;
        guard.tickets.interrupt_other_logins(sevdesk.as_ref().ok().map(Reader::login_id));
        Ok(Self {
            guard,
            caller,
            sevdesk: sevdesk
                .map_err(|error| failure_to_begin(error, is_resume))?
                .with_reference_cache(&reference_cache),
            reference_cache,
            started,
            is_resume,
        })
    }

    pub async fn account(&self) -> Result<ReferenceId, ToolReply> {
        let company = self.caller.deadline.enforce(self.sevdesk.cached_company()).await;
        company.map(|company| company.id).map_err(|error| failure_to_begin(error, self.is_resume))
    }

    /// Applies an answer that came with the call, if it is the first answer and belongs to this request.
    pub fn accept_attached_answer(
        &self,
        attached: &AttachedAnswer,
        request: &Request,
    ) -> Result<Arc<Ticket>, ToolReply> {
        let ticket =
            attached.question_id.as_ref().and_then(|id| self.guard.tickets.find(|ticket| ticket.question_id == *id));
        let reason = match ticket {
            Some(ticket) if ticket.request.key != request.key => "mismatch",
            Some(ticket) if apply_dialog_answer(&ticket, &attached.answer) => return Ok(ticket),
            Some(ticket) if matches!(ticket.stage(), Stage::Expired | Stage::Withdrawn(_)) => {
                ticket
                    .request
                    .log
                    .record_best_effort(AuditEvent::ConfirmationRefused { reason: "replayed_or_expired" });
                return Ok(ticket);
            }
            None if attached.question_id.is_none() => "mismatch",
            _ => "replayed_or_expired",
        };
        request.log.record_best_effort(AuditEvent::ConfirmationRefused { reason });
        Err(ToolReply::nothing_sent(Error::forbidden(
            "The approval that came with this call was used before, has expired, or was given for something else. This \
             call sent nothing.",
        )))
    }

    /// Follows the ticket, and each question that is asked in its place, until there is something to tell the caller.
    pub async fn follow(&self, mut ticket: Arc<Ticket>) -> Result<ToolReply, ToolReply> {
        let mut waiting = Waiting::for_ticket(&ticket);
        let reply = loop {
            let stage = ticket.stage();
            let decline = match &stage {
                Stage::Asked => match self.ask(&ticket).await {
                    Ok(Some(where_to_decide)) => break Ok(pending_reply(&ticket, &where_to_decide)),
                    Ok(None) => continue,
                    Err(reply) => break Err(reply),
                },
                Stage::Running(reports) if Instant::now() >= self.caller.deadline.instant() => {
                    break Ok(replies::running(&ticket.as_stored(&stage), reports));
                }
                Stage::Running(_) => {
                    ticket.wait_until(self.caller.deadline.instant(), Stage::has_ended).await;
                    continue;
                }
                Stage::Outdated(renewal) => {
                    ticket = Arc::clone(renewal);
                    std::mem::replace(&mut waiting, Waiting::for_ticket(&ticket)).leave();
                    continue;
                }
                Stage::Finished(reports) => {
                    break Ok(self.deliver(&ticket, reports, replies::finished(&ticket.as_stored(&stage), reports)));
                }
                Stage::Refused => self.refusal(ticket.was_delivered() && self.has_ended_before(&ticket)),
                Stage::Expired => Decline::Unanswered,
                Stage::Withdrawn(cause) => Decline::Withdrawn(*cause),
            };
            ticket.request.log.record_best_effort(AuditEvent::Declined { rule: decline.rule() });
            break Ok(self.deliver(&ticket, &[], decline.reply()));
        };
        waiting.leave();
        reply
    }

    pub fn refusal(&self, was_told_before: bool) -> Decline {
        if was_told_before && !self.is_resume { Decline::RefusedBefore } else { Decline::Refused }
    }

    pub fn has_ended_before(&self, ticket: &Ticket) -> bool {
        ticket.ended().is_some_and(|ended| ended < self.started)
    }

    fn deliver(&self, ticket: &Ticket, reports: &[StepReport], reply: ToolReply) -> ToolReply {
        ticket.mark_delivered();
        if !self.has_ended_before(ticket) {
            return reply;
        }
        let stored = ticket.as_stored(&ticket.stage());
        replies::dated(reply, stored.at, self.was_written_again(ticket.request.account, &stored, reports))
    }

    /// Whether the journal shows a later write to the records of an ended request.
    pub fn was_written_again(&self, account: ReferenceId, request: &StoredRequest, reports: &[StepReport]) -> bool {
        let affected = reports.iter().flat_map(|report| &report.affected);
        let records: Vec<_> = request.records.iter().chain(affected).cloned().collect();
        self.guard.recent_writes.of_account(account).is_ok_and(|recent| recent.has_write_since(request.at, &records))
    }

    /// Asks the user. If the question is still open afterwards, this returns the text that says
    /// where the user finds it.
    async fn ask(&self, ticket: &Arc<Ticket>) -> Result<Option<Cow<'static, str>>, ToolReply> {
        let answer = match &self.caller.asker {
            Some(asker) => asker.ask(ticket, &self.caller.deadline).await,
            None => Err(no_dialog_error()),
        };
        match answer {
            Ok(ApprovalAnswer::Pending(where_to_decide)) => Ok(ticket.stage().is_asked().then_some(where_to_decide)),
            Ok(answer) => {
                apply_dialog_answer(ticket, &answer);
                Ok(None)
            }
            Err(error) if ticket.answer(|| Some(Stage::Expired)) => {
                ticket.mark_delivered();
                Err(ToolReply::nothing_sent(ticket.request.log.unsent(error)))
            }
            // It was decided some other way meanwhile.
            Err(_) => Ok(None),
        }
    }
}

/// In the reply to `sevdesk_resume`, an outcome would be taken for that of the request, which may well have run.
fn failure_to_begin(error: Error, is_resume: bool) -> ToolReply {
    if !is_resume {
        return ToolReply::nothing_sent(error);
    }
    let message = format!(
        "The request's outcome cannot be fetched just now; it may have run, as sevdesk_activity shows. {error}"
    );
    ToolReply::error(&Error { message, outcome: None, ..error })
}

/// Returns false if the question was no longer open. A page answers on the ticket itself.
fn apply_dialog_answer(ticket: &Ticket, answer: &ApprovalAnswer) -> bool {
    ticket.answer(|| {
        Some(match answer {
            ApprovalAnswer::Approved => ticket.approved(Approval::Elicit, BTreeSet::new()),
            ApprovalAnswer::Refused => Stage::Refused,
            ApprovalAnswer::Unanswered | ApprovalAnswer::Pending(_) => Stage::Expired,
        })
    })
}

fn pending_reply(ticket: &Ticket, where_to_decide: &str) -> ToolReply {
    let differences = &ticket.question.differences;
    let renewal = if differences.is_empty() {
        ""
    } else {
        "The data changed after the user was asked (see `changes`), so this is a new question. "
    };
    let mut reply = replies::pending(&ticket.reference, &format!("{renewal}{where_to_decide}"));
    reply.body["changes"] = json!((!differences.is_empty()).then_some(differences));
    reply.body["preview"] = json!(ticket.question.for_model());
    reply
}
