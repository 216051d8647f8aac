//! Builds a JSON record with the keys that all of sevDesk's records have.

use serde_json::{Map, Value, json};

use super::values::Wire;
use crate::practice::id::{CLIENT_ID, Id};
use crate::practice::moment::Moment;

/// A JSON record that is built key by key.
pub struct Record(pub(super) Map<String, Value>);

impl Record {
    pub fn new(model: &str, id: Id) -> Self {
        Self(Map::new()).set("id", id).set("objectName", model).nulls("additionalInformation")
    }

    /// Starts a record that belongs to the account, and not to sevDesk's shared lists.
    pub fn of_client(model: &str, id: Id, created: Moment, updated: Moment) -> Self {
        Self::new(model, id).set("create", created).set("update", updated).link("sevClient", "SevClient", CLIENT_ID)
    }

    pub fn set(mut self, key: &str, value: impl Wire) -> Self {
        self.0.insert(key.into(), value.wire());
        self
    }

    /// Gives the same text to all keys of a space-separated list.
    pub fn set_all(self, keys: &str, text: &str) -> Self {
        keys.split_whitespace().fold(self, |record, key| record.set(key, text))
    }

    pub fn nulls(self, keys: &str) -> Self {
        keys.split_whitespace().fold(self, |record, key| record.set(key, Value::Null))
    }

    /// An unset reference is a missing key, not a null.
    pub fn link(self, key: &str, model: &str, id: impl Into<Option<Id>>) -> Self {
        match id.into() {
            Some(id) => self.set(key, json!({ "id": id.to_string(), "objectName": model })),
            None => self,
        }
    }

    pub fn without(mut self, key: &str) -> Self {
        self.0.shift_remove(key);
        self
    }

    pub fn into_json(self) -> Value {
        Value::Object(self.0)
    }
}
