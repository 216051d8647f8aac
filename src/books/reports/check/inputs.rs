//! What the checks look at, and the questions about a document that several of them ask.

use super::cash::CashBook;
use crate::books::matching::{TransactionCategory, UnassignedTransaction};
use crate::books::names::Name;
use crate::books::reports::{Ledger, Parties, SharesByDocument};
use crate::books::{Company, ContactId, Day, Document, DocumentType};

pub struct CheckInputs<'a> {
    pub ledger: &'a Ledger,
    pub positions: &'a SharesByDocument,
    /// Each comes with what it looks like, if it matches no document.
    pub unassigned: &'a [(UnassignedTransaction, Option<TransactionCategory>)],
    pub cash_books: &'a [CashBook],
    pub parties: &'a Parties,
    pub company: &'a Company,
    pub today: Day,
}

/// One supplier can have two contacts or none, so it is identified by its name where it has one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum PartyKey {
    Name(String),
    Contact(ContactId),
}

pub fn party_key(document: &Document) -> Option<PartyKey> {
    match document.party.name.as_deref().map(Name::of) {
        Some(name) if !name.key().is_empty() => Some(PartyKey::Name(name.key().to_owned())),
        _ => document.party.id.map(PartyKey::Contact),
    }
}

pub fn is_cancelled_or_cancellation(document: &Document) -> bool {
    document.cancelled_by.is_some() || document.r#type == DocumentType::Cancellation
}
