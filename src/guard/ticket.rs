//! A ticket tracks one request from the question to the outcome.
//!
//! Every change of stage is one atomic step, which is what makes an approval work exactly once
//! however many calls and clicks race for it.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use tokio::sync::watch;
use tokio::time::Instant;

use super::approval::Approval;
use super::audit::{AuditEvent, CallLog};
use super::cause::Cause;
use super::check::CheckedSubmission;
use super::journal::{RequestFile, StoredRequest, StoredRequests, StoredStage, StoredStep};
use super::preview::Question;
use super::report::StepReport;
use super::submission::Submission;
use crate::books::{RecordRef, ReferenceId};
use crate::digest::{random_bytes, random_hex};
use crate::error::Result;
use crate::settings::Permissions;
use crate::sync::lock;

#[derive(Clone)]
pub enum Stage {
    Asked,
    /// Holds the reports of the steps so far.
    Running(Vec<StepReport>),
    Finished(Vec<StepReport>),
    Refused,
    /// The question was not answered.
    Expired,
    /// The question was taken back before it was answered.
    Withdrawn(Cause),
    /// The data changed between the question and the execution, so nothing was sent. Holds the new question.
    Outdated(Arc<Ticket>),
}

impl Stage {
    pub fn is_asked(&self) -> bool {
        matches!(self, Self::Asked)
    }

    pub fn has_ended(&self) -> bool {
        !matches!(self, Self::Asked | Self::Running(_))
    }
}

/// What a call asked for. It stays the same when the question is renewed.
#[derive(Clone)]
pub(super) struct Request {
    pub key: RequestKey,
    pub account: ReferenceId,
    pub submission: Arc<Submission>,
    pub permissions: Permissions,
    pub log: CallLog,
    /// How often the question has been renewed.
    pub renewals: usize,
}

impl Request {
    pub fn needs_approval(&self) -> bool {
        self.submission.calls.iter().any(|call| self.permissions.asks_for(call.tier))
    }
}

/// Calls with the same key are the same request.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct RequestKey {
    /// A token belongs to one account, so this binds the account too.
    pub login: u64,
    pub args_hash: String,
}

/// How a request was approved, and which steps that does not cover.
pub(super) struct Consent {
    pub approval: Approval,
    /// These are indexes.
    pub left_out: BTreeSet<usize>,
}

pub struct Ticket {
    /// A short code that the model and the page both show. It is not a secret.
    pub reference: String,
    /// Whoever knows this can answer on the page.
    pub secret: String,
    /// Identifies the ticket to a client that delivers its answer by repeating the call.
    pub question_id: String,
    pub question: Question,
    pub(super) preview_hash: String,
    pub(super) step_hashes: Vec<String>,
    pub(super) records: Vec<RecordRef>,
    pub(super) request: Request,
    pub(super) consent: OnceLock<Consent>,
    expires: (Instant, SystemTime),
    stage: watch::Sender<Stage>,
    ended: OnceLock<(Instant, Timestamp)>,
    interruption: watch::Sender<Option<Cause>>,
    pause_end: Mutex<Option<Instant>>,
    file: RequestFile,
    /// Whether its outcome may come when no call is waiting, so that every stage goes into the journal.
    is_kept: AtomicBool,
    delivered: AtomicBool,
    has_dialog: AtomicBool,
    pub(super) waiting_calls: AtomicUsize,
}

impl Ticket {
    pub(super) fn new(request: Request, checked: CheckedSubmission, stored: &StoredRequests, life: Duration) -> Self {
        let reference = new_reference();
        Self {
            file: stored.file_for(request.account, &reference),
            reference,
            secret: random_hex::<24>(),
            question_id: random_hex::<16>(),
            question: checked.question,
            preview_hash: checked.hash,
            step_hashes: checked.step_hashes,
            records: checked.records,
            request,
            consent: OnceLock::new(),
            expires: (Instant::now() + life, SystemTime::now() + life),
            stage: watch::Sender::new(Stage::Asked),
            ended: OnceLock::new(),
            interruption: watch::Sender::new(None),
            pause_end: Mutex::default(),
            is_kept: AtomicBool::new(false),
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

    pub fn account(&self) -> ReferenceId {
        self.request.account
    }

    /// The name that the client has given itself.
    pub fn client(&self) -> &str {
        self.request.log.client()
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
            let has_expired = stage.is_asked() && self.time_left().is_zero();
            let Some(next) = (if has_expired { Some(Stage::Expired) } else { next(stage) }) else { return false };
            if next.has_ended() {
                let end = if has_expired { self.expires.0.min(Instant::now()) } else { Instant::now() };
                self.ended.get_or_init(|| (end, Timestamp::now()));
            }
            (*stage, moved) = (next, !has_expired);
            self.save_if_kept(stage);
            true
        });
        moved
    }

    /// Answers the question with `next`. Returns false if it was no longer open.
    pub(super) fn answer(&self, next: impl FnOnce() -> Option<Stage>) -> bool {
        self.advance(|stage| if stage.is_asked() { next() } else { None })
    }

    /// Returns the stage that follows an approval. The guard is waiting for it, and carries the request out.
    pub(super) fn approved(&self, approval: Approval, left_out: BTreeSet<usize>) -> Stage {
        self.consent.get_or_init(|| Consent { approval, left_out });
        Stage::Running(Vec::new())
    }

    /// Approves all steps but those with the indexes in `left_out`. Returns false if the question was no longer open,
    /// and fails if the approval could not be logged, because it then does not count.
    pub fn approve_on_page(&self, left_out: BTreeSet<usize>) -> Result<bool> {
        let mut logged = Ok(());
        let has_counted = self.answer(|| {
            logged = self.log_decision("approved", &left_out);
            logged.is_ok().then(|| self.approved(Approval::Browser, left_out))
        });
        logged.map(|()| has_counted)
    }

    /// Returns false if the question was no longer open. A rejection counts even if it cannot be logged.
    pub fn reject_on_page(&self) -> bool {
        self.answer(|| {
            let _ = self.log_decision("rejected", &BTreeSet::new());
            Some(Stage::Refused)
        })
    }

    fn log_decision(&self, decision: &str, left_out: &BTreeSet<usize>) -> Result<()> {
        self.request.log.record(AuditEvent::ApprovalDecided {
            decision,
            reference: &self.reference,
            preview_hash: &self.preview_hash,
            left_out: left_out.iter().map(|index| index + 1).collect(),
        })
    }

    /// The indexes of the steps that the approval does not cover.
    pub fn left_out(&self) -> BTreeSet<usize> {
        self.consent.get().map(|consent| consent.left_out.clone()).unwrap_or_default()
    }

    /// Withdraws an open question, or lets a running request send no further step.
    pub fn interrupt(&self, cause: Cause) {
        // The first cause counts, unless it is one that would still let a first step through.
        self.interruption.send_modify(|earlier| {
            *earlier = earlier.filter(|earlier| *earlier != Cause::Closed).or(Some(cause));
        });
        self.answer(|| {
            self.request.log.record_best_effort(AuditEvent::Declined { rule: "unanswered" });
            Some(Stage::Withdrawn(cause))
        });
        if let Some(renewal) = self.renewal() {
            renewal.interrupt(cause);
        }
    }

    pub fn interruption(&self) -> Option<Cause> {
        *self.interruption.borrow()
    }

    /// Whether a call that waited in another process was cancelled, and none waits here.
    pub(super) fn was_cancelled_elsewhere(&self) -> bool {
        self.waiting_calls.load(Ordering::SeqCst) == 0 && self.file.is_cancelled()
    }

    /// Waits for an interruption whose cause `counts`.
    pub(super) async fn interrupted(&self, counts: impl Fn(Cause) -> bool) -> Cause {
        let mut causes = self.interruption.subscribe();
        let cause = causes.wait_for(|cause| cause.is_some_and(&counts)).await.ok().and_then(|cause| *cause);
        cause.expect("the ticket keeps the channel open")
    }

    /// The question that was asked in place of this one.
    pub fn renewal(&self) -> Option<Arc<Self>> {
        if let Stage::Outdated(renewal) = &*self.stage.borrow() { Some(Arc::clone(renewal)) } else { None }
    }

    /// The last of the questions that were asked in place of this one.
    pub fn latest_renewal(&self) -> Option<Arc<Self>> {
        std::iter::successors(self.renewal(), |ticket| ticket.renewal()).last()
    }

    /// How much longer the run waits because sevDesk has asked for a pause.
    pub fn pause_left(&self) -> Option<Duration> {
        lock(&self.pause_end).and_then(|end| end.checked_duration_since(Instant::now()))
    }

    pub(super) fn note_pause(&self, length: Duration) {
        *lock(&self.pause_end) = Some(Instant::now() + length);
    }

    pub async fn wait_until(&self, limit: Instant, reached: impl Fn(&Stage) -> bool) {
        let mut stages = self.stage.subscribe();
        let _ = tokio::time::timeout_at(limit, stages.wait_for(|stage| reached(stage))).await;
    }

    /// Returns on a decision, on expiry, or at `limit`.
    pub async fn wait_for_decision(&self, limit: Instant) {
        self.wait_until(limit.min(self.expires.0), |stage| !stage.is_asked()).await;
    }

    /// Returns true for the one call that may show a dialog. Repeats of that call wait for the same answer.
    pub fn claim_dialog(&self) -> bool {
        !self.has_dialog.swap(true, Ordering::SeqCst)
    }

    pub(super) fn ended(&self) -> Option<Instant> {
        self.ended.get().map(|(instant, _)| *instant)
    }

    pub(super) fn was_delivered(&self) -> bool {
        self.delivered.load(Ordering::SeqCst)
    }

    pub(super) fn mark_delivered(&self) {
        if !self.delivered.swap(true, Ordering::SeqCst) {
            self.save_if_kept(&self.stage.borrow());
        }
    }

    pub(super) fn is_kept(&self) -> bool {
        self.is_kept.load(Ordering::SeqCst)
    }

    /// Puts this stage and every later one into the journal.
    pub(super) fn keep(&self) {
        if !self.is_kept.swap(true, Ordering::SeqCst) {
            self.save_if_kept(&self.stage.borrow());
        }
    }

    /// The caller must hold the stage's lock, so that the file never goes back to an earlier stage.
    fn save_if_kept(&self, stage: &Stage) {
        if self.is_kept() {
            self.file.save(&self.as_stored(stage));
        }
    }

    pub(super) fn as_stored(&self, stage: &Stage) -> StoredRequest {
        let steps = |reports: &[StepReport]| reports.iter().map(StoredStep::of).collect();
        let Request { key, submission, .. } = &self.request;
        StoredRequest {
            reference: self.reference.clone(),
            grant: self.file.grant.clone(),
            args_hash: key.args_hash.clone(),
            preview_hash: self.preview_hash.clone(),
            tools: submission.calls.iter().map(|call| call.tool.to_owned()).collect(),
            is_batch: submission.is_batch,
            records: self.records.clone(),
            left_out: self.left_out(),
            stage: match stage {
                Stage::Asked => StoredStage::Asked,
                Stage::Running(reports) => StoredStage::Running(steps(reports)),
                Stage::Finished(reports) => StoredStage::Finished(steps(reports)),
                Stage::Refused => StoredStage::Refused,
                Stage::Expired => StoredStage::Expired,
                Stage::Withdrawn(cause) => StoredStage::Withdrawn(*cause),
                Stage::Outdated(renewal) => StoredStage::Outdated(renewal.reference.clone()),
            },
            at: self.ended.get().map_or_else(Timestamp::now, |(_, at)| *at),
            fetched: self.was_delivered(),
        }
    }
}

/// Makes a code such as `K7M-4QX`, without the letters and digits that look alike.
fn new_reference() -> String {
    const ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
    let code: String =
        random_bytes::<6>().iter().map(|byte| char::from(ALPHABET[usize::from(*byte) % ALPHABET.len()])).collect();
    format!("{}-{}", &code[..3], &code[3..])
}

/// Compares two references as people type them: in any case, with or without the hyphen.
pub(super) fn is_same_reference(one: &str, other: &str) -> bool {
    let normalize = |code: &str| code.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
    normalize(one) == normalize(other)
}
