//! Browser sessions. Signing in takes a sevDesk token, which no MCP client ever gets, so a client
//! cannot approve its own requests.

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

use super::token_check::{SignedInUser, TokenRejection};
use super::visitor::Visitor;
use super::{Access, ServerState};
use crate::books::ReferenceId;
use crate::digest::{random_hex, sha256_hex};
use crate::pages::PageContext;
use crate::pages::respond::render;
use crate::sevdesk::{Reader, Token};
use crate::sync::lock;

const SESSION_LIFETIME: Duration = Duration::from_secs(8 * 3600);
const TOKEN_CHECK_INTERVAL: Duration = Duration::from_secs(60);
const MAX_SESSIONS_PER_ACCOUNT: usize = 100;
const INBOX_PATH: &str = "/approvals";

/// The sessions, by the hash of their cookie.
#[derive(Default)]
pub struct Sessions(Mutex<HashMap<String, Arc<Session>>>);

struct Session {
    user: SignedInUser,
    sevdesk: Reader,
    began: Instant,
    last_checked: Mutex<Instant>,
    sign_outs: Option<i64>,
}

impl Sessions {
    pub fn forget_expired(&self) {
        lock(&self.0).retain(|_, session| session.began.elapsed() < SESSION_LIFETIME);
    }
}

#[derive(Template)]
#[template(path = "remote/download.html", config = "src/pages/askama.toml")]
struct DownloadView<'a> {
    page_context: PageContext,
    link: &'a str,
}

#[derive(Template)]
#[template(path = "remote/sign_in.html", config = "src/pages/askama.toml")]
struct SignInView<'a> {
    page_context: PageContext,
    next: &'a str,
    problem: Option<String>,
}

#[derive(Deserialize)]
struct SignInForm {
    token: String,
    #[serde(default)]
    next: String,
}

pub fn routes() -> Router<Arc<ServerState>> {
    Router::new()
        .route("/sign-in", post(sign_in).get(|| async { Redirect::to(INBOX_PATH) }))
        .route("/sign-out", post(sign_out))
}

impl FromRequestParts<Arc<ServerState>> for SignedInUser {
    type Rejection = Response;

    async fn from_request_parts(request: &mut Parts, server: &Arc<ServerState>) -> Result<Self, Response> {
        let session = server.session_key(&request.headers).and_then(|key| lock(&server.sessions.0).get(&key).cloned());
        match session {
            Some(session) if server.is_current(&session, request.method == Method::POST).await => {
                Ok(session.user.clone())
            }
            _ => Err(render(
                StatusCode::UNAUTHORIZED,
                &SignInView {
                    page_context: server.page_context,
                    next: safe_next_page(request.uri.path()),
                    problem: None,
                },
            )),
        }
    }
}

/// Returns `path` if it is one of our pages and the inbox otherwise, so that signing in never leads to another site.
fn safe_next_page(path: &str) -> &str {
    let is_own = ["/approvals/", "/uploads/", "/downloads/"]
        .iter()
        .any(|start| path.strip_prefix(start).is_some_and(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit())));
    if is_own { path } else { INBOX_PATH }
}

async fn sign_in(
    State(server): State<Arc<ServerState>>,
    Extension(visitor): Extension<Visitor>,
    Form(form): Form<SignInForm>,
) -> Response {
    let next = safe_next_page(&form.next);
    match server.check_token(visitor, &form.token).await {
        // Redirecting to a download would leave the sign-in form on the screen, so a page starts the download.
        Ok((user, token)) if next.starts_with("/downloads/") => (
            [server.begin_session(user, token)],
            render(StatusCode::OK, &DownloadView { page_context: server.page_context, link: next }),
        )
            .into_response(),
        Ok((user, token)) => ([server.begin_session(user, token)], Redirect::to(next)).into_response(),
        Err(TokenRejection { status, problem }) => {
            render(status, &SignInView { page_context: server.page_context, next, problem: Some(problem) })
        }
    }
}

async fn sign_out(State(server): State<Arc<ServerState>>, headers: HeaderMap) -> Response {
    if let Some(key) = server.session_key(&headers) {
        lock(&server.sessions.0).remove(&key);
    }
    ([server.cookie("", Duration::ZERO)], Redirect::to(INBOX_PATH)).into_response()
}

impl ServerState {
    /// The prefix `__Host-` keeps a neighbouring subdomain from setting the cookie.
    fn cookie_name(&self) -> &'static str {
        if self.has_tls() { "__Host-sevdesk-mcp" } else { "sevdesk-mcp" }
    }

    /// The cookie is `SameSite=Lax` and not `Strict`, because links in a chat come from another site.
    fn cookie(&self, value: &str, lifetime: Duration) -> (HeaderName, String) {
        let (name, seconds, secure) =
            (self.cookie_name(), lifetime.as_secs(), if self.has_tls() { "; Secure" } else { "" });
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

    pub fn begin_session(&self, user: SignedInUser, token: Token) -> (HeaderName, String) {
        let (now, account, secret) = (Instant::now(), user.account, random_hex::<32>());
        let sevdesk = Reader::with_token(&self.sign_in_transport, token, String::new());
        let session =
            Session { user, sevdesk, began: now, last_checked: Mutex::new(now), sign_outs: self.sign_outs(account) };
        let mut sessions = lock(&self.sessions.0);
        let of_account = || sessions.iter().filter(|(_, other)| other.user.account == account);
        if of_account().count() >= MAX_SESSIONS_PER_ACCOUNT
            && let Some(key) = of_account().min_by_key(|(_, other)| other.began).map(|(key, _)| key.clone())
        {
            sessions.remove(&key);
        }
        sessions.insert(sha256_hex(&secret), Arc::new(session));
        self.cookie(&secret, SESSION_LIFETIME)
    }

    fn sign_outs(&self, account: ReferenceId) -> Option<i64> {
        match &self.access {
            Access::Operator { .. } => Some(0),
            Access::OAuth(authority) => authority.sign_outs(account),
        }
    }

    /// Whether the session is still valid. Replacing the token in sevDesk, as after losing a phone, ends its sessions.
    async fn is_current(&self, session: &Session, is_a_change: bool) -> bool {
        let is_due = is_a_change || lock(&session.last_checked).elapsed() > TOKEN_CHECK_INTERVAL;
        if is_due && session.sevdesk.system_version().await.is_ok() {
            *lock(&session.last_checked) = Instant::now();
        }
        let is_not_signed_out =
            session.sign_outs.is_some() && session.sign_outs == self.sign_outs(session.user.account);
        is_not_signed_out && session.began.elapsed() < SESSION_LIFETIME && !session.sevdesk.was_rejected()
    }
}
