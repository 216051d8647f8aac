//! Finds the words that somebody searches for in the texts of a record.

use super::{JOINING_WORDS, folded, joined};
use crate::books::text;

/// A shorter word must be found whole, or `C++` would find every word with a c.
const MIN_PART_LENGTH: usize = 3;

pub struct SearchWords(Vec<SearchWord>);

struct SearchWord {
    /// Folding drops the e of `Autoelektrik`, so a word is first looked for as it was typed.
    typed: String,
    /// A word without letters has none, since `1,50` is not `150`.
    folded: Option<String>,
}

impl SearchWords {
    pub fn of(query: &str) -> Self {
        let query = text::folded(query);
        let has_letter = |word: &str| word.contains(char::is_alphabetic);
        let mut words = Vec::new();
        for word in query.split_whitespace() {
            // A comma parts the halves of a name, but not those of an amount.
            if has_letter(word) && !word.contains(|c: char| c.is_ascii_digit()) {
                words.extend(word.split(','));
            } else {
                words.push(word.trim_end_matches(','));
            }
        }
        words.retain(|word| !matches!(word.trim_end_matches('.'), "" | "&" | "+" | "-" | "/"));
        words.retain(|word| !JOINING_WORDS.contains(&word.trim_end_matches('.')));
        if words.is_empty() {
            words.extend(query.split_whitespace());
        }
        let word = |typed: &str| SearchWord {
            typed: typed.to_owned(),
            folded: has_letter(typed).then(|| joined(folded(typed).split(' '))),
        };
        Self(words.into_iter().map(word).collect())
    }

    /// Whether every word occurs in one of the texts.
    pub fn are_in<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> bool {
        let (written, mut as_names) = (text::folded(&Vec::from_iter(texts).join("\n")), None);
        self.0.iter().all(|word| {
            written.contains(&word.typed)
                || word.folded.as_ref().is_some_and(|word| has(as_names.get_or_insert_with(|| folded(&written)), word))
        })
    }
}

/// Whether `word` is part of one word of the text, or is several whole ones, as `autohaus` is `auto haus`.
fn has(folded_text: &str, word: &str) -> bool {
    if word.len() >= MIN_PART_LENGTH && folded_text.contains(word) {
        return true;
    }
    let all: Vec<&str> = folded_text.split(' ').collect();
    (0..all.len()).filter(|start| word.starts_with(all[*start])).any(|start| {
        let runs = (start..all.len()).map(|end| joined(all[start..=end].iter().copied()));
        runs.take_while(|run| word.starts_with(run)).any(|run| run == word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_found_in_any_spelling_of_its_words() {
        for (query, stored) in [
            ("soehne MU\u{308}LLER", "Müller & Söhne"),
            ("Müller und Söhne", "Müller & Söhne GmbH"),
            ("Muller+Sohne", "Müller u. Söhne"),
            ("Müller & Söhne G.m.b.H.", "MUELLER UND SOEHNE GMBH"),
            ("Cafe Musterbohne", "Café Musterbohne"),
            ("Café", "CAFE MUSTERBOHNE"),
            ("Zoe", "Zoe\u{308} Probe"),
            ("Mustermann, Max", "Max Mustermann"),
            ("Mustermann,Max", "Max Mustermann"),
            ("O'Nei", "O’Neill"),
            ("O´Neill", "ONeill"),
            ("ONeill", "Oʼ Neill"),
            ("RE\u{2011}1042", "RE-1042"),
            ("2026-17", "2026\u{2013}17"),
            ("RE1042", "Zahlung RE-1042"),
            ("RE-1042", "Zahlung RE 1042"),
            ("Autoelektrik", "Auto-Elektrik Nord"),
            ("elektrik", "Autoelektrik Nord"),
            ("Pﬂege", "Pflegedienst"),
            ("Lukasz Saether", "Łukasz Sæther"),
            ("und", "Hund"),
        ] {
            assert!(SearchWords::of(query).are_in([stored]), "{query} in {stored}");
        }
    }

    #[test]
    fn other_words_and_numbers_are_not_found() {
        for (query, stored) in [
            ("müller kg", "Müller & Söhne"),
            ("Anna", "Jan Nagel"),
            ("119,00", "RE-11900"),
            ("RE-1042", "RE-1043"),
            ("RE-1042", "RE-2026 1042"),
            ("C++", "Schulung"),
            ("&", "Muster GmbH"),
        ] {
            assert!(!SearchWords::of(query).are_in([stored]), "{query} in {stored}");
        }
    }
}
