//! The past transactions, sorted into VAT and the other money that left the company.

use std::collections::HashMap;

use crate::books::matching::{OwnCompany, TransactionCategory};
use crate::books::taxes_due::payment::VatPayment;
use crate::books::{Day, Money, Transaction, TransactionStatus};

/// A transfer between two banks arrives within this time.
const MAX_DAYS_UNDER_WAY: i32 = 5;

pub(super) struct Spending {
    pub transaction: Transaction,
    pub category: TransactionCategory,
}

#[derive(Default)]
pub struct BankHistory {
    pub vat_payments: Vec<VatPayment>,
    /// The oldest comes first.
    pub(super) spending: Vec<Spending>,
    /// The days of the oldest and of the newest transaction.
    pub(super) span: Option<(Day, Day)>,
}

impl BankHistory {
    /// `transactions` are those of the accounts in euros.
    pub fn of(transactions: &[Transaction], own_company: &OwnCompany, today: Day) -> Self {
        let mut past: Vec<&Transaction> = transactions.iter().filter(|line| line.date <= today).collect();
        past.sort_by_key(|line| (line.date, line.id));
        let mut by_amount = HashMap::<_, Vec<_>>::new();
        past.iter().for_each(|line| by_amount.entry(line.amount).or_default().push(*line));
        let has_arrived_on_another_account = |sent: &Transaction| {
            by_amount.get(&-sent.amount).into_iter().flatten().any(|line| {
                line.check_account_id != sent.check_account_id
                    && line.date.days_since(sent.date).abs() <= MAX_DAYS_UNDER_WAY
            })
        };
        let span = past.first().zip(past.last()).map(|(first, last)| (first.date, last.date));
        let mut history = Self { span, ..Self::default() };
        for line in past.iter().copied() {
            if let Some(payment) = VatPayment::of(line) {
                history.vat_payments.push(payment);
            } else if line.amount < Money::ZERO {
                let category = own_company.category_of(line);
                // A sole trader's private account bears the company's name, so the name proves no transfer.
                let stays_in_the_company = match category {
                    TransactionCategory::OwnTransfer | TransactionCategory::CashWithdrawal => {
                        line.status != TransactionStatus::Private && has_arrived_on_another_account(line)
                    }
                    _ => false,
                };
                if !stays_in_the_company {
                    history.spending.push(Spending { transaction: line.clone(), category });
                }
            }
        }
        history
    }

    /// For how many days up to today there is a history.
    pub(super) fn days(&self, today: Day) -> i32 {
        self.span.map_or(0, |(first, _)| today.days_since(first) + 1)
    }

    /// The bank's transactions are known up to this day.
    pub(super) fn known_until(&self, today: Day) -> Day {
        self.span.map_or(today, |(_, last)| last)
    }
}
