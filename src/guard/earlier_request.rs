//! Answers a call from the journal: for a request that ended while no call waited, or that another process holds.

use std::time::Duration;

use futures_util::future::try_join_all;
use jiff::Timestamp;
use tokio::time::Instant;

use super::active_call::ActiveCall;
use super::cause::Cause;
use super::journal::{RequestFile, StoredRequest, StoredStage, StoredStep};
use super::replies::{self, Decline};
use super::report::{StepReport, ToolReply};
use super::ticket::{Request, is_same_reference};
use super::tickets::REFUSAL_COOLDOWN;
use crate::error::Error;
use crate::settings::ApprovalMethod;

/// How often we look at a request that another process is running.
const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// After this time, the same call is taken for a new attempt, unless the books show what the earlier one did.
const NEW_ATTEMPT_AFTER: Duration = Duration::from_secs(10 * 60);

fn reports_of(steps: &[StoredStep]) -> Vec<StepReport> {
    steps.iter().map(StoredStep::report).collect()
}

fn final_reports(request: &StoredRequest) -> Vec<StepReport> {
    if let StoredStage::Finished(steps) = &request.stage { reports_of(steps) } else { Vec::new() }
}

fn age_of(request: &StoredRequest) -> Duration {
    Timestamp::now().duration_since(request.at).unsigned_abs()
}

fn may_have_changed_anything(request: &StoredRequest) -> bool {
    final_reports(request).iter().any(StepReport::may_have_changed_anything)
}

/// Whether it has lately been refused or has failed without a change, and the same call should hear of that.
fn is_recent_no(request: &StoredRequest) -> bool {
    let age = age_of(request);
    let is_news = !request.fetched && age < NEW_ATTEMPT_AFTER;
    let ended_by_accident = || final_reports(request).iter().all(|report| report.cause.is_some_and(Cause::is_accident));
    match request.stage {
        StoredStage::Refused => is_news || age < REFUSAL_COOLDOWN,
        StoredStage::Finished(_) => is_news && !may_have_changed_anything(request) && !ended_by_accident(),
        _ => false,
    }
}

/// Tells the process that runs a request if the call that waits for it here is cancelled.
struct CancelOnDrop(Option<RequestFile>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.iter().for_each(RequestFile::cancel);
    }
}

impl ActiveCall<'_> {
    /// Returns the earlier request that answers this call, if there is one. One whose records have been written again
    /// is no answer. Its steps are then noted in `request`, so that the new question warns of them.
    pub async fn earlier_request(&self, request: &Request) -> Result<Option<StoredRequest>, ToolReply> {
        let mut same = self.guard.stored_requests.of_account(request.account);
        same.retain(|earlier| earlier.args_hash == request.key.args_hash);
        if same.is_empty() {
            // The practice company has no journal on disk.
            let own = self.guard.tickets.find(|ticket| ticket.request.key == request.key && ticket.is_kept());
            same.extend(own.map(|ticket| ticket.as_stored(&ticket.stage())));
        }
        let asks_on_page = request.needs_approval() && request.permissions.approval_method() == ApprovalMethod::Browser;
        let is_open = |earlier: &&StoredRequest| match earlier.stage {
            StoredStage::Asked => asks_on_page,
            StoredStage::Running(_) => true,
            _ => false,
        };
        if let Some(open) = same.iter().rfind(is_open) {
            return Ok(Some(open.clone()));
        }
        if let Some(sent) = same.iter().rfind(|earlier| may_have_changed_anything(earlier)).filter(|sent| !sent.fetched)
        {
            let reports = final_reports(sent);
            if !self.was_written_again(request.account, sent, &reports) && self.books_still_show(sent, &reports).await?
            {
                return Ok(Some(sent.clone()));
            }
            let steps = request.submission.calls.iter().zip(&reports);
            for (call, _) in steps.filter(|(_, report)| report.may_have_changed_anything()) {
                call.sent_unreported_at.get_or_init(|| sent.at);
            }
        }
        let Some(no) = same.pop().filter(is_recent_no) else { return Ok(None) };
        // Beyond its minute, a no holds only for the preview that it was about.
        let is_in_cooldown = matches!(no.stage, StoredStage::Refused) && age_of(&no) < REFUSAL_COOLDOWN;
        let still_holds = is_in_cooldown || self.review(request).await?.hash == no.preview_hash;
        Ok(still_holds.then_some(no))
    }

    /// Reads the records again, since they may have been changed in sevDesk itself.
    async fn books_still_show(&self, request: &StoredRequest, reports: &[StepReport]) -> Result<bool, ToolReply> {
        // For records that could not be read back, only the recent writes can vouch, and not for long.
        let lacks_states = |report: &StepReport| !report.affected.is_empty() && report.states.is_none();
        if reports.iter().any(lacks_states) && age_of(request) >= NEW_ATTEMPT_AFTER {
            return Ok(false);
        }
        let sevdesk = self.sevdesk.with_cache();
        let states: Vec<_> = reports.iter().flat_map(|report| report.states.iter().flatten()).collect();
        let now = try_join_all(states.iter().map(|(record, _)| sevdesk.state_hash(record)));
        let now = self.caller.deadline.enforce(now).await.map_err(|error| {
            let message = format!("The same request has run before, and its records could not be read again. {error}");
            ToolReply::error(&Error { message, outcome: None, ..error })
        })?;
        Ok(states.iter().zip(now).all(|((_, then), now)| now.as_ref() == Some(then)))
    }

    pub async fn stored_request(&self, reference: &str) -> Result<StoredRequest, ToolReply> {
        let mut requests = self.guard.stored_requests.of_account(self.account().await?).into_iter();
        requests.rfind(|request| is_same_reference(&request.reference, reference)).ok_or_else(|| {
            ToolReply::error(&Error::not_found(
                "No request has this reference: it is mistyped, belongs to another connection, is too old, or the \
                 journal is damaged. sevdesk_activity shows what was done.",
            ))
        })
    }

    pub async fn follow_stored(&self, mut request: StoredRequest) -> Result<ToolReply, ToolReply> {
        let account = self.account().await?;
        loop {
            // This process has the whole outcome of its own requests.
            if let Some(ticket) = self.guard.tickets.find(|ticket| ticket.reference == request.reference) {
                return self.follow(ticket).await;
            }
            let (reply, reports) = match &request.stage {
                StoredStage::Asked => {
                    let where_to_decide = "The page that another copy of this server opened still waits for the user.";
                    return Ok(replies::pending(&request.reference, where_to_decide));
                }
                StoredStage::Running(steps) if Instant::now() + POLL_INTERVAL >= self.caller.deadline.instant() => {
                    return Ok(replies::running(&request, &reports_of(steps)));
                }
                StoredStage::Running(_) => {
                    let mut waiting =
                        CancelOnDrop(Some(self.guard.stored_requests.file_for(account, &request.reference)));
                    tokio::time::sleep(POLL_INTERVAL).await;
                    waiting.0 = None;
                    request = self.stored_request(&request.reference).await?;
                    continue;
                }
                StoredStage::Outdated(renewal) => {
                    request = self.stored_request(renewal).await?;
                    continue;
                }
                StoredStage::Finished(steps) => (replies::finished(&request, &reports_of(steps)), reports_of(steps)),
                StoredStage::Refused => (self.refusal(request.fetched).reply(), Vec::new()),
                StoredStage::Expired => (Decline::Unanswered.reply(), Vec::new()),
                StoredStage::Withdrawn(cause) => (Decline::Withdrawn(*cause).reply(), Vec::new()),
            };
            self.guard.stored_requests.mark_fetched(account, &request);
            return Ok(replies::dated(reply, request.at, self.was_written_again(account, &request, &reports)));
        }
    }
}
