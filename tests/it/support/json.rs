//! Builds JSON values, and reads typed values out of them.

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde_json::{Value, json};

/// Returns an empty text for anything but a string.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

#[track_caller]
pub fn amount(value: &Value) -> Decimal {
    value.to_string().trim_matches('"').parse().unwrap_or_else(|_| panic!("{value} is no amount"))
}

pub fn money_text(amount: Decimal) -> String {
    format!("{amount:.2}")
}

/// sevDesk writes times with Berlin's offset, so their first ten characters are the day in Berlin.
#[track_caller]
pub fn day(value: &Value) -> Date {
    text(value)[..10].parse().expect("a day")
}

pub fn ids<'a>(rows: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    rows.into_iter().map(|row| text(&row["id"]).to_owned()).collect()
}

pub fn sorted_ids<'a>(rows: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    let mut ids = ids(rows);
    ids.sort();
    ids
}

/// Returns the value of the preview's fact with this label.
#[track_caller]
pub fn preview_fact<'a>(preview: &'a Value, label: &str) -> &'a str {
    let found = preview["facts"].as_array().and_then(|facts| facts.iter().find(|fact| fact["label"] == label));
    found.and_then(|fact| fact["value"].as_str()).unwrap_or_else(|| panic!("no {label} in {preview}"))
}

/// Builds the object by which sevDesk's records refer to each other.
pub fn reference(model: &str, id: impl Into<Value>) -> Value {
    json!({"id": id.into(), "objectName": model})
}

pub fn merged(mut base: Value, changes: &Value) -> Value {
    base.as_object_mut().expect("an object").extend(changes.as_object().expect("an object").clone());
    base
}

pub fn with(mut arguments: Value, key: &str, value: impl Into<Value>) -> Value {
    arguments[key] = value.into();
    arguments
}
