//! The ways sevDesk refuses a request.

use serde_json::{Value, json};

pub type Result<T> = std::result::Result<T, Refusal>;

#[derive(Debug)]
pub struct Refusal {
    /// The HTTP status. Some refusals come with 200.
    pub status: u16,
    code: Option<u32>,
    message: String,
    data: Box<Value>,
}

impl Refusal {
    pub fn new(status: u16, message: impl Into<String>) -> Self {
        Self { status, code: None, message: message.into(), data: Box::new(json!([])) }
    }

    pub fn with_code(status: u16, code: u32, message: impl Into<String>) -> Self {
        Self { code: Some(code), ..Self::new(status, message) }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(422, message)
    }

    pub fn missing(field: &str) -> Self {
        Self::invalid(format!("The field '{field}' is required"))
    }

    pub fn not_found(model: &str, id: impl std::fmt::Display) -> Self {
        Self::with_code(404, 151, format!("No Model_{model} with the id {id} was found"))
    }

    pub fn is_not_found(&self) -> bool {
        self.status == 404
    }

    /// The OpenAPI file gives an unknown id this status, and no code.
    pub fn as_bad_request(&self) -> Self {
        Self::new(400, self.message.clone())
    }

    /// A wrong `objectName` reaches the caller as a raw PHP error.
    pub fn unknown_class(object_name: &str) -> Self {
        Self::new(500, format!("Class \"Model_{object_name}\" not found"))
    }

    /// This refusal comes with HTTP 200, although nothing was deleted.
    pub fn in_use(record: (&str, u64), users: &[(&str, u64)]) -> Self {
        let reference = |(model, id): &(&str, u64)| json!({ "id": id.to_string(), "objectName": model });
        let objects: Vec<_> = users.iter().map(reference).collect();
        let data = json!({ "total": users.len(), "objects": objects, "objectToDelete": reference(&record) });
        Self {
            data: Box::new(data),
            ..Self::with_code(200, 159, "Cannot delete because of existing necessary references")
        }
    }

    pub fn e_invoice_incomplete(missing: &[&str]) -> Self {
        let data = json!({ "missing information": missing });
        Self { data: Box::new(data), ..Self::with_code(400, 830, "Information required for an e-invoice is missing") }
    }

    pub fn e_invoice_not_generated() -> Self {
        Self::with_code(400, 832, "The e-invoice could not be generated")
    }

    pub fn enshrined() -> Self {
        Self::with_code(422, 322, "The document is enshrined and cannot be changed")
    }

    pub fn body(&self) -> Value {
        json!({
            "error": {
                "exceptionUUID": "00000000-0000-4000-8000-000000000000",
                "message": self.message,
                "errorCode": 0,
                "code": self.code,
                "data": self.data,
                "responseCode": self.status,
            },
            "objects": null,
        })
    }
}
