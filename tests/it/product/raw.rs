//! Reads sevDesk's rows without the product's code, so that expectations do not share its mistakes.

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde_json::Value;
use sevdesk_mcp::practice::Options;

use crate::support::Sevdesk;

pub fn today() -> Date {
    Options::today().today
}

/// Empty for anything but a string.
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

pub fn money(amount: Decimal) -> String {
    format!("{amount:.2}")
}

/// sevDesk writes times with Berlin's offset, so the day is what they start with.
#[track_caller]
pub fn day(value: &Value) -> Date {
    text(value)[..10].parse().expect("a day")
}

pub fn due(row: &Value) -> Option<Date> {
    if row["objectName"] == "Voucher" {
        return row["paymentDeadline"].is_string().then(|| day(&row["paymentDeadline"]));
    }
    let days: i64 = text(&row["timeToPay"]).parse().unwrap_or(0);
    Some(day(&row["invoiceDate"]) + jiff::Span::new().days(days))
}

pub fn ids<'a>(rows: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    rows.into_iter().map(|row| text(&row["id"]).to_owned()).collect()
}

pub fn sorted_ids<'a>(rows: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    let mut ids = ids(rows);
    ids.sort();
    ids
}

/// `target` is a path, with or without a query.
#[track_caller]
pub fn rows(sevdesk: &Sevdesk, target: &str) -> Vec<Value> {
    let rows = sevdesk.rows(&format!("{target}{}limit=1000", if target.contains('?') { '&' } else { '?' }));
    assert!(rows.len() < 1000, "{target} does not fit one page");
    rows
}

#[track_caller]
pub fn first(sevdesk: &Sevdesk, target: &str, wanted: impl Fn(&Value) -> bool) -> Value {
    rows(sevdesk, target).into_iter().find(wanted).unwrap_or_else(|| panic!("no such row in {target}"))
}

#[track_caller]
pub fn record(sevdesk: &Sevdesk, model: &str, id: &Value) -> Value {
    sevdesk.rows(&format!("/{model}/{}", text(id))).remove(0)
}

/// By part of an organisation's name, or by a person's family name.
#[track_caller]
pub fn contact_id(sevdesk: &Sevdesk, name: &str) -> Value {
    first(sevdesk, "/Contact?depth=1", |row| text(&row["name"]).contains(name) || row["familyname"] == name)["id"]
        .take()
}
