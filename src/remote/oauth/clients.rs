//! Registers OAuth clients. A client's id is its own sealed registration, so registering stores nothing on the server.

use std::sync::Arc;

use axum::body::Bytes;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

use super::Authority;
use super::errors::OAuthError;
use crate::books::text;
use crate::loopback::is_https_or_loopback;

const SEAL_PURPOSE: &str = "client";
/// The client id holds the redirect URIs and is itself sent in URLs, so it must stay short.
const MAX_REDIRECT_BYTES: usize = 1000;

#[derive(Serialize, Deserialize)]
pub struct OAuthClient {
    #[serde(default)]
    client_name: Option<String>,
    redirect_uris: Vec<String>,
}

pub async fn register(Extension(authority): Extension<Arc<Authority>>, body: Bytes) -> Result<Response, OAuthError> {
    let mut client: OAuthClient = serde_json::from_slice(&body)
        .map_err(|_| OAuthError("invalid_client_metadata", "Send JSON with a list of redirect_uris."))?;
    // Code editors list URIs with schemes of their own beside a loopback address, so those are dropped and not refused.
    client.redirect_uris.retain(|uri| safe_address(uri).is_some());
    let uris = &client.redirect_uris;
    if uris.is_empty() || uris.concat().len() > MAX_REDIRECT_BYTES {
        return Err(OAuthError(
            "invalid_redirect_uri",
            "One must be HTTPS, or HTTP on loopback, without a fragment; 1000 bytes in all.",
        ));
    }
    client.client_name = client.client_name.map(|name| text::one_line(&name, 60)).filter(|name| !name.is_empty());
    let sealed = authority.key.seal(SEAL_PURPOSE, json!(client).to_string().as_bytes());
    let registration = json!({
        "client_id": BASE64_URL_SAFE_NO_PAD.encode(sealed),
        "client_id_issued_at": Timestamp::now().as_second(),
        "client_name": client.name(),
        "redirect_uris": client.redirect_uris,
        "grant_types": ["authorization_code", "refresh_token"],
        "response_types": ["code"],
        "token_endpoint_auth_method": "none",
    });
    Ok((StatusCode::CREATED, Json(registration)).into_response())
}

fn safe_address(uri: &str) -> Option<Url> {
    let url = Url::parse(uri).ok()?;
    let is_plain = url.fragment().is_none() && url.username().is_empty() && url.password().is_none();
    (is_plain && is_https_or_loopback(&url)).then_some(url)
}

impl OAuthClient {
    pub fn with_id(authority: &Authority, id: &str) -> Result<Self, OAuthError> {
        let plain = BASE64_URL_SAFE_NO_PAD.decode(id).ok().and_then(|sealed| authority.key.open(SEAL_PURPOSE, &sealed));
        plain
            .and_then(|plain| serde_json::from_slice(&plain).ok())
            .ok_or(OAuthError("invalid_client", "This client is not registered here."))
    }

    pub fn name(&self) -> &str {
        self.client_name.as_deref().unwrap_or("?")
    }

    pub fn only_redirect(&self) -> Option<&String> {
        match &self.redirect_uris[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// Accepts a redirect URI only if it is exactly as registered. Only a program on the user's device may choose
    /// another port (RFC 8252).
    pub fn redirect(&self, requested: &str) -> Option<Url> {
        let without_port = |uri: &str| {
            let mut url = safe_address(uri).filter(|url| url.scheme() == "http")?;
            url.set_port(None).ok().map(|()| url)
        };
        let matches = |registered: &String| {
            registered == requested
                || without_port(registered)
                    .is_some_and(|registered_url| Some(registered_url) == without_port(requested))
        };
        if self.redirect_uris.iter().any(matches) { safe_address(requested) } else { None }
    }
}
