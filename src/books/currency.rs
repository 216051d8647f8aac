//! Currencies, by their ISO 4217 codes.

use std::fmt;
use std::str::FromStr;

use rust_decimal::Decimal;
use serde::{Serialize, Serializer};

use super::text;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Currency([u8; 3]);

/// sevDesk does not list its currencies. These have a reference rate of the European Central Bank.
const FOR_SALES: &str = "EUR USD GBP CHF AUD BRL CAD CNY CZK DKK HKD HUF IDR ILS INR ISK JPY KRW MXN MYR NOK NZD PHP \
                         PLN RON SEK SGD THB TRY ZAR";

/// What people write in place of a code, folded and without spaces.
const NAMES: [(&str, &str); 4] = [
    ("EUR", "€ euro euros"),
    ("USD", "$ us$ dollar dollars usdollar usdollars"),
    ("GBP", "£ pfund pound pounds sterling"),
    ("CHF", "franken schweizerfranken swissfranc swissfrancs"),
];

/// Bounds on what a unit is worth, in thousandths of a euro. Each lies well above the rates of recent years.
const WEAK_CURRENCIES: [(i64, &str); 3] = [
    (400, "BRL CNY DKK HKD ILS MYR NOK PLN RON SEK"),
    (80, "CZK INR MXN PHP THB TRY ZAR"),
    (12, "HUF IDR ISK JPY KRW"),
];
const HIGHEST_OTHER_RATE: i64 = 1500;

impl Currency {
    pub const EUR: Self = Self(*b"EUR");
    /// Stands for a currency that is not stated, as in a position that is read without its document.
    pub const UNNAMED: Self = Self(*b"XXX");

    /// Accepts any three letters, since a supplier may bill in any currency.
    pub fn with_code(code: &str) -> Option<Self> {
        let letters: [u8; 3] = code.trim().as_bytes().try_into().ok()?;
        letters.iter().all(u8::is_ascii_alphabetic).then(|| Self(letters.map(|letter| letter.to_ascii_uppercase())))
    }

    /// Reads a code, a symbol or a common name.
    pub fn typed(typed: &str) -> Option<Self> {
        let name = text::folded(typed).replace([' ', '-'], "");
        let named = NAMES.iter().find(|(_, names)| names.split(' ').any(|known| known == name));
        Self::with_code(named.map_or(typed, |(code, _)| code))
    }

    pub fn code(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }

    /// No unit of this currency is taken to be worth more euros than this.
    pub fn highest_rate(self) -> Decimal {
        let weak = WEAK_CURRENCIES.iter().find(|(_, codes)| codes.split(' ').any(|code| code == self.code()));
        Decimal::new(weak.map_or(HIGHEST_OTHER_RATE, |(rate, _)| *rate), 3)
    }

    pub fn is_foreign(self) -> bool {
        self != Self::EUR
    }
}

impl Default for Currency {
    fn default() -> Self {
        Self::EUR
    }
}

/// Reads the currency of a sales document.
impl FromStr for Currency {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let currency = Self::typed(typed).filter(|currency| FOR_SALES.split(' ').any(|code| code == currency.code()));
        currency.ok_or_else(|| {
            format!("{:?} is not one of the currencies {}", text::truncate(typed, 40), FOR_SALES.replace(' ', ", "))
        })
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code())
    }
}

impl fmt::Debug for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code())
    }
}

impl Serialize for Currency {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

#[cfg(test)]
mod tests {
    use super::Currency;

    #[test]
    fn a_sale_takes_a_known_code_or_a_common_name() {
        for (typed, code) in
            [("usd", "USD"), (" US-Dollar", "USD"), ("$", "USD"), ("€", "EUR"), ("Schweizer Franken", "CHF")]
        {
            assert_eq!(typed.parse::<Currency>().map(|currency| currency.to_string()), Ok(code.to_owned()));
        }
        for typed in ["UDS", "Taler", "", "US", "XXX"] {
            assert!(typed.parse::<Currency>().is_err_and(|problem| problem.contains("EUR, USD, GBP")), "{typed}");
        }
    }
}
