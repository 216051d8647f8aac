//! The journal and its postings. Every booking must balance.

use std::sync::Arc;

use rust_decimal::Decimal;
use serde::Serialize;

use crate::books::chart::ChartAccount;
use crate::books::reports::vat_rules::form::{VatFigures, VatPlacement};
use crate::books::reports::{DocumentShare, Flow, LedgerEntry};
use crate::books::{Asset, Day, Document, Money, RecordRef, TaxRule, Transaction};
use crate::personal::PersonalText;

#[derive(Default)]
pub struct Journal<'a> {
    postings: Vec<Posting<'a>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PostingEvent {
    /// A document was issued or received.
    Document,
    /// Money moved.
    Payment,
    /// VAT arose or became deductible.
    Tax,
    /// The income or the expenses of the Anlage EÜR differ from the money that moved.
    Adjustment(EuerAdjustment, Flow),
}

#[derive(Clone)]
pub struct Posting<'a> {
    pub event: PostingEvent,
    pub day: Day,
    pub record: PostedRecord<'a>,
    pub account: Arc<ChartAccount>,
    /// A debit is positive, and a credit negative.
    pub amount: Money,
    pub subject: PostingSubject,
}

#[derive(Clone, Copy)]
pub enum PostedRecord<'a> {
    Document(PostingOrigin<'a>),
    Transaction(&'a Transaction),
    Asset(&'a Asset),
}

/// The document behind a posting.
#[derive(Clone, Copy)]
pub struct PostingOrigin<'a> {
    pub document: &'a Document,
    /// The document that names the other party: the document itself, or the invoice that it cancels.
    pub source: &'a Document,
    pub flow: Flow,
    pub rule: Option<TaxRule>,
}

#[derive(Clone)]
pub enum PostingSubject {
    /// What was sold or bought, with the sums that it adds to its document's flow.
    Share(DocumentShare),
    /// A line of the VAT return.
    VatReturnLine(VatPlacement, VatFigures),
    /// The tax on a share, or the other side of the booking.
    Other,
}

/// One debit or credit of a booking. It becomes a posting once the booking's day and record are added.
pub(super) struct Leg {
    pub account: Arc<ChartAccount>,
    pub amount: Money,
    pub subject: PostingSubject,
}

impl Leg {
    pub fn new(account: Arc<ChartAccount>, amount: Money) -> Self {
        Self { account, amount, subject: PostingSubject::Other }
    }
}

impl<'a> Journal<'a> {
    pub fn postings(&self) -> &[Posting<'a>] {
        &self.postings
    }

    pub fn postings_of(&self, event: PostingEvent) -> impl Iterator<Item = &Posting<'a>> + Clone {
        self.postings.iter().filter(move |posting| posting.event == event)
    }

    /// Keeps only the postings of these documents. They still balance, since every booking is about one record.
    pub fn retain_documents(&mut self, mut keep: impl FnMut(&Document) -> bool) {
        self.postings.retain(|posting| posting.origin().is_some_and(|origin| keep(origin.document)));
    }

    /// Panics if the legs do not balance, since a report must not be made from such postings.
    pub(super) fn book(&mut self, event: PostingEvent, day: Day, record: PostedRecord<'a>, legs: Vec<Leg>) {
        let balance: Money = legs.iter().map(|leg| leg.amount).sum();
        assert!(balance.is_zero(), "the postings of {} do not balance", record.reference());
        for Leg { account, amount, subject } in legs {
            if !amount.is_zero() || !matches!(subject, PostingSubject::Other) {
                self.postings.push(Posting { event, day, record, account, amount, subject });
            }
        }
    }
}

impl<'a> Posting<'a> {
    pub fn origin(&self) -> Option<PostingOrigin<'a>> {
        if let PostedRecord::Document(origin) = self.record { Some(origin) } else { None }
    }

    pub fn share(&self) -> Option<(PostingOrigin<'a>, &DocumentShare)> {
        if let PostingSubject::Share(share) = &self.subject { Some((self.origin()?, share)) } else { None }
    }

    pub fn rate(&self) -> Option<Decimal> {
        match &self.subject {
            PostingSubject::Share(share) => share.rate,
            PostingSubject::VatReturnLine(placement, _) => placement.rate,
            PostingSubject::Other => None,
        }
    }
}

impl PostedRecord<'_> {
    pub fn reference(&self) -> RecordRef {
        match self {
            Self::Document(origin) => origin.document.reference(),
            Self::Transaction(transaction) => transaction.reference(),
            Self::Asset(asset) => asset.reference(),
        }
    }

    pub fn number(&self) -> Option<&str> {
        match self {
            Self::Document(origin) => origin.document.number.as_deref(),
            Self::Transaction(_) => None,
            Self::Asset(asset) => asset.number.as_deref(),
        }
    }

    /// The name of the other party, or of the asset.
    pub fn name(&self) -> Option<PersonalText> {
        match self {
            Self::Document(origin) => origin.source.party.name.as_ref().map(Into::into),
            Self::Transaction(transaction) => transaction.name.clone(),
            Self::Asset(asset) => asset.name.as_ref().map(Into::into),
        }
    }
}

impl<'a> From<LedgerEntry<'a>> for PostedRecord<'a> {
    fn from(LedgerEntry { document, cancels, flow, rule, .. }: LedgerEntry<'a>) -> Self {
        Self::Document(PostingOrigin { document, source: cancels.unwrap_or(document), flow, rule })
    }
}

/// The variants are in the order in which a result lists them. The first four are sums of payments, and the others have
/// postings of their own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EuerAdjustment {
    VatReceived,
    VatRefunded,
    VatPaid,
    VatRemitted,
    Depreciation,
    BookValueOfAssetsSold,
    Entertainment,
    NotDeductible,
    TenDayRule,
}
