//! A ticket tracks one request from the question to the outcome.
//!
//! Every change of stage is one atomic step, which is what makes an approval work exactly once
//! however many calls and clicks race for it.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use tokio::sync::watch;
use tokio::time::Instant;

use super::approval::Approval;
use super::audit::{AuditEvent, CallLog};
use super::check::CheckedSubmission;
use super::preview::Preview;
use super::report::StepReport;
use super::submission::Submission;
use crate::books::RecordRef;
use crate::digest::{random_bytes, random_hex};
use crate::error::Result;

#[derive(Debug, Clone)]
pub enum Stage {
    Asked,
    Approved(Approval),
    Refused,
    /// The question was not answered, or no call used the approval in time.
    Expired,
    /// The data in sevDesk changed between the question and the execution, so nothing was sent.
    Outdated,
    Running(Vec<StepReport>),
    Finished(Vec<StepReport>),
}

impl Stage {
    pub fn is_waiting(&self) -> bool {
        matches!(self, Self::Asked | Self::Approved(_))
    }

    pub fn has_ended(&self) -> bool {
        !self.is_waiting() && !matches!(self, Self::Running(_))
    }
}

pub struct Ticket {
    /// A short code that the model and the page both show. It is not a secret.
    pub reference: String,
    /// Whoever knows this can answer on the page.
    pub secret: String,
    /// Identifies the ticket to a client that delivers its answer by repeating the call.
    pub question_id: String,
    pub preview: Preview,
    pub(super) preview_hash: String,
    pub(super) step_hashes: Vec<String>,
    pub(super) records: Vec<RecordRef>,
    /// The question that was asked in place of this one, once it was outdated.
    pub(super) successor: OnceLock<Arc<Ticket>>,
    pub(super) key: RequestKey,
    pub(super) submission: Arc<Submission>,
    pub(super) log: CallLog,
    expires: (Instant, SystemTime),
    stage: watch::Sender<Stage>,
    ended: OnceLock<Instant>,
    delivered: AtomicBool,
    has_dialog: AtomicBool,
    waiting_calls: AtomicUsize,
}

/// Calls with the same key are the same request.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct RequestKey {
    /// A token belongs to one account, so this binds the account too.
    pub login: u64,
    pub args_hash: String,
}

impl Ticket {
    pub(super) fn new(
        key: RequestKey,
        submission: Arc<Submission>,
        reviewed: CheckedSubmission,
        log: CallLog,
        stage: Stage,
        lifetime: Duration,
    ) -> Self {
        Self {
            reference: new_reference(),
            secret: random_hex::<24>(),
            question_id: random_hex::<16>(),
            preview: reviewed.preview,
            preview_hash: reviewed.hash,
            step_hashes: reviewed.step_hashes,
            records: reviewed.records,
            successor: OnceLock::new(),
            key,
            submission,
            log,
            expires: (Instant::now() + lifetime, SystemTime::now() + lifetime),
            stage: watch::Sender::new(stage),
            ended: OnceLock::new(),
            delivered: AtomicBool::new(false),
            has_dialog: AtomicBool::new(false),
            waiting_calls: AtomicUsize::new(0),
        }
    }

    /// Returns the shorter time by two clocks, because the monotonic one stops while a laptop
    /// sleeps and the system's can be set back.
    pub fn time_left(&self) -> Duration {
        let by_system_clock = self.expires.1.duration_since(SystemTime::now()).unwrap_or_default();
        self.expires.0.saturating_duration_since(Instant::now()).min(by_system_clock)
    }

    pub fn stage(&self) -> Stage {
        self.advance(|_| None);
        self.stage.borrow().clone()
    }

    /// Moves to the stage that `next` returns, if any, and says whether it did. An expired ticket
    /// moves to `Expired` instead.
    pub(super) fn advance(&self, next: impl FnOnce(&Stage) -> Option<Stage>) -> bool {
        let mut moved = false;
        self.stage.send_if_modified(|stage| {
            if matches!(stage, Stage::Asked | Stage::Approved(Approval::Browser | Approval::Elicit))
                && self.time_left().is_zero()
            {
                *stage = Stage::Expired;
                self.ended.get_or_init(|| self.expires.0.min(Instant::now()));
                return true;
            }
            let Some(next) = next(stage) else { return false };
            if next.has_ended() {
                self.ended.get_or_init(Instant::now);
            }
            *stage = next;
            moved = true;
            true
        });
        moved
    }

    pub fn expire(&self) {
        self.advance(|stage| stage.is_waiting().then_some(Stage::Expired));
    }

    /// Records the decision made on the page. Rejecting also withdraws an approval that no call has used yet.
    pub fn record_decision(&self, approve: bool) -> Result<()> {
        let mut logged = Ok(());
        self.advance(|stage| {
            let (decision, next) = match (stage, approve) {
                (Stage::Asked, true) => ("approved", Stage::Approved(Approval::Browser)),
                (Stage::Asked | Stage::Approved(_), false) => ("rejected", Stage::Refused),
                _ => return None,
            };
            logged = self.log.record(AuditEvent::ApprovalDecided {
                decision,
                reference: &self.reference,
                preview_hash: &self.preview_hash,
            });
            // An approval counts only if it was logged. A rejection always counts.
            if approve && logged.is_err() { None } else { Some(next) }
        });
        if approve { logged } else { Ok(()) }
    }

    pub async fn wait_until(&self, limit: Instant, reached: impl Fn(&Stage) -> bool) {
        let mut stages = self.stage.subscribe();
        let _ = tokio::time::timeout_at(limit, stages.wait_for(|stage| reached(stage))).await;
    }

    /// Returns on a decision, on expiry, or at `limit`.
    pub async fn wait_for_decision(&self, limit: Instant) {
        self.wait_until(limit.min(self.expires.0), |stage| !matches!(stage, Stage::Asked)).await;
    }

    /// Returns true for the one call that may show a dialog. Repeats of that call wait for the same answer.
    pub fn claim_dialog(&self) -> bool {
        !self.has_dialog.swap(true, Ordering::SeqCst)
    }

    /// Whether a call is waiting, and would act on a decision at once.
    pub fn has_waiting_call(&self) -> bool {
        self.waiting_calls.load(Ordering::SeqCst) > 0
    }

    /// Counts the current call as waiting until the returned value is dropped.
    pub fn count_waiting_call(&self) -> impl Sized + Send + '_ {
        struct WaitingCall<'a>(&'a AtomicUsize);
        impl Drop for WaitingCall<'_> {
            fn drop(&mut self) {
                self.0.fetch_sub(1, Ordering::SeqCst);
            }
        }
        self.waiting_calls.fetch_add(1, Ordering::SeqCst);
        WaitingCall(&self.waiting_calls)
    }

    pub(super) fn ended(&self) -> Option<Instant> {
        self.ended.get().copied()
    }

    pub(super) fn was_delivered(&self) -> bool {
        self.delivered.load(Ordering::SeqCst)
    }

    pub(super) fn mark_delivered(&self) {
        self.delivered.store(true, Ordering::SeqCst);
    }
}

/// Makes a code such as `K7M-4QX`, without the letters and digits that look alike.
fn new_reference() -> String {
    const ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
    let code: String =
        random_bytes::<6>().iter().map(|byte| char::from(ALPHABET[usize::from(*byte) % ALPHABET.len()])).collect();
    format!("{}-{}", &code[..3], &code[3..])
}
