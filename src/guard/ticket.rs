//! One request on its way from the question to the outcome.
//!
//! Every change of stage is one atomic step, which is what makes an approval work exactly once
//! however many calls and clicks race for it.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use tokio::sync::watch;
use tokio::time::Instant;

use super::audit::{CallLog, Event};
use super::change::Submission;
use super::check::Reviewed;
use super::preview::Preview;
use super::report::StepReport;
use crate::books::RecordRef;
use crate::digest::{random_bytes, random_hex};
use crate::error::Result;

#[derive(Debug, Clone)]
pub enum Stage {
    Asked,
    Approved(Approval),
    Refused,
    /// Unanswered, or approved and not picked up in time.
    Lapsed,
    /// The books changed between the question and the execution, so nothing was sent.
    Outdated,
    Running(Vec<StepReport>),
    Finished(Vec<StepReport>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Approval {
    Elicit,
    Browser,
    ConfirmationOff,
    NotRequired,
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
    /// Short, and no secret: the model and the page both show it.
    pub reference: String,
    /// Whoever knows this can answer on the page.
    pub secret: String,
    /// Names the ticket to a client that brings its answer with a repeated call.
    pub round_id: String,
    pub preview: Preview,
    pub(super) preview_hash: String,
    pub(super) step_hashes: Vec<String>,
    pub(super) records: Vec<RecordRef>,
    /// The question that was asked in place of this one, once it was outdated.
    pub(super) successor: OnceLock<Arc<Ticket>>,
    pub(super) key: Key,
    pub(super) submission: Arc<Submission>,
    pub(super) log: CallLog,
    expires: (Instant, SystemTime),
    stage: watch::Sender<Stage>,
    ended: OnceLock<Instant>,
    delivered: AtomicBool,
    has_dialog: AtomicBool,
    attending_calls: AtomicUsize,
}

/// Which calls are the same request.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Key {
    /// A token belongs to one account, so this binds the account too.
    pub login: u64,
    pub args_hash: String,
}

impl Ticket {
    pub(super) fn new(
        key: Key,
        submission: Arc<Submission>,
        reviewed: Reviewed,
        log: CallLog,
        stage: Stage,
        life: Duration,
    ) -> Self {
        Self {
            reference: new_reference(),
            secret: random_hex::<24>(),
            round_id: random_hex::<16>(),
            preview: reviewed.preview,
            preview_hash: reviewed.hash,
            step_hashes: reviewed.step_hashes,
            records: reviewed.records,
            successor: OnceLock::new(),
            key,
            submission,
            log,
            expires: (Instant::now() + life, SystemTime::now() + life),
            stage: watch::Sender::new(stage),
            ended: OnceLock::new(),
            delivered: AtomicBool::new(false),
            has_dialog: AtomicBool::new(false),
            attending_calls: AtomicUsize::new(0),
        }
    }

    /// By both clocks: one stops while a laptop sleeps, and the other can be set back.
    pub fn time_left(&self) -> Duration {
        let by_calendar = self.expires.1.duration_since(SystemTime::now()).unwrap_or_default();
        self.expires.0.saturating_duration_since(Instant::now()).min(by_calendar)
    }

    pub fn stage(&self) -> Stage {
        self.advance(|_| None);
        self.stage.borrow().clone()
    }

    /// Moves on if `next` names a stage, and says whether it did. Expiry comes first.
    pub(super) fn advance(&self, next: impl FnOnce(&Stage) -> Option<Stage>) -> bool {
        let mut moved = false;
        self.stage.send_if_modified(|stage| {
            if matches!(stage, Stage::Asked | Stage::Approved(Approval::Browser | Approval::Elicit))
                && self.time_left().is_zero()
            {
                *stage = Stage::Lapsed;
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

    pub fn lapse(&self) {
        self.advance(|stage| stage.is_waiting().then_some(Stage::Lapsed));
    }

    /// A button on the page. Rejecting also withdraws an approval that no call has used yet.
    pub fn press(&self, approve: bool) -> Result<()> {
        let mut logged = Ok(());
        self.advance(|stage| {
            let (decision, next) = match (stage, approve) {
                (Stage::Asked, true) => ("approved", Stage::Approved(Approval::Browser)),
                (Stage::Asked | Stage::Approved(_), false) => ("rejected", Stage::Refused),
                _ => return None,
            };
            logged = self.log.record(Event::ApprovalDecided {
                decision,
                reference: &self.reference,
                preview_hash: &self.preview_hash,
            });
            // A yes that the log does not hold does not count. A no always does.
            (logged.is_ok() || !approve).then_some(next)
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

    /// True for the one call that may show a dialog. Its repeats wait for that answer.
    pub fn claim_dialog(&self) -> bool {
        !self.has_dialog.swap(true, Ordering::SeqCst)
    }

    /// Whether a call is waiting, and would act on a decision at once.
    pub fn is_attended(&self) -> bool {
        self.attending_calls.load(Ordering::SeqCst) > 0
    }

    /// Counts a waiting call until the guard drops.
    pub fn attend(&self) -> impl Sized + Send + '_ {
        struct Attendance<'a>(&'a AtomicUsize);
        impl Drop for Attendance<'_> {
            fn drop(&mut self) {
                self.0.fetch_sub(1, Ordering::SeqCst);
            }
        }
        self.attending_calls.fetch_add(1, Ordering::SeqCst);
        Attendance(&self.attending_calls)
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

/// Such as `K7M-4QX`, without the letters and digits that look alike.
fn new_reference() -> String {
    const SIGNS: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
    let signs: String =
        random_bytes::<6>().iter().map(|byte| char::from(SIGNS[usize::from(*byte) % SIGNS.len()])).collect();
    format!("{}-{}", &signs[..3], &signs[3..])
}
