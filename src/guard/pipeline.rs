//! Takes a call from its checks to its ticket.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Guard;
use super::active_call::ActiveCall;
use super::ask::Caller;
use super::audit::{AuditEvent, CallLog, LoggedCall};
use super::check::CheckedSubmission;
use super::report::ToolReply;
use super::submission::Submission;
use super::ticket::{Request, RequestKey, Ticket, is_same_reference};
use crate::digest::digest;
use crate::settings::definitions::DRY_RUN;
use crate::tier::Tier;

impl Guard {
    /// Takes a write call through the pipeline. A call that repeats an open request joins that request, and one that
    /// repeats a request whose outcome nobody has fetched gets that outcome.
    pub async fn submit(self: &Arc<Self>, submission: Submission, dry_run: bool, caller: &Caller) -> ToolReply {
        let outcome = async {
            let call = ActiveCall::begin(self, caller, false).await?;
            let request = call.request_for(submission).await?;
            if dry_run || self.settings.is_on(&DRY_RUN) {
                return call.dry_run(&request).await;
            }
            if let Some(attached) = &caller.attached_answer {
                return call.follow(call.accept_attached_answer(attached, &request)?).await;
            }
            let own = self.tickets.repeated_by(&request.key, call.started);
            // Another process may know of something later than our own ticket.
            if own.as_ref().is_none_or(|ticket| call.has_ended_before(ticket))
                && let Some(earlier) = call.earlier_request(&request).await?
            {
                return Ok(call.with_preview(call.follow_stored(earlier).await?, &request).await);
            }
            match own {
                Some(ticket) => call.follow(ticket).await,
                None => call.follow(call.check_and_open(request).await?).await,
            }
        };
        outcome.await.unwrap_or_else(|reply| reply)
    }

    /// Waits for the request with this reference, or reports its outcome.
    pub async fn resume(self: &Arc<Self>, reference: &str, caller: &Caller) -> ToolReply {
        let outcome = async {
            let call = ActiveCall::begin(self, caller, true).await?;
            let Some(mut ticket) = self.tickets.find(|ticket| is_same_reference(&ticket.reference, reference)) else {
                return call.follow_stored(call.stored_request(reference).await?).await;
            };
            if let Some(attached) = &caller.attached_answer {
                ticket = call.accept_attached_answer(attached, &ticket.request)?;
            }
            call.follow(ticket).await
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
}

impl ActiveCall<'_> {
    async fn request_for(&self, submission: Submission) -> Result<Request, ToolReply> {
        let account = self.account().await?;
        let call = LoggedCall {
            client: &self.caller.client,
            can_ask: self.caller.permissions.can_ask(),
            tool: submission.tool,
            tier: submission.highest_tier(),
            arguments: &submission.arguments,
            args_hash: submission.args_hash(),
        };
        Ok(Request {
            key: RequestKey { login: self.sevdesk.login_id(), args_hash: submission.args_hash() },
            account,
            log: CallLog::new(&self.guard.audit, Some(&self.sevdesk), call),
            submission: Arc::new(submission),
            permissions: self.caller.permissions.clone(),
            renewals: 0,
        })
    }

    pub async fn review(
        &self,
        Request { submission, permissions, log, .. }: &Request,
    ) -> Result<CheckedSubmission, ToolReply> {
        let review = async { Ok(self.guard.review(submission, &self.sevdesk, permissions, log).await) };
        self.caller.deadline.enforce(review).await.map_err(ToolReply::nothing_sent)?
    }

    async fn dry_run(&self, request: &Request) -> Result<ToolReply, ToolReply> {
        let CheckedSubmission { question, hash, .. } = self.review(request).await?;
        let log_error =
            request.log.record(AuditEvent::DryRun { preview: &question.for_log(), preview_hash: &hash }).err();
        let settings = &self.guard.settings;
        let why_forced =
            settings.is_on(&DRY_RUN).then(|| format!("Nothing is changed while {} is on.", settings.name_of(&DRY_RUN)));
        Ok(ToolReply::ok(json!({
            "status": "dry_run",
            "preview": question.for_model(),
            "message": why_forced,
            "warnings": log_error.map(|error| [error.message]),
        })))
    }

    /// Adds the preview to a reply about another process's open question, because the journal does not hold it.
    async fn with_preview(&self, mut reply: ToolReply, request: &Request) -> ToolReply {
        if reply.body["status"] == "approval_pending" && reply.body["preview"].is_null() {
            reply.body["preview"] = json!(self.review(request).await.ok().map(|checked| checked.question.for_model()));
        }
        reply
    }

    async fn check_and_open(&self, request: Request) -> Result<Arc<Ticket>, ToolReply> {
        match self.review(&request).await {
            Ok(checked) => {
                let reference_cache = Some(self.reference_cache.clone());
                self.guard
                    .open_ticket(request, checked, Some(self.started), reference_cache)
                    .map_err(ToolReply::nothing_sent)
            }
            // An identical call may have run meanwhile and caused this refusal. If so, we report its outcome.
            Err(reply) => self.guard.tickets.repeated_by(&request.key, self.started).ok_or(reply),
        }
    }
}
