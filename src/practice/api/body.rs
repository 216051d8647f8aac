//! Reads request bodies as leniently as sevDesk does: numbers may be strings, and unknown keys are silently dropped.

use rust_decimal::Decimal;
use serde_json::Value;

use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::moment::Moment;

/// This limit keeps the product of two amounts within what a `Decimal` can hold.
pub const MAX_AMOUNT: i64 = 1_000_000_000;

pub fn parse(body: &[u8]) -> Result<Value> {
    if body.is_empty() {
        return Ok(Value::Null);
    }
    serde_json::from_slice(body).map_err(|_| Refusal::new(400, "The body is not valid JSON"))
}

/// A JSON object in a request body.
#[derive(Clone, Copy)]
pub struct Fields<'a>(pub &'a Value);

impl<'a> Fields<'a> {
    pub fn object(self, key: &str) -> Result<Self> {
        match &self.0[key] {
            object @ Value::Object(_) => Ok(Self(object)),
            _ => Err(Refusal::new(400, format!("The object '{key}' is required"))),
        }
    }

    pub fn list(self, key: &str) -> Result<Vec<Self>> {
        match &self.0[key] {
            Value::Null => Ok(Vec::new()),
            Value::Array(items) => Ok(items.iter().map(Self).collect()),
            _ => Err(Refusal::new(400, format!("'{key}' must be an array"))),
        }
    }

    /// Reads a field that must be there, as in `body.require("date", Fields::moment)`.
    pub fn require<T>(self, key: &str, read: impl Fn(Self, &str) -> Result<Option<T>>) -> Result<T> {
        read(self, key)?.ok_or_else(|| Refusal::missing(key))
    }

    pub fn require_all(self, keys: &[&str]) -> Result<()> {
        keys.iter().find(|key| self.is_blank(key)).map_or(Ok(()), |key| Err(Refusal::missing(key)))
    }

    /// Changes a field that may be unset: an omitted key leaves it, and null clears it.
    pub fn patch<T>(
        self,
        key: &str,
        field: &mut Option<T>,
        read: impl Fn(Self, &str) -> Result<Option<T>>,
    ) -> Result<()> {
        if self.0.get(key).is_some() {
            *field = read(self, key)?;
        }
        Ok(())
    }

    pub fn patch_texts<const N: usize>(self, fields: [(&str, &mut Option<String>); N]) {
        for (key, field) in fields.into_iter().filter(|(key, _)| self.0.get(key).is_some()) {
            *field = self.text(key);
        }
    }

    pub fn patch_reference(self, key: &str, model: &str, field: &mut Option<Id>) -> Result<()> {
        self.patch(key, field, |fields, key| fields.reference(key, model))
    }

    pub fn id(self, key: &str) -> Result<Option<Id>> {
        self.parse_with(key, |text| text.parse().ok())
    }

    pub fn text(self, key: &str) -> Option<String> {
        match &self.0[key] {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    pub fn require_text(self, key: &str) -> Result<String> {
        self.text(key).filter(|text| !text.is_empty()).ok_or_else(|| Refusal::missing(key))
    }

    pub fn flag(self, key: &str) -> Option<bool> {
        self.0[key].as_bool().or_else(|| self.text(key).map(|text| matches!(text.as_str(), "1" | "true")))
    }

    pub fn decimal(self, key: &str) -> Result<Option<Decimal>> {
        self.parse_with(key, |text| {
            let number: Decimal = text.parse().or_else(|_| Decimal::from_scientific(text)).ok()?;
            (number.abs() < MAX_AMOUNT.into()).then_some(number)
        })
    }

    pub fn percent(self, key: &str) -> Result<Option<Decimal>> {
        match self.decimal(key)? {
            Some(percent) if percent < Decimal::ZERO || percent > Decimal::ONE_HUNDRED => Err(invalid_value(key)),
            percent => Ok(percent),
        }
    }

    pub fn count(self, key: &str) -> Result<Option<u16>> {
        self.parse_with(key, |text| text.parse().ok())
    }

    pub fn moment(self, key: &str) -> Result<Option<Moment>> {
        self.parse_with(key, Moment::parse)
    }

    pub fn reference(self, key: &str, model: &str) -> Result<Option<Id>> {
        let reference = Self(&self.0[key]);
        (!reference.0.is_null()).then(|| reference.as_reference(key, model)).transpose()
    }

    pub fn references(self, key: &str, model: &str) -> Result<Vec<Id>> {
        self.list(key)?.into_iter().map(|item| item.as_reference(key, model)).collect()
    }

    fn as_reference(self, key: &str, model: &str) -> Result<Id> {
        match (self.text("id").and_then(|id| id.parse().ok()), self.text("objectName")) {
            (Some(id), Some(name)) if name == model => Ok(id),
            (Some(_), Some(name)) => Err(Refusal::unknown_class(&name)),
            _ => Err(Refusal::new(400, format!("'{key}' needs an id and an objectName"))),
        }
    }

    pub fn require_reference(self, key: &str, model: &str) -> Result<Id> {
        self.require(key, |fields, key| fields.reference(key, model))
    }

    /// The head and each position must name their model and ask for their fields to be mapped.
    pub fn expect_model(self, model: &str) -> Result<Self> {
        match self.text("objectName") {
            Some(name) if name != model => Err(Refusal::unknown_class(&name)),
            Some(_) if self.flag("mapAll") == Some(true) => Ok(self),
            _ => Err(Refusal::new(400, format!("A {model} needs objectName and mapAll"))),
        }
    }

    fn is_blank(self, key: &str) -> bool {
        self.0[key].is_null() || self.0[key] == ""
    }

    fn parse_with<T>(self, key: &str, convert: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        if self.is_blank(key) {
            return Ok(None);
        }
        self.text(key).and_then(|text| convert(&text)).map(Some).ok_or_else(|| invalid_value(key))
    }
}

/// Changes a field that always has a value, if the request sent a new one.
pub fn overwrite<T>(field: &mut T, sent: Option<T>) {
    if let Some(value) = sent {
        *field = value;
    }
}

pub fn invalid_value(key: &str) -> Refusal {
    Refusal::invalid(format!("The value of '{key}' is invalid"))
}
