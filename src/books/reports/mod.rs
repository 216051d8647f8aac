//! Reports as pure functions of the books. `docs/reports.md` gives their definitions.
//!
//! A report first picks the `Portion`s of documents that fall into its period. Only then is it
//! known whose positions must be read, and with those the portions are split and added up.

pub mod check;
mod ledger;
mod parties;
mod payments;
pub mod profit;
mod settlement;
mod shares;
pub mod small_business;
pub mod summary;
pub mod vat;

pub use ledger::{Entry, Flow, Key, Ledger};
pub use parties::Parties;
pub use payments::Payments;
pub use shares::{Portion, Positions, Share, add_up_to, merged};

use super::Document;

/// What a report must say beside its figures. A gap makes it incomplete.
#[derive(Debug, Default)]
pub struct Remarks {
    pub gaps: Vec<String>,
    pub notes: Vec<String>,
}

impl Remarks {
    pub fn gap(&mut self, document: &Document, cause: &str) {
        self.gaps.push(format!("{}: {cause}", document.reference()));
    }

    pub fn note(&mut self, document: &Document, remark: &str) {
        self.notes.push(format!("{}: {remark}", document.reference()));
    }

    pub fn in_general(&mut self, remark: &str) {
        if !self.notes.iter().any(|note| note == remark) {
            self.notes.insert(0, remark.to_owned());
        }
    }
}
