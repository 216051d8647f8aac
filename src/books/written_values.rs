//! Finds amounts and labelled values in the text of a receipt or a transfer.

use crate::books::words::Words;
use crate::books::{Money, Transaction, text};

/// Every amount with cents, in German or English spelling. A date or a percentage is none.
pub fn amounts_in(written: &str) -> Vec<Money> {
    let amount = |run: &str| {
        let run = run.trim_matches(['.', ',']);
        let (whole, cents) = run.split_at_checked(run.len().checked_sub(3)?)?;
        let thousands = match &cents[..1] {
            "," => '.',
            "." => ',',
            _ => return None,
        };
        let is_grouped = whole.split(thousands).skip(1).all(|group| group.len() == 3);
        let cents = format!("{}{}", whole.replace(thousands, ""), &cents[1..]).parse::<u32>().ok()?;
        is_grouped.then(|| Money::cents(cents.into()))
    };
    let written = written.replace(" %", "%");
    written.split(|c: char| !c.is_ascii_digit() && !".,%".contains(c)).filter_map(amount).collect()
}

/// Whether a transfer's purpose names an amount that is not its own. Only a comma counts, since months have a point.
pub fn states_other_amount(transaction: &Transaction) -> bool {
    let purpose = transaction.purpose_for_matching().unwrap_or_default().replace('.', "");
    amounts_in(&purpose).into_iter().any(|amount| amount != transaction.amount.abs())
}

/// The first amount after a word that holds `label`, if no other long word comes between them.
pub fn amount_after(written: &str, label: &str) -> Option<Money> {
    let folded = text::folded(written);
    let rest = folded.split_once(label)?.1.trim_start_matches(char::is_alphabetic);
    let before_next_word =
        rest.split(char::is_alphabetic).find(|piece| piece.contains(|c: char| c.is_ascii_digit()))?;
    let skipped = Words::of([rest.split(before_next_word).next()]);
    skipped.each().all(|word| word.len() <= 3).then(|| amounts_in(before_next_word).first().copied())?
}

/// What follows one of the labels on its line, if that is the same wherever one stands. Each label is folded, and has
/// an underscore between its words.
pub fn value_after<'a>(written: &'a str, labels: &str) -> Option<&'a str> {
    let value_in = |line: &'a str| {
        let pieces: Vec<&str> = line.split([' ', '\t', ':']).filter(|piece| !piece.is_empty()).collect();
        let has_digit = |piece: &str| piece.contains(|c: char| c.is_ascii_digit());
        let value = |end: usize| {
            let start = pieces[..end].iter().rposition(|piece| has_digit(piece)).map_or(0, |last| last + 1);
            let before = Words::of(pieces[start..end].iter().map(|piece| Some(*piece)));
            let before = before.each().collect::<Vec<_>>().join("_");
            // Other words may stand before a label that is a compound, but they would change what a bare one means.
            let is_label = |label: &str| before == label || (label.len() > 8 && before.ends_with(&format!("_{label}")));
            (has_digit(pieces[end]) && labels.split_whitespace().any(is_label)).then_some(pieces[end])
        };
        (1..pieces.len()).filter_map(value).collect::<Vec<_>>()
    };
    let mut values = written.lines().flat_map(value_in).map(|value| value.trim_end_matches([',', '.', ';']));
    let first = values.next()?;
    values.all(|other| other == first).then_some(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_told_from_dates_and_rates() {
        let found = amounts_in("01.11.26 1.234,50 € und $1,000.05, dazu 19,00 % = 7,60. Nr. 12345 vom 3.11.2026");
        assert_eq!(found, [123_450, 100_005, 760].map(Money::cents));
    }

    #[test]
    fn the_interest_is_the_amount_right_after_its_word() {
        for (purpose, cents) in [
            ("Darlehen 4711 Tilgung 400,00 Zinsen 45,10", Some(4510)),
            ("ZINS: EUR 1.045,10 TILG. 400,00", Some(104_510)),
            ("Zinsen und Tilgung 445,10", None),
            ("Zinssatz 4,50 % Rate 445,10", None),
            ("Rate 445,10", None),
        ] {
            assert_eq!(amount_after(purpose, "zins"), cents.map(Money::cents), "{purpose}");
        }
    }

    #[test]
    fn a_value_belongs_to_the_label_right_before_it() {
        let number = |written| value_after(written, "nummer rechnungsnummer rechnung_nr");
        assert_eq!(number("Musterweg 1 Nummer A-17\nKunden Nummer 99"), Some("A-17"));
        assert_eq!(number("Ihre Rechnungsnummer: 2026/4\nRechnung Nr. 2026/4."), Some("2026/4"));
        assert_eq!(number("Rechnungsnummer 17\nRechnungsnummer 18"), None);
        assert_eq!(number("Rechnungsnummer Datum\n17 01.11.2026"), None);
    }
}
