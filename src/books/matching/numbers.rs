//! Finds document numbers in the purpose of a transfer, however people type them.

use crate::books::text;

/// A number such as `RE-2026/03-117 A` has at most this many segments.
const MAX_SEGMENTS: usize = 8;
const BEFORE_A_NUMBER: [&str; 4] = ["nr", "no", "nummer", "n"];
const INVOICE_WORDS: [&str; 11] = ["r", "re", "rg", "renr", "rgnr", "rnr", "rng", "rech", "inv", "gu", "gs"];
const INVOICE_STEMS: [&str; 4] = ["rechn", "invoice", "beleg", "gutschr"];
/// SEPA puts these before a mandate, a creditor id and an account. Such a code is made of several segments.
const CODE_WORDS: [&str; 6] = ["mref", "cred", "iban", "bic", "glaeubiger", "mandatsref"];
const MIN_CUSTOMER_NUMBER_LENGTH: usize = 5;
const MAX_NUMBERS_IN_A_RANGE: u64 = 24;
const OTHER_STEMS: [&str; 12] =
    ["kd", "kund", "knr", "best", "auftr", "order", "plz", "mandat", "vertrag", "debitor", "angebot", "liefersch"];

/// How clearly the purpose names a number, the weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    /// Three digits, which could be anything.
    ThreeDigits,
    /// Four or more digits, with nothing to say what they are.
    Unlabelled,
    /// It is called an invoice number, or is written with its letters.
    Labelled,
}

#[derive(Clone, Copy, PartialEq)]
enum Label {
    Invoice,
    None,
    /// A customer number, an order number, a date or an amount.
    Other,
}

/// A run of letters or of digits, and what stands before it.
struct Segment<'a> {
    text: &'a str,
    gap: &'a str,
}

impl Segment<'_> {
    fn is_digits(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }
}

fn segments(mut rest: &str) -> Vec<Segment<'_>> {
    let mut segments = Vec::new();
    while let Some(start) = rest.find(char::is_alphanumeric) {
        let (gap, from) = rest.split_at(start);
        let digits = from.starts_with(|c: char| c.is_ascii_digit());
        let end = from.find(|c: char| !c.is_alphanumeric() || c.is_ascii_digit() != digits).unwrap_or(from.len());
        segments.push(Segment { text: &from[..end], gap });
        rest = &from[end..];
    }
    segments
}

/// The ways of writing `number`: whole, without its letters, and by its counter alone.
pub fn spellings(number: &str) -> Vec<String> {
    let folded = text::folded(number);
    let segments = segments(&folded);
    let runs: Vec<&str> = segments.iter().filter(|segment| segment.is_digits()).map(|segment| segment.text).collect();
    let counter = runs.iter().rfind(|run| !is_year(run)).or(runs.last()).copied().unwrap_or_default();
    let all = [segments.iter().map(|segment| segment.text).collect(), runs.concat(), counter.to_owned()];
    let mut spellings: Vec<String> = all.iter().map(|spelling| spelling.trim_start_matches('0').to_owned()).collect();
    spellings.retain(|spelling| !spelling.is_empty());
    spellings.dedup();
    spellings
}

/// Whether a spelling of `number`, with `attached` written onto it, is still that number.
/// People add the year to one that has none.
pub fn fits_with_attached(number: &str, year: Option<i16>, attached: &[&str]) -> bool {
    if attached.is_empty() {
        return true;
    }
    let folded = text::folded(number);
    let number_segments = segments(&folded);
    let is_own = |text: &str| {
        number_segments.iter().any(|segment| segment.text.trim_start_matches('0') == text.trim_start_matches('0'))
    };
    let added_year = if number_segments.iter().any(|segment| is_year(segment.text)) { None } else { year };
    attached.iter().all(|text| is_own(text) || added_year.is_some_and(|year| year.to_string() == *text))
}

fn is_year(run: &str) -> bool {
    run.len() == 4 && run.starts_with("20")
}

/// The segments that are joined to `start..=end` and make it a piece of a longer number.
fn attached<'a>(segments: &[Segment<'a>], labels: &[Label], start: usize, end: usize) -> Vec<&'a str> {
    let is_joined_to_previous = |at: usize| matches!(segments[at].gap, "" | "-" | "/" | "_" | ".");
    let belongs = |at: usize, neighbour: &Segment, max_letters: usize| {
        let Segment { text, .. } = segments[at];
        if segments[at].is_digits() {
            let is_list = neighbour.is_digits()
                && text.len() == neighbour.text.len()
                && text.len() > 2
                && is_year(text) == is_year(neighbour.text);
            labels[at] != Label::Other && !is_list
        } else {
            text.len() <= max_letters
                && !is_invoice_word(text)
                && !BEFORE_A_NUMBER.contains(&text)
                && !is_other_word(text)
        }
    };
    let before = (0..start).rev().take_while(|at| is_joined_to_previous(at + 1) && belongs(*at, &segments[start], 3));
    let after =
        (end + 1..segments.len()).take_while(|at| is_joined_to_previous(*at) && belongs(*at, &segments[end], 2));
    before.take(MAX_SEGMENTS).chain(after.take(MAX_SEGMENTS)).map(|at| segments[at].text).collect()
}

/// Calls `each` with whatever could be a spelling of a number, and with the segments that are attached to it. Returns
/// whether the purpose calls anything an invoice number.
pub fn scan(purpose: &str, mut each: impl FnMut(&str, Mention, &[&str])) -> bool {
    let folded = without_ibans(&text::folded(purpose));
    let segments = segments(&folded);
    let labels = labels(&segments);
    for (start, mention, end) in ranges(&segments, &labels) {
        (start..=end).for_each(|number| each(&number.to_string(), mention, &[]));
    }
    for (start, label) in labels.iter().enumerate().filter(|(_, label)| **label != Label::Other) {
        let (mut joined, mut has_letters, mut has_digits) = (String::new(), false, false);
        for (end, segment) in segments.iter().enumerate().skip(start).take(MAX_SEGMENTS) {
            joined += segment.text;
            has_digits |= segment.is_digits();
            has_letters |= !segment.is_digits();
            let spelling = joined.trim_start_matches('0');
            let mention = match spelling.len() {
                _ if !has_digits => continue,
                _ if has_letters || *label == Label::Invoice => Mention::Labelled,
                ..3 => continue,
                3 => Mention::ThreeDigits,
                _ => Mention::Unlabelled,
            };
            each(spelling, mention, &attached(&segments, &labels, start, end));
        }
    }
    labels.contains(&Label::Invoice)
}

/// An IBAN that is written in groups of four holds many runs that look like invoice numbers.
fn without_ibans(folded: &str) -> String {
    let words: Vec<&str> = folded.split(' ').collect();
    let is_group = |word: &&&str| (1..=4).contains(&word.len()) && word.contains(|c: char| c.is_ascii_digit());
    let (mut kept, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let head = words[at].rsplit([':', '+']).next().unwrap_or_default();
        let begins_iban = matches!(head.as_bytes(), [b'a'..=b'z', b'a'..=b'z', b'0'..=b'9', b'0'..=b'9']);
        let groups = words[at + 1..].iter().take_while(is_group);
        let whole = groups.clone().take_while(|group| group.len() == 4).count();
        if begins_iban && whole >= 3 && !is_invoice_word(&head[..2]) {
            at += 1 + groups.count().min(whole + 1);
        } else {
            kept.push(words[at]);
            at += 1;
        }
    }
    kept.join(" ")
}

/// The first and the last number of each range, as in "RE-1042 bis 1044". A dash may also join two numbers, so it is
/// less sure.
fn ranges(segments: &[Segment<'_>], labels: &[Label]) -> Vec<(u64, Mention, u64)> {
    let range_from = |(at, first): (usize, &Segment)| {
        let says_until = segments.get(at + 1)?.text == "bis";
        let mut later = segments[at + 1..].iter().skip(usize::from(says_until));
        let last = later.find(|segment| !(says_until && is_invoice_word(segment.text)))?;
        let (start, end): (u64, u64) = (first.text.parse().ok()?, last.text.parse().ok()?);
        let is_range = labels[at] == Label::Invoice
            && (says_until || last.gap.trim() == "-")
            && first.text.len() == last.text.len()
            && !is_year(first.text)
            && (1..MAX_NUMBERS_IN_A_RANGE).contains(&end.saturating_sub(start));
        is_range.then_some((start, if says_until { Mention::Labelled } else { Mention::Unlabelled }, end))
    };
    segments.iter().enumerate().filter_map(range_from).collect()
}

/// Whether the segment belongs to a code that a word such as `MREF` introduces.
fn is_in_code(segments: &[Segment<'_>], index: usize) -> bool {
    let earliest = index.saturating_sub(MAX_SEGMENTS);
    let start = (earliest..=index).rfind(|at| segments[*at].gap.contains(char::is_whitespace)).unwrap_or(earliest);
    let word_before = start.checked_sub(1).map(|at| &segments[at]);
    let mut labels = segments[start..index].iter().rev().chain(word_before).map(|segment| segment.text);
    // A bank may put the next field straight behind the code.
    let label = labels.find(|word| CODE_WORDS.contains(word) || matches!(*word, "svwz" | "eref"));
    let is_own_word = |word: &str| segments[start..index].iter().any(|segment| segment.text == word);
    label
        .is_some_and(|word| CODE_WORDS.contains(&word) && (is_own_word(word) || !is_invoice_word(segments[start].text)))
}

fn labels(segments: &[Segment<'_>]) -> Vec<Label> {
    let mut labels: Vec<Label> = Vec::with_capacity(segments.len());
    for (index, segment) in segments.iter().enumerate() {
        let before = (0..index)
            .rfind(|at| !BEFORE_A_NUMBER.contains(&segments[*at].text) && !matches!(segments[*at].text, "und" | "u"));
        let label = match before.map(|at| (&segments[at], labels[at], at + 1 < index)) {
            _ if !segment.is_digits() => Label::None,
            _ if is_in_code(segments, index) => Label::Other,
            Some((word, ..)) if is_invoice_word(word.text) => Label::Invoice,
            Some((word, ..)) if is_other_word(word.text) => Label::Other,
            _ if before.is_some_and(|at| ends_split_other_word(segments, at)) => Label::Other,
            _ if is_in_date_or_amount(segments, index) => Label::Other,
            // This continues a list of invoice numbers, as in "1042/1043" or "1042 und 1043".
            Some((earlier, Label::Invoice, is_joined))
                if earlier.text.len() == segment.text.len()
                    && (is_joined || segment.gap.contains(['/', ',', '+', '&', ';'])) =>
            {
                Label::Invoice
            }
            // People add their customer number, as in "RE-1042/10015".
            Some((earlier, Label::Invoice, false))
                if segment.gap == "/" && segment.text.len() >= MIN_CUSTOMER_NUMBER_LENGTH && !is_year(earlier.text) =>
            {
                Label::Other
            }
            _ => Label::None,
        };
        labels.push(label);
    }
    labels
}

/// Banks break a purpose into lines wherever one is full, which turns "Kd-Nr." into "K d-Nr.".
fn ends_split_other_word(segments: &[Segment<'_>], at: usize) -> bool {
    let is_split = at > 0 && segments[at].gap == " " && !segments[at].is_digits();
    is_split
        && !is_other_word(segments[at - 1].text)
        && is_other_word(&[segments[at - 1].text, segments[at].text].concat())
}

fn is_other_word(word: &str) -> bool {
    OTHER_STEMS.iter().any(|stem| word.starts_with(stem))
}

fn is_invoice_word(word: &str) -> bool {
    INVOICE_WORDS.contains(&word) || INVOICE_STEMS.iter().any(|stem| word.contains(stem))
}

fn is_in_date_or_amount(segments: &[Segment<'_>], index: usize) -> bool {
    let is_short = |at: usize, gaps: &[&str]| {
        segments
            .get(at)
            .is_some_and(|segment| segment.is_digits() && segment.text.len() <= 2 && gaps.contains(&segment.gap))
    };
    let is_year = index >= 2 && segments[index].gap == "." && is_short(index - 1, &["."]);
    is_year || is_short(index + 1, &[",", "."])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_found_as_people_type_it() {
        use Mention::*;
        for (number, purpose, expected) in [
            ("RE-1042", "RE 1042", Some(Labelled)),
            ("RE-1042", "danke re1042", Some(Labelled)),
            ("RE-1043", "Re.-Nr. 1042/1043", Some(Labelled)),
            ("RE-1043", "Rechnungen 1042 und 1043", Some(Labelled)),
            ("RE-1042", "Rechnung 10 42 vom 03.05.2026", Some(Labelled)),
            ("RE-2026-0042", "Rg. 42", Some(Labelled)),
            ("RE-2026-0042", "2026-0042", Some(Unlabelled)),
            ("RE-1042", "1042", Some(Unlabelled)),
            ("RE-1042", "Kd.-Nr. 1042", None),
            ("RE-1042", "RE-10420", None),
            ("RE-1042", "1042,50 EUR", None),
            ("RE-2026", "vom 03.05.2026", None),
            ("RE-1042", "RE1042KD555", Some(Labelled)),
            ("RE-1042", "Rechnung 1042/2026", Some(Labelled)),
            ("RE-2026-12", "Rechnung 12/2026", Some(Labelled)),
            ("RE-300", "Bad 300 qm", Some(ThreeDigits)),
            ("2026-11-4711", "Beitrag 2026-12-4711", None),
            ("2026-11-555", "2026-10-555", None),
            ("118/2026", "Rechnung 118/2025", None),
            ("1180/2026", "Rechnung 1180/2025", None),
            ("RE-2026-12", "Rechnung 12/2025", None),
            ("A-7001", "B-7001", None),
            ("5520", "Rechnung 5520-2", None),
            ("RE-1043", "Flyer MREF+1043", None),
            ("RE-1043", "Flyer MREF: M-1043-01", None),
            ("RE-1043", "MREF+M77 SVWZ+RE-1043", Some(Labelled)),
            ("RE-1043", "MREF+77 RE-1043", Some(Labelled)),
            ("RE-1043", "IBAN DE89 3704 1043 0532 0130 00", None),
            ("RE-1043", "IBAN:DE89 3704 0044 0532 0130 00 1043", Some(Unlabelled)),
            ("RE-1043", "Flyer K d-Nr. 1043", None),
            ("RE-1042", "RE-1042/10015", Some(Labelled)),
            ("RE-10015", "RE-1042/10015", None),
            ("RE-1043", "RE-1042 bis 1044", Some(Labelled)),
            ("RE-1043", "RE-1042 bis RE-1044", Some(Labelled)),
            ("RE-1043", "RE 1042-1044", Some(Unlabelled)),
            ("RE-1045", "RE-1042 bis 1044", None),
            ("RE-1043", "RE-1042 bis 1099", None),
        ] {
            let (spellings, mut found) = (spellings(number), None);
            scan(purpose, |spelling, mention, attached| {
                let is_it =
                    spellings.iter().any(|known| known == spelling) && fits_with_attached(number, Some(2026), attached);
                found = found.max(is_it.then_some(mention));
            });
            assert_eq!(found, expected, "{number} in {purpose}");
        }
    }
}
