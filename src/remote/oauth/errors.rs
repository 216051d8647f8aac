//! The error responses of the authorization server.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;

/// An OAuth error: its code, and its description.
pub struct OAuthError(pub &'static str, pub &'static str);

impl IntoResponse for OAuthError {
    fn into_response(self) -> Response {
        let status = if self.0 == "invalid_client" { StatusCode::UNAUTHORIZED } else { StatusCode::BAD_REQUEST };
        (status, Json(json!({"error": self.0, "error_description": self.1}))).into_response()
    }
}

/// Answers when the grants cannot be read or written. The status is never 401, on which a client
/// would discard its tokens.
pub fn storage_error_response(error: &anyhow::Error) -> Response {
    eprintln!("sevdesk-mcp: the grants cannot be used: {error:#}");
    (StatusCode::SERVICE_UNAVAILABLE, Json(json!({"error": "temporarily_unavailable"}))).into_response()
}
