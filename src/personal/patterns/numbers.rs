//! Finds account, phone and tax numbers, which have no form of their own. Bookkeeping texts are full of other numbers
//! after the same words, as in "Telefon 10/2026" and "Konto 1200 150,00", and those must stay.

use super::{CUT, Found, count_while};
use crate::personal::kinds::PersonalKind::{BankDetails, ContactDetails};

/// Booking accounts have fewer digits.
const MIN_ACCOUNT_DIGITS: usize = 6;
const MIN_PHONE_DIGITS: usize = 7;
const MIN_DIGITS_WITH_COUNTRY_CODE: usize = 9;
const MIN_TAX_DIGITS: usize = 9;
const NUMBER_WORDS: [&str; 5] = ["nr", "nummer", "no", "number", "id"];
const BANK_ACCOUNT_WORDS: &str =
    "konto bankkonto girokonto sparkonto geschäftskonto privatkonto tagesgeldkonto kto acct blz bankleitzahl";
const PHONE_WORDS: &str = "tel telefon mobiltelefon fon phone mobil mobile handy fax telefax";

/// Finds the number in "Konto-Nr. 532013000", "Tel.: 030 123456" and the like.
pub(super) fn announced_number(text: &[char]) -> Option<Found> {
    let word_at = |at: usize| {
        let length = count_while(&text[at..], char::is_alphabetic);
        let gap = count_while(&text[at + length..], |next| next.is_whitespace() || ".:-#".contains(next));
        (text[at..at + length].iter().collect::<String>().to_lowercase(), at + length + gap)
    };
    text.first().filter(|first| first.is_alphabetic())?;
    let (word, after_word) = word_at(0);
    let (next_word, after_next_word) = word_at(after_word);
    let (stem, says_number, start) = match ["nummer", "nr"].iter().find_map(|ending| word.strip_suffix(ending)) {
        Some(stem) => (stem, true, after_word),
        None if NUMBER_WORDS.contains(&&*next_word) => (&*word, true, after_next_word),
        None => (&*word, false, after_word),
    };
    // "KONTO-20261228" is the number of a document.
    if text[start - 1] == '-' {
        return None;
    }
    let (is_among, rest) = (|words: &str| words.split(' ').any(|word| word == stem), &text[start..]);
    let (kind, length) =
        if is_among(BANK_ACCOUNT_WORDS) || (says_number && is_among("account card karten kreditkarten")) {
            (BankDetails, account_number(rest)?)
        } else if is_among(PHONE_WORDS) || (says_number && stem == "ruf") {
            (ContactDetails, phone_with_area_code(rest).or_else(|| phone_with_country_code(rest))?)
        } else if says_number && is_among("steuer st tax steueridentifikations") {
            (ContactDetails, number(rest, MIN_TAX_DIGITS, usize::MAX)?)
        } else {
            return None;
        };
    Some(Found { start, end: start + length, kind })
}

/// A number that is long enough without spaces does not go on after one.
fn account_number(text: &[char]) -> Option<usize> {
    number(text, MIN_ACCOUNT_DIGITS, 1).or_else(|| number(text, MIN_ACCOUNT_DIGITS, usize::MAX))
}

fn phone_with_area_code(text: &[char]) -> Option<usize> {
    let ['0', '0'..='9', '0'..='9', ..] = text.strip_prefix(&['(']).unwrap_or(text) else { return None };
    number(text, MIN_PHONE_DIGITS, usize::MAX)
}

pub(super) fn phone_with_country_code(text: &[char]) -> Option<usize> {
    let ['+', '1'..='9', ..] = text.strip_prefix(&['(']).unwrap_or(text) else { return None };
    number(text, MIN_DIGITS_WITH_COUNTRY_CODE, usize::MAX)
}

/// Returns the length of the number at the start of the text, if it has `min_digits`. It may have several parts with
/// spaces between them, and ends before a part that is a date or an amount.
fn number(text: &[char], min_digits: usize, max_parts: usize) -> Option<usize> {
    let (mut at, mut end) = (0, 0);
    for _ in 0..max_parts {
        let part = &text[at..at + count_while(&text[at..], |next| next.is_ascii_digit() || "+/-–.()".contains(next))];
        let after = at + part.len();
        let has_cents =
            text[after..].strip_prefix(&[',']).is_some_and(|rest| count_while(rest, |next| next.is_ascii_digit()) == 2);
        if part.is_empty() || has_cents || is_date_or_amount(&String::from_iter(part)) {
            break;
        }
        end = part.iter().rposition(char::is_ascii_digit).map_or(end, |last| at + last + 1);
        at = after + count_while(&text[after..], |next| matches!(next, ' ' | '\u{a0}'));
    }
    let digits = text[..end].iter().filter(|character| character.is_ascii_digit()).count();
    (digits >= min_digits).then(|| end + usize::from(text.get(end) == Some(&CUT)))
}

fn is_date_or_amount(part: &str) -> bool {
    let groups: Vec<&str> = part.split(|sign: char| !sign.is_ascii_digit()).filter(|group| !group.is_empty()).collect();
    let is_year = |group: &&str| group.len() == 4 && group.starts_with("20");
    let is_short = |group: &&str| group.len() <= 2;
    match groups[..] {
        [_, cents] if cents.len() == 2 && part.trim_end_matches('.').contains('.') => true,
        [_, _, _] if groups.iter().all(is_short) && part.contains('.') => true,
        _ => {
            groups.len() > 1
                && groups.iter().any(is_year)
                && groups.iter().all(|group| is_year(group) || is_short(group))
        }
    }
}
