//! What a forecast is made from.

use std::collections::HashMap;

use super::BankHistory;
use crate::books::matching::{Candidate, MatchOutcome, UnassignedTransaction};
use crate::books::paying::SkontoOffer;
use crate::books::reports::DocumentKey;
use crate::books::taxes_due::outstanding::OutstandingVat;
use crate::books::taxes_due::schedule::VatSchedule;
use crate::books::{Day, Document, Money};

pub(super) const WEEKS: i32 = 13;
/// Habits and averages are those of this many days.
pub(super) const DAYS_OF_HISTORY: i32 = 365;

#[derive(Clone, Copy)]
pub struct ForecastInputs<'a> {
    pub today: Day,
    pub balance: Money,
    /// The unpaid documents, and the voucher drafts.
    pub open: &'a [Candidate],
    pub unassigned: &'a [UnassignedTransaction],
    /// How each of `unassigned` matches `open`.
    pub matches: &'a [MatchOutcome],
    pub skonto_offers: &'a HashMap<DocumentKey, SkontoOffer>,
    /// The documents since `first_day_of_documents`.
    pub documents: &'a [Document],
    /// The recurring invoices.
    pub templates: &'a [Document],
    pub bank: &'a BankHistory,
    /// It is `None` for a company that files no VAT returns.
    pub vat_schedule: Option<VatSchedule>,
    pub outstanding_vat: &'a [OutstandingVat],
}

pub fn last_day(today: Day) -> Day {
    today.plus_days(7 * WEEKS - 1)
}

/// An invoice that was paid a year ago can be some months older.
pub fn first_day_of_documents(today: Day) -> Day {
    today.plus_days(-DAYS_OF_HISTORY).plus_months(-3)
}

/// A yearly payment must have been seen twice.
pub fn first_day_of_transactions(today: Day) -> Day {
    today.plus_months(-25)
}

impl<'a> ForecastInputs<'a> {
    /// The sales that were paid in full within the past year, each with the day of its payment.
    pub(super) fn paid_sales(self) -> impl Iterator<Item = (&'a Document, Day)> {
        let is_paid = |sale: &&Document| {
            sale.is_claim() && sale.is_receivable() && !sale.status.is_unpaid() && sale.paid > Money::ZERO
        };
        let dated = self.documents.iter().filter(is_paid).filter_map(|sale| Some((sale, sale.paid_on?)));
        dated.filter(move |(_, paid_on)| (0..DAYS_OF_HISTORY).contains(&self.today.days_since(*paid_on)))
    }
}
