//! What the tools share that enter, delete, reset or enshrine a transaction, or mark it private.

use super::transaction_get::TransactionIdArgs;
use super::view::{TransactionDetail, load_detail};
use crate::books::paying::transaction::{StateChange, StateProblem, check_state_change};
use crate::books::{BankAccount, Transaction};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Footprint, Preview};
use crate::language::Language;
use crate::sevdesk::Reader;
use crate::tools::toolsets::documents::book_payment::preview::describe_transaction;

pub fn refusal(transaction: &Transaction, problem: &str) -> Error {
    Error::validation(format!("Transaction {} {problem}", transaction.id))
}

/// What a connected bank reports is the bank's to change, and other accounts get their transactions from payments.
pub fn check_is_import_account(account: &BankAccount) -> Result<()> {
    if account.is_import_account && account.active && account.is_in_euros() {
        return Ok(());
    }
    Err(Error::validation(format!(
        "Account {} is no active import account in euros. sevdesk_bank_accounts_list marks those with \
         `isImportAccount`. On a cash register or an offline account, book the payment of a document instead.",
        account.id
    )))
}

pub async fn load_for_change(sevdesk: &Reader, args: &TransactionIdArgs, change: StateChange) -> Result<Transaction> {
    let transaction = sevdesk.transaction(args.id).await?;
    let problem = match check_state_change(&transaction, change) {
        Ok(()) => return Ok(transaction),
        Err(StateProblem::Enshrined) => "is enshrined, and stays as it is for good.",
        Err(StateProblem::Private) => "is marked private. Take that back first, with sevdesk_transaction_reset.",
        Err(StateProblem::PrivateAlready) => "is private already.",
        Err(StateProblem::UnassignedAlready) => "is unassigned already.",
        Err(StateProblem::Booked) => "is booked on a document. Take that back first, with sevdesk_transaction_reset.",
        Err(StateProblem::NotFullyBooked) => {
            "is not fully booked, and could never be afterwards. Book it first, with sevdesk_transaction_book."
        }
    };
    Err(refusal(&transaction, problem))
}

/// Starts the preview and the footprint for a change to a transaction. `topic` also serves as the preview's action.
pub async fn preview_and_footprint(
    sevdesk: &Reader,
    language: Language,
    transaction: &Transaction,
    topic: String,
    consequence: String,
) -> Result<(Preview, Footprint)> {
    let account = sevdesk.bank_account(transaction.check_account_id).await?;
    if !account.is_in_euros() {
        return Err(refusal(
            transaction,
            "is on an account that is not kept in euros. The user should do this in sevDesk.",
        ));
    }
    let mut preview = Preview::new(topic.clone(), format!("{topic}."), consequence);
    preview.set_parties_and_amount(&transaction.name, Some(transaction.amount));
    describe_transaction(&mut preview, language, transaction);
    preview.fact(language.pick("Date", "Datum"), language.day(transaction.date));
    preview.set_bank_account(language.pick("Account", "Konto"), &account.name);
    let (records, days) = (vec![transaction.reference()], vec![transaction.date]);
    Ok((preview, Footprint { records, days, amount: Some(transaction.amount), ..Footprint::default() }))
}

pub async fn applied_change(
    sevdesk: &Reader,
    before: &Transaction,
    shows: impl FnOnce(&Transaction) -> bool,
) -> Result<Option<AppliedChange<TransactionDetail>>> {
    // On an offline account, sevDesk deletes the transaction together with its payment.
    let now = sevdesk.transaction_even_if_deleted(before.id).await?;
    if !shows(&now) {
        return Ok(None);
    }
    Ok(Some(AppliedChange {
        affected: vec![now.reference()],
        record: load_detail(sevdesk, now).await?,
        warnings: Vec::new(),
    }))
}
