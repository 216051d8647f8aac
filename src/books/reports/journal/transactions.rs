//! The postings of bank transactions, as far as no document accounts for them.

use std::collections::HashMap;

use super::accounts::Accounts;
use super::bank_activity::ANOTHER_DAY;
use super::posting::Leg;
use super::{Journal, JournalInputs, PostedRecord, PostingEvent};
use crate::books::chart::AccountClass;
use crate::books::reports::Remarks;
use crate::books::{Money, TransactionId, TransactionStatus};

/// How much of one transaction is assigned to documents, with the transaction's sign.
#[derive(Clone, Copy, Default)]
struct AssignedAmounts {
    on_its_day: Money,
    on_other_days: Money,
    to_a_foreign_document: bool,
}

fn assigned(inputs: JournalInputs) -> HashMap<TransactionId, AssignedAmounts> {
    let mut by_transaction = HashMap::<_, AssignedAmounts>::new();
    for entry in inputs.ledger.entries() {
        for payment in inputs.payment_history(entry).instalments {
            let Some(transaction) = inputs.bank.transaction(payment.transaction) else { continue };
            let assigned = by_transaction.entry(transaction.id).or_default();
            let amount = entry.with_document_sign(payment.after - payment.before);
            if transaction.date == payment.day {
                assigned.on_its_day += amount;
            } else {
                assigned.on_other_days += amount;
            }
            assigned.to_a_foreign_document |= entry.source.foreign.is_some();
        }
    }
    by_transaction
}

pub(super) fn post<'a>(
    journal: &mut Journal<'a>,
    inputs: JournalInputs<'a>,
    accounts: &mut Accounts,
    remarks: &mut Remarks,
) {
    let by_transaction = assigned(inputs);
    for transaction in inputs.bank.transactions() {
        let assigned = by_transaction.get(&transaction.id).copied().unwrap_or_default();
        let rest = transaction.amount - assigned.on_its_day - assigned.on_other_days;
        if rest.is_zero() && assigned.on_other_days.is_zero() {
            continue;
        }
        let (class, name) = match transaction.status {
            TransactionStatus::Private => (AccountClass::Private, "Transactions marked private"),
            TransactionStatus::Booked if inputs.payments.has_payment_from(transaction.id) => {
                (AccountClass::PaymentDifferences, "Differences between transactions and their payments")
            }
            TransactionStatus::Booked => (AccountClass::Transfers, "Transactions booked without a document"),
            _ => (AccountClass::Unassigned, "Unassigned money"),
        };
        if class == AccountClass::PaymentDifferences && !rest.is_zero() {
            let remark = format!(
                "{}: It is booked, but differs by {rest} EUR from the payments that are counted from it.",
                transaction.reference()
            );
            // A change in the exchange rate explains such a difference, so it does not make the report incomplete.
            if assigned.to_a_foreign_document {
                remarks.notes.push(remark);
            } else {
                remarks.gaps.push(remark);
            }
        }
        if transaction.status == TransactionStatus::Unknown {
            let reference = transaction.reference();
            remarks.gaps.push(format!("{reference}: Its status is not known, so it is counted as unassigned."));
        }
        let legs = vec![
            Leg::new(inputs.bank.account(transaction, accounts), transaction.amount - assigned.on_its_day),
            Leg::new(accounts.unnumbered(AccountClass::BookedOnAnotherDay, ANOTHER_DAY), -assigned.on_other_days),
            Leg::new(accounts.unnumbered(class, name), -rest),
        ];
        journal.book(PostingEvent::Payment, transaction.date, PostedRecord::Transaction(transaction), legs);
    }
}
