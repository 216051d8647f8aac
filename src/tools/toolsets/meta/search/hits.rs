//! Which records match a search, how they are shown, and in which order.

use std::cmp::Reverse;

use serde::Serialize;

use super::kinds::RecordKind;
use crate::books::{BankAccount, Contact, Day, Document, DocumentType, Money, Period, Transaction, number};
use crate::copy::{CopyReader, Ranked};
use crate::error::Result;
use crate::sevdesk::Listing;
use crate::tools::framework::query::Query;
use crate::tools::toolsets::banking::transactions_list::transaction_matches;
use crate::tools::toolsets::banking::view::TransactionSummary;
use crate::tools::toolsets::contacts::search::{ContactSummary, contact_matches};
use crate::tools::toolsets::documents::list::{document_matches, has_amount};
use crate::tools::toolsets::documents::view::DocumentSummary;
use crate::tools::toolsets::parts::list::part_matches;
use crate::tools::toolsets::parts::view::PartSummary;

/// The record with exactly that number comes first, then contacts and parts, and then the rest from the newest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    has_other_number: bool,
    day: Option<Reverse<Day>>,
}

#[derive(Serialize)]
pub struct SearchHit {
    kind: RecordKind,
    #[serde(flatten)]
    record: Summary,
    #[serde(skip)]
    rank: Rank,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Summary {
    Contact(ContactSummary),
    Part(Box<PartSummary>),
    Document(Box<DocumentSummary>),
    Transaction(Box<TransactionSummary>),
}

/// The first hits of each kind, as many as the page can need.
#[derive(Default)]
pub struct Hits {
    first: Vec<SearchHit>,
    total: usize,
    pub gaps: Vec<String>,
}

pub struct Search<'a> {
    pub books: &'a CopyReader,
    pub query: &'a Query,
    /// The words, if they are an amount.
    pub amount: Option<Money>,
    /// How many hits the page reaches to.
    pub wanted: usize,
}

impl<'a> Search<'a> {
    pub fn new(books: &'a CopyReader, query: &'a Query, wanted: usize) -> Self {
        let amount = number::parse(query.words()).ok().map(|amount| Money::round(amount).abs());
        Self { books, query, amount, wanted }
    }

    pub fn may_be_number(&self) -> bool {
        self.query.words().contains(|c: char| c.is_ascii_digit())
    }

    fn rank(&self, number: Option<&str>, day: Option<Day>) -> Rank {
        Rank { has_other_number: !self.query.is_exactly(number), day: day.map(Reverse) }
    }

    pub fn rank_of_document(&self, document: &Document) -> Option<Rank> {
        // A reminder is found only by its number, or every search for a customer would list the reminders too.
        let matches = (document.r#type != DocumentType::Reminder || self.query.matches(&[document.number.as_deref()]))
            && (document_matches(self.query, document)
                || self.amount.is_some_and(|amount| has_amount(document, amount)));
        matches.then(|| self.rank(document.number.as_deref(), document.day))
    }

    pub fn rank_of_transaction(&self, transaction: &Transaction) -> Option<Rank> {
        let matches = transaction_matches(self.query, transaction) || self.amount == Some(transaction.amount.abs());
        matches.then(|| self.rank(None, Some(transaction.date)))
    }

    pub fn document_hits(&self, kind: RecordKind, found: Ranked<Document>) -> Hits {
        Hits::of(found, |document| SearchHit {
            kind,
            rank: self.rank(document.number.as_deref(), document.day),
            record: Summary::Document(Box::new(DocumentSummary::in_list(&document))),
        })
    }

    pub fn transaction_hits(&self, found: Ranked<Transaction>, accounts: &[BankAccount]) -> Hits {
        Hits::of(found, |transaction| SearchHit {
            kind: RecordKind::Transaction,
            rank: self.rank(None, Some(transaction.date)),
            record: Summary::Transaction(Box::new(TransactionSummary::of(&transaction, accounts))),
        })
    }

    pub fn contact_hit(&self, contact: &Contact) -> Option<SearchHit> {
        contact_matches(self.query, contact).then(|| SearchHit {
            kind: RecordKind::Contact,
            rank: self.rank(contact.customer_number.as_deref(), None),
            record: Summary::Contact(ContactSummary::of(contact)),
        })
    }

    pub async fn part_hits(&self) -> Result<Hits> {
        let parts = self.books.sevdesk().parts().await?.retain(|part| part_matches(self.query, part));
        Ok(Hits::of(parts.into(), |part| SearchHit {
            kind: RecordKind::Part,
            rank: self.rank(part.number.as_deref(), None),
            record: Summary::Part(Box::new(PartSummary::of(&part))),
        }))
    }
}

impl Hits {
    fn of<T>(Ranked { rows, total, gaps }: Ranked<T>, hit: impl Fn(T) -> SearchHit) -> Self {
        Self { first: rows.into_iter().map(hit).collect(), total, gaps }
    }

    pub fn has_document_with_that_number(&self) -> bool {
        self.first.iter().any(|hit| !hit.rank.has_other_number && matches!(hit.record, Summary::Document(_)))
    }

    /// Adds those of `others` that are dated before the period that was searched.
    pub fn with_earlier(self, mut others: Self, searched: Option<Period>) -> Self {
        let from = searched.and_then(|period| period.from);
        others.first.retain(|hit| hit.rank.day.is_some_and(|Reverse(day)| Some(day) < from));
        [self, Self { total: others.first.len(), gaps: Vec::new(), ..others }].into_iter().collect()
    }

    pub fn ranked(mut self) -> Ranked<SearchHit> {
        self.first.sort_by_key(|hit| hit.rank);
        Ranked { rows: self.first, total: self.total, gaps: self.gaps }
    }
}

impl From<Listing<SearchHit>> for Hits {
    fn from(all: Listing<SearchHit>) -> Self {
        Self::of(all.into(), |hit| hit)
    }
}

impl FromIterator<Self> for Hits {
    fn from_iter<Parts: IntoIterator<Item = Self>>(parts: Parts) -> Self {
        let mut all = Self::default();
        for Self { first, total, gaps } in parts {
            all.first.extend(first);
            all.total += total;
            all.gaps.extend(gaps);
        }
        all
    }
}
