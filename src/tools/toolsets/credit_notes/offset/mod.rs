//! `sevdesk_credit_note_offset`, which settles a credit note and its invoice with each other.

mod plan;
mod prepare;
mod preview;
mod refusal;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::books::{BankAccountId, Day, DocumentId, RecordRef};
use crate::error::Result;
use crate::guard::{AppliedChange, Change, PreparedChange, RemainingWork};
use crate::language::Language;
use crate::sevdesk::{Reader, Writer};
use plan::{OffsetDocuments, OffsetPlan};

pub struct Offset;

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    id: DocumentId,
    /// Offline; default the only one
    check_account_id: Option<BankAccountId>,
    /// Default today
    date: Option<Day>,
}

#[async_trait]
impl Change for Offset {
    type Args = Args;
    type Plan = OffsetPlan;
    type Record = OffsetDocuments;

    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<OffsetPlan>> {
        prepare::offset(sevdesk, language, args).await
    }

    async fn execute(&self, sevdesk: &Writer, plan: &OffsetPlan) -> Result<()> {
        plan.execute(sevdesk).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &OffsetPlan,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<OffsetDocuments>>> {
        plan.read_back(sevdesk).await
    }

    async fn partly_applied_records(&self, sevdesk: &Reader, plan: &OffsetPlan) -> Result<Vec<RecordRef>> {
        plan.partly_applied_records(sevdesk).await
    }

    async fn remaining_work(&self, sevdesk: &Reader, plan: &OffsetPlan, is_in_doubt: bool) -> Option<RemainingWork> {
        plan.remaining_work(sevdesk, is_in_doubt).await
    }
}
