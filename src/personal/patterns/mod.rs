//! Finds personal data in free text: IBANs and e-mail addresses by their form, and other numbers by the word before.

mod iban;
mod numbers;

pub use iban::has_iban_check_digits;

use super::kinds::PersonalKind::{self, BankDetails, ContactDetails};
use super::kinds::PersonalKinds;
use super::text::PersonalText;
use iban::end_of_iban;
use numbers::{announced_number, phone_with_country_code};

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
        whole(end_of_iban(rest, starts_word), BankDetails),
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
    let domain = String::from_iter(&rest[..length]);
    let domain = domain.trim_end_matches('.');
    // "10@19.99" is a quantity with its price, and "logo@2x.png" a picture.
    let has_ending = domain.split('.').skip(1).any(|label| label.starts_with(char::is_alphabetic));
    let is_domain = has_ending && !["2x.", "3x."].iter().any(|scale| domain.starts_with(scale));
    (is_domain || rest.get(length) == Some(&CUT)).then(|| mailbox + 1 + domain.chars().count())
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
            "[DE02   1203   0000   0000   2020   51], [DE02 - 1203 - 0000 - 0000 - 2020 - 51]",
            "Auszug_[DE02_1203_0000_0000_2020_51].pdf",
            "Konto [5320-13000], Kontonummer: [1234.5678.90], Konto/BLZ [532013000/37040044]",
            "Kto [532013000],37040044",
            "Kto-Nr-[532013000], Konto/BLZ: [532013000 / 37040044], Konto [123456 7890], Kto. [1234 5678 90] Europa",
            "{+49 30 2025-0}, Tel. {0211 2045-12}, Telefon: {0 89 1234567}, Tel. {(0 61 51) 12 34 56}",
            "Tel. {06 12 34 56 78}, Fax {030\u{202f}123\u{2011}4567}, Tel. {030 1234567} 100 EUR",
            "Konto [532013000] 2026, Konto [532 013 000] 12,50 EUR, Kartennr. [4111 1111 1111 1111] 10/2026",
            "{+49.30.1234567}, {+1 415.555.2671}, {+33 1.23.45.67.89}, {(+49) 30 1234567}",
            "Tel. {030–1234567}, Mobiltelefon: {0171 2345678} 01.10.26, Handy {0171/2345678} 39.99 EUR",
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
            "KONTO-20261228, Konto 2026-09, Konto 01.10.2026, Konto 1200 150,00 EUR, Konto 70001 12,50, Konto 1234.56",
            "Skonto 14 30 60, Debitorenkonto 100234, Kundenkonto 10004711, 10@19.99 EUR, logo@2x.png",
            "Telefon 10/2026, Handy 2026-09.pdf, Telefon 01.10.2026 - 31.10.2026, Mobil 09/2026 - 10/2026",
            "Telefon 1234.56 EUR, Telefon 20261001",
            "Konto 8400 19% USt, Konto 1200 150,- EUR, Konto 100.000 EUR, Konto 4920 10 Stück, Konto 4930 2026",
            "Konto 1200 / 1800, Saldo +123.456.789 EUR, Telefon 09 2026, Telefon 01.10. - 31.10.2026",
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
