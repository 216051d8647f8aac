//! Browser sessions. They take a sevDesk token, which no MCP client ever gets.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use askama::Template;
use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, Method, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::post;
use axum::{Extension, Form, Router};
use serde::Deserialize;

use super::gate::Visitor;
use super::token_check::Rejection;
use super::{Access, Hub};
use crate::books::ReferenceId;
use crate::digest::{random_hex, sha256_hex};
use crate::pages::PageContext;
use crate::pages::respond::render;
use crate::sevdesk::{Reader, Token};
use crate::sync::lock;

const LIFE: Duration = Duration::from_secs(8 * 3600);
const CHECK_EVERY: Duration = Duration::from_secs(60);
const MOST_FOR_AN_ACCOUNT: usize = 100;
const INBOX: &str = "/approvals";

/// By the hash of their cookie.
#[derive(Default)]
pub struct Sessions(Mutex<HashMap<String, Arc<Session>>>);

struct Session {
    user: SignedIn,
    sevdesk: Reader,
    began: Instant,
    checked: Mutex<Instant>,
    sign_outs: Option<i64>,
}

impl Sessions {
    pub fn forget_expired(&self) {
        lock(&self.0).retain(|_, session| session.began.elapsed() < LIFE);
    }
}

#[derive(Clone)]
pub struct SignedIn {
    pub account: ReferenceId,
    pub company: String,
}

#[derive(Template)]
#[template(path = "remote/download.html", config = "src/pages/askama.toml")]
struct Download<'a> {
    frame: PageContext,
    link: &'a str,
}

#[derive(Template)]
#[template(path = "remote/sign_in.html", config = "src/pages/askama.toml")]
struct View<'a> {
    frame: PageContext,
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
        match session {
            Some(session) if hub.is_current(&session, request.method == Method::POST).await => Ok(session.user.clone()),
            _ => Err(render(
                StatusCode::UNAUTHORIZED,
                &View { frame: hub.frame, next: own_page(request.uri.path()), problem: None },
            )),
        }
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
        // A download alone would leave the form on the screen.
        Ok((user, token)) if next.starts_with("/downloads/") => {
            ([hub.begin_session(user, token)], render(StatusCode::OK, &Download { frame: hub.frame, link: next }))
                .into_response()
        }
        Ok((user, token)) => ([hub.begin_session(user, token)], Redirect::to(next)).into_response(),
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

    pub fn begin_session(&self, user: SignedIn, token: Token) -> (HeaderName, String) {
        let (now, account, secret) = (Instant::now(), user.account, random_hex::<32>());
        let sevdesk = Reader::with_token(&self.strangers, token, String::new());
        let session =
            Session { user, sevdesk, began: now, checked: Mutex::new(now), sign_outs: self.sign_outs(account) };
        let mut sessions = lock(&self.sessions.0);
        let own = || sessions.iter().filter(|(_, other)| other.user.account == account);
        let oldest = own().min_by_key(|(_, other)| other.began).filter(|_| own().count() >= MOST_FOR_AN_ACCOUNT);
        if let Some(key) = oldest.map(|(key, _)| key.clone()) {
            sessions.remove(&key);
        }
        sessions.insert(sha256_hex(&secret), Arc::new(session));
        self.cookie(&secret, LIFE)
    }

    fn sign_outs(&self, account: ReferenceId) -> Option<i64> {
        match &self.access {
            Access::Own { .. } => Some(0),
            Access::OAuth(authority) => authority.sign_outs(account),
        }
    }

    /// A token that was replaced in sevDesk, as after a lost phone, ends its sessions.
    async fn is_current(&self, session: &Session, is_a_change: bool) -> bool {
        let is_due = is_a_change || lock(&session.checked).elapsed() > CHECK_EVERY;
        if is_due && session.sevdesk.system_version().await.is_ok() {
            *lock(&session.checked) = Instant::now();
        }
        let stands = session.sign_outs.is_some() && session.sign_outs == self.sign_outs(session.user.account);
        stands && session.began.elapsed() < LIFE && !session.sevdesk.was_rejected()
    }
}
