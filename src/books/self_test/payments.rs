//! Compares the payment log with documents and transactions, and the transactions with the balances.

use std::collections::{HashMap, HashSet};

use super::check_result::{CheckResult, Observations};
use super::{Evidence, PaymentLogExcerpt, ReadResult};
use crate::books::paying::MAX_WRITE_OFF_PERCENT;
use crate::books::reports::DocumentKey;
use crate::books::{
    Day, Document, DocumentKind, DocumentType, Money, Payment, RecordRef, Status, Transaction, TransactionStatus,
};

/// If only the end of the log was read, a record is checked only if it is at least this much later than that start,
/// since it may have been paid in advance.
const DAYS_FOR_PREPAYMENTS: i32 = 30;

/// It is `None` where the record says nothing about our assumption.
type Observation = Option<Result<&'static str, &'static str>>;

impl PaymentLogExcerpt {
    fn covers(&self, day: Option<Day>) -> bool {
        self.since.is_none_or(|since| day >= Some(since.plus_days(DAYS_FOR_PREPAYMENTS)))
    }
}

pub fn paid_amounts(evidence: &Evidence) -> ReadResult<CheckResult> {
    let log = evidence.log.as_ref().map_err(|unread| *unread)?;
    let mut logged = HashMap::<Option<DocumentKey>, Money>::new();
    for payment in &log.payments {
        *logged.entry(payment.document).or_default() += payment.amount;
    }
    let notes = evidence.finished_documents().filter(|document| document.kind == DocumentKind::CreditNote);
    let credited: HashSet<DocumentKey> = notes.filter_map(|note| note.origin).collect();
    let mut observations = evidence.observations_for(&DocumentKind::WITH_PAYMENTS);
    // Credit notes have no paid amount.
    for document in evidence.finished_documents().filter(|document| document.kind != DocumentKind::CreditNote) {
        if document.status == Status::Cancelled
            || !log.covers(document.day)
            || !log.covers(document.paid_on.or(document.day))
        {
            continue;
        }
        let movement = logged.get(&Some(document.key())).copied().unwrap_or_default();
        let may_be_credited =
            credited.contains(&document.key()) || evidence.completeness_of(DocumentKind::CreditNote).is_err();
        match of_document(document, movement) {
            // A credit note can settle an invoice without any money.
            Some(Err(_)) if may_be_credited && document.kind == DocumentKind::Invoice => {}
            // Its cancellation may be among the invoices that were not read.
            Some(Err(_))
                if document.paid.is_zero()
                    && movement.is_zero()
                    && evidence.completeness_of(document.kind).is_err() => {}
            Some(outcome) => observations.add(outcome, document.reference()),
            None => {}
        }
    }
    Ok(observations.into_result("No recent invoice or voucher has a payment."))
}

/// `movement` is the sum of its entries in the log, with the bank's sign.
fn of_document(document: &Document, movement: Money) -> Observation {
    let logged = if document.brings_money_in() { movement } else { -movement };
    let (paid, total) = (document.paid.abs(), document.sums.gross.abs());
    let is_closed = document.status == Status::Paid;
    // A final invoice may count its advances as paid.
    let may_be_short =
        document.r#type == DocumentType::Final || total - logged <= total.percent(MAX_WRITE_OFF_PERCENT.into());
    Some(match logged {
        _ if logged.is_zero() && paid.is_zero() && (document.status == Status::Open || total.is_zero()) => return None,
        _ if logged.is_zero() => Err("a paid document without a payment in the log"),
        _ if logged < Money::ZERO => Err("a payment in the log that flows the wrong way"),
        _ if document.foreign.is_some() && is_closed && logged == total => {
            Ok("foreign documents settled by their euros")
        }
        _ if document.foreign.is_some()
            && is_closed
            && logged.in_currency(document.currency()) == document.sums_in_own_currency().gross.abs() =>
        {
            Ok("foreign documents settled by their own currency's amount")
        }
        _ if document.foreign.is_some() => return None,
        _ if logged == paid && is_closed && paid < total => {
            Ok("documents closed with less, whose `paidAmount` is the money")
        }
        _ if logged == paid => Ok("documents whose `paidAmount` is the sum in the log"),
        _ if is_closed && paid == total && logged > total => Ok("overpaid documents, whose `paidAmount` is the total"),
        _ if is_closed && paid == total && may_be_short => {
            Ok("documents closed with less, whose `paidAmount` is the total")
        }
        _ => Err("a `paidAmount` that is not the sum in the log"),
    })
}

pub fn transactions(evidence: &Evidence) -> ReadResult<CheckResult> {
    let log = evidence.log.as_ref().map_err(|unread| *unread)?;
    let mut by_transaction = HashMap::<_, Vec<&Payment>>::new();
    for payment in &log.payments {
        by_transaction.entry(payment.transaction_id).or_default().push(payment);
    }
    let accounts = evidence.bank_accounts.available_rows()?;
    let is_in_euros = |transaction: &Transaction| {
        accounts.iter().any(|account| account.id == transaction.check_account_id && account.is_in_euros())
    };
    let is_on_euro_document = |payment: &&Payment| {
        payment.document.and_then(|key| evidence.ledger.get(key)).is_some_and(|document| document.foreign.is_none())
    };
    let mut observations = Observations::default();
    for transaction in evidence
        .transactions
        .available_rows()?
        .iter()
        .filter(|transaction| is_in_euros(transaction) && log.covers(Some(transaction.date)))
    {
        let payments = by_transaction.get(&Some(transaction.id)).map_or(&[][..], Vec::as_slice);
        match of_transaction(transaction, payments.iter().map(|payment| payment.amount).sum()) {
            // The log may hold a foreign document's payment in that currency.
            Some(Err(_)) if !payments.iter().all(is_on_euro_document) => {}
            Some(Ok(_)) if evidence.codes_of(&transaction.reference()).status.is("350") => {
                observations.add_passed("transactions of status 350 that their payments use up");
            }
            Some(outcome) => observations.add(outcome, transaction.reference()),
            None => {}
        }
    }
    Ok(observations.into_result("No recent transaction is assigned to a document."))
}

fn of_transaction(transaction: &Transaction, logged: Money) -> Observation {
    Some(match transaction.status {
        TransactionStatus::Private | TransactionStatus::Unknown => return None,
        TransactionStatus::Unassigned if logged.is_zero() => return None,
        TransactionStatus::Unassigned => Err("an unassigned transaction with a payment in the log"),
        TransactionStatus::Booked if logged == transaction.amount => {
            Ok("booked transactions that their payments use up")
        }
        _ if logged.is_zero() => Err("an assigned transaction without a payment in the log"),
        TransactionStatus::Booked => Err("a booked transaction that is not the sum of its payments"),
        TransactionStatus::PartlyAssigned if logged.abs() < transaction.amount.abs() => {
            Ok("partly assigned transactions with a rest")
        }
        TransactionStatus::PartlyAssigned => Err("a partly assigned transaction without a rest"),
    })
}

pub fn balances(evidence: &Evidence) -> ReadResult<CheckResult> {
    let transactions = evidence.transactions.available_rows()?;
    let mut observations = Observations::default();
    for balance in &evidence.balances {
        match balance {
            Ok(balance) => {
                let counts = |transaction: &&Transaction| {
                    transaction.check_account_id == balance.account
                        && Some(transaction.date) > balance.after
                        && transaction.date <= evidence.today
                };
                let sum: Money = transactions.iter().filter(counts).map(|transaction| transaction.amount).sum();
                let outcome = if sum == balance.change {
                    Ok("accounts whose balance moves by their transactions")
                } else {
                    Err("a balance that does not move by its transactions")
                };
                observations.add(outcome, RecordRef::new("CheckAccount", balance.account));
            }
            Err(unread) => observations.add_unread("a balance", *unread),
        }
    }
    Ok(observations.into_result("There is no transaction."))
}

#[cfg(test)]
mod tests {
    use super::super::examples::document;
    use super::*;
    use crate::books::paying::examples::transaction;

    #[test]
    fn a_paid_amount_is_the_log_or_the_total_of_a_closed_document() {
        use DocumentType::{Expense, Final, Invoice};
        use Status::{Open, Paid, PartlyPaid};
        for (r#type, status, paid, logged, expected) in [
            (Invoice, Open, 0, 0, None),
            (Invoice, PartlyPaid, 5000, 5000, Some(true)),
            (Invoice, PartlyPaid, 5000, 4900, Some(false)),
            (Invoice, Open, 0, 5000, Some(false)),
            (Invoice, Paid, 11_662, 11_662, Some(true)),
            (Invoice, Paid, 11_900, 11_662, Some(true)),
            (Invoice, Paid, 11_900, 5000, Some(false)),
            (Final, Paid, 11_900, 5000, Some(true)),
            (Invoice, Paid, 11_900, 0, Some(false)),
            (Invoice, Paid, 0, 0, Some(false)),
            (Expense, Paid, 11_900, -11_900, Some(true)),
            (Expense, Paid, 11_900, -12_000, Some(true)),
            (Expense, Paid, 11_900, 11_900, Some(false)),
        ] {
            let document = Document { status, paid: Money::cents(paid), ..document(r#type) };
            let outcome = of_document(&document, Money::cents(logged));
            assert_eq!(outcome.map(|outcome| outcome.is_ok()), expected, "{type:?} {status:?} {paid} {logged}");
        }
    }

    #[test]
    fn a_transactions_status_says_how_much_of_it_is_in_the_log() {
        use TransactionStatus::*;
        for (status, logged, expected) in [
            (Unassigned, 0, None),
            (Private, 100, None),
            (Unassigned, 100, Some(false)),
            (Booked, 100, Some(true)),
            (Booked, 99, Some(false)),
            (Booked, 0, Some(false)),
            (PartlyAssigned, 40, Some(true)),
            (PartlyAssigned, 100, Some(false)),
        ] {
            let transaction = Transaction { status, ..transaction("1.00") };
            let outcome = of_transaction(&transaction, Money::cents(logged));
            assert_eq!(outcome.map(|outcome| outcome.is_ok()), expected, "{status:?} {logged}");
        }
    }
}
