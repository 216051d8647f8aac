//! Picks what falls into a period, and posts it once the positions are read.

use super::accounts::Accounts;
use super::documents::DocumentPoster;
use super::{Journal, JournalInputs, PostingEvent, SalesDetail, adjustments, transactions};
use crate::books::Period;
use crate::books::reports::portion::{Portion, PortionRange};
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
    inputs: JournalInputs<'a>,
    view: JournalView,
    period: Period,
    portions: Vec<(PostingEvent, Portion<'a>)>,
    /// These are not in the journal themselves, but they can adjust the period's Anlage EÜR.
    adjustment_sources: Vec<(PostingEvent, Portion<'a>)>,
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
        let adjustment_sources =
            if view == JournalView::Payments { adjustments::adjustment_sources(self, period) } else { Vec::new() };
        let portions = portions.into_iter().map(|portion| (event, portion)).collect();
        Selection { inputs: self, view, period, portions, adjustment_sources }
    }

    fn documents(self, flow: Option<Flow>, period: Period, remarks: &mut Remarks) -> Vec<Portion<'a>> {
        let mut portions = Vec::new();
        for entry in self.ledger.entries().filter(|entry| flow.is_none_or(|flow| flow == entry.flow)) {
            if let Some(day) = entry.day_or_gap(entry.document.day, remarks)
                && period.contains(Some(day))
            {
                portions.push(Portion { entry, day, range: PortionRange::Whole });
            }
        }
        portions
    }

    fn paid(self, counts: fn(&LedgerEntry) -> bool, period: Period, remarks: &mut Remarks) -> Vec<Portion<'a>> {
        self.payments.remark_on_uncounted_payments(self.ledger, period, remarks);
        let mut portions = Vec::new();
        for history in self.ledger.entries().filter(counts).map(|entry| self.payment_history(entry)) {
            history.remark_on_payments(period, remarks);
            let paid = history.as_paid(self.ledger, self.payments).into_iter();
            portions.extend(paid.filter(|portion| period.contains(Some(portion.day))));
        }
        portions
    }

    fn expected(self) -> Vec<Portion<'a>> {
        let is_open_sale = |entry: &LedgerEntry| entry.flow == Flow::Revenue && entry.document.status.is_unpaid();
        let rest = |entry: LedgerEntry<'a>| {
            let history = self.payment_history(entry);
            history.portion(self.today, PortionRange::Between(history.total() + history.offset, entry.sums.gross))
        };
        self.ledger.entries().filter(is_open_sale).map(rest).collect()
    }
}

impl<'a> Selection<'a> {
    fn poster<'b>(&self, positions: &'b SharesByDocument) -> DocumentPoster<'a, 'b> {
        let detail = if let JournalView::Documents(_, detail) = self.view { detail } else { SalesDetail::Accounts };
        DocumentPoster { inputs: self.inputs, detail, positions, accounts: Accounts::of(self.inputs.company) }
    }

    pub fn wanted_positions(&self) -> Vec<DocumentKey> {
        let none = SharesByDocument::new();
        let poster = self.poster(&none);
        let all = self.portions.iter().chain(&self.adjustment_sources);
        all.filter(|(event, portion)| poster.needs_positions(*event, portion))
            .flat_map(|(_, portion)| portion.source_documents(self.inputs.ledger))
            .collect()
    }

    pub fn post(self, positions: &SharesByDocument, remarks: &mut Remarks) -> Journal<'a> {
        let mut poster = self.poster(positions);
        let mut journal = poster.post_all(self.portions, remarks);
        if self.view == JournalView::Payments {
            // These documents lie in other periods, so the remarks about them belong to other reports.
            let adjustment_sources = poster.post_all(self.adjustment_sources, &mut Remarks::default());
            let accounts = &mut poster.accounts;
            transactions::post(&mut journal, self.inputs, accounts, remarks);
            adjustments::post(&mut journal, &adjustment_sources, self.inputs, self.period, accounts, remarks);
        }
        journal
    }
}
