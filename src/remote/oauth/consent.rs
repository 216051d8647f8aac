//! The page on which a user gives a client access to their sevDesk account.

use std::collections::BTreeSet;
use std::sync::Arc;

use askama::Template;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Extension, Form};
use jiff::Timestamp;
use serde::Deserialize;
use url::Url;

use super::Authority;
use super::clients::OAuthClient;
use super::errors::OAuthError;
use crate::digest::{random_hex, sha256_hex};
use crate::language::Language;
use crate::language::say;
use crate::loopback::is_loopback;
use crate::pages::PageContext;
use crate::pages::respond::render;
use crate::remote::ServerState;
use crate::remote::grants::{Grant, within_scope};
use crate::remote::token_check::TokenRejection;
use crate::remote::visitor::Visitor;
use crate::settings::remote::GrantChoices;
use crate::tier::Tier;

/// This policy has no `form-action`, because browsers would also apply it to the redirect to the client.
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; style-src 'self'; frame-ancestors 'none'; base-uri 'none'";
const CHALLENGE_LENGTH: usize = 43;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AuthorizeQuery {
    response_type: String,
    client_id: String,
    redirect_uri: String,
    code_challenge: String,
    code_challenge_method: String,
    resource: Option<String>,
    state: Option<String>,
    scope: String,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Decision {
    Approve,
    Reject,
}

#[derive(Deserialize)]
pub struct ConsentForm {
    decision: Decision,
    #[serde(default)]
    token: String,
    write: Option<String>,
    commit: Option<String>,
    external: Option<String>,
    inbox: Option<String>,
}

/// An authorization request that has passed validation.
struct AuthorizationRequest {
    query: AuthorizeQuery,
    client: OAuthClient,
    redirect: Url,
}

#[derive(Template)]
#[template(path = "remote/consent.html", config = "src/pages/askama.toml")]
struct ConsentView<'a> {
    page_context: PageContext,
    client: &'a str,
    host: &'a str,
    redirect: &'a str,
    is_local: bool,
    choices: Vec<TierChoice>,
    /// This is `None` if nothing that could need an approval is on offer.
    inbox: Option<InboxChoice>,
    problem: Option<String>,
}

struct TierChoice {
    tier: Tier,
    text: &'static str,
    ticked: bool,
}

struct InboxChoice {
    ticked: bool,
    is_fixed: bool,
}

#[derive(Template)]
#[template(path = "remote/refusal.html", config = "src/pages/askama.toml")]
struct ErrorView {
    page_context: PageContext,
    cause: String,
}

type QueryResult = Result<Query<AuthorizeQuery>, QueryRejection>;

pub async fn show(
    State(server): State<Arc<ServerState>>,
    Extension(authority): Extension<Arc<Authority>>,
    Extension(visitor): Extension<Visitor>,
    query_result: QueryResult,
) -> Response {
    let page_context = server.page_context_for(visitor);
    let at_first = GrantChoices { tiers: [Tier::Read].into(), asks_in_inbox: true, language: None };
    match AuthorizationRequest::of(&authority, query_result) {
        Ok(request) => request.page(&server, page_context, &at_first, None),
        Err(error) => error_page(page_context, error),
    }
}

pub async fn decide(
    State(server): State<Arc<ServerState>>,
    Extension(authority): Extension<Arc<Authority>>,
    Extension(visitor): Extension<Visitor>,
    query_result: QueryResult,
    Form(form): Form<ConsentForm>,
) -> Response {
    let page_context = server.page_context_for(visitor);
    let request = match AuthorizationRequest::of(&authority, query_result) {
        Ok(request) => request,
        Err(error) => return error_page(page_context, error),
    };
    if form.decision == Decision::Reject {
        return request.redirect_to_client(&server, "error", "access_denied").into_response();
    }
    let mut tiers = request.offered_tiers(&server);
    tiers.retain(|tier| match tier {
        Tier::Read => true,
        Tier::Write => form.write.is_some(),
        Tier::Commit => form.commit.is_some(),
        Tier::External => form.external.is_some(),
    });
    // A box that is shown ticked and cannot be changed is not sent with the form.
    let asks_in_inbox = form.inbox.is_some() || server.tenants.always_ask_in_inbox();
    let choices = GrantChoices { tiers, asks_in_inbox, language: visitor.language };
    let (owner, token) = match server.check_token(visitor, &form.token).await {
        Ok(checked) => checked,
        Err(rejection) => return request.page(&server, page_context, &choices, Some(rejection)),
    };

    let now = Timestamp::now();
    let mut grant = Grant {
        id: random_hex::<8>(),
        account: owner.account,
        client_hash: sha256_hex(&request.query.client_id),
        client_name: format!("{} ({})", request.client.name(), request.host()),
        choices,
        audience: authority.resource.clone(),
        sealed_token: Vec::new(),
        created: now,
        renewed: now,
    };
    grant.sealed_token = authority.key.seal(&grant.purpose(), token.expose().as_bytes());
    let cookie = server.begin_session(owner, token, Some(grant.id.clone()));
    let code = authority.codes.add(grant, &request.query.redirect_uri, &request.query.code_challenge);
    ([cookie], request.redirect_to_client(&server, "code", &code)).into_response()
}

/// Shows the error on our own page. Anyone can register a redirect URI, so redirecting would let them use this server
/// to send users to any site.
fn error_page(page_context: PageContext, OAuthError(code, cause): OAuthError) -> Response {
    // The protocol's descriptions exist only in English, so a German page shows just the code.
    let cause = say!(page_context.language, "{code}: {cause}", "Fehlercode: {code}");
    render(StatusCode::BAD_REQUEST, &ErrorView { page_context, cause })
}

impl AuthorizationRequest {
    fn of(authority: &Authority, query_result: QueryResult) -> Result<Self, OAuthError> {
        let Query(mut query) =
            query_result.map_err(|_| OAuthError("invalid_request", "A parameter is repeated or malformed."))?;
        let client = OAuthClient::with_id(authority, &query.client_id)?;
        if query.redirect_uri.is_empty()
            && let Some(only) = client.only_redirect()
        {
            query.redirect_uri.clone_from(only);
        }
        let redirect = client
            .redirect(&query.redirect_uri)
            .ok_or(OAuthError("invalid_request", "The redirect_uri is not one that this client registered."))?;
        if query.response_type != "code" {
            return Err(OAuthError("unsupported_response_type", "Only `code` is supported."));
        }
        if query.code_challenge_method != "S256" || query.code_challenge.len() != CHALLENGE_LENGTH {
            return Err(OAuthError("invalid_request", "PKCE with S256 is required."));
        }
        authority.check_resource(query.resource.as_deref())?;
        Ok(Self { query, client, redirect })
    }

    fn host(&self) -> &str {
        self.redirect.host_str().unwrap_or_default()
    }

    fn offered_tiers(&self, server: &ServerState) -> BTreeSet<Tier> {
        within_scope(server.tenants.grantable_tiers(), &self.query.scope)
    }

    fn page(
        &self,
        server: &ServerState,
        page_context: PageContext,
        chosen: &GrantChoices,
        rejection: Option<TokenRejection>,
    ) -> Response {
        let choice = |tier| TierChoice {
            tier,
            text: describe_tier(tier, page_context.language),
            ticked: chosen.tiers.contains(&tier),
        };
        let (offered, is_fixed) = (self.offered_tiers(server), server.tenants.always_ask_in_inbox());
        let status = rejection.as_ref().map_or(StatusCode::OK, |rejection| rejection.status);
        let view = ConsentView {
            page_context,
            client: self.client.name(),
            host: self.host(),
            redirect: self.redirect.as_str(),
            is_local: is_loopback(&self.redirect),
            inbox: (offered.len() > 1).then_some(InboxChoice { ticked: chosen.asks_in_inbox || is_fixed, is_fixed }),
            choices: offered.into_iter().map(choice).collect(),
            problem: rejection.map(|rejection| rejection.problem),
        };
        ([(header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY)], render(status, &view)).into_response()
    }

    fn redirect_to_client(&self, server: &ServerState, name: &str, value: &str) -> Redirect {
        let mut address = self.redirect.clone();
        let state = self.query.state.as_deref().map(|state| ("state", state));
        address.query_pairs_mut().append_pair(name, value).append_pair("iss", &server.origin).extend_pairs(state);
        Redirect::to(address.as_str())
    }
}

impl TierChoice {
    fn is_fixed(&self) -> bool {
        self.tier == Tier::Read
    }
}

fn describe_tier(tier: Tier, language: Language) -> &'static str {
    match tier {
        Tier::Read => language.pick("Read all of your books", "Ihre ganze Buchhaltung lesen"),
        Tier::Write => language.pick(
            "Create and change drafts, contacts and parts, without asking each time",
            "Entwürfe, Kontakte und Artikel anlegen und ändern, ohne jedes Mal zu fragen",
        ),
        Tier::Commit => language.pick(
            "Finalize, book, cancel and delete, each after your approval",
            "Abschließen, buchen, stornieren und löschen, jeweils nach Ihrer Freigabe",
        ),
        Tier::External => {
            language.pick("Send e-mails, each after your approval", "E-Mails senden, jeweils nach Ihrer Freigabe")
        }
    }
}
