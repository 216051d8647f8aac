//! `sevdesk_transaction_enshrine`: locks a booked transaction for good.

use async_trait::async_trait;

use super::status_change;
use super::transaction_get::TransactionIdArgs;
use super::view::TransactionDetail;
use crate::books::paying::transaction::StateChange;
use crate::books::{RecordRef, Transaction};
use crate::error::Result;
use crate::guard::{AppliedChange, Change, PreparedChange};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::toolsets::documents::naming;

pub struct EnshrineTransaction;

#[async_trait]
impl Change for EnshrineTransaction {
    type Args = TransactionIdArgs;
    type Plan = Transaction;
    type Record = TransactionDetail;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &TransactionIdArgs,
    ) -> Result<PreparedChange<Transaction>> {
        let transaction = status_change::load_for_change(sevdesk, args, StateChange::Enshrine).await?;
        let topic = say!(language, "Enshrine a transaction", "Umsatz festschreiben");
        let consequence = say!(
            language,
            "An enshrined transaction can never be reset, and the documents that it paid can no longer be changed.",
            "Ein festgeschriebener Umsatz lässt sich nie mehr zurücksetzen, und die damit bezahlten Dokumente lassen \
             sich nicht mehr ändern."
        );
        let (mut preview, footprint) =
            status_change::preview_and_footprint(sevdesk, language, &transaction, topic, consequence).await?;
        preview.irreversible = true;
        let payments = sevdesk.payments(Some(transaction.id)).await?.require_complete()?;
        for payment in payments {
            let Some((kind, id)) = payment.document else { continue };
            preview
                .fact(language.pick("Paid", "Bezahlt"), naming::for_user(language, &sevdesk.document(kind, id).await?));
        }
        Ok(PreparedChange { preview, footprint, plan: transaction })
    }

    async fn execute(&self, sevdesk: &Writer, transaction: &Transaction) -> Result<()> {
        sevdesk.enshrine_transaction(transaction).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        before: &Transaction,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<TransactionDetail>>> {
        status_change::applied_change(sevdesk, before, |now| now.enshrined).await
    }
}
