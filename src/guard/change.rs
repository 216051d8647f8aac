//! What a write tool implements, and the form in which the guard holds a call to it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use async_trait::async_trait;
use serde::Serialize;
use serde_json::Value;

use super::preview::Preview;
use super::report::{StepReport, StepStatus};
use crate::books::{Day, Money, RecordRef};
use crate::digest::digest;
use crate::error::{Error, ErrorKind, Outcome, Result};
use crate::language::Language;
use crate::settings::Toolset;
use crate::sevdesk::{Reader, Writer};
use crate::tier::Tier;

#[async_trait]
pub trait Change: Send + Sync + 'static {
    type Args: Hash + Send + Sync + 'static;
    /// All that `execute` may rely on. An approval is bound to its hash.
    type Plan: Hash + Send + Sync + 'static;
    type Record: Serialize + Send;

    /// True if doing it twice has twice the effect, as with creating, paying and e-mailing.
    const REPEATS_ADD_UP: bool = false;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &Self::Args,
    ) -> Result<PreparedChange<Self::Plan>>;

    async fn execute(&self, sevdesk: &Writer, plan: &Self::Plan) -> Result<()>;

    /// `None` if sevDesk does not show the change. `confirmed` holds the records that sevDesk
    /// said it changed, and is empty when its reply was lost.
    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &Self::Plan,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<Self::Record>>>;

    /// For a write of several steps that `read_back` does not show whole: the records that it did change.
    async fn partly_applied_records(&self, _sevdesk: &Reader, _plan: &Self::Plan) -> Result<Vec<RecordRef>> {
        Ok(Vec::new())
    }

    /// For a write that failed: what the user must do to complete it. `is_in_doubt` is true if the request at
    /// which it stopped may have landed.
    async fn remaining_work(&self, _sevdesk: &Reader, _plan: &Self::Plan, _is_in_doubt: bool) -> Option<RemainingWork> {
        None
    }
}

pub struct RemainingWork {
    /// Whole sentences, which follow the error's own.
    pub advice: String,
    /// Reading back shows the request that was in doubt, so nothing is uncertain any more.
    pub last_request_was_applied: bool,
}

/// A tool whose work a change does besides its own. The change needs all that this tool needs.
#[derive(Debug, Clone, Copy)]
pub struct OtherTool {
    pub name: &'static str,
    pub tier: Tier,
    pub toolset: Toolset,
}

pub struct PreparedChange<Plan> {
    pub preview: Preview,
    pub footprint: Footprint,
    pub plan: Plan,
}

/// What the guard needs to know of a change without knowing its tool.
#[derive(Debug, Clone, Default)]
pub struct Footprint {
    /// The existing records that it changes.
    pub records: Vec<RecordRef>,
    /// For a change that adds up: the same for two calls that do the same, whichever defaults they spell out.
    pub effect_hash: Option<String>,
    pub likely_duplicate: Option<String>,
    /// A warning that may come or go without a new approval.
    pub unhashed_warning: Option<String>,
    /// The gross euros of the document or payment.
    pub amount: Option<Money>,
    /// The days in the books that it alters.
    pub days: Vec<Day>,
    pub recipients: Vec<String>,
    /// The e-mail addresses and IBANs that it puts on a contact.
    pub sets_contact_details: Vec<String>,
    /// The e-mail addresses and IBANs that it trusts because a contact has them.
    pub trusts_contact_details: Vec<String>,
    /// The SHA-256 of the file that it attaches.
    pub attachment_hash: Option<String>,
    /// Taking a document out of draft needs `commit`, whichever tool does it.
    pub finalizes: bool,
    pub does_work_of: Vec<OtherTool>,
    pub removal: Option<Removal>,
}

#[derive(Debug, Clone)]
pub struct Removal {
    pub reference: RecordRef,
    pub number: Option<String>,
    pub day: Option<Day>,
    pub amount: Option<Money>,
    pub record: Value,
}

pub struct AppliedChange<Record> {
    pub record: Record,
    pub affected: Vec<RecordRef>,
    /// Where the record differs from the preview.
    pub warnings: Vec<String>,
}

/// A part of a plan that only `read_back` uses, and that may change without a new approval.
pub struct Unhashed<T>(pub T);

impl<T> Hash for Unhashed<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// Adds to an error of a change the advice that names a tool, which the guard cannot know.
pub type SpellOut = fn(Error) -> Error;

/// One call of one write tool.
pub struct WriteCall {
    pub(super) tool: &'static str,
    pub(super) tier: Tier,
    /// As the model sent them, for the log.
    pub(super) arguments: Value,
    /// The same for identical calls, however their values were spelled.
    pub(super) identity: String,
    pub(super) allow_duplicate: bool,
    pub(super) repeats_add_up: bool,
    change: Box<dyn Bound>,
}

impl WriteCall {
    pub fn new<C: Change>(
        tool: &'static str,
        tier: Tier,
        change: Arc<C>,
        args: C::Args,
        arguments: Value,
        allow_duplicate: bool,
        spell_out: SpellOut,
    ) -> Self {
        let identity = digest(&(tool, &args));
        Self {
            tool,
            tier,
            arguments,
            identity,
            allow_duplicate,
            repeats_add_up: C::REPEATS_ADD_UP,
            change: Box::new(ChangeWithArgs { change, args, spell_out }),
        }
    }

    pub fn tier(&self) -> Tier {
        self.tier
    }

    pub(super) fn args_hash(&self) -> String {
        digest(&(&self.identity, self.allow_duplicate))
    }

    pub(super) async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
    ) -> Result<PreparedChange<Box<dyn Planned>>> {
        self.change.prepare(sevdesk, language).await
    }
}

/// What one approval covers.
pub struct Submission {
    pub(super) tool: &'static str,
    pub(super) arguments: Value,
    pub(super) calls: Vec<WriteCall>,
    pub(super) is_batch: bool,
}

impl Submission {
    pub fn single(call: WriteCall) -> Self {
        Self { tool: call.tool, arguments: call.arguments.clone(), calls: vec![call], is_batch: false }
    }

    pub fn batch(tool: &'static str, arguments: Value, calls: Vec<WriteCall>) -> Self {
        Self { tool, arguments, calls, is_batch: true }
    }

    pub(super) fn args_hash(&self) -> String {
        match &self.calls[..] {
            [call] if !self.is_batch => call.args_hash(),
            calls => digest(&(self.tool, calls.iter().map(WriteCall::args_hash).collect::<Vec<_>>())),
        }
    }

    pub(super) fn highest_tier(&self) -> Tier {
        self.calls.iter().map(|call| call.tier).max().unwrap_or(Tier::Write)
    }
}

#[async_trait]
trait Bound: Send + Sync {
    async fn prepare(&self, sevdesk: &Reader, language: Language) -> Result<PreparedChange<Box<dyn Planned>>>;
}

struct ChangeWithArgs<C: Change> {
    change: Arc<C>,
    args: C::Args,
    spell_out: SpellOut,
}

#[async_trait]
impl<C: Change> Bound for ChangeWithArgs<C> {
    async fn prepare(&self, sevdesk: &Reader, language: Language) -> Result<PreparedChange<Box<dyn Planned>>> {
        let Self { change, args, spell_out } = self;
        let PreparedChange { preview, footprint, plan } =
            change.prepare(sevdesk, language, args).await.map_err(spell_out)?;
        let plan = Box::new(Plan { change: Arc::clone(change), plan, spell_out: *spell_out });
        Ok(PreparedChange { preview, footprint, plan })
    }
}

#[async_trait]
pub(super) trait Planned: Send + Sync {
    fn hash(&self) -> String;

    /// Sends the change once, and finds out what became of it.
    async fn carry_out(&self, writer: &Writer, reader: &Reader) -> StepReport;
}

struct Plan<C: Change> {
    change: Arc<C>,
    plan: C::Plan,
    spell_out: SpellOut,
}

#[async_trait]
impl<C: Change> Planned for Plan<C> {
    fn hash(&self) -> String {
        digest(&self.plan)
    }

    async fn carry_out(&self, writer: &Writer, reader: &Reader) -> StepReport {
        let failure = self.change.execute(writer, &self.plan).await.err().map(self.spell_out);
        let confirmed = writer.affected();
        if let Some(error) =
            failure.clone().filter(|error| matches!(error.outcome, Some(Outcome::NotApplied | Outcome::UnknownMidway)))
        {
            return self.failure_report(reader, error, confirmed).await;
        }
        match (self.change.read_back(reader, &self.plan, &confirmed).await.map_err(self.spell_out), failure) {
            (Ok(Some(AppliedChange { record, affected, mut warnings })), failure) => {
                if failure.is_some() {
                    warnings.insert(
                        0,
                        "sevDesk's reply was an error or got lost, but reading back shows that the change landed. Do \
                         not repeat it."
                            .to_owned(),
                    );
                }
                StepReport {
                    record: serde_json::to_value(record).ok(),
                    affected,
                    warnings,
                    ..StepReport::new(StepStatus::Done)
                }
            }
            (Err(error), None) => {
                let warning = format!(
                    "sevDesk confirmed the change, but the record could not be read back. Do not repeat it. {error}"
                );
                StepReport { affected: confirmed, warnings: vec![warning], ..StepReport::new(StepStatus::Done) }
            }
            (shown, failure) => {
                let mut affected = self.change.partly_applied_records(reader, &self.plan).await.unwrap_or_default();
                affected.retain(|record| !confirmed.contains(record));
                let is_refused = |error: &Error| {
                    error.outcome == Some(Outcome::RefusedInsideSuccess) && shown.is_ok() && affected.is_empty()
                };
                let error = failure.clone().filter(is_refused).unwrap_or_else(|| in_doubt(failure));
                self.failure_report(reader, error, [confirmed, affected].concat()).await
            }
        }
    }
}

impl<C: Change> Plan<C> {
    async fn failure_report(&self, reader: &Reader, mut error: Error, affected: Vec<RecordRef>) -> StepReport {
        let is_in_doubt = matches!(error.outcome, Some(Outcome::Unknown | Outcome::UnknownMidway));
        let Some(remainder) = self.change.remaining_work(reader, &self.plan, is_in_doubt).await else {
            return StepReport::failure(error, affected);
        };
        if remainder.last_request_was_applied {
            error.message = format!(
                "{} Reading back shows that this request landed. The later ones were not sent.",
                what_happened(&error)
            );
            error.outcome = Some(Outcome::PartlyApplied);
        }
        let mut report = StepReport::failure(error, affected);
        if let Some(error) = &mut report.error {
            error.message = format!("{} {}", error.message, remainder.advice);
        }
        report
    }
}

/// The first sentence of an error, without its advice.
fn what_happened(error: &Error) -> &str {
    error.message.split_inclusive(". ").next().unwrap_or_default().trim()
}

/// The cause keeps its kind, and loses its advice: "try again" is wrong for a write that may have landed.
fn in_doubt(cause: Option<Error>) -> Error {
    let cause = cause.unwrap_or_else(|| Error::new(ErrorKind::Server, "sevDesk reported success."));
    let what_happened = what_happened(&cause);
    let message = format!(
        "{what_happened} Reading back did not show the change, but it may have landed or may yet land. Do not repeat \
         it: look at the record first."
    );
    Error { message, ..cause }.with_outcome(Outcome::Unknown)
}
