//! Which accounts and bank transactions can pay, and what else may be done to a transaction.

use super::TransactionFunds;
use crate::books::names::{Likeness, Name, SearchWords};
use crate::books::{BankAccount, BankAccountKind, Day, Document, Money, Payment, Transaction, TransactionStatus};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SourceProblem {
    ArchivedOrForeign,
    NeedsTransaction,
    /// On an offline account or cash register, sevDesk creates the transaction itself.
    TakesNoTransaction,
    NothingLeft,
    Enshrined,
    InTheFuture(Day),
}

/// What the transaction has left to pay with, or `None` for an account that pays without a transaction. `assigned`
/// holds the payments that were booked from it.
pub fn available_funds(
    account: &BankAccount,
    transaction: Option<&Transaction>,
    assigned: &[Payment],
) -> Result<Option<TransactionFunds>, SourceProblem> {
    if !account.active || !account.is_in_euros() {
        return Err(SourceProblem::ArchivedOrForeign);
    }
    let transaction = match (transaction, account.kind) {
        (Some(transaction), BankAccountKind::Online) => transaction,
        (None, BankAccountKind::Offline | BankAccountKind::CashRegister) => return Ok(None),
        (None, _) => return Err(SourceProblem::NeedsTransaction),
        (Some(_), _) => return Err(SourceProblem::TakesNoTransaction),
    };
    let rest = transaction.unassigned(assigned);
    if rest.is_zero() || (rest > Money::ZERO) != (transaction.amount > Money::ZERO) {
        Err(SourceProblem::NothingLeft)
    } else if transaction.enshrined {
        Err(SourceProblem::Enshrined)
    } else {
        Ok(Some(TransactionFunds { amount: transaction.amount, left: rest.abs() }))
    }
}

/// A payment from a transaction has that transaction's day, whichever day was asked for.
pub fn payment_day(transaction: Option<&Transaction>, asked: Option<Day>, today: Day) -> Result<Day, SourceProblem> {
    match (transaction, asked) {
        (Some(transaction), _) => Ok(transaction.date),
        (None, Some(day)) if day > today => Err(SourceProblem::InTheFuture(day)),
        (None, asked) => Ok(asked.unwrap_or(today)),
    }
}

/// Whether the transaction names the document or its contact.
pub fn mentions(transaction: &Transaction, document: &Document) -> bool {
    let names = transaction.name_for_matching().zip(document.party.name.as_deref());
    let texts = [transaction.name_for_matching(), transaction.purpose_for_matching()];
    names.is_some_and(|(payer, party)| Name::of(payer).likeness(&Name::of(party)) != Likeness::Different)
        || [&document.number, &document.party.name]
            .into_iter()
            .flatten()
            .any(|name| SearchWords::of(name).are_in(texts.into_iter().flatten()))
}

#[derive(Debug, Clone, Copy)]
pub enum StateChange {
    MarkPrivate,
    Reset,
    Enshrine,
    Delete,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StateProblem {
    Enshrined,
    Private,
    PrivateAlready,
    UnassignedAlready,
    Booked,
    /// A part of the transaction is unassigned, and could never be booked once the transaction is enshrined.
    NotFullyBooked,
}

pub fn check_state_change(transaction: &Transaction, change: StateChange) -> Result<(), StateProblem> {
    use TransactionStatus::{Booked, Private, Unassigned};
    match (change, transaction.status) {
        _ if transaction.enshrined => Err(StateProblem::Enshrined),
        (StateChange::MarkPrivate | StateChange::Delete, Unassigned) => Ok(()),
        (StateChange::Delete, Private) => Err(StateProblem::Private),
        (StateChange::MarkPrivate, Private) => Err(StateProblem::PrivateAlready),
        (StateChange::MarkPrivate | StateChange::Delete, _) => Err(StateProblem::Booked),
        (StateChange::Reset, Unassigned) => Err(StateProblem::UnassignedAlready),
        (StateChange::Reset, _) | (StateChange::Enshrine, Booked | Private) => Ok(()),
        (StateChange::Enshrine, _) => Err(StateProblem::NotFullyBooked),
    }
}

/// The transaction's payments, one for each document, in the order in which to take them back. Netted fees go last,
/// since the transaction alone does not cover the invoices.
pub fn reset_order<'a>(transaction: &Transaction, assigned: &'a [Payment]) -> Vec<&'a Payment> {
    let mut payments: Vec<&Payment> = assigned.iter().filter(|payment| payment.document.is_some()).collect();
    payments.sort_by_key(|payment| payment.document);
    payments.dedup_by_key(|payment| payment.document);
    payments.sort_by_key(|payment| (payment.amount > Money::ZERO) != (transaction.amount > Money::ZERO));
    payments
}

/// sevDesk takes back only all of a document's payments, so a reset would undo those of other transactions too.
pub fn is_only_payer(transaction: &Transaction, payments_of_document: &[Payment]) -> bool {
    payments_of_document.iter().all(|payment| payment.transaction_id == Some(transaction.id))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::paying::examples::{day, euros, transaction};
    use crate::books::{BankAccountId, DocumentId, DocumentKind, TransactionId};

    fn payment(kind: DocumentKind, id: u64, amount: &str) -> Payment {
        let document = Some((kind, DocumentId(id)));
        Payment { transaction_id: Some(TransactionId(1)), document, amount: euros(amount), date: None }
    }

    fn with_status(status: TransactionStatus) -> Transaction {
        Transaction { status, ..transaction("1150") }
    }

    #[test]
    fn an_account_pays_with_a_transaction_exactly_if_it_is_online() {
        use BankAccountKind::{CashRegister, Offline, Online};
        use SourceProblem::*;
        let account = |kind| BankAccount {
            id: BankAccountId(1),
            name: String::new(),
            kind,
            currency: "EUR".to_owned(),
            iban: None,
            is_default: false,
            active: true,
            is_import_account: false,
        };
        let partly = || Some(with_status(TransactionStatus::PartlyAssigned));
        for (account, transaction, assigned, expected) in [
            (account(Online), Some(transaction("-50")), None, Ok(Some("50"))),
            (account(Online), partly(), Some("150"), Ok(Some("1000"))),
            (account(Online), partly(), Some("-40"), Ok(Some("1190"))),
            (account(Online), partly(), Some("1190"), Err(NothingLeft)),
            (account(Online), Some(with_status(TransactionStatus::Private)), None, Err(NothingLeft)),
            (account(Online), Some(Transaction { enshrined: true, ..transaction("5") }), None, Err(Enshrined)),
            (account(Online), None, None, Err(NeedsTransaction)),
            (account(CashRegister), None, None, Ok(None)),
            (account(Offline), Some(transaction("5")), None, Err(TakesNoTransaction)),
            (BankAccount { active: false, ..account(Offline) }, None, None, Err(ArchivedOrForeign)),
            (BankAccount { currency: "USD".to_owned(), ..account(Offline) }, None, None, Err(ArchivedOrForeign)),
        ] {
            let assigned = Vec::from_iter(assigned.map(|amount| payment(DocumentKind::Voucher, 1, amount)));
            let left =
                available_funds(&account, transaction.as_ref(), &assigned).map(|funds| funds.map(|funds| funds.left));
            assert_eq!(left, expected.map(|left| left.map(euros)), "{account:?} {transaction:?}");
        }
    }

    #[test]
    fn a_payment_is_dated_by_its_transaction_and_never_ahead() {
        let (today, tomorrow) = (day("2026-06-10"), day("2026-06-11"));
        for (transaction, asked, expected) in [
            (Some(transaction("5")), Some(tomorrow), Ok(day("2026-06-05"))),
            (None, None, Ok(today)),
            (None, Some(today), Ok(today)),
            (None, Some(tomorrow), Err(SourceProblem::InTheFuture(tomorrow))),
        ] {
            assert_eq!(payment_day(transaction.as_ref(), asked, today), expected);
        }
    }

    #[test]
    fn each_state_allows_its_own_changes() {
        use StateProblem::*;
        let locked = Transaction { enshrined: true, ..with_status(TransactionStatus::Booked) };
        for (transaction, expected) in [
            (with_status(TransactionStatus::Unassigned), [Ok(()), Err(UnassignedAlready), Err(NotFullyBooked)]),
            (with_status(TransactionStatus::PartlyAssigned), [Err(Booked), Ok(()), Err(NotFullyBooked)]),
            (with_status(TransactionStatus::Booked), [Err(Booked), Ok(()), Ok(())]),
            (with_status(TransactionStatus::Private), [Err(PrivateAlready), Ok(()), Ok(())]),
            (locked, [Err(Enshrined); 3]),
        ] {
            let changes = [StateChange::MarkPrivate, StateChange::Reset, StateChange::Enshrine];
            assert_eq!(changes.map(|change| check_state_change(&transaction, change)), expected, "{transaction:?}");
        }
    }

    #[test]
    fn a_netted_fee_is_taken_back_after_what_it_helped_to_pay() {
        let assigned = [
            payment(DocumentKind::Voucher, 1, "-40"),
            payment(DocumentKind::Voucher, 2, "1000"),
            payment(DocumentKind::Invoice, 3, "100"),
            payment(DocumentKind::Voucher, 2, "90"),
        ];
        let order = reset_order(&transaction("1150"), &assigned);
        assert_eq!(order.iter().filter_map(|payment| Some(payment.document?.1.0)).collect::<Vec<_>>(), [3, 2, 1]);
    }
}
