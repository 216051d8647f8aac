//! What a route answers when it does not refuse.

use axum::http::StatusCode;
use serde_json::{Value, json};

pub enum Reply {
    Json(StatusCode, Value),
    Pdf(Vec<u8>),
}

impl Reply {
    pub fn objects(objects: impl Into<Value>) -> Self {
        Self::Json(StatusCode::OK, json!({ "objects": objects.into() }))
    }

    pub fn created(object: Value) -> Self {
        Self::Json(StatusCode::CREATED, json!({ "objects": object }))
    }
}
