//! The transactions, sorted into VAT and the other money that left the company.

use std::collections::HashMap;

use super::bank_coverage::BankCoverage;
use crate::books::matching::{OwnCompany, TransactionCategory};
use crate::books::reports::journal::BankActivity;
use crate::books::taxes_due::payment::TaxPayment;
use crate::books::taxes_due::purpose::Tax;
use crate::books::words::Words;
use crate::books::{Day, Money, Transaction, TransactionStatus};

/// A transfer between two banks arrives within this time.
const MAX_DAYS_UNDER_WAY: i32 = 5;
/// Such an account is often kept in sevDesk too, and is then topped up from the bank.
const CARDS_AND_WALLETS: &str = "kreditkart kartenabrechnung visa mastercard amex american_express paypal";
/// VAT is hardly ever the same so often, while prepayments of other taxes are.
const MIN_EQUAL_PREPAYMENTS: usize = 3;

pub(super) struct Spending {
    pub transaction: Transaction,
    /// It is positive, and less than the transaction's where that pays several taxes.
    pub amount: Money,
    pub category: TransactionCategory,
    pub tax: Option<TaxPayment>,
}

pub struct BankHistory {
    pub vat_payments: Vec<TaxPayment>,
    /// The oldest comes first. Like the VAT payments, it includes what is entered for a later day.
    pub(super) spending: Vec<Spending>,
    /// The transactions that are entered for a later day, and so are not in the balance yet.
    pub(super) upcoming: Vec<Transaction>,
    pub(super) coverage: BankCoverage,
}

impl BankHistory {
    pub fn of(bank: &BankActivity, own_company: &OwnCompany, today: Day) -> Self {
        let mut lines: Vec<&Transaction> = bank.transactions().iter().collect();
        lines.sort_by_key(|line| (line.date, line.id));
        let mut by_amount = HashMap::<_, Vec<_>>::new();
        lines.iter().for_each(|line| by_amount.entry(line.amount).or_default().push(*line));
        let with_amount = |amount: Money| by_amount.get(&amount).map_or(&[][..], Vec::as_slice);

        let (mut vat_payments, mut spending) = (Vec::new(), Vec::new());
        for line in lines.iter().copied() {
            let spent = |amount, category, tax| Spending { transaction: line.clone(), amount, category, tax };
            let taxes = TaxPayment::all_in(line);
            if taxes.is_empty() && line.amount < Money::ZERO {
                let category = own_company.category_of(line);
                if !stays_in_the_company(line, category, with_amount(-line.amount)) {
                    spending.push(spent(-line.amount, category, None));
                }
            }
            for payment in taxes {
                let repeats = || with_amount(line.amount).iter().filter(|other| other.name == line.name).count();
                if payment.may_be_for_vat_return()
                    && (payment.tax == Some(Tax::Vat) || repeats() < MIN_EQUAL_PREPAYMENTS)
                {
                    vat_payments.push(payment);
                } else if payment.amount > Money::ZERO {
                    spending.push(spent(payment.amount, TransactionCategory::Tax, Some(payment)));
                }
            }
        }
        let upcoming = lines.iter().filter(|line| line.date > today).map(|line| (*line).clone()).collect();
        Self { vat_payments, spending, upcoming, coverage: BankCoverage::of(&lines, bank.accounts(), today) }
    }
}

/// A sole trader's private account bears the company's name, so only the arrival of the money proves a transfer.
fn stays_in_the_company(sent: &Transaction, category: TransactionCategory, of_same_amount: &[&Transaction]) -> bool {
    let is_arrival = |line: &&Transaction| {
        line.check_account_id != sent.check_account_id && line.date.days_since(sent.date).abs() <= MAX_DAYS_UNDER_WAY
    };
    sent.status != TransactionStatus::Private
        && of_same_amount.iter().any(is_arrival)
        && (matches!(category, TransactionCategory::OwnTransfer | TransactionCategory::CashWithdrawal)
            || Words::of([sent.name_for_matching(), sent.purpose_for_matching()]).has_start(CARDS_AND_WALLETS))
}
