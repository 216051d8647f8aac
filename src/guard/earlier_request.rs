//! Answers a call from the journal: for a request that ended while no call waited, or that another process holds.

use std::time::Duration;

use futures_util::future::try_join_all;
use jiff::Timestamp;
use tokio::time::Instant;

use super::active_call::ActiveCall;
use super::cause::Cause;
use super::journal::{StoredRequest, StoredStage, StoredStep};
use super::replies::{self, Decline};
use super::report::{StepReport, ToolReply};
use super::ticket::{Request, is_same_reference};
use super::tickets::{OUTCOME_RETENTION, REFUSAL_COOLDOWN};
use crate::error::Error;

/// How often we look at a request that another process is running.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

fn reports_of(steps: &[StoredStep]) -> Vec<StepReport> {
    steps.iter().map(StoredStep::report).collect()
}

/// Whether the same call should be told of this request, instead of starting a new one.
fn awaits_same_call(earlier: &StoredRequest) -> bool {
    let age = Timestamp::now().duration_since(earlier.at).unsigned_abs();
    match &earlier.stage {
        StoredStage::Running(_) => true,
        StoredStage::Finished(steps) => {
            let has_no_news = |report: &StepReport| report.cause.is_some_and(Cause::is_accident);
            !earlier.fetched && !reports_of(steps).iter().all(has_no_news)
        }
        StoredStage::Refused => age < if earlier.fetched { REFUSAL_COOLDOWN } else { OUTCOME_RETENTION },
        _ => false,
    }
}

impl ActiveCall<'_> {
    /// Returns the request that this call repeats, unless its records have been written again since it ended.
    pub async fn earlier_request(
        &self,
        Request { key, account, .. }: &Request,
    ) -> Result<Option<StoredRequest>, ToolReply> {
        let mut candidates = self.guard.stored_requests.of_account(*account);
        candidates.retain(|earlier| earlier.args_hash == key.args_hash);
        if candidates.is_empty() {
            // The practice company has no journal on disk.
            let own = self.guard.tickets.find(|ticket| ticket.request.key == *key && ticket.is_kept());
            candidates.extend(own.map(|ticket| ticket.as_stored(&ticket.stage())));
        }
        let Some(earlier) = candidates.into_iter().rfind(awaits_same_call) else { return Ok(None) };
        if let StoredStage::Finished(steps) = &earlier.stage {
            let reports = reports_of(steps);
            if self.was_written_again(*account, &earlier, &reports) || !self.books_still_show(&reports).await? {
                self.guard.stored_requests.mark_fetched(*account, &earlier);
                let own = self.guard.tickets.find(|ticket| ticket.reference == earlier.reference);
                own.inspect(|ticket| ticket.mark_delivered());
                return Ok(None);
            }
        }
        Ok(Some(earlier))
    }

    /// Reads the records again, since they may have been changed in sevDesk itself.
    async fn books_still_show(&self, reports: &[StepReport]) -> Result<bool, ToolReply> {
        let (sevdesk, states) = (self.sevdesk.with_cache(), || reports.iter().flat_map(|report| &report.states));
        let now = try_join_all(states().map(|(record, _)| sevdesk.state_hash(record)));
        let now = self.caller.deadline.enforce(now).await.map_err(|error| {
            let message = format!("The same request has run before, and its records could not be read again. {error}");
            ToolReply::error(&Error { message, outcome: None, ..error })
        })?;
        Ok(states().zip(now).all(|((_, then), now)| now.as_ref() == Some(then)))
    }

    pub async fn stored_request(&self, reference: &str) -> Result<StoredRequest, ToolReply> {
        let mut requests = self.guard.stored_requests.of_account(self.account().await?).into_iter();
        requests.rfind(|request| is_same_reference(&request.reference, reference)).ok_or_else(|| {
            ToolReply::error(&Error::not_found(
                "No request has this reference: it is mistyped, belongs to another account, or is too old. \
                 sevdesk_activity shows what was done.",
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
                    tokio::time::sleep(POLL_INTERVAL).await;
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
