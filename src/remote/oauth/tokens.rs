//! Issues and revokes OAuth codes and tokens. Reusing a code ends its grant, and so does reusing a refresh token after
//! a short grace period.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use axum::extract::State;
use axum::extract::rejection::FormRejection;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Form, Json};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde::Deserialize;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::Authority;
use super::clients::OAuthClient;
use super::errors::{OAuthError, storage_error_response};
use crate::digest::{random_hex, sha256_hex};
use crate::guard::audit::GrantEnd;
use crate::remote::ServerState;
use crate::remote::grants::{ACCESS_LIFETIME, Grant, IssuedTokens, KnownToken, TokenKind, scope_of, within_scope};
use crate::sync::lock;

const CODE_LIFETIME: Duration = Duration::from_secs(60);
/// A code is remembered for longer than it is valid, so that a late replay still revokes the grant.
const CODE_RETENTION: Duration = Duration::from_secs(600);
const INVALID: OAuthError =
    OAuthError("invalid_grant", "It is unknown, expired, used before, or was issued for something else.");
const MALFORMED: OAuthError = OAuthError("invalid_request", "Send a form, with each parameter once.");

/// The authorization codes, by their hashes.
#[derive(Default)]
pub struct AuthorizationCodes(Mutex<HashMap<String, AuthorizationCode>>);

struct AuthorizationCode {
    grant: Grant,
    redirect_uri: String,
    challenge: String,
    created: Instant,
    is_used: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TokenRequest {
    grant_type: String,
    client_id: String,
    code: String,
    code_verifier: String,
    /// OAuth 2.1 makes this optional, because PKCE already binds the code to the client.
    redirect_uri: Option<String>,
    refresh_token: String,
    resource: Option<String>,
    scope: String,
    /// The token to revoke.
    token: String,
}

type FormResult = Result<Form<TokenRequest>, FormRejection>;

impl AuthorizationCodes {
    pub fn add(&self, grant: Grant, redirect_uri: &str, challenge: &str) -> String {
        let (code, redirect_uri, challenge) = (random_hex::<32>(), redirect_uri.to_owned(), challenge.to_owned());
        lock(&self.0).insert(
            sha256_hex(&code),
            AuthorizationCode { grant, redirect_uri, challenge, created: Instant::now(), is_used: false },
        );
        code
    }

    pub fn forget_expired(&self) {
        lock(&self.0).retain(|_, code| code.created.elapsed() < CODE_RETENTION);
    }
}

pub async fn issue(
    State(server): State<Arc<ServerState>>,
    Extension(authority): Extension<Arc<Authority>>,
    form_result: FormResult,
) -> Result<Response, OAuthError> {
    let Form(request) = form_result.map_err(|_| MALFORMED)?;
    OAuthClient::with_id(&authority, &request.client_id)?;
    authority.check_resource(request.resource.as_deref())?;
    let outcome = match request.grant_type.as_str() {
        "authorization_code" => redeem(&server, &authority, &request),
        "refresh_token" => refresh(&server, &authority, &request),
        _ => return Err(OAuthError("unsupported_grant_type", "Use authorization_code or refresh_token.")),
    };
    let issued = match outcome {
        Ok(issued) => issued.ok_or(INVALID)?,
        Err(error) => return Ok(storage_error_response(&error)),
    };
    let tokens = json!({
        "access_token": issued.access,
        "token_type": "Bearer",
        "expires_in": ACCESS_LIFETIME.as_secs(),
        "refresh_token": issued.refresh,
        "scope": scope_of(&issued.tiers),
    });
    Ok(Json(tokens).into_response())
}

fn redeem(server: &ServerState, authority: &Authority, request: &TokenRequest) -> Result<Option<IssuedTokens>> {
    // The lock is held until the grant is stored, so that a replay always finds a grant to revoke.
    let mut codes = lock(&authority.codes.0);
    let Some(code) = codes.get_mut(&sha256_hex(&request.code)) else { return Ok(None) };
    if std::mem::replace(&mut code.is_used, true) {
        return server.end_grant(authority, &code.grant, GrantEnd::CodeReused).map(|()| None);
    }
    let is_proven = (43..=128).contains(&request.code_verifier.len())
        && BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&request.code_verifier)) == code.challenge
        && request.redirect_uri.as_ref().is_none_or(|named| *named == code.redirect_uri)
        && sha256_hex(&request.client_id) == code.grant.client_hash;
    if !is_proven || code.created.elapsed() > CODE_LIFETIME {
        return Ok(None);
    }
    authority.grants.add(&code.grant).map(Some)
}

fn refresh(server: &ServerState, authority: &Authority, request: &TokenRequest) -> Result<Option<IssuedTokens>> {
    let found = authority.grants.by_token(&request.refresh_token)?.filter(|KnownToken { grant, kind, .. }| {
        *kind != TokenKind::Access
            && authority.accepts_grant(grant)
            && sha256_hex(&request.client_id) == grant.client_hash
    });
    let Some(KnownToken { grant, tiers, .. }) = found else { return Ok(None) };
    let issued = authority.grants.rotate(&grant.id, &request.refresh_token, within_scope(tiers, &request.scope))?;
    if issued.is_none() {
        // Two parties hold this token, and nobody can tell which is the thief.
        server.end_grant(authority, &grant, GrantEnd::RefreshTokenReused)?;
    }
    Ok(issued)
}

/// Revokes the whole grant that a token belongs to. An unknown token is not an error (RFC 7009).
pub async fn revoke(
    State(server): State<Arc<ServerState>>,
    Extension(authority): Extension<Arc<Authority>>,
    form_result: FormResult,
) -> Result<Response, OAuthError> {
    let Form(request) = form_result.ok().filter(|request| !request.token.is_empty()).ok_or(MALFORMED)?;
    let end = |known: KnownToken| server.end_grant(&authority, &known.grant, GrantEnd::RevokedByClient);
    let revoked = authority.grants.by_token(&request.token).and_then(|found| found.map_or(Ok(()), end));
    Ok(revoked.map_or_else(|error| storage_error_response(&error), |()| StatusCode::OK.into_response()))
}
