//! Compares the names of companies and people, which letterheads, contacts and banks spell differently.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::text;
use super::words::Words;

/// Legal forms, titles and joining words, in the spelling that `Name` gives them.
const IGNORED_WORDS: &str = "gmbh mbh ggmbh co kg kgaa ag ug haftungsbeschrankt e k v ek ev eg gbr ohg se partg ltd \
                             limited inc llc bv sa sarl und u herr frau dr firma";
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
        // Banks write ü as ue or as u.
        let folded = without_accents(&text::folded(spelled));
        let plain = folded.replace("ae", "a").replace("oe", "o").replace("ue", "u").replace("ss", "s");
        let all: Vec<&str> = plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let is_ignored = |index: usize, word: &str| {
            let may_be_cut = index + 1 == all.len() && index > 1 && spelled.len() >= MIN_TRUNCATED_LENGTH;
            IGNORED_WORDS.split(' ').any(|ignored| ignored == word || (may_be_cut && ignored.starts_with(word)))
        };
        let distinctive_words = all.iter().enumerate().filter(|(index, word)| !is_ignored(*index, word));
        let mut words: Vec<String> = distinctive_words.map(|(_, word)| (*word).to_owned()).collect();
        if words.is_empty() {
            words = all.iter().map(|word| (*word).to_owned()).collect();
        }
        Self { joined: words.concat(), words }
    }

    pub fn likeness(&self, other: &Self) -> Likeness {
        let (short, long) = if self.joined.len() <= other.joined.len() { (self, other) } else { (other, self) };
        let has_all_words = || short.words.iter().all(|word| long.words.contains(word));
        if short.joined.is_empty() {
            Likeness::Different
        } else if short.joined.len() == long.joined.len() && (short.joined == long.joined || has_all_words()) {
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
        self.joined.len() >= MIN_DISTINCTIVE_LENGTH && text.joined.contains(&self.joined)
    }

    /// The keys under which a name is indexed. Two names that are at all alike share one of them.
    pub fn stems(&self) -> impl Iterator<Item = &str> {
        self.words.iter().chain([&self.joined]).map(|word| &word[..word.floor_char_boundary(5)])
    }

    pub fn key(&self) -> &str {
        &self.joined
    }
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

/// The longest piece of a name for a filter that compares letter by letter. It is in lower case, and has no legal form,
/// no umlaut or ß, and no pair of letters that may stand for one.
pub fn search_word(name: &str) -> String {
    let folded = text::folded(name);
    let words = folded.split(|c: char| !c.is_alphanumeric());
    let is_ignored = |word: &str| IGNORED_WORDS.split(' ').any(|ignored| ignored == word.replace("ae", "a"));
    let distinctive = words.filter(|word| !is_ignored(word));
    let certain = ["ae", "oe", "ue", "ss"]
        .into_iter()
        .fold(distinctive.collect::<Vec<_>>().join(" "), |text, letters| text.replace(letters, " "));
    let longest = certain.split_whitespace().rev().max_by_key(|piece| piece.len());
    longest.map_or_else(|| name.trim().to_lowercase(), str::to_owned)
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
            ("AG", "ag"),
        ] {
            assert_eq!(search_word(name), word, "{name}");
        }
    }

    #[test]
    fn spellings_of_one_name_are_alike() {
        use Likeness::*;
        for (one, other, expected) in [
            ("Müller & Söhne GmbH", "MUELLER + SOEHNE", Same),
            ("Müller & Söhne GmbH", "Muller und Sohne GmbH & Co. KG", Same),
            ("Erika Mustermann", "MUSTERMANN, ERIKA", Same),
            ("Café Probe S.à r.l.", "CAFE PROBE S.A R.L.", Same),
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
