//! Signing in and out. It takes a sevDesk token, which no MCP client ever gets, so a client cannot approve its own
//! requests.

use std::sync::Arc;
use std::time::Duration;

use askama::Template;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Form, Router};
use serde::Deserialize;

use super::sessions::{SESSION_LIFETIME, Session, SessionEnd};
use super::token_check::{TokenOwner, TokenRejection};
use super::visitor::Visitor;
use super::{Access, ServerState};
use crate::books::ReferenceId;
use crate::digest::{random_hex, sha256_hex};
use crate::pages::PageContext;
use crate::pages::respond::render;
use crate::sevdesk::{Reader, Token};

const INBOX_PATH: &str = "/approvals";

#[derive(Template)]
#[template(path = "remote/download.html", config = "src/pages/askama.toml")]
struct DownloadView<'a> {
    page_context: PageContext,
    link: &'a str,
}

#[derive(Template)]
#[template(path = "remote/sign_in.html", config = "src/pages/askama.toml")]
pub struct SignInView<'a> {
    pub page_context: PageContext,
    pub next: &'a str,
    /// Why the browser's session has ended, if it had one.
    pub why: Option<&'static str>,
    /// Whether this page answers a button, which then had no effect.
    pub was_click: bool,
    pub problem: Option<String>,
}

impl<'a> SignInView<'a> {
    pub fn new(page_context: PageContext, next: &'a str) -> Self {
        Self { page_context, next, why: None, was_click: false, problem: None }
    }
}

#[derive(Deserialize)]
struct SignInForm {
    token: String,
    #[serde(default)]
    next: String,
}

#[derive(Deserialize)]
struct SwitchQuery {
    next: Option<String>,
}

pub fn routes() -> Router<Arc<ServerState>> {
    Router::new().route("/sign-in", get(offer_switch).post(sign_in)).route("/sign-out", post(sign_out))
}

/// Returns `path` if it is one of our pages and the inbox otherwise, so that signing in never leads to another site.
pub fn safe_next_page(path: &str) -> &str {
    let is_own = ["/approvals/", "/uploads/", "/downloads/"]
        .iter()
        .any(|start| path.strip_prefix(start).is_some_and(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit())));
    if is_own { path } else { INBOX_PATH }
}

/// Shows the form even to a browser that is signed in, if the link says where to go on.
async fn offer_switch(Extension(page_context): Extension<PageContext>, Query(query): Query<SwitchQuery>) -> Response {
    match query.next {
        Some(next) => render(StatusCode::OK, &SignInView::new(page_context, safe_next_page(&next))),
        None => Redirect::to(INBOX_PATH).into_response(),
    }
}

async fn sign_in(
    State(server): State<Arc<ServerState>>,
    Extension(visitor): Extension<Visitor>,
    Form(form): Form<SignInForm>,
) -> Response {
    let (page_context, next) = (server.page_context_for(visitor), safe_next_page(&form.next));
    let cookie = match server.check_token(visitor, &form.token).await {
        Ok((owner, token)) => server.begin_session(owner, token, None),
        Err(TokenRejection { status, problem }) => {
            return render(status, &SignInView { problem: Some(problem), ..SignInView::new(page_context, next) });
        }
    };
    // Redirecting to a download would leave the sign-in form on the screen, so a page starts the download.
    if next.starts_with("/downloads/") {
        ([cookie], render(StatusCode::OK, &DownloadView { page_context, link: next })).into_response()
    } else {
        ([cookie], Redirect::to(next)).into_response()
    }
}

async fn sign_out(State(server): State<Arc<ServerState>>, headers: HeaderMap) -> Response {
    if let Some(key) = server.session_key(&headers) {
        server.sessions.end(&key, SessionEnd::Lapsed);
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

    pub fn session_key(&self, headers: &HeaderMap) -> Option<String> {
        let cookies = headers
            .get_all(header::COOKIE)
            .iter()
            .filter_map(|line| line.to_str().ok())
            .flat_map(|line| line.split(';'));
        cookies
            .filter_map(|cookie| cookie.trim().split_once('='))
            .find(|(name, value)| *name == self.cookie_name() && !value.is_empty())
            .map(|(_, value)| sha256_hex(value))
    }

    /// `grant` is the grant on whose consent page the token was entered.
    pub fn begin_session(&self, owner: TokenOwner, token: Token, grant: Option<String>) -> (HeaderName, String) {
        let (secret, sign_outs) = (random_hex::<32>(), self.sign_outs(owner.account));
        let sevdesk = Reader::with_token(&self.sign_in_transport.with_own_queue().into(), token, String::new());
        self.sessions.add(sha256_hex(&secret), Session::new(owner, sevdesk, grant, sign_outs));
        self.cookie(&secret, SESSION_LIFETIME)
    }

    pub fn sign_outs(&self, account: ReferenceId) -> Option<i64> {
        match &self.access {
            Access::Operator { .. } => Some(0),
            Access::OAuth(authority) => authority.sign_outs(account),
        }
    }
}
