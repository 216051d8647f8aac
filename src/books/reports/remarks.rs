//! The gaps and notes that a report gives beside its figures.

use crate::books::Document;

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
