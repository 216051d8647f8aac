//! The authorization server of the MCP specification, for this one resource.

mod clients;
mod consent;
mod tokens;

use std::collections::BTreeSet;
use std::fs::{File, OpenOptions};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde_json::{Value, json};

use super::Hub;
use super::grants::{Grant, Grants, Key, TokenKind};
use crate::books::ReferenceId;
use crate::private_file;
use crate::sevdesk::Token;

pub struct Authority {
    /// The audience of every token.
    resource: String,
    accounts: BTreeSet<u64>,
    grants: Grants,
    key: Key,
    codes: tokens::Codes,
    _only_server: File,
}

/// An error of the protocol: its code, and what went wrong.
pub struct Refusal(&'static str, &'static str);

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = if self.0 == "invalid_client" { StatusCode::UNAUTHORIZED } else { StatusCode::BAD_REQUEST };
        (status, Json(json!({"error": self.0, "error_description": self.1}))).into_response()
    }
}

/// Never a 401, on which a client would throw its tokens away.
pub fn broke_down(error: &anyhow::Error) -> Response {
    eprintln!("sevdesk-mcp: the grants cannot be used: {error:#}");
    (StatusCode::SERVICE_UNAVAILABLE, Json(json!({"error": "temporarily_unavailable"}))).into_response()
}

impl Authority {
    pub fn open(origin: &str, accounts: BTreeSet<u64>, state_dir: &Path, key_file: &Path) -> Result<Self> {
        let key = Key::read(key_file)?;
        let only_server =
            private_file::open(&state_dir.join("server.lock"), OpenOptions::new().write(true).create(true))
                .with_context(|| format!("cannot write to the state folder {}", state_dir.display()))?;
        ensure!(only_server.try_lock().is_ok(), "another server is using the state folder {}", state_dir.display());
        let (resource, grants) = (format!("{origin}/mcp"), Grants::open(state_dir)?);
        let authority =
            Self { resource, accounts, grants, key, codes: tokens::Codes::default(), _only_server: only_server };
        ensure!(
            authority.grants.all()?.is_empty() || !authority.sevdesk_tokens()?.is_empty(),
            "the key opens none of the grants in the state folder; restore the key, or revoke them with `sevdesk-mcp \
             grants revoke`"
        );
        Ok(authority)
    }

    pub fn welcomes(&self, account: ReferenceId) -> bool {
        self.accounts.contains(&account.0)
    }

    fn honours(&self, grant: &Grant) -> bool {
        grant.audience == self.resource && self.welcomes(grant.account)
    }

    /// Looked up for every request, so that a revocation holds at once.
    pub fn grant_of(&self, access_token: &str) -> Result<Option<Grant>> {
        let found = self.grants.by_token(access_token)?;
        Ok(found.filter(|(grant, kind)| *kind == TokenKind::Access && self.honours(grant)).map(|(grant, _)| grant))
    }

    pub fn stands(&self, grant: &str) -> bool {
        self.grants.exists(grant).unwrap_or(false)
    }

    /// `None` if that cannot be read.
    pub fn sign_outs(&self, account: ReferenceId) -> Option<i64> {
        self.grants.sign_outs(account).ok()
    }

    pub fn sevdesk_tokens(&self) -> Result<Vec<Token>> {
        Ok(self.grants.all()?.iter().filter_map(|grant| self.sevdesk_token(grant).ok()).collect())
    }

    pub fn sevdesk_token(&self, grant: &Grant) -> Result<Token> {
        let plain =
            self.key.open(&grant.purpose(), &grant.sealed_token).and_then(|bytes| String::from_utf8(bytes).ok());
        plain
            .and_then(|text| Token::parse(&text).ok())
            .with_context(|| format!("the key does not open grant {}", grant.id))
    }

    pub fn forget_expired(&self) {
        self.codes.forget_expired();
        if let Err(error) = self.grants.forget_expired() {
            eprintln!("sevdesk-mcp: expired grants cannot be removed: {error:#}");
        }
    }

    /// A client that names no resource can only mean this one.
    fn check_resource(&self, named: Option<&str>) -> Result<(), Refusal> {
        let is_ours = named.is_none_or(|named| named.trim_end_matches('/').eq_ignore_ascii_case(&self.resource));
        is_ours.then_some(()).ok_or(Refusal("invalid_target", "The resource is not this server's /mcp."))
    }
}

pub fn routes(authority: Arc<Authority>) -> Router<Arc<Hub>> {
    Router::new()
        .route("/.well-known/oauth-protected-resource", get(resource_metadata))
        .route("/.well-known/oauth-protected-resource/mcp", get(resource_metadata))
        .route("/.well-known/oauth-authorization-server", get(server_metadata))
        .route("/oauth/register", post(clients::register))
        .route("/oauth/authorize", get(consent::show).post(consent::decide))
        .route("/oauth/token", post(tokens::issue))
        .route("/oauth/revoke", post(tokens::revoke))
        .layer(Extension(authority))
}

async fn resource_metadata(
    State(hub): State<Arc<Hub>>,
    Extension(authority): Extension<Arc<Authority>>,
) -> Json<Value> {
    Json(json!({
        "resource": authority.resource,
        "resource_name": env!("CARGO_PKG_NAME"),
        "authorization_servers": [hub.origin],
        "scopes_supported": hub.tenants.ceiling(),
        "bearer_methods_supported": ["header"],
    }))
}

async fn server_metadata(State(hub): State<Arc<Hub>>) -> Json<Value> {
    let endpoint = |name| format!("{}/oauth/{name}", hub.origin);
    Json(json!({
        "issuer": hub.origin,
        "authorization_endpoint": endpoint("authorize"),
        "token_endpoint": endpoint("token"),
        "registration_endpoint": endpoint("register"),
        "revocation_endpoint": endpoint("revoke"),
        "scopes_supported": hub.tenants.ceiling(),
        "response_types_supported": ["code"],
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["none"],
        "revocation_endpoint_auth_methods_supported": ["none"],
        "authorization_response_iss_parameter_supported": true,
    }))
}
