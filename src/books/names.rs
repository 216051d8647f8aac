//! Compares the names of companies and people, which letterheads, contacts and banks spell differently.
//!
//! Search, the duplicate checks and bank matching all rest on `folded`.

mod filters;
mod search;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub use self::filters::{search_pieces, search_word};
pub use self::search::SearchWords;
use super::text;
use super::words::Words;

/// The words that stand for `&`.
const JOINING_WORDS: [&str; 3] = ["und", "u", "and"];
/// Legal forms and titles, in the spelling that `folded` gives them.
const IGNORED_WORDS: &str = "gmbh mbh ggmbh co kg kgaa ag ug haftungsbeschrankt e k v ek ev eg gbr ohg se partg ltd \
                             limited inc llc bv sa sarl herr frau dr firma";
/// Banks may cut off a name that is at least this long.
const MIN_TRUNCATED_LENGTH: usize = 18;
/// A shorter name can be the start of another name, or occur in a text, by chance.
const MIN_DISTINCTIVE_LENGTH: usize = 7;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Name {
    words: Vec<String>,
    joined: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Different,
    Similar,
    Same,
}

impl Name {
    pub fn of(spelled: &str) -> Self {
        let folded = folded(spelled);
        let all: Vec<&str> = folded.split_whitespace().collect();
        let is_ignored = |index: usize, word: &str| {
            let may_be_cut = index + 1 == all.len() && index > 1 && spelled.len() >= MIN_TRUNCATED_LENGTH;
            IGNORED_WORDS.split(' ').any(|ignored| ignored == word || (may_be_cut && ignored.starts_with(word)))
        };
        let distinctive_words = all.iter().enumerate().filter(|(index, word)| !is_ignored(*index, word));
        let mut words: Vec<String> = distinctive_words.map(|(_, word)| (*word).to_owned()).collect();
        if words.is_empty() {
            words = all.iter().map(|word| (*word).to_owned()).collect();
        }
        Self { joined: joined(words.iter().map(String::as_str)), words }
    }

    pub fn likeness(&self, other: &Self) -> Likeness {
        let (short, long) = if self.joined.len() <= other.joined.len() { (self, other) } else { (other, self) };
        let has_all_words = || short.words.iter().all(|word| long.words.contains(word));
        if short.joined.is_empty() {
            Likeness::Different
        } else if short.joined == long.joined || (short.letters() == long.letters() && has_all_words()) {
            Likeness::Same
        } else if (short.joined.len() >= MIN_DISTINCTIVE_LENGTH && long.joined.starts_with(&short.joined))
            || (short.words.len() > 1 && has_all_words())
            || short.words[..] == long.words[..1]
        {
            Likeness::Similar
        } else {
            Likeness::Different
        }
    }

    /// Payment services name the shop in the purpose of a transfer, so a name is also looked for there.
    pub fn occurs_in(&self, text: &Self) -> bool {
        // The word before it in the text may have swallowed its first e.
        self.joined.len() >= MIN_DISTINCTIVE_LENGTH && text.joined.contains(self.joined.trim_start_matches('e'))
    }

    /// The keys under which a name is indexed. Two names that are at all alike share one of them.
    pub fn stems(&self) -> impl Iterator<Item = &str> {
        self.words.iter().chain([&self.joined]).map(|word| &word[..word.floor_char_boundary(5)])
    }

    pub fn key(&self) -> &str {
        &self.joined
    }

    fn letters(&self) -> usize {
        self.words.iter().map(String::len).sum()
    }
}

/// The words of a name in the one spelling that all others lead to, with a space between them. It has no capitals,
/// accents, punctuation or joining words: `Müller & Söhne`, `MUELLER + SOEHNE` and `Muller und Sohne` are all
/// `muller sohne`.
pub fn folded(name: &str) -> String {
    let lower = text::folded(name);
    let mut folded = String::with_capacity(lower.len());
    let words = lower.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c));
    let mut words = words.filter(|word| !word.is_empty()).peekable();
    while let Some(word) = words.next() {
        // A name does not begin or end with a joining word, so there it is a word like any other, as in `Profil U`.
        if !folded.is_empty() && JOINING_WORDS.contains(&word) && words.peek().is_some() {
            continue;
        }
        if !folded.is_empty() {
            folded.push(' ');
        }
        if word.is_ascii() {
            append(&mut folded, word);
        } else {
            append(&mut folded, &without_accents(&String::from_iter(word.nfkc())).replace('æ', "a").replace('œ', "o"));
        }
    }
    folded
}

/// Banks write ü as ue or as u, and ß as ss or as s, so the second letter is left out.
fn append(folded: &mut String, letters: &str) {
    for letter in letters.chars() {
        if !matches!((folded.as_bytes().last(), letter), (Some(b'a' | b'o' | b'u'), 'e') | (Some(b's'), 's')) {
            folded.push(letter);
        }
    }
}

/// Folded words as if they had been written in one. Two numbers stay apart, since `1,5` is not `15`.
fn joined<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let is_digit = |c: char| c.is_ascii_digit();
    words.fold(String::new(), |mut joined, word| {
        if joined.ends_with(is_digit) && word.starts_with(is_digit) {
            joined.push('.');
        }
        append(&mut joined, word);
        joined
    })
}

/// Whether two names have the same words in the same order. Unlike `are_same` it leaves no word out, so it also suits
/// things, among which `Vitamin E` is not `Vitamin K`.
pub fn are_spelled_alike(one: &str, other: &str) -> bool {
    let [one_key, other_key] = [one, other].map(|name| joined(folded(name).split(' ')));
    one_key == other_key && (!one_key.is_empty() || one == other)
}

/// Writes `Café` as `Cafe`, as banks do. The letters in the table have no decomposed form.
pub fn without_accents(text: &str) -> String {
    const STROKED: [(char, char); 7] =
        [('ı', 'i'), ('ł', 'l'), ('Ł', 'L'), ('đ', 'd'), ('Đ', 'D'), ('ø', 'o'), ('Ø', 'O')];
    if text.is_ascii() {
        return text.to_owned();
    }
    let plain = |letter| STROKED.iter().find(|(stroked, _)| *stroked == letter).map_or(letter, |(_, plain)| *plain);
    text.nfd().filter(|character| !is_combining_mark(*character)).map(plain).collect()
}

pub fn has_legal_form(name: &str) -> bool {
    Words::of([Some(name)]).has("gmbh mbh ggmbh kg kgaa ag ug e_k e_v ek ev eg gbr ohg se partg")
        || has_foreign_legal_form(name)
}

/// A German firm can have a foreign partner or parent, and its name then says so.
pub fn has_foreign_legal_form(name: &str) -> bool {
    let words = Words::of([Some(&*without_accents(name))]);
    words.has("ltd limited plc inc llc corp bv b_v nv n_v sarl s_a_r_l sas srl s_r_l uab oy aps pte pty z_o_o s_r_o")
        && !words.has("gmbh kg niederlassung zweigniederlassung deutschland germany")
}

pub fn are_same(one: Option<&str>, other: Option<&str>) -> bool {
    one.zip(other).is_some_and(|(one, other)| Name::of(one).likeness(&Name::of(other)) == Likeness::Same)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn things_are_spelled_alike_only_with_all_their_words_and_numbers() {
        for (one, other, expected) in [
            ("Café-Gutschein", "cafe gutschein", true),
            ("Wartung & Pflege", "Wartung und Pflege", true),
            ("Kabel 1,5 m", "Kabel 1.5m", true),
            ("Kabel 1,5 m", "Kabel 15 m", false),
            ("Vitamin E", "Vitamin K", false),
            ("Profil U", "Profil", false),
            ("USB auf HDMI", "HDMI auf USB", false),
            ("***", "+++", false),
        ] {
            assert_eq!(are_spelled_alike(one, other), expected, "{one} and {other}");
        }
    }

    #[test]
    fn a_name_is_found_in_a_purpose_whatever_stands_before_it() {
        assert!(Name::of("Elektro Probe").occurs_in(&Name::of("Zahlung zu Elektro Probe")));
        assert!(!Name::of("Elektro Probe").occurs_in(&Name::of("Zahlung zu Elektro Muster")));
    }

    #[test]
    fn spellings_of_one_name_are_alike() {
        use Likeness::*;
        for (one, other, expected) in [
            ("Müller & Söhne GmbH", "MUELLER + SOEHNE", Same),
            ("Müller & Söhne GmbH", "Muller und Sohne GmbH & Co. KG", Same),
            ("Erika Mustermann", "MUSTERMANN, ERIKA", Same),
            ("Café Probe S.à r.l.", "CAFE PROBE S.A R.L.", Same),
            ("O’Neill and Sons Ltd", "OʼNEILL & SONS", Same),
            ("Auto-Elektrik Nord", "Autoelektrik Nord", Same),
            ("Otto Eck", "Eck, Otto", Same),
            ("Łukasz Yılmaz", "LUKASZ YILMAZ", Same),
            ("Beispiel Elektro UG (haftungsbeschränkt)", "BEISPIEL ELEKTRO UG (HAFTUN", Same),
            ("Musterhausen Gebäudetechnik GmbH", "MUSTERHAUSEN GEBAEUDETECHNI", Similar),
            ("Muster Bau GmbH", "Muster Bau Nord GmbH", Similar),
            ("Muster Bau GmbH", "Muster Möbel GmbH", Different),
            ("GmbH", "AG", Different),
            ("", "", Different),
        ] {
            assert_eq!(Name::of(one).likeness(&Name::of(other)), expected, "{one} and {other}");
        }
    }
}
