//! Small books for the forecast's tests. Their today is 15 June 2026, and their balance is 1,000 €.

use std::collections::HashMap;

use super::{BankHistory, CashSource, Forecast, ForecastInputs};
use crate::books::matching::{Candidate, MatchOutcome, OwnCompany, UnassignedTransaction};
use crate::books::paying::examples::{day, euros, expense, invoice, transaction};
use crate::books::reports::journal::BankActivity;
use crate::books::taxes_due::outstanding::OutstandingVat;
use crate::books::taxes_due::schedule::VatSchedule;
use crate::books::{
    BankAccount, BankAccountId, BankAccountKind, ContactId, Document, Party, Status, TaxRule, Transaction,
    TransactionId,
};

pub const TODAY: &str = "2026-06-15";

#[derive(Default)]
pub struct Books {
    pub open: Vec<Document>,
    pub unassigned: Vec<UnassignedTransaction>,
    pub matches: Vec<MatchOutcome>,
    pub documents: Vec<Document>,
    pub templates: Vec<Document>,
    pub transactions: Vec<Transaction>,
    pub vat_schedule: Option<VatSchedule>,
    pub outstanding_vat: Vec<OutstandingVat>,
}

pub fn sale(customer: u64, gross: &str, due: &str) -> Document {
    Document {
        party: Party { id: Some(ContactId(customer)), name: None },
        day: Some(day(due).plus_days(-14)),
        due: Some(day(due)),
        tax_rule: Some(TaxRule::DOMESTIC),
        ..invoice(customer, gross)
    }
}

pub fn paid(sale: Document, days_late: i32) -> Document {
    let paid_on = sale.due.map(|due| due.plus_days(days_late));
    Document { status: Status::Paid, paid: sale.sums.gross, paid_on, ..sale }
}

pub fn bill(supplier: &str, gross: &str, dated: &str, due: &str) -> Document {
    let party = Party { id: None, name: Some(supplier.to_owned()) };
    Document { party, day: Some(day(dated)), due: Some(day(due)), ..expense(1, gross) }
}

pub fn unassigned(amount: &str) -> UnassignedTransaction {
    UnassignedTransaction { transaction: transaction(amount), unassigned_amount: euros(amount) }
}

fn account(id: u64) -> BankAccount {
    BankAccount {
        id: BankAccountId(id),
        name: "Konto".to_owned(),
        kind: BankAccountKind::Online,
        currency: "EUR".to_owned(),
        iban: None,
        is_default: false,
        active: true,
        is_import_account: false,
    }
}

/// The same amount on the same day of each month, written as `with_payments` takes it.
pub fn monthly(first_day: &str, months: i32, amount: &str) -> String {
    let payments = (0..months).map(|month| format!("{} {amount}", day(first_day).plus_months(month)));
    payments.collect::<Vec<_>>().join(", ")
}

impl Books {
    /// Moves the last `count` payments to a second account.
    pub fn on_other_account(mut self, count: usize) -> Self {
        self.transactions.iter_mut().rev().take(count).for_each(|line| line.check_account_id = BankAccountId(2));
        self
    }

    /// `payments` is written like `2026-04-03 -900, 2026-05-03 -900`.
    pub fn with_payments(mut self, payee: &str, purpose: &str, payments: &str) -> Self {
        for payment in payments.split(", ") {
            let (date, amount) = payment.split_once(' ').expect("a day and an amount");
            self.transactions.push(Transaction {
                id: TransactionId(self.transactions.len() as u64),
                date: day(date),
                name: Some(payee.to_owned().into()),
                purpose: Some(purpose.to_owned().into()),
                ..transaction(amount)
            });
        }
        self
    }

    /// The bank is known up to today.
    pub fn fetched_today(self) -> Self {
        self.with_payments("Berta Beispiel", "Danke", &format!("{TODAY} 1"))
    }

    pub fn forecast(&self) -> Forecast {
        let own_company = OwnCompany { name: "Erika Mustermann".to_owned(), ibans: Vec::new() };
        let open: Vec<_> = self.open.iter().map(|open| Candidate { document: open.clone(), iban: None }).collect();
        Forecast::of(ForecastInputs {
            today: day(TODAY),
            balance: euros("1000"),
            open: &open,
            unassigned: &self.unassigned,
            matches: &self.matches,
            skonto_offers: &HashMap::new(),
            documents: &self.documents,
            templates: &self.templates,
            bank: &BankHistory::of(
                &BankActivity::new(self.transactions.clone(), [1, 2].map(account).into()),
                &own_company,
                day(TODAY),
            ),
            vat_schedule: self.vat_schedule,
            outstanding_vat: &self.outstanding_vat,
        })
    }

    /// The expected payments from one source, written like `07-03 -900.00, 08-03 -900.00`.
    pub fn expected(&self, source: CashSource) -> String {
        let flows = self.forecast().flows.into_iter().filter(|flow| flow.source == source);
        let written = flows.map(|flow| format!("{} {}", flow.day.date().strftime("%m-%d"), flow.amount));
        written.collect::<Vec<_>>().join(", ")
    }
}
