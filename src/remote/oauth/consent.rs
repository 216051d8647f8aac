//! The page on which a user lets a client into their books.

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

use super::clients::Client;
use super::{Authority, Refusal};
use crate::digest::{random_hex, sha256_hex};
use crate::language::Language;
use crate::loopback::is_loopback;
use crate::pages::PageContext;
use crate::pages::respond::render;
use crate::pages::ticket::Decision;
use crate::remote::Hub;
use crate::remote::gate::Visitor;
use crate::remote::grants::Grant;
use crate::remote::token_check::Rejection;
use crate::tier::Tier;

/// Without `form-action`, which browsers also hold against the redirect to the client.
const POLICY: &str = "default-src 'none'; style-src 'self'; frame-ancestors 'none'; base-uri 'none'";
const CHALLENGE_LENGTH: usize = 43;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    response_type: String,
    client_id: String,
    redirect_uri: String,
    code_challenge: String,
    code_challenge_method: String,
    resource: Option<String>,
    state: Option<String>,
}

#[derive(Deserialize)]
pub struct Answered {
    decision: Decision,
    #[serde(default)]
    token: String,
    write: Option<String>,
    commit: Option<String>,
    external: Option<String>,
}

/// A request that is in order.
struct Request {
    asked: Asked,
    client: Client,
    redirect: Url,
}

#[derive(Template)]
#[template(path = "remote/consent.html", config = "src/pages/askama.toml")]
struct View<'a> {
    frame: PageContext,
    client: &'a str,
    host: &'a str,
    redirect: &'a str,
    is_local: bool,
    choices: Vec<Choice>,
    problem: Option<String>,
}

struct Choice {
    tier: Tier,
    text: &'static str,
    ticked: bool,
}

#[derive(Template)]
#[template(path = "remote/refusal.html", config = "src/pages/askama.toml")]
struct RefusalView {
    frame: PageContext,
    cause: String,
}

type Sent = Result<Query<Asked>, QueryRejection>;

pub async fn show(
    State(hub): State<Arc<Hub>>,
    Extension(authority): Extension<Arc<Authority>>,
    sent: Sent,
) -> Response {
    match Request::of(&authority, sent) {
        Ok(request) => request.page(&hub, &BTreeSet::from([Tier::Read]), None),
        Err(refusal) => refused(&hub, refusal),
    }
}

pub async fn decide(
    State(hub): State<Arc<Hub>>,
    Extension(authority): Extension<Arc<Authority>>,
    Extension(visitor): Extension<Visitor>,
    sent: Sent,
    Form(answer): Form<Answered>,
) -> Response {
    let request = match Request::of(&authority, sent) {
        Ok(request) => request,
        Err(refusal) => return refused(&hub, refusal),
    };
    if answer.decision == Decision::Reject {
        return request.back_to_client(&hub, "error", "access_denied").into_response();
    }
    let mut tiers = hub.tenants.ceiling();
    tiers.retain(|tier| match tier {
        Tier::Read => true,
        Tier::Write => answer.write.is_some(),
        Tier::Commit => answer.commit.is_some(),
        Tier::External => answer.external.is_some(),
    });
    let (user, token) = match hub.check_token(visitor, &answer.token).await {
        Ok(checked) => checked,
        Err(rejection) => return request.page(&hub, &tiers, Some(rejection)),
    };

    let now = Timestamp::now();
    let mut grant = Grant {
        id: random_hex::<8>(),
        account: user.account,
        client_hash: sha256_hex(&request.asked.client_id),
        client_name: format!("{} ({})", request.client.name(), request.host()),
        tiers,
        audience: authority.resource.clone(),
        sealed_token: Vec::new(),
        created: now,
        renewed: now,
    };
    grant.sealed_token = authority.key.seal(&grant.purpose(), token.expose().as_bytes());
    let code = authority.codes.add(grant, &request.asked.redirect_uri, &request.asked.code_challenge);
    ([hub.begin_session(user, token)], request.back_to_client(&hub, "code", &code)).into_response()
}

/// On our own page: anyone can register an address, so a redirect would lend them our name.
fn refused(hub: &Hub, Refusal(code, cause): Refusal) -> Response {
    render(StatusCode::BAD_REQUEST, &RefusalView { frame: hub.frame, cause: format!("{code}: {cause}") })
}

impl Request {
    fn of(authority: &Authority, sent: Sent) -> Result<Self, Refusal> {
        let Query(mut asked) = sent.map_err(|_| Refusal("invalid_request", "A parameter is repeated or malformed."))?;
        let client = Client::with_id(authority, &asked.client_id)?;
        if let Some(only) = client.only_redirect().filter(|_| asked.redirect_uri.is_empty()) {
            asked.redirect_uri.clone_from(only);
        }
        let redirect = client
            .redirect(&asked.redirect_uri)
            .ok_or(Refusal("invalid_request", "The redirect_uri is not one that this client registered."))?;
        if asked.response_type != "code" {
            return Err(Refusal("unsupported_response_type", "Only `code` is supported."));
        }
        if asked.code_challenge_method != "S256" || asked.code_challenge.len() != CHALLENGE_LENGTH {
            return Err(Refusal("invalid_request", "PKCE with S256 is required."));
        }
        authority.check_resource(asked.resource.as_deref())?;
        Ok(Self { asked, client, redirect })
    }

    fn host(&self) -> &str {
        self.redirect.host_str().unwrap_or_default()
    }

    fn page(&self, hub: &Hub, ticked: &BTreeSet<Tier>, rejection: Option<Rejection>) -> Response {
        let choice = |tier| Choice { tier, text: explained(tier, hub.frame.language), ticked: ticked.contains(&tier) };
        let status = rejection.as_ref().map_or(StatusCode::OK, |rejection| rejection.status);
        let view = View {
            frame: hub.frame,
            client: self.client.name(),
            host: self.host(),
            redirect: self.redirect.as_str(),
            is_local: is_loopback(&self.redirect),
            choices: hub.tenants.ceiling().into_iter().map(choice).collect(),
            problem: rejection.map(|rejection| rejection.problem),
        };
        ([(header::CONTENT_SECURITY_POLICY, POLICY)], render(status, &view)).into_response()
    }

    fn back_to_client(&self, hub: &Hub, name: &str, value: &str) -> Redirect {
        let mut address = self.redirect.clone();
        let state = self.asked.state.as_deref().map(|state| ("state", state));
        address.query_pairs_mut().append_pair(name, value).append_pair("iss", &hub.origin).extend_pairs(state);
        Redirect::to(address.as_str())
    }
}

impl Choice {
    fn is_fixed(&self) -> bool {
        self.tier == Tier::Read
    }
}

fn explained(tier: Tier, language: Language) -> &'static str {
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
