//! Picks the pieces of a name that sevDesk's filters, which compare letter by letter, find in its other spellings too.

use std::cmp::Reverse;

use super::{IGNORED_WORDS, JOINING_WORDS, folded, without_accents};
use crate::books::text;

const MAX_PIECES: usize = 3;

/// The words that tell a name from others, in lower case.
fn distinctive_words(name: &str) -> Vec<String> {
    let is_distinctive = |word: &&str| {
        let word = folded(word);
        !word.is_empty() && !IGNORED_WORDS.split(' ').chain(JOINING_WORDS).any(|ignored| ignored == word)
    };
    text::folded(name).split(|c: char| !c.is_alphanumeric()).filter(is_distinctive).map(str::to_owned).collect()
}

/// The runs of a word that have no accent, no umlaut or ß, and no pair of letters that may stand for one.
fn certain_runs(word: &str) -> Vec<String> {
    let has_accent = |letter: char| !without_accents(&letter.to_string()).chars().eq([letter]);
    let pairs = ["ae", "oe", "ue", "ss"].into_iter();
    let certain = pairs.fold(word.replace(has_accent, " "), |word, pair| word.replace(pair, " "));
    certain.split_whitespace().map(str::to_owned).collect()
}

/// The longest certain run of a name, for a filter of which only the first rows are read.
pub fn search_word(name: &str) -> String {
    let runs: Vec<String> = distinctive_words(name).iter().flat_map(|word| certain_runs(word)).collect();
    runs.into_iter().rev().max_by_key(String::len).unwrap_or_else(|| name.trim().to_lowercase())
}

/// A few pieces that do not overlap. The stored name may have an accent or a hyphen where this one has none, and each
/// of those hides it from only one piece.
pub fn search_pieces(name: &str) -> Vec<String> {
    let words = distinctive_words(name);
    let length = match words.concat().chars().count() {
        ..6 => 2,
        6..12 => 3,
        _ => 4,
    };
    let mut pieces = Vec::new();
    for word in &words {
        let runs: Vec<Vec<char>> = certain_runs(word).iter().map(|run| run.chars().collect()).collect();
        pieces.extend(runs.iter().flat_map(|run| run.chunks(length)).map(String::from_iter).enumerate());
    }
    // Each word gives one piece before any gives a second, and a short piece would let too many names through.
    pieces.retain(|(_, piece)| piece.chars().count() > 1);
    pieces.sort_by_key(|(place, piece)| (Reverse(piece.chars().count().min(3)), *place));
    let pieces: Vec<String> = pieces.into_iter().take(MAX_PIECES).map(|(_, piece)| piece).collect();
    if pieces.is_empty() { vec![search_word(name)] } else { pieces }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_word_of_a_name_is_the_same_with_and_without_umlauts() {
        for (name, word) in [
            ("Papierhaus Nord GmbH & Co. KG", "papierhaus"),
            ("Müller & Söhne GmbH", "ller"),
            ("MUELLER + SOEHNE", "ller"),
            ("Straßenbau Ost UG (haftungsbeschränkt)", "enbau"),
            ("Crêperie Eck", "perie"),
            ("AG", "ag"),
        ] {
            assert_eq!(search_word(name), word, "{name}");
        }
    }

    #[test]
    fn one_piece_of_each_spelling_is_in_the_other() {
        for (one, other) in [
            ("Cafe Rene", "Café René"),
            ("Muller GmbH", "Müller"),
            ("Kohl", "Köhl"),
            ("Autohaus", "Au-Tohaus"),
            ("ONeill", "O’Neill"),
            ("Muller und Sohne", "Müller & Söhne"),
            ("Eck, Maximilian", "Eck"),
            ("H&M", "H & M"),
            ("Пример", "ПРИМЕР"),
        ] {
            for (typed, stored) in [(one, other), (other, one)] {
                let pieces = search_pieces(typed);
                assert!(pieces.iter().any(|piece| stored.to_lowercase().contains(piece)), "{pieces:?} in {stored}");
            }
        }
    }
}
