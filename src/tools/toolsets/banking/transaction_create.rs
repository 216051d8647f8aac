//! `sevdesk_transaction_create`: enters a line of a statement on an account that no bank feeds.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::status_change::{check_is_import_account, preview_and_footprint};
use super::view::{TransactionDetail, load_detail};
use crate::books::{BankAccountId, Day, Money, RecordRef, Transaction, TransactionId, TransactionStatus};
use crate::digest::digest;
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Unhashed};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::framework::field_list::about_unsaved_changes;
use crate::tools::framework::values::{Iban, SingleLine};

pub struct CreateTransaction;

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    check_account_id: BankAccountId,
    date: Day,
    /// Negative for money paid
    amount: Money,
    /// Payee or payer
    name: SingleLine,
    purpose: Option<SingleLine>,
    iban: Option<Iban>,
}

#[derive(Hash)]
pub struct NewTransactionPlan {
    transaction: Transaction,
    /// The transactions of that day that exist beforehand. If sevDesk's reply gets lost, they must not be taken for the
    /// new one.
    existing_ids: Unhashed<Vec<TransactionId>>,
}

impl Args {
    fn transaction(&self) -> Result<Transaction> {
        if self.amount.is_zero() {
            return Err(Error::validation("`amount` cannot be zero."));
        }
        if self.date > Day::today() {
            return Err(Error::validation(format!(
                "`date` ({}) is in the future. Enter what a statement shows.",
                self.date
            )));
        }
        let status = TransactionStatus::Unassigned;
        let iban = self.iban.as_ref().map(|Iban(iban)| iban.clone());
        let [name, purpose, iban] = status.label([Some(self.name.0.clone()), SingleLine::text(&self.purpose), iban]);
        let Self { check_account_id, date, amount, .. } = *self;
        Ok(Transaction {
            id: TransactionId(0),
            date,
            amount,
            status,
            name,
            purpose,
            iban,
            check_account_id,
            enshrined: false,
            deleted: false,
        })
    }
}

#[async_trait]
impl Change for CreateTransaction {
    type Args = Args;
    type Plan = NewTransactionPlan;
    type Record = TransactionDetail;

    const REPEATS_ADD_UP: bool = true;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &Args,
    ) -> Result<PreparedChange<NewTransactionPlan>> {
        let transaction = args.transaction()?;
        check_is_import_account(&sevdesk.bank_account(args.check_account_id).await?)?;
        let topic = say!(language, "Enter a transaction", "Umsatz erfassen");
        let consequence = say!(
            language,
            "An entered transaction changes the account's balance in sevDesk, and moves no money. It can be deleted \
             while it is unassigned.",
            "Ein erfasster Umsatz ändert den Kontostand in sevDesk und bewegt kein Geld. Solange er nicht zugeordnet \
             ist, lässt er sich löschen."
        );
        let (mut preview, footprint) =
            preview_and_footprint(sevdesk, language, &transaction, topic, consequence).await?;
        preview.optional_fact("IBAN", transaction.iban.as_ref());

        let of_day = sevdesk.transactions_of_day(args.check_account_id, args.date).await?;
        let same = of_day.rows.iter().find(|other| other.may_be_same_line_as(&transaction));
        let footprint = Footprint {
            records: Vec::new(),
            effect_hash: Some(digest(&transaction)),
            likely_duplicate: same
                .map(|same| format!("Transaction {} has this account, day, amount and name.", same.id)),
            duplicate_search_has_gaps: !of_day.gaps.is_empty(),
            ..footprint
        };
        let existing_ids = Unhashed(of_day.rows.iter().map(|other| other.id).collect());
        Ok(PreparedChange { preview, footprint, plan: NewTransactionPlan { transaction, existing_ids } })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &NewTransactionPlan) -> Result<()> {
        sevdesk.create_transaction(&plan.transaction).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        NewTransactionPlan { transaction: expected, existing_ids }: &NewTransactionPlan,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<TransactionDetail>>> {
        let saved = match confirmed.first().and_then(|record| record.id.parse().ok()) {
            Some(id) => Some(sevdesk.transaction(TransactionId(id)).await?),
            None => {
                let of_day = sevdesk.transactions_of_day(expected.check_account_id, expected.date).await?.rows;
                of_day
                    .into_iter()
                    .find(|other| !existing_ids.0.contains(&other.id) && other.may_be_same_line_as(expected))
            }
        };
        let Some(saved) = saved else { return Ok(None) };
        let shown = [
            ("date", saved.date == expected.date),
            ("amount", saved.amount == expected.amount),
            ("name", saved.name_for_matching() == expected.name_for_matching()),
            ("purpose", saved.purpose_for_matching() == expected.purpose_for_matching()),
        ];
        let (affected, warnings) = (vec![saved.reference()], Vec::from_iter(about_unsaved_changes(&shown)));
        Ok(Some(AppliedChange { record: load_detail(sevdesk, saved).await?, affected, warnings }))
    }
}
