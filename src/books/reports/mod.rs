//! Reports as pure functions of the books. `docs/reports.md` gives their definitions.
//!
//! Documents and payments become the balanced postings of the `journal`. Revenue, profit, VAT and
//! the small-business check are sums over those postings.

pub mod bridge;
pub mod check;
pub mod euer;
pub mod journal;
mod ledger;
mod parties;
mod payments;
pub mod profit;
mod settlement;
mod shares;
pub mod small_business;
pub mod summary;
mod tally;
pub mod turnover;
pub mod vat;

pub use ledger::{DocumentKey, Flow, Ledger, LedgerEntry};
pub use parties::Parties;
pub use payments::PaymentLog;
pub use shares::{DocumentShare, Product, SharesByDocument, merge_shares, shares_add_up_to};
pub use tally::{Tally, UnassignedMoney};

use super::Document;

/// What a report must say beside its figures. A gap is something that the figures miss or may have wrong, so it makes
/// the report incomplete. A note does not.
#[derive(Debug, Default)]
pub struct Remarks {
    pub gaps: Vec<String>,
    pub notes: Vec<String>,
}

impl Remarks {
    pub fn add_gap(&mut self, document: &Document, cause: &str) {
        self.gaps.push(format!("{}: {cause}", document.reference()));
    }

    pub fn add_note(&mut self, document: &Document, remark: &str) {
        self.notes.push(format!("{}: {remark}", document.reference()));
    }

    pub fn add_general_note(&mut self, remark: &str) {
        if !self.notes.iter().any(|note| note == remark) {
            self.notes.insert(0, remark.to_owned());
        }
    }
}
