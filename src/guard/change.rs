//! The trait that a write tool implements, and the values that it exchanges with the guard.

use std::hash::Hash;

use async_trait::async_trait;
use serde::Serialize;
use serde_json::Value;

use super::preview::Preview;
use crate::books::{Day, Money, RecordRef};
use crate::error::{Error, Result};
use crate::language::Language;
use crate::personal::Filter;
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

    /// Reads the record after the write. Returns `None` if sevDesk does not show the change. `confirmed` holds the
    /// records that sevDesk said it changed, and is empty when its reply was lost.
    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &Self::Plan,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<Self::Record>>>;

    /// Returns the records that a write of several requests did change, when `read_back` does not
    /// show the whole change.
    async fn partly_applied_records(&self, _sevdesk: &Reader, _plan: &Self::Plan) -> Result<Vec<RecordRef>> {
        Ok(Vec::new())
    }

    /// Says what the user must do to complete a write that failed. `is_in_doubt` is true if the request at which it
    /// stopped may have been applied.
    async fn remaining_work(&self, _sevdesk: &Reader, _plan: &Self::Plan, _is_in_doubt: bool) -> Option<RemainingWork> {
        None
    }
}

pub struct RemainingWork {
    /// Whole sentences, which are appended to the error's message.
    pub advice: String,
    /// Is true if reading back shows that the request in doubt was applied, so that nothing is uncertain any more.
    pub last_request_was_applied: bool,
}

/// A tool whose work a change does besides its own. The change is allowed only if that tool would be allowed too.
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
    /// The existing records that the change alters.
    pub records: Vec<RecordRef>,
    /// For a change whose repeats add up, a hash of what it does. Two calls with the same effect have the same hash,
    /// even if only one of them spells out the defaults.
    pub effect_hash: Option<String>,
    /// A sentence that names an existing record which the change would probably duplicate.
    pub likely_duplicate: Option<String>,
    /// Is true if the search for such a record missed rows, so that finding none proves nothing.
    pub duplicate_search_has_gaps: bool,
    /// The documents that the change books a payment on.
    pub pays: Vec<RecordRef>,
    /// The documents on which no earlier payment stands, because the change resets them or finds them unpaid.
    pub unpaid: Vec<RecordRef>,
    /// Is true if the change cancels its record, so that creating the same one again is no repeat.
    pub cancels: bool,
    /// The gross amount of the document or payment. It is in euros, unless sevDesk has yet to convert it.
    pub amount: Option<Money>,
    /// The bookkeeping dates that the change affects.
    pub days: Vec<Day>,
    pub recipients: Vec<String>,
    /// The e-mail addresses and IBANs that the change puts on a contact.
    pub sets_contact_details: Vec<String>,
    /// The e-mail addresses and IBANs that the change trusts because a contact has them.
    pub trusts_contact_details: Vec<String>,
    /// The SHA-256 of the file that the change attaches.
    pub attachment_hash: Option<String>,
    /// Is true if the change takes a document out of draft. That needs the tier `commit`, whichever tool does it.
    pub finalizes: bool,
    pub does_work_of: Vec<OtherTool>,
    pub removal: Option<Removal>,
    /// For a change of several requests, how to finish it if it stops half-way. It is logged before the first of them.
    pub to_finish: Option<String>,
    /// What the change alters that the state of its records does not show, such as a document's tags. An outcome that
    /// is fetched later holds only while this is unchanged too.
    pub further_state: Option<RecordRef>,
    /// The id of the finding that the change accepts. The guard keeps it, since sevDesk has no place for it.
    pub accepts: Option<String>,
}

/// The record that a change deletes.
#[derive(Debug, Clone)]
pub struct Removal {
    pub reference: RecordRef,
    pub number: Option<String>,
    pub day: Option<Day>,
    pub amount: Option<Money>,
    /// The record as a result holds it, with its personal data still labelled.
    pub record: Value,
}

impl Removal {
    pub(super) fn whole_record(&self) -> Value {
        Filter::reveal(self.record.clone())
    }
}

/// What sevDesk shows after a change was applied.
pub struct AppliedChange<Record> {
    pub record: Record,
    pub affected: Vec<RecordRef>,
    /// Sentences that say where the record differs from the preview.
    pub warnings: Vec<String>,
}

/// Adds to an error of a change the advice that names a tool, which the guard cannot know.
pub type SpellOut = fn(Error) -> Error;
