//! The DATEV export: its settings, what it selects, and its jobs.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::Arc;

use rust_decimal::Decimal;

use super::bank::{AccountType, Transaction, UNASSIGNED};
use super::document::Document;
use super::kind::Kind;
use super::sums::cents;
use super::{Books, Id};
use crate::practice::error::Result;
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
    /// E revenue, X expenses, T transactions, C cash register.
    pub scope: String,
    pub by_pay_date: bool,
    pub with_enshrined: bool,
}

pub struct Job {
    pub progress_hash: String,
    /// Whoever knows it can download the archive.
    pub secret: String,
    pub filename: String,
    pub archive: Arc<[u8]>,
    pub expires: Moment,
    pub polls: u8,
}

/// By job id.
#[derive(Default)]
pub struct Jobs(pub BTreeMap<String, Job>);

/// An export is no change to the books, so it stays out of their fingerprint.
impl Hash for Jobs {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Job {
    /// Being asked moves a job on, so it takes the same number of polls on any machine.
    pub fn poll(&mut self) -> Decimal {
        self.polls = POLLS_UNTIL_DONE.min(self.polls + 1);
        cents(Decimal::ONE_HUNDRED * Decimal::from(self.polls) / Decimal::from(POLLS_UNTIL_DONE))
    }

    pub fn is_done(&self) -> bool {
        self.polls == POLLS_UNTIL_DONE
    }
}

impl Selection {
    fn takes(&self, letter: char, date: Option<Moment>, enshrined: Option<Moment>) -> bool {
        self.scope.contains(letter)
            && date.is_some_and(|date| self.period.contains(&date))
            && (self.with_enshrined || enshrined.is_none())
    }

    pub fn documents<'a>(&self, books: &'a Books) -> Vec<&'a Document> {
        let all = [Kind::Invoice, Kind::CreditNote, Kind::Voucher].map(|kind| books.documents(kind).values());
        let selected = |document: &&Document| {
            let head = &document.head;
            let letter = if head.tax_side(document.kind) == Side::Revenue { 'E' } else { 'X' };
            let date = if self.by_pay_date { document.pay_date } else { Some(head.date) };
            let counts = !document.is_draft() && !head.is_template() && head.reminder.is_none();
            counts && self.takes(letter, date, document.enshrined)
        };
        all.into_iter().flatten().filter(selected).collect()
    }

    pub fn transactions<'a>(&self, books: &'a Books) -> Vec<(&'a Id, &'a Transaction)> {
        let selected = |(_, row): &(&Id, &Transaction)| {
            let account = books.check_accounts.get(&row.movement.account);
            let in_cash = account.is_some_and(|account| account.account_type == AccountType::Register);
            let letter = if in_cash { 'C' } else { 'T' };
            row.status != UNASSIGNED && self.takes(letter, Some(row.movement.value_date), row.enshrined)
        };
        books.live_transactions().filter(selected).collect()
    }
}

impl Books {
    pub fn enshrine_selection(&mut self, selection: &Selection) -> Result<()> {
        let documents: Vec<_> = selection.documents(self).iter().map(|row| (row.kind, row.id)).collect();
        let transactions: Vec<_> = selection.transactions(self).iter().map(|(id, _)| **id).collect();
        documents.into_iter().try_for_each(|(kind, id)| self.enshrine(kind, id))?;
        transactions.into_iter().try_for_each(|id| self.enshrine_transaction(id))
    }
}
