//! Renders records with the keys and the odd types that sevDesk uses.

pub mod bank;
pub mod documents;
pub mod master_data;
pub mod positions;
pub mod reference;
pub mod settings;
pub mod taxes;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rust_decimal::Decimal;
use serde_json::{Map, Value, json};

use super::books::{CLIENT_ID, Id};
use super::moment::Moment;

/// How a value appears in a record: nearly everything is a string.
pub trait Wire {
    fn wire(self) -> Value;
}

macro_rules! wire_as_string {
    ($($plain:ty),*) => {$(
        impl Wire for $plain {
            fn wire(self) -> Value {
                self.to_string().into()
            }
        }
    )*};
}

wire_as_string!(&str, &String, String, u16, u64, usize);

impl Wire for bool {
    fn wire(self) -> Value {
        if self { "1" } else { "0" }.into()
    }
}

impl Wire for Decimal {
    fn wire(self) -> Value {
        self.normalize().to_string().into()
    }
}

impl Wire for Moment {
    fn wire(self) -> Value {
        self.iso().into()
    }
}

impl Wire for Value {
    fn wire(self) -> Value {
        self
    }
}

impl<T: Wire> Wire for Option<T> {
    fn wire(self) -> Value {
        self.map_or(Value::Null, Wire::wire)
    }
}

impl Wire for &Option<String> {
    fn wire(self) -> Value {
        self.as_ref().wire()
    }
}

/// For the few amounts that are JSON numbers.
pub fn number(amount: Decimal) -> Value {
    amount.normalize().to_string().parse().map_or(Value::Null, Value::Number)
}

pub struct Record(Map<String, Value>);

impl Record {
    pub fn new(model: &str, id: Id) -> Self {
        Self(Map::new()).set("id", id).set("objectName", model).nulls("additionalInformation")
    }

    /// A record that belongs to the account rather than to sevDesk.
    pub fn owned(model: &str, id: Id, created: Moment, updated: Moment) -> Self {
        Self::new(model, id).set("create", created).set("update", updated).link("sevClient", "SevClient", CLIENT_ID)
    }

    pub fn set(mut self, key: &str, value: impl Wire) -> Self {
        self.0.insert(key.into(), value.wire());
        self
    }

    /// Gives the same text to all keys of a space-separated list.
    pub fn all(self, keys: &str, text: &str) -> Self {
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

    pub fn done(self) -> Value {
        Value::Object(self.0)
    }
}

/// The envelope in which files are downloaded.
pub fn file(filename: &str, mimetype: Option<&str>, content: &[u8]) -> Value {
    json!({ "filename": filename, "mimetype": mimetype, "base64Encoded": true, "content": base64(content) })
}

pub fn base64(bytes: &[u8]) -> String {
    STANDARD.encode(bytes)
}
