//! Reads sevDesk's rows without the product's code, so that expectations do not share its mistakes.

use jiff::civil::Date;
use serde_json::Value;

use super::json::{day, text};

use super::sevdesk::Sevdesk;

/// `target` is a path, with or without a query.
#[track_caller]
pub fn rows(sevdesk: &Sevdesk, target: &str) -> Vec<Value> {
    let rows = sevdesk.rows(&format!("{target}{}limit=1000", if target.contains('?') { '&' } else { '?' }));
    assert!(rows.len() < 1000, "{target} does not fit one page");
    rows
}

#[track_caller]
pub fn first_row(sevdesk: &Sevdesk, target: &str, wanted: impl Fn(&Value) -> bool) -> Value {
    rows(sevdesk, target).into_iter().find(wanted).unwrap_or_else(|| panic!("no such row in {target}"))
}

#[track_caller]
pub fn row_by_id(sevdesk: &Sevdesk, model: &str, id: &Value) -> Value {
    sevdesk.rows(&format!("/{model}/{}", text(id))).remove(0)
}

/// Finds a contact by part of an organisation's name, or by a person's family name.
#[track_caller]
pub fn contact_id(sevdesk: &Sevdesk, name: &str) -> Value {
    first_row(sevdesk, "/Contact?depth=1", |row| text(&row["name"]).contains(name) || row["familyname"] == name)["id"]
        .take()
}

pub fn id_where(sevdesk: &Sevdesk, path: &str, key: &str, value: &str) -> Value {
    let rows = sevdesk.rows(path);
    rows.iter().find(|row| row[key] == value).unwrap_or_else(|| panic!("no {value} in {path}"))["id"].clone()
}

pub fn customer_id(sevdesk: &Sevdesk) -> Value {
    id_where(sevdesk, "/Contact", "name", "Müller & Söhne GmbH")
}

pub fn offline_account_id(sevdesk: &Sevdesk) -> Value {
    id_where(sevdesk, "/CheckAccount", "type", "offline")
}

/// Returns the status codes of all records of a kind, as sevDesk holds them.
pub fn statuses(sevdesk: &Sevdesk, path: &str) -> Vec<String> {
    sevdesk.rows(path).iter().map(|row| text(&row["status"]).to_owned()).collect()
}

pub fn due_day(row: &Value) -> Option<Date> {
    if row["objectName"] == "Voucher" {
        return row["paymentDeadline"].is_string().then(|| day(&row["paymentDeadline"]));
    }
    let days: i64 = text(&row["timeToPay"]).parse().unwrap_or(0);
    Some(day(&row["invoiceDate"]) + jiff::Span::new().days(days))
}

pub fn first_id(sevdesk: &Sevdesk, path: &str) -> Value {
    sevdesk.rows(path).first().unwrap_or_else(|| panic!("nothing in {path}"))["id"].clone()
}
