//! The authorization server of the MCP specification, for this one resource.

mod clients;
mod consent;
mod errors;
mod tokens;

use std::collections::BTreeSet;
use std::fs::{File, OpenOptions};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use axum::extract::State;

use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde_json::{Value, json};

use super::ServerState;
use super::grants::{Grant, Grants, KnownToken, SealingKey, TokenKind};
use crate::books::ReferenceId;
use crate::private_file;
use crate::sevdesk::Token;
use errors::OAuthError;
pub use errors::storage_error_response;

/// The state of the authorization server.
pub struct Authority {
    /// The audience of every token.
    resource: String,
    accounts: BTreeSet<u64>,
    pub grants: Grants,
    key: SealingKey,
    codes: tokens::AuthorizationCodes,
    /// A lock on the state folder, which keeps a second server from using it.
    _state_lock: File,
}

impl Authority {
    pub fn open(origin: &str, accounts: BTreeSet<u64>, state_dir: &Path, key_file: &Path) -> Result<Self> {
        let key = SealingKey::read(key_file)?;
        let state_lock =
            private_file::open(&state_dir.join("server.lock"), OpenOptions::new().write(true).create(true))
                .with_context(|| format!("cannot write to the state folder {}", state_dir.display()))?;
        ensure!(state_lock.try_lock().is_ok(), "another server is using the state folder {}", state_dir.display());
        let (resource, grants) = (format!("{origin}/mcp"), Grants::open(state_dir)?);
        let authority = Self {
            resource,
            accounts,
            grants,
            key,
            codes: tokens::AuthorizationCodes::default(),
            _state_lock: state_lock,
        };
        ensure!(
            authority.grants.all()?.is_empty() || !authority.sevdesk_tokens()?.is_empty(),
            "the key opens none of the grants in the state folder; restore the key, or revoke them with `sevdesk-mcp \
             grants revoke`"
        );
        Ok(authority)
    }

    pub fn allows_account(&self, account: ReferenceId) -> bool {
        self.accounts.contains(&account.0)
    }

    fn accepts_grant(&self, grant: &Grant) -> bool {
        grant.audience == self.resource && self.allows_account(grant.account)
    }

    /// An access token is looked up for every request, so that a revocation applies at once.
    pub fn access_token(&self, token: &str) -> Result<Option<KnownToken>> {
        let found = self.grants.by_token(token)?;
        Ok(found.filter(|known| known.kind == TokenKind::Access && self.accepts_grant(&known.grant)))
    }

    pub fn grant_exists(&self, grant: &str) -> bool {
        self.grants.exists(grant).unwrap_or(false)
    }

    /// Returns how often the operator has signed the account out, or `None` if that cannot be read.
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
    fn check_resource(&self, named: Option<&str>) -> Result<(), OAuthError> {
        let is_ours = named.is_none_or(|named| named.trim_end_matches('/').eq_ignore_ascii_case(&self.resource));
        if is_ours { Ok(()) } else { Err(OAuthError("invalid_target", "The resource is not this server's /mcp.")) }
    }
}

pub fn routes(authority: Arc<Authority>) -> Router<Arc<ServerState>> {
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
    State(server): State<Arc<ServerState>>,
    Extension(authority): Extension<Arc<Authority>>,
) -> Json<Value> {
    Json(json!({
        "resource": authority.resource,
        "resource_name": env!("CARGO_PKG_NAME"),
        "authorization_servers": [server.origin],
        "scopes_supported": server.tenants.grantable_tiers(),
        "bearer_methods_supported": ["header"],
    }))
}

async fn server_metadata(State(server): State<Arc<ServerState>>) -> Json<Value> {
    let endpoint = |name| format!("{}/oauth/{name}", server.origin);
    Json(json!({
        "issuer": server.origin,
        "authorization_endpoint": endpoint("authorize"),
        "token_endpoint": endpoint("token"),
        "registration_endpoint": endpoint("register"),
        "revocation_endpoint": endpoint("revoke"),
        "scopes_supported": server.tenants.grantable_tiers(),
        "response_types_supported": ["code"],
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["none"],
        "revocation_endpoint_auth_methods_supported": ["none"],
        "authorization_response_iss_parameter_supported": true,
    }))
}
