//! `sevdesk_transaction_delete`: deletes an unassigned transaction from an account that no bank feeds.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::status_change::{self, check_is_import_account};
use super::transaction_get::TransactionIdArgs;
use crate::books::paying::transaction::StateChange;
use crate::books::{RecordRef, Transaction};
use crate::error::{OrAbsent, Result};
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Removal};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};

pub struct DeleteTransaction;

#[async_trait]
impl Change for DeleteTransaction {
    type Args = TransactionIdArgs;
    type Plan = Transaction;
    type Record = Value;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &TransactionIdArgs,
    ) -> Result<PreparedChange<Transaction>> {
        let transaction = status_change::load_for_change(sevdesk, args, StateChange::Delete).await?;
        check_is_import_account(&sevdesk.bank_account(transaction.check_account_id).await?)?;
        let topic = say!(language, "Delete a transaction", "Umsatz löschen");
        let consequence = say!(
            language,
            "A deleted transaction is gone for good, and no longer counts in the account's balance.",
            "Ein gelöschter Umsatz ist endgültig fort und zählt nicht mehr zum Kontostand."
        );
        let (mut preview, footprint) =
            status_change::preview_and_footprint(sevdesk, language, &transaction, topic, consequence).await?;
        preview.irreversible = true;
        let removal = Removal {
            reference: transaction.reference(),
            number: None,
            day: Some(transaction.date),
            amount: Some(transaction.amount),
            record: json!(transaction),
        };
        Ok(PreparedChange { preview, footprint: Footprint { removal: Some(removal), ..footprint }, plan: transaction })
    }

    async fn execute(&self, sevdesk: &Writer, transaction: &Transaction) -> Result<()> {
        sevdesk.delete_transaction(transaction).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        before: &Transaction,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<Value>>> {
        let is_gone = sevdesk.transaction(before.id).await.or_absent()?.is_none();
        let record = json!({"id": before.id, "status": "deleted"});
        Ok(is_gone.then(|| AppliedChange { record, affected: vec![before.reference()], warnings: Vec::new() }))
    }
}
