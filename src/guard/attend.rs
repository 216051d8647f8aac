//! Opens a ticket, and attends to it in a task of its own until it has ended. That task carries an approval out,
//! whether or not a call is still waiting.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::Guard;
use super::approval::Approval;
use super::ask::no_dialog_error;
use super::audit::AuditEvent;
use super::cause::Cause;
use super::check::{CheckedCall, CheckedSubmission};
use super::preview::Difference;
use super::report::StepReport;
use super::run::{self, RunEnd};
use super::ticket::{Request, Stage, Ticket};
use crate::error::{Error, ErrorKind, Result};
use crate::settings::ApprovalMethod;
use crate::sevdesk::ReplyCache;

/// How often the question is renewed when the record keeps changing between the question and the write.
const MAX_RENEWALS: usize = 2;
/// How soon an open question notices that the token has gone, or that the computer has slept past its end.
const WATCH_INTERVAL: Duration = Duration::from_millis(500);

impl Guard {
    /// Returns the ticket of an identical call instead, if one has opened it since `started`.
    pub(super) fn open_ticket(
        self: &Arc<Self>,
        request: Request,
        checked: CheckedSubmission,
        started: Option<Instant>,
        reference_cache: Option<ReplyCache>,
    ) -> Result<Arc<Ticket>> {
        // The task is counted before we check for a shutdown, so that a shutdown either waits for it or is seen here.
        let _task_token = self.tasks.token();
        if self.is_shutting_down() {
            return Err(Cause::Closed.error());
        }
        let method = request.permissions.approval_method();
        let given_beforehand = match method {
            _ if !request.needs_approval() => Some(Approval::NotRequired),
            ApprovalMethod::Off => Some(Approval::ConfirmationOff),
            ApprovalMethod::Elicit | ApprovalMethod::Browser => None,
            ApprovalMethod::Impossible => return Err(request.log.unsent(no_dialog_error())),
        };
        let ticket = Ticket::new(request, checked, &self.stored_requests, self.settings.approval_timeout);
        if let Some(approval) = given_beforehand {
            ticket.answer(|| Some(ticket.approved(approval, BTreeSet::new())));
        }
        self.tickets.add_or_join(ticket, started, |ticket| {
            if given_beforehand.is_none() {
                log_question(ticket, method == ApprovalMethod::Browser)?;
                if method == ApprovalMethod::Browser {
                    ticket.keep();
                }
            }
            // Where nobody is asked, the run follows the check at once, and need not read the reference data again.
            let reference_cache = given_beforehand.and(reference_cache).unwrap_or_default();
            self.tasks.spawn(Arc::clone(self).attend(Arc::clone(ticket), reference_cache));
            Ok(())
        })
    }

    async fn attend(self: Arc<Self>, ticket: Arc<Ticket>, reference_cache: ReplyCache) {
        loop {
            ticket.wait_for_decision(Instant::now() + WATCH_INTERVAL).await;
            match ticket.stage() {
                Stage::Asked => {}
                Stage::Running(_) => break,
                _ => return,
            }
            if self.reader_for(&ticket).await.is_none_or(|reader| reader.was_rejected()) {
                ticket.interrupt(Cause::TokenChanged);
            }
        }
        let end = match run::carry_out(&self, &ticket, reference_cache).await {
            RunEnd::Finished(reports) => Stage::Finished(reports),
            RunEnd::Outdated(checked, differences) => self.renew(&ticket, *checked, differences),
        };
        ticket.advance(|_| Some(end));
        // An interruption that came while the question was being renewed applies to the new one.
        if let Some((renewal, cause)) = ticket.renewal().zip(ticket.interruption()) {
            renewal.interrupt(cause);
        }
    }

    /// Asks again with the preview as it is now, and returns the last stage of the outdated ticket.
    fn renew(self: &Arc<Self>, outdated: &Ticket, now: CheckedCall, differences: Vec<Difference>) -> Stage {
        let request = Request { renewals: outdated.request.renewals + 1, ..outdated.request.clone() };
        let renewal = if request.renewals > MAX_RENEWALS {
            let message = "The record keeps changing in sevDesk, so nothing was sent. Find out who is editing it.";
            Err(Error::new(ErrorKind::Aborted, message))
        } else {
            let mut checked = CheckedSubmission::of(self, outdated.question.books.clone(), false, vec![now]);
            checked.question.differences.clone_from(&differences);
            self.open_ticket(request, checked, None, None)
        };
        match renewal {
            Ok(renewal) => {
                if outdated.is_kept() {
                    renewal.keep();
                }
                Stage::Outdated(renewal)
            }
            Err(error) => {
                let report = StepReport { cause: Some(Cause::Changed), differences, ..StepReport::not_run(error) };
                Stage::Finished(vec![report])
            }
        }
    }
}

fn log_question(ticket: &Ticket, is_on_page: bool) -> Result<()> {
    ticket.request.log.record(AuditEvent::ConfirmationRequested {
        preview: &ticket.question.for_log(),
        preview_hash: &ticket.preview_hash,
        reference: is_on_page.then_some(&ticket.reference),
        records: &ticket.records,
    })
}
