//! `/mcp`: finds whose request this is, and hands it to that tenant.

use std::sync::Arc;

use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use rmcp::model::JsonRpcMessage;

use super::grants::KnownToken;
use super::limits::too_many_requests;
use super::tenants::Tenant;
use super::visitor::Visitor;
use super::{Access, ServerState};
use crate::digest::sha256_hex;
use crate::guard::audit::GrantEnd;
use crate::language::Language;
use crate::mcp::{TierLimit, message};
use crate::tier::Tier;

pub async fn serve(
    State(server): State<Arc<ServerState>>,
    Extension(visitor): Extension<Visitor>,
    mut request: Request,
) -> Response {
    let presented = bearer(request.headers());
    match tenant(&server, presented) {
        Ok(Some((tenant, tier_limit))) if server.limits.by_grant.take(&tenant.grant.id) => {
            request.extensions_mut().insert(tier_limit);
            match with_checked_message(request).await {
                Ok(request) => tenant.serve(request).await,
                Err(refusal) => refusal,
            }
        }
        Ok(None) if server.limits.by_visitor.take(&visitor.address) => challenge(&server, presented.is_some()),
        Ok(_) => too_many_requests(Language::English),
        Err(error) => super::oauth::storage_error_response(&error),
    }
}

/// A message that is unreadable or holds too many values gets the same answer as over stdio.
async fn with_checked_message(request: Request) -> Result<Request, Response> {
    if request.method() != Method::POST {
        return Ok(request);
    }
    let (head, body) = request.into_parts();
    let Ok(body) = to_bytes(body, message::MAX_BYTES).await else {
        return Err((StatusCode::PAYLOAD_TOO_LARGE, message::about_limit()).into_response());
    };
    if let Err(refusal) = message::parse(&body) {
        let status =
            if matches!(*refusal, JsonRpcMessage::Error(_)) { StatusCode::BAD_REQUEST } else { StatusCode::OK };
        return Err((status, Json(refusal)).into_response());
    }
    Ok(Request::from_parts(head, body.into()))
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

fn tenant(server: &ServerState, presented: Option<&str>) -> anyhow::Result<Option<(Arc<Tenant>, TierLimit)>> {
    match (&server.access, presented) {
        // Hashes are compared, so the time taken tells nothing about the secret.
        (Access::Operator { secret_hash, tenant }, _) => {
            let is_admitted = secret_hash.is_none() || *secret_hash == presented.map(sha256_hex);
            Ok(is_admitted.then(|| (Arc::clone(tenant), TierLimit(Tier::ALL.into()))))
        }
        (Access::OAuth(_), None) => Ok(None),
        (Access::OAuth(authority), Some(token)) => {
            let Some(KnownToken { grant, tiers, .. }) = authority.access_token(token)? else { return Ok(None) };
            let tenant = server.tenants.of_grant(&grant, || authority.sevdesk_token(&grant))?;
            if tenant.token_was_rejected() {
                return server.end_grant(authority, &grant, GrantEnd::TokenRejected).map(|()| None);
            }
            Ok(Some((tenant, TierLimit(tiers))))
        }
    }
}

fn challenge(server: &ServerState, had_token: bool) -> Response {
    let metadata = format!(r#"resource_metadata="{}/.well-known/oauth-protected-resource/mcp""#, server.origin);
    let parameters = [
        Some(r#"realm="sevdesk-mcp""#),
        had_token.then_some(r#"error="invalid_token""#),
        matches!(server.access, Access::OAuth(_)).then_some(&metadata),
    ];
    let challenge = format!("Bearer {}", parameters.into_iter().flatten().collect::<Vec<_>>().join(", "));
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, challenge)]).into_response()
}
