//! The postcodes of Germany and of the countries that it trades with most.

use super::Address;
use crate::books::{Country, text};

/// Each entry has the countries, and a postcode in their form. Spaces and hyphens do not count.
const EXAMPLES: [(&str, &str); 7] = [
    ("DE EE ES FI FR HR IT LT", "01067"),
    ("AT BE BG CH CY DK HU LI LU LV NO SI", "1010"),
    ("CZ GR SE SK", "110 00"),
    ("NL", "1012 AB"),
    ("PL", "00-001"),
    ("PT", "1000-001"),
    ("RO", "010011"),
];

impl Address {
    /// If the postcode does not have its country's form, returns one that has.
    pub fn example_for_wrong_postcode(&self, countries: &[Country]) -> Option<&'static str> {
        let country = countries.iter().find(|country| Some(country.id) == self.country_id)?;
        example_if_wrong(self.zip.as_deref()?, &country.code)
    }
}

fn example_if_wrong(postcode: &str, country: &str) -> Option<&'static str> {
    let (_, example) = EXAMPLES.into_iter().find(|(codes, _)| codes.split(' ').any(|code| code == country))?;
    let shape = |postcode: &str| {
        let marked = postcode.replace(|c: char| c.is_ascii_alphabetic(), "A");
        marked.replace(|c: char| c.is_ascii_digit(), "9").replace([' ', '-'], "")
    };
    // Some people put the country before the postcode, as in "D-01067", and Latvia and Luxembourg do so officially.
    let folded = text::folded(postcode);
    let own = folded.split_once('-').filter(|(prefix, _)| country.to_lowercase().starts_with(prefix));
    (shape(own.map_or(&folded, |(_, rest)| rest)) != shape(example)).then_some(example)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_postcode_must_have_the_form_of_its_country() {
        for (postcode, country, is_wrong) in [
            ("01067", "DE", false),
            ("D-01067", "DE", false),
            ("1067", "DE", true),
            ("O1067", "DE", true),
            ("01067 Dresden", "DE", true),
            ("A-1010", "DE", true),
            ("A-1010", "AT", false),
            ("10115", "AT", true),
            ("1012ab", "NL", false),
            ("1012", "NL", true),
            ("00-950", "PL", false),
            ("SW1A 1AA", "GB", false),
        ] {
            assert_eq!(example_if_wrong(postcode, country).is_some(), is_wrong, "{postcode} in {country}");
        }
    }
}
