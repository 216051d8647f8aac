//! A request as the routes see it, and the refusals for a wrong id or method.

use axum::http::{Method, Uri};

use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;

pub const BASE_PATH: &str = "/api/v1";

pub struct Request<'a> {
    pub method: &'a Method,
    pub uri: &'a Uri,
    /// The name and port under which the caller reached us.
    pub host: &'a str,
    pub body: &'a [u8],
}

pub fn parse_id(model: &str, text: &str) -> Result<Id> {
    text.parse().map_err(|_| Refusal::not_found(model, text))
}

pub fn wrong_method(method: &Method, action: &str) -> Refusal {
    Refusal::new(500, format!("Call to undefined method {action}() for {method}"))
}
