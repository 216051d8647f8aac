//! The DATEV export: its settings, what it selects, and its jobs.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::Arc;

use rust_decimal::Decimal;

use super::Database;
use super::bank::{AccountType, Transaction, UNASSIGNED};
use super::document::Document;
use super::kind::Kind;
use super::sums::cents;
use crate::practice::error::Result;
use crate::practice::id::Id;
use crate::practice::moment::Moment;
use crate::practice::reference::tax_rules::Side;

const POLLS_UNTIL_DONE: u8 = 3;

#[derive(Clone, Copy, Hash)]
pub struct ExportConfig {
    pub accountant_number: u64,
    pub client_number: u64,
    pub year_begin: Moment,
}

pub struct Selection {
    pub period: RangeInclusive<Moment>,
    /// The letters of what to export: E for revenue, X for expenses, T for transactions and C for the cash register.
    pub scope: String,
    pub by_pay_date: bool,
    pub with_enshrined: bool,
}

pub struct Job {
    pub progress_hash: String,
    /// Whoever knows this secret can download the archive.
    pub secret: String,
    pub filename: String,
    pub archive: Arc<[u8]>,
    pub expires: Moment,
    pub polls: u8,
}

/// The export jobs by their ids.
#[derive(Default)]
pub struct Jobs(pub BTreeMap<String, Job>);

/// An export changes no record, so the jobs stay out of the company's fingerprint.
impl Hash for Jobs {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Job {
    /// Each poll advances the job, so that it takes the same number of polls on any machine. Returns the progress in
    /// percent.
    pub fn poll(&mut self) -> Decimal {
        self.polls = POLLS_UNTIL_DONE.min(self.polls + 1);
        cents(Decimal::ONE_HUNDRED * Decimal::from(self.polls) / Decimal::from(POLLS_UNTIL_DONE))
    }

    pub fn is_done(&self) -> bool {
        self.polls == POLLS_UNTIL_DONE
    }
}

impl Selection {
    fn includes(&self, letter: char, date: Option<Moment>, enshrined: Option<Moment>) -> bool {
        self.scope.contains(letter)
            && date.is_some_and(|date| self.period.contains(&date))
            && (self.with_enshrined || enshrined.is_none())
    }

    pub fn documents<'a>(&self, database: &'a Database) -> Vec<&'a Document> {
        let all = [Kind::Invoice, Kind::CreditNote, Kind::Voucher].map(|kind| database.documents(kind).values());
        let selected = |document: &&Document| {
            let head = &document.head;
            let letter = if head.tax_side(document.kind) == Side::Revenue { 'E' } else { 'X' };
            let date = if self.by_pay_date { document.pay_date } else { Some(head.date) };
            let counts = !document.is_draft() && !head.is_template() && head.reminder.is_none();
            counts && self.includes(letter, date, document.enshrined)
        };
        all.into_iter().flatten().filter(selected).collect()
    }

    pub fn transactions<'a>(&self, database: &'a Database) -> Vec<(&'a Id, &'a Transaction)> {
        let selected = |(_, row): &(&Id, &Transaction)| {
            let account = database.check_accounts.get(&row.movement.account);
            let in_cash = account.is_some_and(|account| account.account_type == AccountType::Register);
            let letter = if in_cash { 'C' } else { 'T' };
            row.status != UNASSIGNED && self.includes(letter, Some(row.movement.value_date), row.enshrined)
        };
        database.undeleted_transactions().filter(selected).collect()
    }
}

impl Database {
    pub fn enshrine_selection(&mut self, selection: &Selection) -> Result<()> {
        let documents: Vec<_> = selection.documents(self).iter().map(|row| (row.kind, row.id)).collect();
        let transactions: Vec<_> = selection.transactions(self).iter().map(|(id, _)| **id).collect();
        documents.into_iter().try_for_each(|(kind, id)| self.enshrine(kind, id))?;
        transactions.into_iter().try_for_each(|id| self.enshrine_transaction(id))
    }
}
