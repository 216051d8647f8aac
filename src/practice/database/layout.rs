//! The language in which a document is printed.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use super::Database;
use super::kind::Kind;
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::reference::LANGUAGES;

/// The documents whose PDF has been fetched.
#[derive(Default)]
pub struct Rendered(pub BTreeSet<Id>);

/// Fetching a PDF changes no record, so this stays out of the company's fingerprint.
impl Hash for Rendered {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Database {
    pub fn set_language(&mut self, kind: Kind, id: Id, wanted: &str) -> Result<()> {
        let document = self.document(kind, id)?;
        if document.is_draft() && document.head.is_e_invoice {
            return Err(Refusal::new(503, "The document could not be rendered"));
        }
        if kind != Kind::Invoice && !self.rendered.0.contains(&id) {
            return Err(Refusal::new(500, "The document has not been rendered"));
        }
        if document.enshrined.is_some() {
            return Err(Refusal::enshrined());
        }
        let language = LANGUAGES.iter().map(|(locale, _)| *locale).find(|locale| *locale == wanted);
        if language.is_none() && kind == Kind::Invoice {
            return Err(Refusal::new(500, format!("Unknown language '{wanted}'")));
        }
        if let Some(document) = self.documents[kind as usize].get_mut(&id) {
            document.head.language = language;
        }
        if self.guesses.language_moves_update {
            self.change_document(kind, id)?;
        }
        Ok(())
    }
}
