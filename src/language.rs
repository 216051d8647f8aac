//! The language of previews and pages. Text for the model is always English.

use rust_decimal::Decimal;

use crate::books::{Currency, Day, Money};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Language {
    German,
    English,
}

/// Formats a text in the user's language: `say!(language, "Due {day}", "Fällig {day}")`. Both versions stand side by
/// side, so that neither can be forgotten and the compiler checks the placeholders of each.
macro_rules! say {
    ($language:expr, $english:literal, $german:literal $(,)?) => {
        match $language {
            $crate::language::Language::English => ::std::fmt::format(format_args!($english)),
            $crate::language::Language::German => ::std::fmt::format(format_args!($german)),
        }
    };
}
pub(crate) use say;

impl Language {
    /// Returns German unless the system names another language, because Claude Desktop passes no locale on Linux and
    /// sevDesk's customers do their bookkeeping in German.
    pub fn of_system() -> Self {
        let locale = sys_locale::get_locale().unwrap_or_default().to_ascii_lowercase();
        match locale.split(['-', '_', '.']).next() {
            None | Some("" | "c" | "posix" | "de") => Self::German,
            Some(_) => Self::English,
        }
    }

    /// Chooses by a browser's `Accept-Language`. A browser that names only other languages gets English.
    pub fn of_browser(accepted: &str) -> Option<Self> {
        let ranked = accepted.split(',').filter_map(|entry| {
            let (tag, weight) = entry.split_once(';').unwrap_or((entry, "q=1"));
            let weight = weight.trim().strip_prefix("q=")?.parse::<f32>().ok().filter(|weight| *weight > 0.0)?;
            let code = tag.trim().split('-').next().filter(|code| !matches!(*code, "" | "*"))?;
            Some(Self::with_code(&code.to_ascii_lowercase()).map_or((Self::English, 0.0), |ours| (ours, weight)))
        });
        ranked.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(language, _)| language)
    }

    pub fn with_code(code: &str) -> Option<Self> {
        [Self::German, Self::English].into_iter().find(|language| language.code() == code)
    }

    pub fn code(self) -> &'static str {
        self.pick("en", "de")
    }

    pub fn pick<'a>(self, english: &'a str, german: &'a str) -> &'a str {
        match self {
            Self::English => english,
            Self::German => german,
        }
    }

    pub fn day(self, day: Day) -> String {
        day.date().strftime(self.pick("%-d %b %Y", "%d.%m.%Y")).to_string()
    }

    /// Formats a period of which either end, or both, may be missing.
    pub fn days(self, from: Option<Day>, until: Option<Day>) -> Option<String> {
        let days: Vec<String> = [from, until].into_iter().flatten().map(|day| self.day(day)).collect();
        (!days.is_empty()).then(|| days.join(" – "))
    }

    pub fn money(self, amount: Money) -> String {
        self.price(amount.decimal(), amount.currency())
    }

    /// Formats an amount with at least two decimals, and with more if a unit price has them.
    pub fn price(self, amount: Decimal, currency: Currency) -> String {
        let mut amount = amount.normalize();
        amount.rescale(amount.scale().max(2));
        let symbol = if currency.is_foreign() { currency.code() } else { "€" };
        format!("{}\u{a0}{symbol}", self.with_separators(amount))
    }

    pub fn number(self, number: Decimal) -> String {
        self.with_separators(number.normalize())
    }

    pub fn percent(self, rate: Decimal) -> String {
        format!("{}\u{a0}%", self.number(rate))
    }

    fn with_separators(self, number: Decimal) -> String {
        let plain = number.abs().to_string();
        let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
        let mut text = String::from(if number < Decimal::ZERO { "-" } else { "" });
        for (index, digit) in whole.chars().enumerate() {
            if index > 0 && (whole.len() - index) % 3 == 0 {
                text.push_str(self.pick(",", "."));
            }
            text.push(digit);
        }
        if !fraction.is_empty() {
            text.push_str(self.pick(".", ","));
            text.push_str(fraction);
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_browser_gets_the_language_that_it_ranks_highest() {
        for (accepted, code) in [
            ("de-DE,de;q=0.9,en;q=0.8", Some("de")),
            ("en-GB, de", Some("en")),
            ("en;q=0.3, DE-at; q=0.7", Some("de")),
            ("tr,de;q=0.5", Some("de")),
            ("fr,de;q=0", Some("en")),
            ("*", None),
            ("de;q=much", None),
            ("", None),
        ] {
            assert_eq!(Language::of_browser(accepted).map(Language::code), code, "{accepted}");
        }
    }

    #[test]
    fn amounts_follow_the_language() {
        let amount = Money::round(Decimal::new(-12_345_675, 1));
        assert_eq!(Language::German.money(amount), "-1.234.567,50\u{a0}€");
        assert_eq!(Language::English.money(amount), "-1,234,567.50\u{a0}€");
        let dollar = Currency::with_code("USD").expect("a currency");
        assert_eq!(Language::English.money(amount.in_currency(dollar)), "-1,234,567.50\u{a0}USD");
        assert_eq!(Language::German.price(Decimal::new(1234, 4), dollar), "0,1234\u{a0}USD");
    }
}
