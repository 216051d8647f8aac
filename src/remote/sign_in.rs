//! Browser sessions. They take a sevDesk token, which no MCP client ever gets.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use askama::Template;
use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::post;
use axum::{Extension, Form, Router};
use serde::Deserialize;

use super::gate::Visitor;
use super::{Access, Hub};
use crate::books::{ReferenceId, text};
use crate::digest::{random_hex, sha256_hex};
use crate::error::ErrorKind;
use crate::language::say;
use crate::pages::respond::render;
use crate::pages::{Frame, not_a_token, not_accepted};
use crate::sevdesk::{Reader, Token};
use crate::sync::lock;

const LIFE: Duration = Duration::from_secs(8 * 3600);
const MOST_FOR_AN_ACCOUNT: usize = 100;
const INBOX: &str = "/approvals";

/// By the hash of their cookie.
#[derive(Default)]
pub struct Sessions(Mutex<HashMap<String, (Instant, SignedIn)>>);

#[derive(Clone)]
pub struct SignedIn {
    pub account: ReferenceId,
    pub company: String,
}

/// Why a token opens nothing, in the user's language.
pub struct Rejection {
    pub status: StatusCode,
    pub problem: String,
}

#[derive(Template)]
#[template(path = "remote/sign_in.html", config = "src/pages/askama.toml")]
struct View<'a> {
    frame: Frame,
    next: &'a str,
    problem: Option<String>,
}

#[derive(Deserialize)]
struct Submitted {
    token: String,
    #[serde(default)]
    next: String,
}

pub fn routes() -> Router<Arc<Hub>> {
    Router::new()
        .route("/sign-in", post(sign_in).get(|| async { Redirect::to(INBOX) }))
        .route("/sign-out", post(sign_out))
}

impl FromRequestParts<Arc<Hub>> for SignedIn {
    type Rejection = Response;

    async fn from_request_parts(request: &mut Parts, hub: &Arc<Hub>) -> Result<Self, Response> {
        let session = hub.session_key(&request.headers).and_then(|key| lock(&hub.sessions.0).get(&key).cloned());
        let current = session.filter(|(began, _)| began.elapsed() < LIFE).map(|(_, user)| user);
        let form = || View { frame: hub.frame, next: own_page(request.uri.path()), problem: None };
        current.ok_or_else(|| render(StatusCode::UNAUTHORIZED, &form()))
    }
}

/// Signing in never leads anywhere else.
fn own_page(path: &str) -> &str {
    let is_own = ["/approvals/", "/uploads/", "/downloads/"]
        .iter()
        .any(|start| path.strip_prefix(start).is_some_and(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit())));
    if is_own { path } else { INBOX }
}

async fn sign_in(
    State(hub): State<Arc<Hub>>,
    Extension(visitor): Extension<Visitor>,
    Form(form): Form<Submitted>,
) -> Response {
    let next = own_page(&form.next);
    match hub.check_token(visitor, &form.token).await {
        Ok((user, _)) => ([hub.begin_session(user)], Redirect::to(next)).into_response(),
        Err(Rejection { status, problem }) => render(status, &View { frame: hub.frame, next, problem: Some(problem) }),
    }
}

async fn sign_out(State(hub): State<Arc<Hub>>, headers: HeaderMap) -> Response {
    hub.session_key(&headers).and_then(|key| lock(&hub.sessions.0).remove(&key));
    ([hub.cookie("", Duration::ZERO)], Redirect::to(INBOX)).into_response()
}

impl Hub {
    /// The prefix keeps a neighbouring subdomain from setting it.
    fn cookie_name(&self) -> &'static str {
        if self.has_tls() { "__Host-sevdesk-mcp" } else { "sevdesk-mcp" }
    }

    /// `Lax`, because links in a chat come from another site.
    fn cookie(&self, value: &str, life: Duration) -> (HeaderName, String) {
        let (name, seconds, secure) =
            (self.cookie_name(), life.as_secs(), if self.has_tls() { "; Secure" } else { "" });
        (header::SET_COOKIE, format!("{name}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}"))
    }

    fn session_key(&self, headers: &HeaderMap) -> Option<String> {
        let cookies = headers
            .get_all(header::COOKIE)
            .iter()
            .filter_map(|line| line.to_str().ok())
            .flat_map(|line| line.split(';'));
        cookies
            .filter_map(|cookie| cookie.trim().split_once('='))
            .find(|(name, _)| *name == self.cookie_name())
            .map(|(_, value)| sha256_hex(value))
    }

    pub fn begin_session(&self, user: SignedIn) -> (HeaderName, String) {
        let mut sessions = lock(&self.sessions.0);
        let mut own: Vec<Instant> =
            sessions.values().filter(|(_, other)| other.account == user.account).map(|(began, _)| *began).collect();
        own.sort();
        let too_old = own.len().checked_sub(MOST_FOR_AN_ACCOUNT).map(|place| own[place]);
        sessions.retain(|_, (began, other)| {
            began.elapsed() < LIFE && (other.account != user.account || Some(*began) > too_old)
        });
        let secret = random_hex::<32>();
        sessions.insert(sha256_hex(&secret), (Instant::now(), user));
        self.cookie(&secret, LIFE)
    }

    /// An attempt counts as failed until it succeeds, so that many at once cannot pass the limit.
    pub async fn check_token(&self, visitor: Visitor, pasted: &str) -> Result<(SignedIn, Token), Rejection> {
        let (language, limits) = (self.frame.language, &self.limits);
        let refuse = |problem| Rejection { status: StatusCode::FORBIDDEN, problem };
        let token = Token::parse(pasted)
            .ok()
            .filter(|token| !self.is_for_clients(token))
            .ok_or_else(|| refuse(not_a_token(language)))?;
        if !(limits.failed_sign_ins.take(&visitor) && limits.all_failed_sign_ins.take(&())) {
            let problem = say!(
                language,
                "Too many attempts have failed. Try again in 15 minutes.",
                "Zu viele Versuche sind fehlgeschlagen. Versuchen Sie es in 15 Minuten erneut."
            );
            return Err(Rejection { status: StatusCode::TOO_MANY_REQUESTS, problem });
        }
        let forgive = || {
            limits.failed_sign_ins.give_back(&visitor);
            limits.all_failed_sign_ins.give_back(&());
        };
        let company =
            Reader::with_token(&self.strangers, token.clone(), String::new()).company().await.map_err(|error| {
                if matches!(error.kind, ErrorKind::Network | ErrorKind::Timeout) {
                    forgive();
                }
                refuse(not_accepted(language, &error))
            })?;
        let account = company.id;
        let is_welcome = match &self.access {
            Access::Own { tenant, .. } => tenant.account().await.is_ok_and(|own| own == account),
            Access::OAuth(authority) => authority.welcomes(account),
        };
        if !is_welcome {
            return Err(refuse(say!(
                language,
                "This sevDesk account may not use this server. Its operator can add it by its id, {account}.",
                "Dieses sevDesk-Konto darf diesen Server nicht nutzen. Der Betreiber kann es mit seiner ID {account} freischalten."
            )));
        }
        forgive();
        Ok((SignedIn { account, company: text::one_line(&company.name, 120) }, token))
    }

    /// What an MCP client holds is never sent to sevDesk, and never signs in.
    fn is_for_clients(&self, token: &Token) -> bool {
        match &self.access {
            Access::Own { secret_hash, .. } => *secret_hash == Some(sha256_hex(token.expose())),
            Access::OAuth(_) => token.expose().starts_with(super::grants::TOKEN_PREFIX),
        }
    }
}
