//! Renders single values with the JSON types that sevDesk uses.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rust_decimal::Decimal;
use serde_json::{Value, json};

use crate::practice::moment::Moment;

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

/// Renders one of the few amounts that sevDesk sends as JSON numbers.
pub fn number(amount: Decimal) -> Value {
    amount.normalize().to_string().parse().map_or(Value::Null, Value::Number)
}

/// Renders the envelope in which files are downloaded.
pub fn file(filename: &str, mimetype: Option<&str>, content: &[u8]) -> Value {
    json!({ "filename": filename, "mimetype": mimetype, "base64Encoded": true, "content": base64(content) })
}

pub fn base64(bytes: &[u8]) -> String {
    STANDARD.encode(bytes)
}
