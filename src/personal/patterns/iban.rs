//! Finds an IBAN at the start of a text.

use super::CUT;

/// The countries that have IBANs, each with the length of its IBANs.
const IBAN_LENGTHS: &str = "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DJ27 \
                            DK18 DO28 EE20 EG29 ES24 FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 HR21 HU28 \
                            IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 LY25 MC27 MD24 ME22 \
                            MK19 MN20 MR27 MT31 MU30 NI28 NL18 NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 \
                            SC31 SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20 YE30";
/// No VAT id is this long, so none is taken for a mistyped IBAN.
const SHORTEST_IBAN: usize = 15;
/// So many spaces and dashes may stand between two characters of an IBAN.
const MAX_GAP: usize = 4;

/// Banks break lines anywhere and run words together, so an IBAN with the right check digits is found in any grouping.
/// A mistyped one must be written as IBANs usually are.
pub(super) fn end_of_iban(text: &[char], starts_word: bool) -> Option<usize> {
    let [first, second, ..] = *text else { return None };
    let characters = characters_with_ends(text);
    if !first.is_ascii_alphabetic()
        || !second.is_ascii_alphabetic()
        || !characters.clone().skip(2).take(2).map(|(character, _)| character.is_ascii_digit()).eq([true, true])
    {
        return None;
    }
    let country = String::from_iter([first, second]).to_ascii_uppercase();
    let length: usize = IBAN_LENGTHS.split(' ').find_map(|entry| entry.strip_prefix(&country))?.parse().ok()?;
    let (characters, ends): (Vec<char>, Vec<usize>) = characters.take(length + 2).unzip();
    let ends_word = |count: usize| !text.get(ends[count - 1]).is_some_and(|next| next.is_alphanumeric());
    // Ids and hashes are runs of small letters and digits, and a part of one may have the right check digits by chance.
    let stands_alone = || starts_word && ends_word(length) && !text[..ends[length - 1]].contains(&'-');
    let may_be_in_id = first.is_lowercase() && (characters.len() < length || !stands_alone());
    if !may_be_in_id && characters.get(..length).is_some_and(has_iban_check_digits) {
        return Some(ends[length - 1]);
    }
    if first.is_lowercase() {
        return None;
    }
    let last = ends[ends.len() - 1];
    if (8..length).contains(&characters.len()) && text.get(last) == Some(&CUT) {
        return Some(last + 1);
    }
    let is_usual = |count: &usize| {
        let is_grouped = (1..*count).all(|index| ends[index] == ends[index - 1] + 1 || index % 4 == 0);
        let digits = characters[..*count].iter().filter(|character| character.is_ascii_digit()).count();
        is_grouped && digits * 2 > *count && ends_word(*count)
    };
    let lengths = [length, length + 1, length - 1, length + 2, length - 2].into_iter();
    lengths
        .filter(|count| (SHORTEST_IBAN..=characters.len()).contains(count))
        .find(is_usual)
        .map(|count| ends[count - 1])
}

/// Returns the letters and digits at the start of the text, across short gaps, each with the index after it.
fn characters_with_ends(text: &[char]) -> impl Iterator<Item = (char, usize)> + Clone {
    let mut end = 0;
    std::iter::from_fn(move || {
        let gap =
            text[end..].iter().take(MAX_GAP).take_while(|next| next.is_whitespace() || "-–._".contains(**next)).count();
        let character = *text.get(end + gap).filter(|character| character.is_ascii_alphanumeric())?;
        end += gap + 1;
        Some((character, end))
    })
}

pub fn has_iban_check_digits(iban: &[char]) -> bool {
    let Some((country_and_check, account)) = iban.split_at_checked(4) else { return false };
    let remainder = account.iter().chain(country_and_check).try_fold(0, |remainder, character| {
        let value = character.to_digit(36)?;
        Some((remainder * if value < 10 { 10 } else { 100 } + value) % 97)
    });
    remainder == Some(1)
}
