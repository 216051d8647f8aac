//! Replaces withheld data by placeholders, and notes which kinds it has replaced.

use serde_json::Value;

use super::kinds::{PersonalKind, PersonalKinds};
use super::patterns;
use super::text::PersonalText;

/// So many characters at the end of a bank detail stay, so that accounts can be told apart.
const KEPT_CHARACTERS: usize = 4;

/// Its texts must be free of invisible characters, because one of them inside an IBAN would hide the IBAN.
pub struct Filter<'a> {
    withheld: PersonalKinds,
    replaced: PersonalKinds,
    exception: Option<&'a str>,
}

impl<'a> Filter<'a> {
    pub fn withholding(withheld: PersonalKinds) -> Self {
        Self { withheld, replaced: PersonalKinds::default(), exception: None }
    }

    /// Returns the value with all its texts whole, for the log and for files.
    pub fn reveal(value: Value) -> Value {
        Self::withholding(PersonalKinds::default()).value(value)
    }

    /// Lets this one text pass as it is, whatever patterns it holds.
    pub fn except(self, exception: Option<&'a str>) -> Self {
        Self { exception, ..self }
    }

    pub fn replaced(&self) -> PersonalKinds {
        self.replaced
    }

    /// Whether data of this kind may pass. If not, it counts as replaced.
    pub fn admits(&mut self, kind: PersonalKind) -> bool {
        self.replaced = self.replaced | (self.withheld & kind);
        !self.withheld.contains(kind)
    }

    pub fn value(&mut self, value: Value) -> Value {
        if let Some(text) = PersonalText::from_tagged(&value) {
            return self.text(&text).into();
        }
        match value {
            Value::String(text) => self.free_text(text).into(),
            Value::Array(items) => items.into_iter().map(|item| self.value(item)).collect(),
            Value::Object(fields) => {
                Value::Object(fields.into_iter().map(|(key, inner)| (self.free_text(key), self.value(inner))).collect())
            }
            other => other,
        }
    }

    pub fn text(&mut self, text: &PersonalText) -> String {
        let without_labelled = self.replace_pieces(text);
        self.free_text(without_labelled)
    }

    /// What can be seen of a text, with a line break in place of each placeholder.
    pub fn remainder(&mut self, text: &PersonalText) -> String {
        let shown = self.text(text);
        self.withheld.iter().fold(shown, |shown, kind| shown.replace(&kind.placeholder(), "\n"))
    }

    pub fn free_text(&mut self, text: String) -> String {
        if self.withheld.is_empty() || self.exception == Some(&text) {
            return text;
        }
        self.replace_pieces(&patterns::label(&text, self.withheld))
    }

    fn replace_pieces(&mut self, text: &PersonalText) -> String {
        let mut shown = String::new();
        for (piece, kinds) in text.pieces() {
            // A later kind leaves less: nothing stays of the IBAN of a private transaction.
            let Some(kind) = (kinds & self.withheld).iter().next_back() else {
                shown += piece;
                continue;
            };
            self.replaced = self.replaced | kind;
            shown += &kind.placeholder();
            if kind == PersonalKind::BankDetails {
                shown += &ending(piece);
            }
        }
        shown
    }
}

fn ending(bank_detail: &str) -> String {
    let characters: Vec<char> = bank_detail.chars().filter(|character| character.is_alphanumeric()).collect();
    // The end of a number that was cut short is its middle.
    if characters.len() <= KEPT_CHARACTERS || bank_detail.ends_with('…') {
        return String::new();
    }
    ['…'].iter().chain(&characters[characters.len() - KEPT_CHARACTERS..]).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use PersonalKind::{BankDetails, ContactDetails, PrivateTransactions};

    const IBAN: &str = "DE02120300000000202051";

    fn sample() -> Value {
        let address = PersonalText::join([PersonalText::contact_detail("Weg 1"), "10115 Berlin".into()], "\n");
        let private = |text: PersonalText| text.labelled(PrivateTransactions);
        json!({
            "address": address,
            "rows": [PersonalText::bank_detail("532013000"), private(PersonalText::bank_detail(IBAN))],
            "purpose": private(format!("Miete an {IBAN}").into()),
        })
    }

    #[test]
    fn each_kind_is_replaced_on_its_own() {
        let whole = json!({
            "address": "Weg 1\n10115 Berlin", "rows": ["532013000", IBAN], "purpose": format!("Miete an {IBAN}"),
        });
        assert_eq!(Filter::reveal(sample()), whole);
        let (bank, private) = ("[withheld: bank_details]…2051", "[withheld: private_transactions]");
        for (kind, changes) in [
            (ContactDetails, json!({"address": "[withheld: contact_details]\n10115 Berlin"})),
            (PrivateTransactions, json!({"rows": ["532013000", private], "purpose": private})),
            (
                BankDetails,
                json!({"rows": ["[withheld: bank_details]…3000", bank], "purpose": format!("Miete an {bank}")}),
            ),
        ] {
            let (mut filter, mut expected) = (Filter::withholding(kind.into()), whole.clone());
            expected.as_object_mut().expect("an object").extend(changes.as_object().expect("an object").clone());
            assert_eq!(filter.value(sample()), expected);
            assert_eq!(filter.replaced(), kind.into());
        }
    }

    #[test]
    fn nothing_stays_of_a_private_iban_or_a_very_short_number() {
        let mut filter = Filter::withholding(PersonalKinds::all());
        assert_eq!(filter.value(sample())["rows"][1], "[withheld: private_transactions]");
        assert_eq!(filter.text(&PersonalText::bank_detail("1234")), "[withheld: bank_details]");
    }

    #[test]
    fn labels_change_no_hash() {
        assert_eq!(crate::digest::digest(&PersonalText::bank_detail(IBAN)), crate::digest::digest(&IBAN.to_owned()));
    }
}
