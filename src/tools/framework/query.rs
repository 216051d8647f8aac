//! The words that a search or a filter looks for.

use crate::books::names::SearchWords;
use crate::books::text;
use crate::personal::{Filter, PersonalKind, PersonalKinds, PersonalText};

/// It matches only what the model may see. Otherwise a series of guesses could spell out what is withheld.
pub struct Query {
    words: String,
    folded: String,
    wanted: SearchWords,
    withheld: PersonalKinds,
}

/// A text that can be searched, with or without labels.
pub trait Field: Copy + Into<PersonalText> {
    fn whole_text(&self) -> &str;
}

impl Field for &str {
    fn whole_text(&self) -> &str {
        self
    }
}

impl Field for &PersonalText {
    fn whole_text(&self) -> &str {
        self.reveal()
    }
}

impl Query {
    pub(super) fn new(words: &str, withheld: PersonalKinds) -> Self {
        Self {
            words: text::with_plain_punctuation(words),
            folded: text::folded(words),
            wanted: SearchWords::of(words),
            withheld,
        }
    }

    /// The words with a keyboard's punctuation, as sevDesk's filters need them.
    pub fn words(&self) -> &str {
        &self.words
    }

    pub fn may_match(&self, kind: PersonalKind) -> bool {
        !self.withheld.contains(kind)
    }

    pub fn is_exactly(&self, number: Option<&str>) -> bool {
        number.is_some_and(|number| text::folded(number) == self.folded)
    }

    /// Whether every word occurs in one of the fields.
    pub fn matches(&self, fields: &[Option<impl Field>]) -> bool {
        // Finding what is withheld takes time, so it is done only for the few records that match at all.
        let is_match = self.wanted.are_in(fields.iter().flatten().map(Field::whole_text));
        if !is_match || self.withheld.is_empty() {
            return is_match;
        }
        let mut filter = Filter::withholding(self.withheld);
        let visible = fields.iter().flatten().map(|field| filter.remainder(&(*field).into().map(text::strip_hidden)));
        self.wanted.are_in(visible.collect::<Vec<_>>().iter().map(String::as_str))
    }
}
