//! What is matched: open documents, and transactions with money that is not assigned yet.

use crate::books::{Document, Money, Transaction};
use crate::personal::PersonalText;

/// An open document that a transaction may pay.
pub struct Candidate {
    pub document: Document,
    /// The IBAN of the document's contact.
    pub iban: Option<PersonalText>,
}

#[derive(Clone)]
pub struct UnassignedTransaction {
    pub transaction: Transaction,
    /// It has the sign of the transaction.
    pub unassigned_amount: Money,
}
