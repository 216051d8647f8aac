//! `/mcp`: finds whose request this is, and hands it to that tenant.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::grants::KnownToken;
use super::limits::too_many_requests;
use super::tenants::Tenant;
use super::visitor::Visitor;
use super::{Access, ServerState};
use crate::digest::sha256_hex;
use crate::guard::audit::GrantEnd;
use crate::language::Language;
use crate::mcp::TierLimit;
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
            tenant.serve(request).await
        }
        Ok(None) if server.limits.by_visitor.take(&visitor.address) => challenge(&server, presented.is_some()),
        Ok(_) => too_many_requests(Language::English),
        Err(error) => super::oauth::storage_error_response(&error),
    }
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
