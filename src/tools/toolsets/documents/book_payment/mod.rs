//! Recording a payment on documents.

mod fee;
mod payment;
mod plan;
pub mod preview;
pub mod refusal;
mod remainder;
mod source;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::view::Summary;
use crate::books::paying::{self, PaymentRequest};
use crate::books::{BankAccountId, Day, Difference, DocumentId, DocumentKind, Money, RecordRef, TransactionId};
use crate::error::Result;
use crate::guard::{Change, Landed, Prepared, Remainder};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
pub use fee::{TOOLS_FOR_A_FEE_VOUCHER, about_leftover_fee, fee_account};
pub use plan::Plan;
pub use source::Source;

pub struct BookPayment(pub DocumentKind);

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    id: DocumentId,
    /// Positive; default all that is open
    amount: Option<Money>,
    /// Default today; a transaction brings its own
    date: Option<Day>,
    check_account_id: Option<BankAccountId>,
    /// Needed on an online account
    transaction_id: Option<TransactionId>,
    /// Settles it with less; fees on income get their own voucher
    difference: Option<Difference>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Paid {
    #[serde(flatten)]
    document: Summary,
    fee_voucher: Option<Summary>,
}

#[async_trait]
impl Change for BookPayment {
    type Args = Args;
    type Plan = Plan;
    type Record = Paid;

    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<Prepared<Plan>> {
        let document = sevdesk.document(self.0, args.id).await?;
        // A document that takes no payment is the first thing to report, whatever account was named.
        paying::check_payable(&document).map_err(|reason| refusal::unpayable(&document, reason))?;
        let source = Source::of(sevdesk, args.transaction_id, args.check_account_id, args.date).await?;
        let request = PaymentRequest { document, amount: args.amount, difference: args.difference, earlier_fee: None };
        let mut prepared = Plan::prepare(sevdesk, language, &source, vec![request], |_, error| error).await?;
        if args.date.is_some_and(|asked| asked != source.day) {
            prepared.preview.warnings.push(say!(
                language,
                "The payment takes the bank transaction's date, not the one that was asked for.",
                "Die Zahlung erhält das Datum des Bankumsatzes, nicht das angegebene."
            ));
        }
        Ok(prepared)
    }

    async fn execute(&self, sevdesk: &Writer, plan: &Plan) -> Result<()> {
        plan.execute(sevdesk).await
    }

    async fn read_back(&self, sevdesk: &Reader, plan: &Plan, _: &[RecordRef]) -> Result<Option<Landed<Paid>>> {
        let Some(Landed { record, affected, warnings }) = plan.read_back(sevdesk).await? else { return Ok(None) };
        let mut documents = record.into_iter();
        let paid = documents.next().map(|document| Paid { document, fee_voucher: documents.next() });
        Ok(paid.map(|record| Landed { record, affected, warnings }))
    }

    async fn partly_landed(&self, sevdesk: &Reader, plan: &Plan) -> Result<Vec<RecordRef>> {
        plan.partly_landed(sevdesk).await
    }

    async fn remainder(&self, sevdesk: &Reader, plan: &Plan, is_in_doubt: bool) -> Option<Remainder> {
        plan.remainder(sevdesk, is_in_doubt).await
    }
}
