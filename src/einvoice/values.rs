//! Numbers and days as XML writes them. One that cannot be read is left out with a warning, never guessed.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};

use rust_decimal::Decimal;

use super::xml::Element;
use crate::books::{Day, Money};
use crate::personal::PersonalText;

/// This limit keeps every sum and product far inside the range of `Decimal`.
const NUMBER_LIMIT: i64 = 10_000_000_000_000;
const MAX_LIST_LENGTH: usize = 100;
const MAX_TERM_DAYS: i32 = 3650;

/// Reads values and collects the warnings about them. A warning names an element only by a name that we looked for, so
/// it holds no text from the sender.
#[derive(Default)]
pub struct ValueReader {
    warnings: RefCell<BTreeSet<String>>,
}

impl ValueReader {
    pub fn into_warnings(self) -> Vec<String> {
        self.warnings.into_inner().into_iter().collect()
    }

    pub fn number(&self, parent: &Element, path: &str) -> Option<Decimal> {
        self.read(parent.find(path)?, "a number like 1234.56", number)
    }

    pub fn percent(&self, parent: &Element, path: &str) -> Option<Decimal> {
        self.read(parent.find(path)?, "a percentage like 19 or 5.5", percent)
    }

    pub fn days(&self, parent: &Element, path: &str) -> Option<i32> {
        let measure = parent.find(path).filter(|measure| measure.attribute("unitCode").is_none_or(|u| u == "DAY"))?;
        self.read(measure, "a number of days", days)
    }

    pub fn money(&self, parent: &Element, path: &str) -> Option<Money> {
        self.amount(parent.find(path)?)
    }

    pub fn amount(&self, element: &Element) -> Option<Money> {
        let exact = self.read(element, "an amount like 1234.56", number)?;
        if exact.scale() > 2 {
            self.warn(format!("A value of {} has more than two decimals, and is shown rounded.", element.name()));
        }
        Some(Money::round(exact))
    }

    /// The one of several totals that is in `currency`. A total that names no currency is in the invoice's.
    pub fn total_in(&self, totals: &[&Element], currency: Option<&str>) -> Option<Money> {
        let unnamed = || totals.iter().copied().find(|total| currency.is_none() || currency_of(total).is_none());
        self.amount(currency.and_then(|currency| named_in(totals, currency)).or_else(unnamed)?)
    }

    pub fn second_total_in_euros(&self, totals: &[&Element], currency: Option<&str>) -> Option<Money> {
        if currency? == "EUR" {
            return None;
        }
        self.amount(named_in(totals, "EUR")?)
    }

    /// CII wraps the day in one more element.
    pub fn day(&self, parent: &Element, path: &str) -> Option<Day> {
        let element = parent.find(path)?;
        self.read(element.find("DateTimeString|DateString|DateTime|Date").unwrap_or(element), "a day", day)
    }

    /// The texts at `path` that are not blank.
    pub fn texts(&self, parent: &Element, path: &str) -> Vec<String> {
        let found = parent.all(path);
        if found.len() > MAX_LIST_LENGTH {
            self.warn(format!("Only the first {MAX_LIST_LENGTH} entries of {path} are read."));
        }
        found.into_iter().take(MAX_LIST_LENGTH).filter_map(Element::own_text).collect()
    }

    fn read<T>(&self, element: &Element, expected: &str, parse: fn(&str) -> Option<T>) -> Option<T> {
        if element.raw_text().is_empty() {
            return None;
        }
        let value = parse(element.raw_text());
        if value.is_none() {
            self.warn(format!("A value of {} is not {expected}, and is left out.", element.name()));
        }
        value
    }

    pub fn warn(&self, warning: String) {
        self.warnings.borrow_mut().insert(warning);
    }
}

fn currency_of(amount: &Element) -> Option<&str> {
    amount.attribute("currencyID").filter(|currency| !currency.is_empty())
}

fn named_in<'a>(totals: &[&'a Element], currency: &str) -> Option<&'a Element> {
    totals.iter().copied().find(|total| currency_of(total).is_some_and(|named| named.eq_ignore_ascii_case(currency)))
}

pub fn number(text: &str) -> Option<Decimal> {
    let is_plain = text.len() <= 64 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'+' | b'-'));
    if !is_plain {
        return None;
    }
    let number: Decimal = text.parse().ok()?;
    (number.abs() < Decimal::from(NUMBER_LIMIT)).then(|| number.normalize())
}

pub fn percent(text: &str) -> Option<Decimal> {
    number(text).filter(|percent| (Decimal::ZERO..=Decimal::ONE_HUNDRED).contains(percent))
}

pub fn days(text: &str) -> Option<i32> {
    let whole = number(text).filter(Decimal::is_integer)?;
    i32::try_from(whole).ok().filter(|days| (0..=MAX_TERM_DAYS).contains(days))
}

/// Reads `2026-06-30` or `20260630`. A time or zone may follow, and does not change the day.
fn day(text: &str) -> Option<Day> {
    let compact = text.get(..8).filter(|start| start.bytes().all(|byte| byte.is_ascii_digit()));
    match compact {
        Some(digits) => format!("{}-{}-{}", &digits[..4], &digits[4..6], &digits[6..]).parse().ok(),
        None => text.get(..10)?.parse().ok(),
    }
}

/// Reads an `xs:boolean`.
pub fn is_true(element: &Element) -> bool {
    element.raw_text() == "1" || element.raw_text().eq_ignore_ascii_case("true")
}

/// Returns each bank account once, in capitals and without spaces.
pub fn accounts(written: Vec<String>) -> Vec<PersonalText> {
    let mut seen = HashSet::new();
    let compact = written.into_iter().map(|account| account.to_uppercase().split_whitespace().collect::<String>());
    compact.filter(|account| seen.insert(account.clone())).map(PersonalText::bank_detail).collect()
}
