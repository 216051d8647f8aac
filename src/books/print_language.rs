//! The languages in which sevDesk prints a sales document.

use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum PrintLanguage {
    German,
    English,
    French,
    Spanish,
    Italian,
    Greek,
    AustrianGerman,
    SwissGerman,
}

struct Names {
    code: &'static str,
    locale: &'static str,
    english: &'static str,
    german: &'static str,
}

impl PrintLanguage {
    pub const ALL: [Self; 8] = [
        Self::German,
        Self::English,
        Self::French,
        Self::Spanish,
        Self::Italian,
        Self::Greek,
        Self::AustrianGerman,
        Self::SwissGerman,
    ];

    fn names(self) -> Names {
        let (code, locale, english, german) = match self {
            Self::German => ("de", "de_DE", "German", "Deutsch"),
            Self::English => ("en", "en_US", "English", "Englisch"),
            Self::French => ("fr", "fr_FR", "French", "Französisch"),
            Self::Spanish => ("es", "es_ES", "Spanish", "Spanisch"),
            Self::Italian => ("it", "it_IT", "Italian", "Italienisch"),
            Self::Greek => ("el", "el_GR", "Greek", "Griechisch"),
            Self::AustrianGerman => ("de_AT", "de_AT", "German (Austria)", "Deutsch (Österreich)"),
            Self::SwissGerman => ("de_CH", "de_CH", "German (Switzerland)", "Deutsch (Schweiz)"),
        };
        Names { code, locale, english, german }
    }

    pub fn locale(self) -> &'static str {
        self.names().locale
    }

    pub fn english(self) -> &'static str {
        self.names().english
    }

    pub fn german(self) -> &'static str {
        self.names().german
    }

    pub fn is_german(self) -> bool {
        matches!(self, Self::German | Self::AustrianGerman | Self::SwissGerman)
    }

    fn is_called(self, typed: &str) -> bool {
        let Names { code, locale, english, german } = self.names();
        let typed = text::folded_alphanumerics(typed);
        [code, locale, english, german].iter().any(|name| text::folded_alphanumerics(name) == typed)
    }
}

/// A region that sevDesk does not have, as in `en-GB`, gives the plain language.
impl FromStr for PrintLanguage {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let find = |name| Self::ALL.into_iter().find(|language| language.is_called(name));
        find(typed).or_else(|| find(typed.split_once(['-', '_'])?.0)).ok_or_else(|| {
            let codes = Self::ALL.map(|language| language.names().code).join(", ");
            format!("{:?} is not one of the languages that sevDesk prints: {codes}", text::truncate(typed, 40))
        })
    }
}

impl Serialize for PrintLanguage {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.names().code)
    }
}

#[cfg(test)]
mod tests {
    use super::PrintLanguage::{self, *};

    #[test]
    fn a_language_is_named_by_its_code_or_its_name() {
        for (typed, expected) in [
            ("en", English),
            ("en-GB", English),
            (" Englisch", English),
            ("französisch", French),
            ("de", German),
            ("de-ch", SwissGerman),
            ("de_LI", German),
        ] {
            assert_eq!(typed.parse(), Ok(expected), "{typed}");
        }
        assert!("nl".parse::<PrintLanguage>().is_err_and(|problem| problem.contains("de, en, fr, es, it, el")));
    }
}
