//! What will leave the bank because it has done so regularly.

use std::collections::{BTreeMap, HashSet};

use super::bank_history::Spending;
use super::inputs::last_day;
use super::series::{self, Series};
use super::{CashFlow, CashSource, ForecastInputs};
use crate::books::matching::TransactionCategory;
use crate::books::names::{Likeness, Name};
use crate::books::words::Words;
use crate::books::{Day, Document, Money, Status, Transaction, TransactionStatus};

/// A bill stands for a coming payment that is expected up to this long after its due day.
const MAX_DAYS_PAID_LATE: i32 = 20;

pub(super) fn find(inputs: ForecastInputs<'_>) -> Vec<Series<'_>> {
    let mut by_payee = BTreeMap::<_, Vec<&Spending>>::new();
    let is_cost = |payment: &&Spending| payment.category != TransactionCategory::ReturnedDebit;
    for payment in inputs.bank.spending.iter().rev().filter(is_cost) {
        let tax = payment.tax.map(|it| (it.tax, it.is_special));
        by_payee.entry((payee_of(&payment.transaction), tax)).or_default().push(payment);
    }
    let known_until = |newest: &Spending| inputs.bank.coverage.known_until(newest.transaction.check_account_id);
    by_payee
        .into_values()
        .flat_map(|payments| {
            let day = known_until(payments[0]);
            series::among(payments, day)
        })
        .collect()
}

/// A bank's own fees come without a name, so their purpose has to tell them apart.
fn payee_of(transaction: &Transaction) -> String {
    match transaction.name_for_matching() {
        Some(name) => Name::of(name).key().to_owned(),
        None => Words::of([transaction.purpose_for_matching()]).each().take(1).collect(),
    }
}

/// An open bill takes the place of the payment that it asks for, so that no cost counts twice.
pub(super) fn flows(inputs: ForecastInputs, all: &[Series], bills: &[(&Document, Money)]) -> Vec<CashFlow> {
    let today = inputs.today;
    let paid_bills = inputs.documents.iter().filter(|it| it.status == Status::Paid && !it.brings_money_in());
    let billed_before: HashSet<_> = paid_bills.map(|bill| (&bill.party.name, bill.sums.gross)).collect();
    let with_name = |&(bill, open): &(&Document, _)| OpenBill {
        is_repeated: billed_before.contains(&(&bill.party.name, bill.sums.gross)),
        ..OpenBill::of(bill, open, today)
    };
    let (mut bills, mut flows): (Vec<OpenBill>, _) = (bills.iter().map(with_name).collect(), Vec::new());
    for series in all {
        let last = &series.last_paid().transaction;
        let payee = Name::of(last.name_for_matching().unwrap_or_default());
        // One private payment is enough to keep the name from the model.
        let mut paid = series.payments.iter().map(|payment| &payment.transaction);
        let named = paid.find(|line| line.status == TransactionStatus::Private).unwrap_or(last);
        for turn in series.interval.series(series.last_turn).skip(1).take_while(|turn| *turn <= last_day(today)) {
            let mut amount = series.amount;
            for bill in bills.iter_mut().filter(|bill| bill.may_be_paid_on(turn, series)) {
                amount = bill.replace(amount, series, &payee);
            }
            if amount > Money::ZERO {
                let flow = CashFlow::estimate(turn.max(today), CashSource::RecurringCost, -amount);
                flows.push(CashFlow { name: named.name.clone(), ..flow.repeating(Some(series.interval)) });
            }
        }
    }
    flows
}

struct OpenBill {
    supplier: Name,
    day: Day,
    due: Day,
    /// What has not yet taken the place of a payment.
    rest: Money,
    /// The supplier has billed the same amount before.
    is_repeated: bool,
}

impl OpenBill {
    fn of(bill: &Document, open: Money, today: Day) -> Self {
        let (supplier, day) = (Name::of(bill.party.name.as_deref().unwrap_or_default()), bill.day.unwrap_or(today));
        Self { supplier, day, due: bill.due.unwrap_or(day).max(day), rest: open, is_repeated: false }
    }

    fn may_be_paid_on(&self, turn: Day, series: &Series) -> bool {
        // A bill is often as large as several weeks' sums.
        let last = if series.is_sum { self.due.plus_months(1) } else { self.due };
        !self.rest.is_zero() && self.day.plus_days(-series.leeway) <= turn && turn <= last.plus_days(MAX_DAYS_PAID_LATE)
    }

    /// Returns what is still expected of a payment beside this bill.
    fn replace(&mut self, expected: Money, series: &Series, payee: &Name) -> Money {
        let is_from_payee = self.supplier.likeness(payee) != Likeness::Different;
        if series.is_sum && is_from_payee {
            let replaced = self.rest.min(expected);
            self.rest = self.rest - replaced;
            return expected - replaced;
        }
        let is_similar = self.rest <= expected + expected && expected <= self.rest + self.rest;
        // The bank may know a supplier by another name, as it does with a payment service in between.
        if (self.is_repeated && self.rest == expected) || (is_from_payee && is_similar) {
            self.rest = Money::ZERO;
            return Money::ZERO;
        }
        expected
    }
}
