//! A flat record as labelled values, for previews of what changes and for checking that it did.

use crate::guard::Preview;
use crate::language::{Language, say};
use crate::personal::PersonalText;

#[derive(PartialEq)]
pub struct FieldList {
    language: Language,
    fields: Vec<(&'static str, Option<PersonalText>)>,
}

impl FieldList {
    /// Each field has an English and a German label.
    pub fn new(
        language: Language,
        fields: impl IntoIterator<Item = (&'static str, &'static str, Option<impl Into<PersonalText>>)>,
    ) -> Self {
        let labelled =
            fields.into_iter().map(|(english, german, value)| (language.pick(english, german), value.map(Into::into)));
        Self { language, fields: labelled.collect() }
    }

    pub fn show(&self, preview: &mut Preview) {
        for (label, value) in &self.fields {
            preview.optional_fact(*label, value.as_ref());
        }
    }

    pub fn show_changes_since(&self, before: &Self, preview: &mut Preview) {
        for ((label, new), (_, old)) in self.fields.iter().zip(&before.fields).filter(|(new, old)| new != old) {
            preview.optional_fact(say!(self.language, "{label} before", "{label} vorher"), old.as_ref());
            preview.fact(*label, new.clone().unwrap_or_else(|| self.language.pick("(empty)", "(leer)").into()));
        }
    }

    /// Returns the label of each field that differs from `before`, and whether `saved` holds its new value.
    pub fn changes_saved(&self, before: Option<&Self>, saved: &Self) -> Vec<(&'static str, bool)> {
        let old = |index: usize| before.and_then(|before| before.fields[index].1.as_ref());
        let changed = self.fields.iter().enumerate().filter(|(index, (_, new))| new.as_ref() != old(*index));
        changed.map(|(index, (label, new))| (*label, *new == saved.fields[index].1)).collect()
    }
}

/// Warns of the changes that sevDesk did not save. It drops what it does not understand and still reports success.
pub fn about_unsaved_changes(changes: &[(&str, bool)]) -> Option<String> {
    let lost: Vec<&str> = changes.iter().filter(|(_, shown)| !shown).map(|(label, _)| *label).collect();
    (!lost.is_empty())
        .then(|| format!("sevDesk holds something else than the preview for: {}. Tell the user.", lost.join(", ")))
}
