//! `sevdesk_transaction_reset`: makes a private or booked transaction unassigned again.

use async_trait::async_trait;

use super::status_change;
use super::transaction_get::TransactionIdArgs;
use super::view::TransactionDetail;
use crate::books::paying::transaction::{StateChange, is_only_payer, reset_order};
use crate::books::{RecordRef, Status, Transaction, TransactionStatus};
use crate::error::Result;
use crate::guard::{AppliedChange, Change, PreparedChange};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::toolsets::documents::book_payment::fee::about_leftover_fee;
use crate::tools::toolsets::documents::reset::{self, ResetPlan, ResetTarget};
use crate::tools::toolsets::documents::{advice, naming};

pub struct ResetTransaction;

#[derive(Hash)]
pub struct TransactionResetPlan {
    transaction: Transaction,
    /// The documents that it paid. Resetting them is the only way in which sevDesk makes a booked transaction
    /// unassigned.
    documents: Vec<ResetPlan>,
}

pub async fn plan_document_resets(sevdesk: &Reader, transaction: &Transaction) -> Result<Vec<ResetPlan>> {
    let payments = sevdesk.payments(Some(transaction.id)).await?.require_complete()?;
    let mut plans = Vec::new();
    for (kind, id) in reset_order(transaction, &payments).into_iter().filter_map(|payment| payment.document) {
        let plan = ResetPlan::of(sevdesk, sevdesk.document(kind, id).await?, ResetTarget::Open).await?;
        if !is_only_payer(transaction, &plan.payments) {
            let (name, tool) = (naming::for_model(&plan.document), advice::tool_name(kind, advice::Verb::Reset));
            return Err(status_change::refusal(
                transaction,
                &format!(
                    "paid the {name} together with others, and sevDesk takes back only all of a document's payments. \
                     Use {tool}, and book the others again."
                ),
            ));
        }
        plans.push(plan);
    }
    if plans.is_empty() {
        return Err(status_change::refusal(
            transaction,
            "is booked on no document, as a transfer between accounts is. The user can undo that in sevDesk, under \
             Bank.",
        ));
    }
    Ok(plans)
}

#[async_trait]
impl Change for ResetTransaction {
    type Args = TransactionIdArgs;
    type Plan = TransactionResetPlan;
    type Record = TransactionDetail;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &TransactionIdArgs,
    ) -> Result<PreparedChange<TransactionResetPlan>> {
        let transaction = status_change::load_for_change(sevdesk, args, StateChange::Reset).await?;
        let documents = match transaction.status {
            TransactionStatus::Private => Vec::new(),
            _ => plan_document_resets(sevdesk, &transaction).await?,
        };
        let topic = say!(language, "Reset a transaction", "Umsatz zurücksetzen");
        let consequence = if documents.is_empty() {
            say!(
                language,
                "A reset transaction is unassigned again.",
                "Ein zurückgesetzter Umsatz ist wieder ohne Zuordnung."
            )
        } else {
            reset::consequence_of_resetting(language)
        };
        let (mut preview, mut footprint) =
            status_change::preview_and_footprint(sevdesk, language, &transaction, topic, consequence).await?;
        preview.irreversible = !documents.is_empty();
        if let [only] = &documents[..] {
            let name = naming::for_user(language, &only.document);
            preview.action = say!(
                language,
                "Reset a transaction, so that {name} is open again.",
                "Umsatz zurücksetzen, sodass {name} wieder offen ist."
            );
        }
        for ResetPlan { document, payments, .. } in &documents {
            let lines = [
                Some(naming::for_user(language, document)),
                Some(language.money(document.sums.gross)),
                document.party.name.clone(),
            ];
            preview.fact(
                language.pick("Open again", "Wieder offen"),
                lines.into_iter().flatten().collect::<Vec<_>>().join("\n"),
            );
            let leftover_fee = about_leftover_fee(sevdesk, language, document).await?;
            let name = naming::for_user(language, document);
            preview.warnings.extend(leftover_fee.map(|warning| format!("{name}: {warning}")));
            footprint.records.push(document.reference());
            footprint.unpaid.push(document.reference());
            footprint.days.extend(payments.iter().filter_map(|payment| payment.date));
        }
        Ok(PreparedChange { preview, footprint, plan: TransactionResetPlan { transaction, documents } })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &TransactionResetPlan) -> Result<()> {
        if plan.documents.is_empty() {
            return sevdesk.set_transaction_status(&plan.transaction, TransactionStatus::Unassigned).await;
        }
        for paid in &plan.documents {
            sevdesk.reset(&paid.document, Status::Open).await?;
            sevdesk.mark_affected(plan.transaction.reference());
        }
        Ok(())
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &TransactionResetPlan,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<TransactionDetail>>> {
        let reopened = reopened_documents(sevdesk, plan).await?;
        let shows =
            |now: &Transaction| reopened.len() == plan.documents.len() && now.status != TransactionStatus::Private;
        let applied = status_change::applied_change(sevdesk, &plan.transaction, shows).await?;
        Ok(applied.map(|applied| AppliedChange { affected: [applied.affected.clone(), reopened].concat(), ..applied }))
    }

    async fn partly_applied_records(&self, sevdesk: &Reader, plan: &TransactionResetPlan) -> Result<Vec<RecordRef>> {
        let mut changed = reopened_documents(sevdesk, plan).await?;
        if !changed.is_empty() {
            changed.push(plan.transaction.reference());
        }
        Ok(changed)
    }
}

async fn reopened_documents(sevdesk: &Reader, plan: &TransactionResetPlan) -> Result<Vec<RecordRef>> {
    let mut reopened = Vec::new();
    for ResetPlan { document, .. } in &plan.documents {
        if sevdesk.document(document.kind, document.id).await?.status == Status::Open {
            reopened.push(document.reference());
        }
    }
    Ok(reopened)
}
