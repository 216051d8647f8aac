//! Registered clients. A client's id is its sealed registration, so strangers store nothing here.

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

use super::{Authority, Refusal};
use crate::books::text;
use crate::loopback::is_https_or_loopback;

const PURPOSE: &str = "client";
/// The id travels in addresses, which must stay short.
const MOST_REDIRECT_BYTES: usize = 1000;

#[derive(Serialize, Deserialize)]
pub struct Client {
    #[serde(default)]
    client_name: Option<String>,
    redirect_uris: Vec<String>,
}

pub async fn register(Extension(authority): Extension<Arc<Authority>>, body: Bytes) -> Result<Response, Refusal> {
    let mut client: Client = serde_json::from_slice(&body)
        .map_err(|_| Refusal("invalid_client_metadata", "Send JSON with a list of redirect_uris."))?;
    // Editors list schemes of their own beside a loopback address.
    client.redirect_uris.retain(|uri| safe_address(uri).is_some());
    let uris = &client.redirect_uris;
    if uris.is_empty() || uris.concat().len() > MOST_REDIRECT_BYTES {
        return Err(Refusal(
            "invalid_redirect_uri",
            "One must be HTTPS, or HTTP on loopback, without a fragment; 1000 bytes in all.",
        ));
    }
    client.client_name = client.client_name.map(|name| text::one_line(&name, 60)).filter(|name| !name.is_empty());
    let sealed = authority.key.seal(PURPOSE, json!(client).to_string().as_bytes());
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

impl Client {
    pub fn with_id(authority: &Authority, id: &str) -> Result<Self, Refusal> {
        let plain = BASE64_URL_SAFE_NO_PAD.decode(id).ok().and_then(|sealed| authority.key.open(PURPOSE, &sealed));
        plain
            .and_then(|plain| serde_json::from_slice(&plain).ok())
            .ok_or(Refusal("invalid_client", "This client is not registered here."))
    }

    pub fn name(&self) -> &str {
        self.client_name.as_deref().unwrap_or("?")
    }

    pub fn only_redirect(&self) -> Option<&String> {
        self.redirect_uris.first().filter(|_| self.redirect_uris.len() == 1)
    }

    /// Exactly as registered. Only a program on the user's device may choose its port anew (RFC 8252).
    pub fn redirect(&self, asked: &str) -> Option<Url> {
        let without_port = |uri: &str| {
            let mut url = safe_address(uri).filter(|url| url.scheme() == "http")?;
            url.set_port(None).ok().map(|()| url)
        };
        let matches = |registered: &String| {
            registered == asked || without_port(registered).is_some_and(|own| Some(own) == without_port(asked))
        };
        safe_address(asked).filter(|_| self.redirect_uris.iter().any(matches))
    }
}
