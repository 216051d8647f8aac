//! The form in which the guard holds calls to write tools, without knowing the types of their arguments.

use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use jiff::Timestamp;
use serde_json::Value;

use super::change::{Change, PreparedChange, SpellOut};
use super::plan::{ChangeWithPlan, ExecutablePlan};
use crate::digest::digest;
use crate::error::Result;
use crate::language::Language;
use crate::sevdesk::Reader;
use crate::tier::Tier;

/// One call of one write tool.
pub struct WriteCall {
    pub(super) tool: &'static str,
    pub(super) tier: Tier,
    /// The arguments as the model sent them, for the audit log.
    pub(super) arguments: Value,
    /// A hash that is the same for identical calls, however their values were spelled.
    pub(super) identity: String,
    pub(super) allow_duplicate: bool,
    pub(super) repeats_add_up: bool,
    /// When this very call was sent before, by a request whose outcome nobody has fetched.
    pub(super) sent_unreported_at: OnceLock<Timestamp>,
    change: Box<dyn PreparableChange>,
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
            sent_unreported_at: OnceLock::new(),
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
    ) -> Result<PreparedChange<Box<dyn ExecutablePlan>>> {
        self.change.prepare(sevdesk, language).await
    }
}

/// The call, or the batch of calls, that one approval covers.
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

/// A change with its arguments, whatever their types are.
#[async_trait]
trait PreparableChange: Send + Sync {
    async fn prepare(&self, sevdesk: &Reader, language: Language) -> Result<PreparedChange<Box<dyn ExecutablePlan>>>;
}

struct ChangeWithArgs<C: Change> {
    change: Arc<C>,
    args: C::Args,
    spell_out: SpellOut,
}

#[async_trait]
impl<C: Change> PreparableChange for ChangeWithArgs<C> {
    async fn prepare(&self, sevdesk: &Reader, language: Language) -> Result<PreparedChange<Box<dyn ExecutablePlan>>> {
        let Self { change, args, spell_out } = self;
        let PreparedChange { preview, footprint, plan } =
            change.prepare(sevdesk, language, args).await.map_err(spell_out)?;
        let plan = Box::new(ChangeWithPlan { change: Arc::clone(change), plan, spell_out: *spell_out });
        Ok(PreparedChange { preview, footprint, plan })
    }
}
