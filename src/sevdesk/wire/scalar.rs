//! One lenient type for every plain value on the wire.

use std::fmt;

use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::de::{Deserialize, Deserializer, Error, Visitor};

use crate::books::{Day, Money};

/// The limit for any number. No real amount is this large, and sums of smaller ones cannot overflow.
const MAX_MAGNITUDE: i64 = 1_000_000_000_000;

/// A value as text. Null, missing and blank all count as unset. The error of a conversion says what was expected.
#[derive(Debug, Default)]
pub struct Scalar(Option<String>);

type Conversion<T> = Result<T, &'static str>;

impl Scalar {
    pub fn as_str(&self) -> Option<&str> {
        self.0.as_deref()
    }

    pub fn text(self) -> Option<String> {
        self.0
    }

    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }

    pub fn flag(&self) -> bool {
        matches!(self.as_str(), Some("1" | "true"))
    }

    pub fn id(&self) -> Option<u64> {
        self.as_str()?.parse().ok()
    }

    pub fn integer(&self) -> Conversion<Option<i32>> {
        self.decimal()?.map(|number| i32::try_from(number).map_err(|_| "a whole number")).transpose()
    }

    pub fn decimal(&self) -> Conversion<Option<Decimal>> {
        let parse = |text: &str| {
            let number = text.trim().parse().or_else(|_| Decimal::from_scientific(text)).ok();
            number
                .filter(|number: &Decimal| number.abs() < Decimal::from(MAX_MAGNITUDE))
                .map(|number| number.normalize())
                .ok_or("a number")
        };
        self.as_str().map(parse).transpose()
    }

    pub fn optional_money(&self) -> Conversion<Option<Money>> {
        Ok(self.decimal()?.map(Money::round))
    }

    pub fn money(&self) -> Conversion<Money> {
        self.optional_money()?.ok_or("a number")
    }

    pub fn instant(&self) -> Option<Timestamp> {
        let text = self.as_str()?;
        text.parse().ok().or_else(|| Timestamp::from_second(text.parse().ok()?).ok())
    }

    pub fn day(&self) -> Conversion<Option<Day>> {
        let parse = |text: &str| self.instant().and_then(Day::of).or_else(|| text.parse().ok()).ok_or("a date");
        self.as_str().map(parse).transpose()
    }
}

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ScalarVisitor).map(Self)
    }
}

struct ScalarVisitor;

impl Visitor<'_> for ScalarVisitor {
    type Value = Option<String>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a plain value")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok((!text.trim().is_empty()).then(|| text.to_owned()))
    }

    /// A quantity of 1 or 0 can arrive as a boolean.
    fn visit_bool<E: Error>(self, flag: bool) -> Result<Self::Value, E> {
        Ok(Some(u8::from(flag).to_string()))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Some(number.to_string()))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Some(number.to_string()))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Some(number.to_string()))
    }

    fn visit_unit<E: Error>(self) -> Result<Self::Value, E> {
        Ok(None)
    }
}
