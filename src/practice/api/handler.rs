//! Authenticates an HTTP request, and turns the reply or the refusal into an HTTP response.

use axum::body::Bytes;
use axum::extract::State;
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE, HOST};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::reply::Reply;
use super::request::{BASE_PATH, Request};
use super::routes::answer;
use super::{exports, receipts};
use crate::practice::company::Company;
use crate::practice::error::{Refusal, Result};

/// This leaves room for a file of 20 MiB and the form around it.
pub const MAX_BODY_BYTES: usize = 21 * 1024 * 1024;

pub async fn handle(
    State(company): State<Company>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    if method == Method::GET
        && let Some(name) = uri.path().strip_prefix(exports::STORAGE_PATH)
    {
        return exports::download(&company.database(), name, &headers);
    }
    let is_upload = method == Method::POST && uri.path().strip_prefix(BASE_PATH) == Some(receipts::UPLOAD_PATH);
    let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or("127.0.0.1");
    let reply = match authenticate(&headers) {
        Err(_) if !company.api.unauthorized_has_error_envelope => {
            Ok(Reply::Json(StatusCode::UNAUTHORIZED, json!({ "status": 401, "message": "Authentication required" })))
        }
        Err(refusal) => Err(refusal),
        Ok(()) if is_upload => {
            receipts::file_field(&headers, body).await.and_then(|file| receipts::upload(&mut company.database(), &file))
        }
        Ok(()) => answer(&mut company.database(), &Request { method: &method, uri: &uri, host, body: &body }),
    };
    let json = |status, body: Value| (status, [(CONTENT_TYPE, "application/json")], body.to_string()).into_response();
    match reply {
        Ok(Reply::Json(status, body)) => json(status, body),
        Ok(Reply::Pdf(bytes)) => ([(CONTENT_TYPE, "application/pdf")], bytes).into_response(),
        Err(refusal) => {
            json(StatusCode::from_u16(refusal.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR), refusal.body())
        }
    }
}

fn authenticate(headers: &HeaderMap) -> Result<()> {
    match headers.get(AUTHORIZATION).map(|value| value.as_bytes()) {
        Some(token) if token.len() == 32 && token.iter().all(u8::is_ascii_hexdigit) => Ok(()),
        _ => Err(Refusal::new(401, "Authentication required")),
    }
}
