//! What the checks look at, and the questions about a document that several of them ask.

use crate::books::matching::UnassignedTransaction;
use crate::books::names::Name;
use crate::books::reports::{Ledger, Parties};
use crate::books::{ContactId, Day, Document, DocumentType};

pub struct CheckInputs<'a> {
    pub ledger: &'a Ledger,
    pub unassigned: &'a [UnassignedTransaction],
    pub parties: &'a Parties,
    pub small_business: bool,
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
