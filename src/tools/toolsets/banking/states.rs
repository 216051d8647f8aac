//! Marking a transaction private, resetting it, and locking it.

use async_trait::async_trait;

use super::transactions::{TransactionDetail, TransactionIdArgs, detail};
use crate::books::matching::OwnCompany;
use crate::books::paying::transaction::{StateChange, StateProblem, check_state_change, is_only_payer, reset_order};
use crate::books::{RecordRef, Status, Transaction, TransactionStatus};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::toolsets::documents::book_payment::about_leftover_fee;
use crate::tools::toolsets::documents::book_payment::preview::describe_transaction;
use crate::tools::toolsets::documents::{describe, reset};

pub struct MarkPrivate;
pub struct ResetTransaction;
pub struct EnshrineTransaction;

fn refusal(transaction: &Transaction, problem: &str) -> Error {
    Error::validation(format!("Transaction {} {problem}", transaction.id))
}

async fn ready_for(sevdesk: &Reader, args: &TransactionIdArgs, change: StateChange) -> Result<Transaction> {
    let transaction = sevdesk.transaction(args.id).await?;
    let problem = match check_state_change(&transaction, change) {
        Ok(()) => return Ok(transaction),
        Err(StateProblem::Enshrined) => "is enshrined, and stays as it is for good.",
        Err(StateProblem::PrivateAlready) => "is private already.",
        Err(StateProblem::UnassignedAlready) => "is unassigned already.",
        Err(StateProblem::Booked) => "is booked on a document. Take that back first, with sevdesk_transaction_reset.",
        Err(StateProblem::NotFullyBooked) => {
            "is not fully booked, and could never be afterwards. Book it first, with sevdesk_transaction_book."
        }
    };
    Err(refusal(&transaction, problem))
}

/// `topic` is also the action.
async fn describe(
    sevdesk: &Reader,
    language: Language,
    transaction: &Transaction,
    topic: String,
    forecloses: String,
) -> Result<(Preview, Footprint)> {
    let account = sevdesk.bank_account(transaction.check_account_id).await?;
    if !account.is_in_euros() {
        return Err(refusal(
            transaction,
            "is on an account that is not kept in euros. The user should do this in sevDesk.",
        ));
    }
    let mut preview = Preview::new(topic.clone(), format!("{topic}."), forecloses);
    preview.set_party_and_amount(transaction.name.as_deref(), Some(transaction.amount));
    describe_transaction(&mut preview, language, transaction);
    preview.fact(language.pick("Date", "Datum"), language.day(transaction.date));
    preview.fact(language.pick("Account", "Konto"), &account.name);
    let (records, days) = (vec![transaction.reference()], vec![transaction.date]);
    Ok((preview, Footprint { records, days, amount: Some(transaction.amount), ..Footprint::default() }))
}

async fn landed(
    sevdesk: &Reader,
    before: &Transaction,
    shows: impl FnOnce(&Transaction) -> bool,
) -> Result<Option<AppliedChange<TransactionDetail>>> {
    // On an offline account, the transaction goes with its payment.
    let now = sevdesk.transaction_even_if_deleted(before.id).await?;
    if !shows(&now) {
        return Ok(None);
    }
    Ok(Some(AppliedChange {
        affected: vec![now.reference()],
        record: detail(sevdesk, now).await?,
        warnings: Vec::new(),
    }))
}

#[async_trait]
impl Change for MarkPrivate {
    type Args = TransactionIdArgs;
    type Plan = Transaction;
    type Record = TransactionDetail;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &TransactionIdArgs,
    ) -> Result<PreparedChange<Transaction>> {
        let transaction = ready_for(sevdesk, args, StateChange::MarkPrivate).await?;
        let topic = say!(language, "Mark a transaction as private", "Umsatz als privat markieren");
        let forecloses = say!(
            language,
            "A private transaction counts in no figure, and pays no document until it is reset.",
            "Ein privater Umsatz zählt in keiner Auswertung und bezahlt kein Dokument, bis er zurückgesetzt wird."
        );
        let (mut preview, footprint) = describe(sevdesk, language, &transaction, topic, forecloses).await?;
        if !owner(sevdesk).await?.nature_of(&transaction).can_be_private() {
            preview.warnings.push(say!(
                language,
                "This looks like a fee, a tax, wages or a transfer between your own accounts. Those usually belong in \
                 the books.",
                "Das sieht nach Gebühr, Steuer, Lohn oder Umbuchung aus. So etwas gehört meist in die Buchhaltung."
            ));
        }
        Ok(PreparedChange { preview, footprint, plan: transaction })
    }

    async fn execute(&self, sevdesk: &Writer, transaction: &Transaction) -> Result<()> {
        sevdesk.set_transaction_status(transaction, TransactionStatus::Private).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        before: &Transaction,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<TransactionDetail>>> {
        landed(sevdesk, before, |now| now.status == TransactionStatus::Private).await
    }
}

pub async fn owner(sevdesk: &Reader) -> Result<OwnCompany> {
    let ibans = sevdesk.bank_accounts().await?.rows.into_iter().filter_map(|account| account.iban).collect();
    Ok(OwnCompany { name: sevdesk.cached_company().await?.name.clone(), ibans })
}

#[derive(Hash)]
pub struct TransactionResetPlan {
    transaction: Transaction,
    /// sevDesk frees a booked transaction only by resetting what it paid.
    documents: Vec<reset::ResetPlan>,
}

async fn paid_by(sevdesk: &Reader, transaction: &Transaction) -> Result<Vec<reset::ResetPlan>> {
    let payments = sevdesk.payments(Some(transaction.id)).await?.require_complete()?;
    let mut plans = Vec::new();
    for (kind, id) in reset_order(transaction, &payments).into_iter().filter_map(|payment| payment.document) {
        let plan = reset::ResetPlan::of(sevdesk, sevdesk.document(kind, id).await?, reset::ResetTarget::Open).await?;
        if !is_only_payer(transaction, &plan.payments) {
            let (name, tool) = (describe::called(&plan.document), describe::tool_for(kind, "reset"));
            return Err(refusal(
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
        return Err(refusal(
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
        let transaction = ready_for(sevdesk, args, StateChange::Reset).await?;
        let documents = match transaction.status {
            TransactionStatus::Private => Vec::new(),
            _ => paid_by(sevdesk, &transaction).await?,
        };
        let topic = say!(language, "Reset a transaction", "Umsatz zurücksetzen");
        let forecloses = match documents.is_empty() {
            true => say!(
                language,
                "A reset transaction is unassigned again.",
                "Ein zurückgesetzter Umsatz ist wieder ohne Zuordnung."
            ),
            false => reset::unpaid_from_now(language),
        };
        let (mut preview, mut footprint) = describe(sevdesk, language, &transaction, topic, forecloses).await?;
        preview.irreversible = !documents.is_empty();
        for reset::ResetPlan { document, payments, .. } in &documents {
            let lines = [
                Some(describe::name(language, document)),
                Some(language.euros(document.sums.gross)),
                document.party.name.clone(),
            ];
            preview.fact(
                language.pick("Open again", "Wieder offen"),
                lines.into_iter().flatten().collect::<Vec<_>>().join("\n"),
            );
            preview.warnings.extend(about_leftover_fee(sevdesk, language, document).await?);
            footprint.records.push(document.reference());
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
        let reopened = reopened(sevdesk, plan).await?;
        let shows =
            |now: &Transaction| reopened.len() == plan.documents.len() && now.status != TransactionStatus::Private;
        let landed = landed(sevdesk, &plan.transaction, shows).await?;
        Ok(landed.map(|landed| AppliedChange { affected: [landed.affected.clone(), reopened].concat(), ..landed }))
    }

    async fn partly_applied_records(&self, sevdesk: &Reader, plan: &TransactionResetPlan) -> Result<Vec<RecordRef>> {
        let mut changed = reopened(sevdesk, plan).await?;
        changed.extend(changed.first().map(|_| plan.transaction.reference()));
        Ok(changed)
    }
}

async fn reopened(sevdesk: &Reader, plan: &TransactionResetPlan) -> Result<Vec<RecordRef>> {
    let mut reopened = Vec::new();
    for reset::ResetPlan { document, .. } in &plan.documents {
        let is_open = sevdesk.document(document.kind, document.id).await?.status == Status::Open;
        reopened.extend(is_open.then(|| document.reference()));
    }
    Ok(reopened)
}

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
        let transaction = ready_for(sevdesk, args, StateChange::Enshrine).await?;
        let topic = say!(language, "Enshrine a transaction", "Umsatz festschreiben");
        let forecloses = say!(
            language,
            "An enshrined transaction can never be reset, and the documents that it paid can no longer be changed.",
            "Ein festgeschriebener Umsatz lässt sich nie mehr zurücksetzen, und die damit bezahlten Dokumente lassen \
             sich nicht mehr ändern."
        );
        let (mut preview, footprint) = describe(sevdesk, language, &transaction, topic, forecloses).await?;
        preview.irreversible = true;
        for (kind, id) in sevdesk
            .payments(Some(transaction.id))
            .await?
            .require_complete()?
            .into_iter()
            .filter_map(|payment| payment.document)
            .collect::<Vec<_>>()
        {
            preview
                .fact(language.pick("Paid", "Bezahlt"), describe::name(language, &sevdesk.document(kind, id).await?));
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
        landed(sevdesk, before, |now| now.enshrined).await
    }
}
