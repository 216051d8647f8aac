//! Finds personal data in free text: IBANs and e-mail addresses by their form, and other numbers by the word before.

use super::kinds::PersonalKind::{self, BankDetails, ContactDetails};
use super::kinds::PersonalKinds;
use super::text::PersonalText;

/// The countries that have IBANs, each with the length of its IBANs.
const IBAN_LENGTHS: &str = "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DJ27 \
                            DK18 DO28 EE20 EG29 ES24 FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 HR21 HU28 \
                            IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 LY25 MC27 MD24 ME22 \
                            MK19 MN20 MR27 MT31 MU30 NI28 NL18 NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 \
                            SC31 SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20 YE30";
/// No VAT id is this long, so none is taken for a mistyped IBAN.
const SHORTEST_IBAN: usize = 15;
/// Booking accounts have fewer digits, and so stay.
const MIN_DIGITS: usize = 6;
const MIN_DIGITS_WITH_COUNTRY_CODE: usize = 9;
/// A text that was cut short ends in this.
const CUT: char = '…';

/// Labels all that it finds of the `wanted` kinds.
pub(super) fn label(text: &str, wanted: PersonalKinds) -> PersonalText {
    let characters: Vec<char> = text.chars().collect();
    let piece = |from: usize, to: usize| characters[from..to].iter().collect::<String>();
    let (mut pieces, mut done, mut at) = (Vec::new(), 0, 0);
    while at < characters.len() {
        let before = at.checked_sub(1).filter(|_| at > done).map(|before| characters[before]);
        match find_at(&characters[at..], before).find(|found| wanted.contains(found.kind)) {
            Some(Found { start, end, kind }) => {
                pieces.push((piece(done, at + start), PersonalKinds::default()));
                pieces.push((piece(at + start, at + end), kind.into()));
                at += end;
                done = at;
            }
            None => at += 1,
        }
    }
    pieces.push((piece(done, characters.len()), PersonalKinds::default()));
    pieces.into_iter().collect()
}

struct Found {
    start: usize,
    end: usize,
    kind: PersonalKind,
}

/// Tries each pattern on the start of `rest`, which follows the character `before`.
fn find_at(rest: &[char], before: Option<char>) -> impl Iterator<Item = Found> {
    let starts_word = !before.is_some_and(char::is_alphanumeric);
    let whole = |length: Option<usize>, kind| length.map(|end| Found { start: 0, end, kind });
    let found = [
        whole(if before.is_some_and(is_in_mailbox) { None } else { email_address(rest) }, ContactDetails),
        whole(iban(rest, starts_word), BankDetails),
        whole(if starts_word { phone_with_country_code(rest) } else { None }, ContactDetails),
        if before.is_some_and(char::is_alphabetic) { None } else { announced_number(rest) },
    ];
    found.into_iter().flatten()
}

fn count_while(text: &[char], fits: impl Fn(char) -> bool) -> usize {
    text.iter().take_while(|character| fits(**character)).count()
}

fn is_in_mailbox(character: char) -> bool {
    character.is_alphanumeric() || ".+-_'&=#%".contains(character)
}

fn email_address(text: &[char]) -> Option<usize> {
    let mailbox = count_while(text, is_in_mailbox);
    let rest = text[mailbox..].strip_prefix(&['@']).filter(|_| mailbox > 0)?;
    let length = count_while(rest, |character| character.is_alphanumeric() || ".-".contains(character));
    let domain = &rest[..rest[..length].iter().rposition(|character| *character != '.').map_or(0, |last| last + 1)];
    (domain.contains(&'.') || rest.get(length) == Some(&CUT)).then_some(mailbox + 1 + domain.len())
}

/// Banks break lines anywhere and run words together, so an IBAN with the right check digits is found in any spacing.
/// A mistyped one must be written as IBANs usually are.
fn iban(text: &[char], starts_word: bool) -> Option<usize> {
    let [first, second, ..] = *text else { return None };
    let signs = signs_with_ends(text);
    if !first.is_ascii_alphabetic()
        || !second.is_ascii_alphabetic()
        || !signs.clone().skip(2).take(2).map(|(sign, _)| sign.is_ascii_digit()).eq([true, true])
    {
        return None;
    }
    let country = String::from_iter([first, second]).to_ascii_uppercase();
    let length: usize = IBAN_LENGTHS.split(' ').find_map(|entry| entry.strip_prefix(&country))?.parse().ok()?;
    let (signs, ends): (Vec<char>, Vec<usize>) = signs.take(length + 2).unzip();
    let ends_word = |count: usize| !text.get(ends[count - 1]).is_some_and(|next| next.is_alphanumeric());
    // Ids and hashes are runs of small letters and digits, and a part of one may have the right check digits by chance.
    let stands_alone = || starts_word && ends_word(length) && !text[..ends[length - 1]].contains(&'-');
    let may_be_in_id = first.is_lowercase() && (signs.len() < length || !stands_alone());
    if !may_be_in_id && signs.get(..length).is_some_and(has_iban_check_digits) {
        return Some(ends[length - 1]);
    }
    if first.is_lowercase() {
        return None;
    }
    let last = ends[ends.len() - 1];
    if (8..length).contains(&signs.len()) && text.get(last) == Some(&CUT) {
        return Some(last + 1);
    }
    let is_usual = |count: &usize| {
        let is_grouped = (1..*count).all(|index| ends[index] == ends[index - 1] + 1 || index % 4 == 0);
        let digits = signs[..*count].iter().filter(|sign| sign.is_ascii_digit()).count();
        is_grouped && digits * 2 > *count && ends_word(*count)
    };
    let lengths = [length, length + 1, length - 1, length + 2, length - 2].into_iter();
    lengths.filter(|count| (SHORTEST_IBAN..=signs.len()).contains(count)).find(is_usual).map(|count| ends[count - 1])
}

/// Returns the letters and digits at the start of the text, across short gaps, each with the index after it.
fn signs_with_ends(text: &[char]) -> impl Iterator<Item = (char, usize)> + Clone {
    let mut end = 0;
    std::iter::from_fn(move || {
        let gap = text[end..].iter().take(2).take_while(|next| next.is_whitespace() || "-.".contains(**next)).count();
        let sign = *text.get(end + gap).filter(|sign| sign.is_ascii_alphanumeric())?;
        end += gap + 1;
        Some((sign, end))
    })
}

pub fn has_iban_check_digits(iban: &[char]) -> bool {
    let Some((country_and_check, account)) = iban.split_at_checked(4) else { return false };
    let remainder = account.iter().chain(country_and_check).try_fold(0, |remainder, sign| {
        let value = sign.to_digit(36)?;
        Some((remainder * if value < 10 { 10 } else { 100 } + value) % 97)
    });
    remainder == Some(1)
}

/// Returns the length of the number at the start of the text, if it has at least `min_digits`.
fn number(text: &[char], separators: &str, min_digits: usize) -> Option<usize> {
    let is_in_number = |character: char| character.is_ascii_digit() || separators.contains(character);
    let run = &text[..count_while(text, is_in_number)];
    let end = run.iter().rposition(char::is_ascii_digit)? + 1;
    let has_enough = run.iter().filter(|character| character.is_ascii_digit()).count() >= min_digits;
    has_enough.then_some(end + usize::from(text.get(end) == Some(&CUT)))
}

fn phone_with_country_code(text: &[char]) -> Option<usize> {
    let ['+', '1'..='9', ..] = text else { return None };
    number(&text[1..], " \u{a0}/-()", MIN_DIGITS_WITH_COUNTRY_CODE).map(|length| length + 1)
}

/// Finds the number in "Konto-Nr. 532013000", "Tel.: 030 123456" and the like.
fn announced_number(text: &[char]) -> Option<Found> {
    const NUMBER_WORDS: [&str; 5] = ["nr", "nummer", "no", "number", "id"];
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
    let (kind, separators) = match stem {
        _ if stem.ends_with("konto") => (BankDetails, " \u{a0}"),
        "kto" | "acct" | "blz" | "bankleitzahl" => (BankDetails, " \u{a0}"),
        "account" | "card" | "karten" | "kreditkarten" if says_number => (BankDetails, " \u{a0}-"),
        "tel" | "telefon" | "fon" | "phone" | "mobil" | "mobile" | "handy" | "fax" | "telefax" | "geburtstag"
        | "geburtsdatum" | "birthday" => (ContactDetails, " \u{a0}/-.()+"),
        "steuer" | "st" | "tax" | "ruf" if says_number => (ContactDetails, " \u{a0}/-."),
        _ => return None,
    };
    number(&text[start..], separators, MIN_DIGITS).map(|length| Found { start, end: start + length, kind })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Shows each finding in brackets, square ones for bank details.
    fn marked(text: &str) -> String {
        let mark = |(piece, kinds): (&str, PersonalKinds)| match kinds.iter().next() {
            None => piece.to_owned(),
            Some(BankDetails) => format!("[{piece}]"),
            Some(_) => format!("{{{piece}}}"),
        };
        label(text, PersonalKinds::all()).pieces().map(mark).collect()
    }

    #[test]
    fn personal_data_is_found_as_people_and_banks_write_it() {
        for expected in [
            "Bitte an [DE02120300000000202051], danke",
            "IBAN: [DE02 1203 0000 0000 2020 51] BIC BYLADEM1001",
            "iban [de02 1203 0000 0000 2020 51].",
            "IBAN[DE02120300000000202051]BIC",
            "SVWZ+[DE021203000\n00000202 051] 2026",
            "[DE 02 12030000 0000202051] und [NL91-ABNA-0417-1643-00]",
            "[DE02\u{a0}1203\u{a0}0000\u{a0}0000\u{a0}2020\u{a0}51]",
            "Auszug_[DE02120300000000202051]_2026.pdf",
            "vertippt: [DE99120300000000202051] und [DE02 1203 0000 0000 2020 5] und [GB00NWBK60161331926819]",
            "gekürzt: [DE0212030000000…] ",
            "Konto-Nr. [532 013 000], BLZ [37040044], Kto.[532013000], Girokonto [1234567], account no. [12345678]",
            "an {max.muster+re@beispiel-firma.example}. Oder <{jörg@müller.example}>, {max@beisp}… ",
            "Tel.: {030 / 123456-7}, Mobil {(0171) 2345678} oder {+49 30 1234567}",
            "Steuernummer {143/123/45678}; St.-Nr. {27 123 45678}; STEUERNR {1431234567} UST",
            "Geburtstag: {01.02.1980}",
        ] {
            assert_eq!(marked(&expected.replace(['[', ']', '{', '}'], "")), expected);
        }
    }

    #[test]
    fn what_bookkeeping_needs_stays() {
        for text in [
            "USt-IdNr. DE123456789 2026-01-01 1234567, NL123456789B01, SE123456789001",
            "RE-2026-000123 RE2026000000000000000123 Kundennummer 12345678 Rechnungsnr. 202600123",
            "Konto 4930, Konto 70001, account 1234567, Steuer 1234567.89, 3 St. 1234567",
            "2026-06-30T14:30:00+02:00 EREF+1234567890123 +1234567.89 2 @ 5.00 @example.com",
            "upload_00de02120300000000202051abcdef12 f5005995-e40e-45ac-be68-539007547034",
            "",
        ] {
            assert_eq!(marked(text), text);
        }
    }

    #[test]
    fn an_iban_that_is_a_mailbox_is_found_when_only_bank_details_are_wanted() {
        let found = label("DE02120300000000202051@bank.example", BankDetails.into());
        assert_eq!(found.pieces().next(), Some(("DE02120300000000202051", BankDetails.into())));
    }
}
