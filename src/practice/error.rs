//! The ways sevDesk refuses a request.

use serde_json::{Value, json};

pub type Result<T> = std::result::Result<T, Refusal>;

#[derive(Debug)]
pub struct Refusal {
    /// The HTTP status. Some refusals come with 200.
    pub status: u16,
    code: Option<u32>,
    message: String,
}

impl Refusal {
    pub fn new(status: u16, message: impl Into<String>) -> Self {
        Self { status, code: None, message: message.into() }
    }

    pub fn coded(status: u16, code: u32, message: impl Into<String>) -> Self {
        Self { code: Some(code), ..Self::new(status, message) }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(422, message)
    }

    pub fn missing(field: &str) -> Self {
        Self::invalid(format!("The field '{field}' is required"))
    }

    pub fn not_found(model: &str, id: impl std::fmt::Display) -> Self {
        Self::coded(404, 151, format!("No Model_{model} with the id {id} was found"))
    }

    /// A wrong `objectName` reaches the caller as a raw PHP error.
    pub fn unknown_class(object_name: &str) -> Self {
        Self::new(500, format!("Class \"Model_{object_name}\" not found"))
    }

    pub fn body(&self) -> Value {
        json!({
            "error": {
                "exceptionUUID": "00000000-0000-4000-8000-000000000000",
                "message": self.message,
                "errorCode": 0,
                "code": self.code,
                "data": [],
                "responseCode": self.status,
            },
            "objects": null,
        })
    }
}
