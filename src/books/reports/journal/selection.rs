//! Picks what falls into a period, and posts it once the positions are read.

use super::accounts::Accounts;
use super::documents::Poster;
use super::{Bank, Event, Journal, adjustments};
use crate::books::reports::settlement::Settlement;
use crate::books::reports::shares::{Extent, Portion};
use crate::books::reports::vat::{self, Basis};
use crate::books::reports::{Entry, Flow, Key, Ledger, Parties, Payments, Positions, Remarks};
use crate::books::{Asset, Company, Day, Period};

/// What the journal is made from. What a `View` does not look at may be left empty.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub company: &'a Company,
    pub ledger: &'a Ledger,
    pub payments: &'a Payments,
    pub parties: &'a Parties,
    pub bank: &'a Bank,
    pub assets: &'a [Asset],
    pub today: Day,
}

/// The part of the journal that a report sums up.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum View {
    /// The documents of one flow or of both, by their own days.
    Documents(Option<Flow>, Detail),
    /// All money that moved, and the adjustments for the Anlage EÜR.
    Payments,
    /// The payments on sales.
    Receipts,
    /// The payments that open sales will bring and open credit notes will take, as if they came today.
    ExpectedReceipts,
    Vat(Basis),
}

/// How finely sales are divided. Vouchers are always divided by account.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Detail {
    Totals,
    Accounts,
    Products,
}

pub struct Selection<'a> {
    sources: Sources<'a>,
    view: View,
    period: Period,
    portions: Vec<(Event, Portion<'a>)>,
    /// Not in the journal themselves, but they can adjust the period's Anlage EÜR.
    surroundings: Vec<(Event, Portion<'a>)>,
}

impl<'a> Sources<'a> {
    pub fn select(self, view: View, period: Period, remarks: &mut Remarks) -> Selection<'a> {
        let is_sale = |entry: &Entry| entry.flow == Flow::Revenue;
        let (event, portions) = match view {
            View::Documents(flow, _) => (Event::Document, self.documents(flow, period, remarks)),
            View::Payments => (Event::Payment, self.paid(|_| true, period, remarks)),
            View::Receipts => (Event::Payment, self.paid(is_sale, period, remarks)),
            View::ExpectedReceipts => (Event::Payment, self.expected()),
            View::Vat(basis) => (Event::Tax, vat::portions(self, period, basis, remarks)),
        };
        let surroundings = if view == View::Payments { adjustments::surroundings(self, period) } else { Vec::new() };
        let portions = portions.into_iter().map(|portion| (event, portion)).collect();
        Selection { sources: self, view, period, portions, surroundings }
    }

    pub(in crate::books::reports) fn settlement(self, entry: Entry<'a>) -> Settlement<'a> {
        Settlement::of(entry, self.ledger, self.payments)
    }

    fn documents(self, flow: Option<Flow>, period: Period, remarks: &mut Remarks) -> Vec<Portion<'a>> {
        let mut portions = Vec::new();
        for entry in self.ledger.entries().filter(|entry| flow.is_none_or(|flow| flow == entry.flow)) {
            if let Some(day) = entry.day_or_gap(entry.document.day, remarks)
                && period.contains(Some(day))
            {
                portions.push(Portion { entry, day, extent: Extent::Whole });
            }
        }
        portions
    }

    fn paid(self, counts: fn(&Entry) -> bool, period: Period, remarks: &mut Remarks) -> Vec<Portion<'a>> {
        self.payments.name_strays(self.ledger, period, remarks);
        let mut portions = Vec::new();
        for settlement in self.ledger.entries().filter(counts).map(|entry| self.settlement(entry)) {
            settlement.remark_on_payments(period, remarks);
            let own = settlement.as_paid(self.ledger, self.payments).into_iter();
            portions.extend(own.filter(|portion| period.contains(Some(portion.day))));
        }
        portions
    }

    fn expected(self) -> Vec<Portion<'a>> {
        let is_open_sale = |entry: &Entry| entry.flow == Flow::Revenue && entry.document.status.is_unpaid();
        let rest = |entry: Entry<'a>| {
            let settlement = self.settlement(entry);
            settlement.portion(self.today, Extent::Between(settlement.total() + settlement.offset, entry.sums.gross))
        };
        self.ledger.entries().filter(is_open_sale).map(rest).collect()
    }
}

impl<'a> Selection<'a> {
    fn poster<'b>(&self, positions: &'b Positions) -> Poster<'a, 'b> {
        let detail = if let View::Documents(_, detail) = self.view { detail } else { Detail::Accounts };
        Poster { sources: self.sources, detail, positions, accounts: Accounts::of(self.sources.company) }
    }

    pub fn wanted_positions(&self) -> Vec<Key> {
        let none = Positions::new();
        let poster = self.poster(&none);
        let all = self.portions.iter().chain(&self.surroundings);
        all.filter(|(event, portion)| poster.needs_positions(*event, portion))
            .flat_map(|(_, portion)| portion.sources(self.sources.ledger))
            .collect()
    }

    pub fn post(self, positions: &Positions, remarks: &mut Remarks) -> Journal<'a> {
        let mut poster = self.poster(positions);
        let mut journal = poster.post_all(self.portions, remarks);
        if self.view == View::Payments {
            // What is amiss with them belongs to the reports of their own periods.
            let surroundings = poster.post_all(self.surroundings, &mut Remarks::default());
            let accounts = &mut poster.accounts;
            self.sources.bank.post(&mut journal, self.sources, accounts, remarks);
            adjustments::post(&mut journal, &surroundings, self.sources, self.period, accounts, remarks);
        }
        journal
    }
}
