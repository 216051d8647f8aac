//! Helpers that build the JSON of write requests and read that of their replies.

use std::fmt::Display;

use serde_json::{Value, json};

use crate::books::{Day, DocumentId, DocumentKind};
use crate::error::{Outcome, Result};
use crate::sevdesk::read::documents::field_name;
use crate::sevdesk::reply::{ApiReply, unreadable_reply};

pub(super) fn reference(object_name: &str, id: impl Display) -> Value {
    let id = id.to_string();
    json!({"id": id.parse::<u64>().map_or(Value::from(id), Value::from), "objectName": object_name})
}

pub(super) fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

pub(super) fn german_date(day: Day) -> String {
    day.date().strftime("%d.%m.%Y").to_string()
}

pub(super) fn list_or_null(items: impl Iterator<Item = Value>) -> Value {
    let items: Vec<Value> = items.collect();
    if items.is_empty() { Value::Null } else { items.into() }
}

/// Returns the id of the new record. The rest of a write's reply has other types than a read has, and is ignored.
pub(super) fn new_id(reply: &ApiReply, object_name: &str, key: &str) -> Result<u64> {
    let objects = reply.objects::<Value>().unwrap_or_default();
    let record = [&objects[key], &objects[0], &objects].into_iter().find(|record| record["objectName"] == object_name);
    let id = record.and_then(|record| record["id"].as_u64().or_else(|| record["id"].as_str()?.parse().ok()));
    id.ok_or_else(|| unreadable_reply("the reply names no new record").with_outcome(Outcome::Unknown))
}

pub(super) fn new_document_id(reply: &ApiReply, kind: DocumentKind) -> Result<DocumentId> {
    new_id(reply, kind.object_name(), field_name(kind)).map(DocumentId)
}

/// Sets every field of the object `fields` in `target`.
pub(super) fn set_fields(target: &mut Value, fields: Value) {
    if let Value::Object(fields) = fields {
        for (key, value) in fields {
            target[key] = value;
        }
    }
}
