//! The words that a search or a filter looks for.

use crate::books::text;
use crate::personal::{Filter, PersonalKind, PersonalKinds, PersonalText};

/// It matches only what the model may see. Otherwise a series of guesses could spell out what is withheld.
pub struct Query {
    words: String,
    withheld: PersonalKinds,
}

impl Query {
    pub(super) fn new(words: &str, withheld: PersonalKinds) -> Self {
        Self { words: words.to_owned(), withheld }
    }

    pub fn words(&self) -> &str {
        &self.words
    }

    pub fn may_match(&self, kind: PersonalKind) -> bool {
        !self.withheld.contains(kind)
    }

    /// Whether every word occurs in one of the fields.
    pub fn matches(&self, fields: impl IntoIterator<Item = Option<impl Into<PersonalText>>>) -> bool {
        let mut filter = Filter::withholding(self.withheld);
        let visible = fields.into_iter().flatten().map(|field| filter.remainder(&field.into().map(text::strip_hidden)));
        text::matches(&self.words, [Some(&*visible.collect::<Vec<_>>().join("\n"))])
    }
}
