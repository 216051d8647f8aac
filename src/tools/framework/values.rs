//! The types of argument values. Each accepts the ways in which people write it.

use std::borrow::Cow;

use rust_decimal::Decimal;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::books::{
    BankAccountId, ContactId, Currency, Day, DocumentId, Money, PartId, Period, PrintLanguage, TaxRule, TransactionId,
    iban, number, text,
};
use crate::error::{Error, Result};
use crate::personal::PersonalKinds;

/// Gives a type its JSON type in schemas, and reads it with `$parse`.
macro_rules! argument {
    ($name:ty, $json_type:literal, $parse:expr) => {
        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({"type": $json_type})
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let parse: fn(&Value) -> Result<Self, String> = $parse;
                parse(&Value::deserialize(deserializer)?).map_err(D::Error::custom)
            }
        }
    };
}

argument!(BankAccountId, "string", |value| id(value).map(BankAccountId));
argument!(ContactId, "string", |value| id(value).map(ContactId));
argument!(DocumentId, "string", |value| id(value).map(DocumentId));
argument!(PartId, "string", |value| id(value).map(PartId));
argument!(TransactionId, "string", |value| id(value).map(TransactionId));
argument!(TaxRule, "string", |value| id(value).map(TaxRule));
argument!(TaxRuleChoice, "string", |value| tax_rule_choice(value));
argument!(Currency, "string", |value| as_text(value).parse());
argument!(PrintLanguage, "string", |value| as_text(value).parse());
argument!(Day, "string", |value| Day::from_typed(as_text(value)));
argument!(LastDay, "string", |value| last_day(as_text(value)).map(LastDay));
argument!(Period, "string", |value| as_text(value).parse());
argument!(Money, "string", |value| decimal(value, 2).map(Money::round));
argument!(Price, "string", |value| decimal(value, 4).map(Price));
argument!(OwnAmount<2>, "string", |value| own_amount(value));
argument!(OwnAmount<4>, "string", |value| own_amount(value));
argument!(Number, "number", |value| decimal(value, 4).map(Number));
argument!(ExchangeRate, "string", |value| exchange_rate(as_text(value)).map(ExchangeRate));
argument!(FilePath, "string", |value| check_length(1000, as_text(value)).map(FilePath));
argument!(SingleLine, "string", |value| line(as_text(value)).map(SingleLine));
argument!(LongText, "string", |value| long_text(as_text(value)).map(LongText));
argument!(EmailAddress, "string", |value| email_address(as_text(value)).map(EmailAddress));

argument!(Iban, "string", |value| iban::parse(as_text(value))
    .map(Iban)
    .ok_or_else(|| format!("{value} is not an IBAN: its length or check digits are wrong")));

#[derive(Debug, Clone, Copy, PartialEq, Hash)]
pub enum TaxRuleChoice {
    Auto,
    Rule(TaxRule),
}

/// An end, or none.
#[derive(Debug, Clone, Copy, Hash)]
pub struct LastDay(pub Option<Day>);

/// A unit price, which may be finer than a cent.
#[derive(Debug, Clone, Copy, Hash)]
pub struct Price(pub Decimal);

/// An amount in the currency of its document, which may be typed with it.
#[derive(Debug, Clone, Copy, Hash)]
pub struct OwnAmount<const DECIMALS: u32> {
    number: Decimal,
    currency: Option<Currency>,
}

impl<const DECIMALS: u32> OwnAmount<DECIMALS> {
    pub fn in_currency(self, currency: Currency) -> Result<Decimal, String> {
        match self.currency.filter(|typed| *typed != currency) {
            Some(typed) => {
                Err(format!("an amount is in {typed}, but the `currency` is {currency}. Nothing is converted"))
            }
            None => Ok(self.number),
        }
    }
}

/// A quantity or a percentage.
#[derive(Debug, Clone, Copy, Hash)]
pub struct Number(pub Decimal);

#[derive(Debug, Clone, Hash)]
pub struct SingleLine(pub String);

#[derive(Debug, Clone, Hash)]
pub struct LongText(pub String);

#[derive(Debug, Clone, Hash)]
pub struct EmailAddress(pub String);

#[derive(Debug, Clone, Hash)]
pub struct Iban(pub String);

#[derive(Debug, Clone, Copy, Hash)]
pub struct ExchangeRate(pub Decimal);

#[derive(Debug, Clone, Hash)]
pub struct FilePath(pub String);

impl Number {
    pub fn percentage(self, name: &str) -> Result<Decimal, String> {
        let is_valid = (Decimal::ZERO..=Decimal::ONE_HUNDRED).contains(&self.0);
        if is_valid { Ok(self.0) } else { Err(format!("`{name}` must be from 0 to 100")) }
    }
}

impl SingleLine {
    pub fn text(line: &Option<Self>) -> Option<String> {
        line.as_ref().map(|line| line.0.clone())
    }
}

impl LongText {
    pub fn text(long: &Option<Self>) -> Option<String> {
        long.as_ref().map(|long| long.0.clone())
    }
}

fn as_text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn id(value: &Value) -> Result<u64, String> {
    let digits = as_text(value).trim();
    let id = digits.strip_suffix(".0").unwrap_or(digits).parse().ok();
    id.ok_or_else(|| {
        format!(
            "{value} is not an id. Ids are digits, and differ from numbers such as RE-1042; sevdesk_search finds them"
        )
    })
}

fn tax_rule_choice(value: &Value) -> Result<TaxRuleChoice, String> {
    if as_text(value).trim().eq_ignore_ascii_case("auto") {
        return Ok(TaxRuleChoice::Auto);
    }
    id(value).map(|id| TaxRuleChoice::Rule(TaxRule(id))).map_err(|_| {
        format!("{value} is neither \"auto\" nor the id of a tax rule. sevdesk_reference_lookup lists the rules")
    })
}

fn last_day(typed: &str) -> Result<Option<Day>, String> {
    if typed.trim().eq_ignore_ascii_case("none") { Ok(None) } else { Day::from_typed(typed).map(Some) }
}

fn own_amount<const DECIMALS: u32>(value: &Value) -> Result<OwnAmount<DECIMALS>, String> {
    Ok(match number::with_currency_taken_out(as_text(value)) {
        Some((amount, currency)) if number::parse(&amount).is_ok() => {
            OwnAmount { number: decimal(&amount.into(), DECIMALS)?, currency: Some(currency) }
        }
        _ => OwnAmount { number: decimal(value, DECIMALS)?, currency: None },
    })
}

fn decimal(value: &Value, max_decimals: u32) -> Result<Decimal, String> {
    let number = match value {
        Value::Number(exact) => {
            let exact = exact.to_string();
            number::within_limit(
                exact
                    .parse()
                    .or_else(|_| Decimal::from_scientific(&exact))
                    .map_err(|_| format!("{exact} is out of range"))?,
            )?
        }
        _ => number::parse(as_text(value))?,
    };
    if number.scale() > max_decimals {
        Err(format!("{number} has more than {max_decimals} decimals"))
    } else {
        Ok(number)
    }
}

/// No currency is worth thousands of euros, so a comma or a point can only be the decimal separator.
fn exchange_rate(typed: &str) -> Result<Decimal, String> {
    let rate = typed
        .trim()
        .replace(',', ".")
        .parse::<Decimal>()
        .ok()
        .filter(|rate| *rate > Decimal::ZERO && *rate < Decimal::ONE_HUNDRED);
    rate.map(|rate| rate.round_dp(8).normalize())
        .ok_or_else(|| format!("{typed:?} is not the euros for one unit of a currency, such as 0.92"))
}

fn check_length(most: usize, typed: &str) -> Result<String, String> {
    let length = typed.chars().count();
    if length > most {
        Err(format!("it has {length} characters, and at most {most} are allowed"))
    } else {
        Ok(typed.to_owned())
    }
}

/// A text that was read with data withheld must not be written back, or a customer would find the placeholder in it.
fn check_no_placeholder(typed: &str) -> Result<(), String> {
    if PersonalKinds::with_placeholder_in(typed).is_empty() {
        return Ok(());
    }
    Err("it holds a placeholder for withheld data. Leave the argument out, or ask the user for the text".to_owned())
}

fn long_text(typed: &str) -> Result<String, String> {
    check_no_placeholder(typed)?;
    check_length(10_000, &text::unify_line_breaks(typed))
}

fn line(typed: &str) -> Result<String, String> {
    check_no_placeholder(typed)?;
    match typed.trim().chars().find(|c| matches!(c, '\n' | '\r' | '\t')) {
        Some(character) => {
            Err(format!("it must be one line, but holds the line break or tab U+{:04X}", u32::from(character)))
        }
        None => check_length(250, typed.trim()),
    }
}

/// Accepts exactly one plain address, because sevDesk would read a comma or a display name as further recipients.
pub fn email_address(typed: &str) -> Result<String, String> {
    let typed = line(typed)?;
    let in_brackets =
        typed.strip_suffix('>').and_then(|rest| rest.split_once('<')).filter(|(name, _)| !name.contains('@'));
    let address = in_brackets.map_or(typed.as_str(), |(_, address)| address.trim());
    let is_valid = address.split_once('@').is_some_and(|(mailbox, domain)| {
        let label_is_valid = |label: &str| !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || c == '-');
        !mailbox.is_empty()
            && mailbox.chars().all(|c| c.is_alphanumeric() || ".+-_'&=#".contains(c))
            && domain.contains('.')
            && domain.split('.').all(label_is_valid)
    });
    if is_valid {
        Ok(address.to_owned())
    } else {
        Err(format!("{typed:?} is not one e-mail address such as name@example.com"))
    }
}

#[derive(Debug, Default, Hash, Deserialize, JsonSchema)]
pub struct PeriodArgs {
    /// 2026, 2026-Q2 or 2026-06
    period: Option<Period>,
    from: Option<Day>,
    to: Option<Day>,
}

impl PeriodArgs {
    pub fn resolve(&self) -> Result<Period> {
        match (self.period, self.from, self.to) {
            (Some(period), None, None) => Ok(period),
            (Some(_), ..) => Err(Error::validation("Give either `period`, or `from` and `to`, not both.")),
            (None, Some(from), Some(to)) if from > to => {
                Err(Error::validation(format!("`from` ({from}) is after `to` ({to}).")))
            }
            (None, from, to) => Ok(Period { from, to }),
        }
    }

    /// Returns the first and last day, for figures that mean nothing without both.
    pub fn first_and_last_day(&self) -> Result<(Day, Day)> {
        let period = self.resolve()?;
        period.from.zip(period.to).ok_or_else(|| Error::validation("Give `period`, or both `from` and `to`."))
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AmountRange {
    min_amount: Option<Money>,
    max_amount: Option<Money>,
}

impl AmountRange {
    pub fn is_given(&self) -> bool {
        self.min_amount.is_some() || self.max_amount.is_some()
    }

    /// Returns a test for whether an amount is in the range. It ignores the sign, as people do when they name an
    /// amount.
    pub fn resolve(&self) -> Result<impl Fn(Money) -> bool + use<>> {
        let (least, most) = (self.min_amount, self.max_amount);
        if [least, most].into_iter().flatten().any(|amount| amount < Money::ZERO) {
            return Err(Error::validation(
                "`minAmount` and `maxAmount` compare amounts without their sign, so they cannot be negative.",
            ));
        }
        if least.zip(most).is_some_and(|(least, most)| least > most) {
            return Err(Error::validation("`minAmount` is above `maxAmount`."));
        }
        Ok(move |amount: Money| {
            least.is_none_or(|least| amount.abs() >= least) && most.is_none_or(|most| amount.abs() <= most)
        })
    }
}

/// Formats a unit price for a result, with at least two decimals and more where it has them.
pub fn price_text(price: Decimal) -> String {
    format!("{price:.*}", price.scale().max(2) as usize)
}
