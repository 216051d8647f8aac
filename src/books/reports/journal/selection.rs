//! Picks what falls into a period, and posts it once the positions are read.

use super::accounts::Accounts;
use super::documents::Poster;
use super::{Journal, JournalInputs, PostingEvent, SalesDetail, adjustments, transactions};
use crate::books::Period;
use crate::books::reports::portion::{Extent, Portion};
use crate::books::reports::vat_rules::form::Basis;
use crate::books::reports::{DocumentKey, Flow, LedgerEntry, Remarks, SharesByDocument, vat_rules};

/// The part of the journal that a report sums up.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum JournalView {
    /// The documents of one flow or of both, each on its own date.
    Documents(Option<Flow>, SalesDetail),
    /// All money that moved, and the adjustments for the Anlage EÜR.
    Payments,
    /// The payments on sales.
    SalesPayments,
    /// The payments that open sales will bring and open credit notes will take, as if they came today.
    ExpectedSalesPayments,
    Vat(Basis),
}

pub struct Selection<'a> {
    sources: JournalInputs<'a>,
    view: JournalView,
    period: Period,
    portions: Vec<(PostingEvent, Portion<'a>)>,
    /// These are not in the journal themselves, but they can adjust the period's Anlage EÜR.
    surroundings: Vec<(PostingEvent, Portion<'a>)>,
}

impl<'a> JournalInputs<'a> {
    pub fn select(self, view: JournalView, period: Period, remarks: &mut Remarks) -> Selection<'a> {
        let is_sale = |entry: &LedgerEntry| entry.flow == Flow::Revenue;
        let (event, portions) = match view {
            JournalView::Documents(flow, _) => (PostingEvent::Document, self.documents(flow, period, remarks)),
            JournalView::Payments => (PostingEvent::Payment, self.paid(|_| true, period, remarks)),
            JournalView::SalesPayments => (PostingEvent::Payment, self.paid(is_sale, period, remarks)),
            JournalView::ExpectedSalesPayments => (PostingEvent::Payment, self.expected()),
            JournalView::Vat(basis) => (
                PostingEvent::Tax,
                vat_rules::portions(self.ledger, self.payments, self.parties, period, basis, remarks),
            ),
        };
        let surroundings =
            if view == JournalView::Payments { adjustments::surroundings(self, period) } else { Vec::new() };
        let portions = portions.into_iter().map(|portion| (event, portion)).collect();
        Selection { sources: self, view, period, portions, surroundings }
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

    fn paid(self, counts: fn(&LedgerEntry) -> bool, period: Period, remarks: &mut Remarks) -> Vec<Portion<'a>> {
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
        let is_open_sale = |entry: &LedgerEntry| entry.flow == Flow::Revenue && entry.document.status.is_unpaid();
        let rest = |entry: LedgerEntry<'a>| {
            let settlement = self.settlement(entry);
            settlement.portion(self.today, Extent::Between(settlement.total() + settlement.offset, entry.sums.gross))
        };
        self.ledger.entries().filter(is_open_sale).map(rest).collect()
    }
}

impl<'a> Selection<'a> {
    fn poster<'b>(&self, positions: &'b SharesByDocument) -> Poster<'a, 'b> {
        let detail = if let JournalView::Documents(_, detail) = self.view { detail } else { SalesDetail::Accounts };
        Poster { sources: self.sources, detail, positions, accounts: Accounts::of(self.sources.company) }
    }

    pub fn wanted_positions(&self) -> Vec<DocumentKey> {
        let none = SharesByDocument::new();
        let poster = self.poster(&none);
        let all = self.portions.iter().chain(&self.surroundings);
        all.filter(|(event, portion)| poster.needs_positions(*event, portion))
            .flat_map(|(_, portion)| portion.sources(self.sources.ledger))
            .collect()
    }

    pub fn post(self, positions: &SharesByDocument, remarks: &mut Remarks) -> Journal<'a> {
        let mut poster = self.poster(positions);
        let mut journal = poster.post_all(self.portions, remarks);
        if self.view == JournalView::Payments {
            // Their remarks are dropped, because those belong to the reports of their own periods.
            let surroundings = poster.post_all(self.surroundings, &mut Remarks::default());
            let accounts = &mut poster.accounts;
            transactions::post(&mut journal, self.sources, accounts, remarks);
            adjustments::post(&mut journal, &surroundings, self.sources, self.period, accounts, remarks);
        }
        journal
    }
}
