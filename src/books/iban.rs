//! Parses and checks IBANs, the international bank account numbers.

use super::text;
use crate::personal::has_iban_check_digits;

/// Returns the IBAN without spaces and in capitals, or `None` if its length or its check digits are wrong.
pub fn parse(typed: &str) -> Option<String> {
    let iban: String = text::with_plain_punctuation(typed)
        .to_uppercase()
        .chars()
        .filter(|c| !c.is_whitespace() && *c != '-')
        .collect();
    let iban = iban.strip_prefix("IBAN").map_or(iban.as_str(), |rest| rest.trim_start_matches(':'));
    let characters: Vec<char> = iban.chars().collect();
    ((15..=34).contains(&characters.len()) && has_iban_check_digits(&characters)).then(|| iban.to_owned())
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn spacing_does_not_matter_and_a_typo_does() {
        assert_eq!(parse("iban: de02 1203 0000 0000 2020 51").as_deref(), Some("DE02120300000000202051"));
        for wrong in ["DE02120300000000202015", "DE0212030000", "DEÜ2120300000000202051", ""] {
            assert_eq!(parse(wrong), None, "{wrong}");
        }
    }
}
