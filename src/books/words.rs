//! Asks which words a text holds, in any case and any spelling of umlauts.

use super::text;

/// Every list that its methods take is folded, and has a space between its entries. An underscore in an entry stands
/// for the gap between two words.
pub struct Words(String);

impl Words {
    pub fn of<'a>(texts: impl IntoIterator<Item = Option<&'a str>>) -> Self {
        let folded = text::folded(&texts.into_iter().flatten().collect::<Vec<_>>().join(" "));
        let words = folded.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        Self(words.fold("_".to_owned(), |joined, word| joined + word + "_"))
    }

    pub fn each(&self) -> impl Iterator<Item = &str> {
        self.0.split('_').filter(|word| !word.is_empty())
    }

    pub fn is_empty(&self) -> bool {
        self.each().next().is_none()
    }

    pub fn has(&self, words: &str) -> bool {
        self.has_between("_", words, "_")
    }

    pub fn has_start(&self, starts: &str) -> bool {
        self.has_between("_", starts, "")
    }

    /// A German compound ends with the word for what it is.
    pub fn has_ending(&self, endings: &str) -> bool {
        self.has_between("", endings, "_")
    }

    pub fn has_part(&self, parts: &str) -> bool {
        self.has_between("", parts, "")
    }

    fn has_between(&self, before: &str, entries: &str, after: &str) -> bool {
        entries.split_whitespace().any(|entry| self.0.contains(&format!("{before}{entry}{after}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_found_whole_by_its_start_or_by_its_ending() {
        let words = Words::of([Some("Großformatdrucker,"), None, Some("KOSTEN  Konto 4. Quartal")]);
        assert!(words.has("miete kosten_konto") && !words.has("kosten_quartal drucker"));
        assert!(words.has_start("grossformat") && !words.has_start("drucker"));
        assert!(words.has_ending("drucker") && !words.has_ending("grossformat"));
        assert!(words.has_part("format") && Words::of([Some("12 / 3")]).is_empty());
    }
}
