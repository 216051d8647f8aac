//! Finds account, phone and tax numbers, which have no form of their own. Bookkeeping texts are full of other numbers
//! after the same words, as in "Telefon 10/2026" and "Konto 1200 150,00", and those must stay.

use super::{CUT, Found, count_while};
use crate::personal::kinds::PersonalKind::{BankDetails, ContactDetails};

/// Booking accounts have fewer digits.
const MIN_ACCOUNT_DIGITS: usize = 6;
const MIN_PHONE_DIGITS: usize = 7;
const MIN_DIGITS_WITH_COUNTRY_CODE: usize = 9;
const MIN_TAX_DIGITS: usize = 9;
/// With so many digits a number may be whole, so that a date after it is no part of it.
const DIGITS_OF_WHOLE_NUMBER: usize = 9;
const UNITS: [&str; 7] = ["EUR", "Euro", "€", "USD", "CHF", "$", "%"];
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
    if text[start - 1] == '-' && !says_number {
        return None;
    }
    let (is_among, rest) = (|words: &str| words.split(' ').any(|word| word == stem), &text[start..]);
    let (kind, length) =
        if is_among(BANK_ACCOUNT_WORDS) || (says_number && is_among("account card karten kreditkarten")) {
            (BankDetails, account_number(rest, stem == "konto" && !says_number)?)
        } else if is_among(PHONE_WORDS) || (says_number && stem == "ruf") {
            (ContactDetails, phone_with_area_code(rest).or_else(|| phone_with_country_code(rest))?)
        } else if says_number && is_among("steuer st tax steueridentifikations") {
            (ContactDetails, number(rest, MIN_TAX_DIGITS)?)
        } else {
            return None;
        };
    Some(Found { start, end: start + length, kind })
}

/// "Konto" alone also announces a booking account, which has four or five digits.
fn account_number(text: &[char], may_be_booking_account: bool) -> Option<usize> {
    let digits = count_while(text, |next| next.is_ascii_digit());
    let stands_alone = text.get(digits).is_some_and(|next| next.is_whitespace());
    if may_be_booking_account && matches!(digits, 4 | 5) && stands_alone {
        return None;
    }
    number(text, MIN_ACCOUNT_DIGITS)
}

fn phone_with_area_code(text: &[char]) -> Option<usize> {
    let ['0', ..] = text.strip_prefix(&['(']).unwrap_or(text) else { return None };
    number(text, MIN_PHONE_DIGITS)
}

pub(super) fn phone_with_country_code(text: &[char]) -> Option<usize> {
    let ['+', '1'..='9', ..] = text.strip_prefix(&['(']).unwrap_or(text) else { return None };
    number(text, MIN_DIGITS_WITH_COUNTRY_CODE)
}

fn is_space(character: char) -> bool {
    character.is_whitespace() && character != '\n'
}

/// Returns the length of the number at the start of the text, if it has `min_digits`. It may have several parts with
/// spaces between them, and ends before an amount or a date.
fn number(text: &[char], min_digits: usize) -> Option<usize> {
    let (mut at, mut end, mut digits) = (0, 0, 0);
    loop {
        let part = &text[at..at + count_while(&text[at..], |next| next.is_ascii_digit() || "+/-–‑.()".contains(next))];
        let after = at + part.len();
        // In the middle of a number, "2025-12" is a line with its extension.
        let may_end_here = at == 0 || digits >= DIGITS_OF_WHOLE_NUMBER;
        if part.is_empty() || ends_an_amount(&text[after..]) || (may_end_here && is_date_or_decimal(part)) {
            break;
        }
        digits += part.iter().filter(|character| character.is_ascii_digit()).count();
        end = part.iter().rposition(char::is_ascii_digit).map_or(end, |last| at + last + 1);
        at = after + count_while(&text[after..], is_space);
    }
    (digits >= min_digits).then(|| end + usize::from(text.get(end) == Some(&CUT)))
}

/// Whether the text begins with cents or with a unit.
fn ends_an_amount(text: &[char]) -> bool {
    if let Some(cents) = text.strip_prefix(&[',']) {
        return cents.first() == Some(&'-') || count_while(cents, |next| next.is_ascii_digit()) == 2;
    }
    let next_word: String = text.iter().skip_while(|next| is_space(**next)).take(5).collect();
    let mut after_unit = UNITS.iter().filter_map(|unit| next_word.strip_prefix(unit));
    after_unit.any(|rest| !rest.starts_with(char::is_alphabetic))
}

fn is_date_or_decimal(part: &[char]) -> bool {
    let part = String::from_iter(part);
    let groups: Vec<&str> = part.split(|next: char| !next.is_ascii_digit()).filter(|group| !group.is_empty()).collect();
    let is_year = |group: &&str| group.len() == 4 && group.starts_with("20");
    let is_short = |group: &&str| group.len() <= 2;
    match groups[..] {
        [_, cents] if cents.len() == 2 && part.trim_end_matches('.').contains('.') => true,
        [_, _, _] if groups.iter().all(is_short) && part.contains('.') => true,
        _ => groups.iter().any(is_year) && groups.iter().all(|group| is_year(group) || is_short(group)),
    }
}
