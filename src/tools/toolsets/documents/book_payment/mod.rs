//! The `…_book_payment` tools, which record a payment on one document. `sevdesk_transaction_book` uses the same plan
//! for several.

pub mod fee;
mod foreign;
pub mod payment;
pub mod plan;
mod prepare;
pub mod preview;
pub mod refusal;
mod remaining_work;
pub mod source;
mod warnings;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::view::DocumentSummary;
use crate::books::paying::{self, PaymentRequest};
use crate::books::{BankAccountId, Day, DocumentId, DocumentKind, Money, RecordRef, ShortfallReason, TransactionId};
use crate::error::Result;
use crate::guard::{AppliedChange, Change, PreparedChange, RemainingWork};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use plan::PaymentPlan;
use source::PaymentSource;

pub struct BookPayment {
    pub kind: DocumentKind,
}

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    id: DocumentId,
    /// Positive, in EUR; default all that is open
    amount: Option<Money>,
    /// Default today; a transaction brings its own
    date: Option<Day>,
    check_account_id: Option<BankAccountId>,
    /// Needed on an online account
    transaction_id: Option<TransactionId>,
    /// Settles it with another amount; fees on income get their own voucher
    difference: Option<ShortfallReason>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PaidDocument {
    #[serde(flatten)]
    document: DocumentSummary,
    fee_voucher: Option<DocumentSummary>,
}

#[async_trait]
impl Change for BookPayment {
    type Args = Args;
    type Plan = PaymentPlan;
    type Record = PaidDocument;

    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<PaymentPlan>> {
        let document = sevdesk.document(self.kind, args.id).await?;
        // If the document cannot be paid, that is reported first, even if the account is wrong too.
        paying::check_payable(&document).map_err(|reason| refusal::unpayable(&document, reason))?;
        let source = PaymentSource::of(sevdesk, args.transaction_id, args.check_account_id, args.date).await?;
        let request = PaymentRequest { document, amount: args.amount, difference: args.difference, earlier_fee: None };
        let mut prepared =
            PaymentPlan::prepare(sevdesk, language, &source, vec![request], None, |_, error| error).await?;
        if args.date.is_some_and(|asked| asked != source.day) {
            prepared.preview.warnings.push(say!(
                language,
                "The payment takes the bank transaction's date, not the one that was asked for.",
                "Die Zahlung erhält das Datum des Bankumsatzes, nicht das angegebene."
            ));
        }
        Ok(prepared)
    }

    async fn execute(&self, sevdesk: &Writer, plan: &PaymentPlan) -> Result<()> {
        plan.execute(sevdesk).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &PaymentPlan,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<PaidDocument>>> {
        let Some(AppliedChange { record, affected, warnings }) = plan.read_back(sevdesk).await? else {
            return Ok(None);
        };
        let mut documents = record.into_iter();
        let paid = documents.next().map(|document| PaidDocument { document, fee_voucher: documents.next() });
        Ok(paid.map(|record| AppliedChange { record, affected, warnings }))
    }

    async fn partly_applied_records(&self, sevdesk: &Reader, plan: &PaymentPlan) -> Result<Vec<RecordRef>> {
        plan.partly_applied_records(sevdesk).await
    }

    async fn remaining_work(&self, sevdesk: &Reader, plan: &PaymentPlan, is_in_doubt: bool) -> Option<RemainingWork> {
        plan.remaining_work(sevdesk, is_in_doubt).await
    }
}
