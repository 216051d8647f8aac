//! Recording a payment on a document.

mod payment;
pub mod preview;
mod source;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::view::Summary;
use crate::books::{
    BankAccountId, Day, Difference, DocumentId, DocumentKind, Money, RecordRef, Transaction, TransactionId,
};
use crate::digest::digest;
use crate::error::Result;
use crate::guard::{Change, Footprint, Landed, Prepared};
use crate::language::Language;
use crate::sevdesk::{Reader, Writer};
pub use payment::{Payment, Wish, check_payable};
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
    /// Settles it with less; the rest is written off as this
    difference: Option<Difference>,
}

#[async_trait]
impl Change for BookPayment {
    type Args = Args;
    type Plan = Payment;
    type Record = Summary;

    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, books: &Reader, language: Language, args: &Args) -> Result<Prepared<Payment>> {
        let document = books.document(self.0, args.id).await?;
        check_payable(&document)?;
        let source = Source::of(books, args.transaction_id, args.check_account_id).await?;
        let wish = Wish { amount: args.amount, date: args.date, difference: args.difference };
        let payment = Payment::of(books, document, &source, &wish).await?;
        let preview = preview::of(books, language, &payment, &source, args.date).await?;
        let records = [Some(payment.document.reference()), source.transaction.as_ref().map(Transaction::reference)];
        let footprint = footprint(records.into_iter().flatten().collect(), std::slice::from_ref(&payment));
        Ok(Prepared { preview, footprint, plan: payment })
    }

    async fn execute(&self, books: &Writer, payment: &Payment) -> Result<()> {
        payment.execute(books).await
    }

    async fn read_back(
        &self,
        books: &Reader,
        payment: &Payment,
        confirmed: &[RecordRef],
    ) -> Result<Option<Landed<Summary>>> {
        payment.read_back(books, confirmed).await
    }

    async fn partly_landed(&self, books: &Reader, payment: &Payment) -> Result<Vec<RecordRef>> {
        payment.partly_landed(books).await
    }
}

/// The same for the same payments, whichever tool books them.
pub fn footprint(records: Vec<RecordRef>, payments: &[Payment]) -> Footprint {
    let effect = |Payment { document, booking, .. }: &Payment| {
        digest(&(document.reference(), booking.amount, booking.day, booking.account, booking.transaction))
    };
    let paid: Money = payments.iter().map(|payment| payment.booking.amount).sum();
    Footprint {
        records,
        effect: Some(payments.iter().map(effect).collect()),
        amount: payments.iter().map(Payment::weight).chain([paid]).max(),
        days: payments.iter().flat_map(Payment::days).collect(),
        finalizes: payments.iter().any(|payment| payment.draft.is_some()),
        ..Footprint::default()
    }
}
