//! Finds the session behind a request for a page, and says what is wrong if there is none.

use std::sync::Arc;
use std::time::Duration;

use askama::Template;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use axum::response::Response;
use tokio::time::Instant;

use super::sessions::{Session, SessionEnd};
use super::sign_in::{SignInView, safe_next_page};
use super::{Access, ServerState};
use crate::books::ReferenceId;
use crate::pages::PageContext;
use crate::pages::respond::render;

const CONFIRMATION_TIMEOUT: Duration = Duration::from_secs(10);

/// A request by a browser that is signed in. That is enough to look and to say no. Anything more needs `confirm`.
pub struct SignedInUser {
    pub account: ReferenceId,
    pub company: String,
    pub page_context: PageContext,
    /// Whether the server has other accounts to sign in to.
    pub can_switch: bool,
    session: Arc<Session>,
    request: PageRequest,
}

struct PageRequest {
    server: Arc<ServerState>,
    page_context: PageContext,
    session_key: Option<String>,
    /// The page that was asked for, or the one whose button was pressed.
    page: String,
    is_click: bool,
}

#[derive(Template)]
#[template(path = "remote/unknown_link.html", config = "src/pages/askama.toml")]
struct UnknownLinkView<'a> {
    page_context: PageContext,
    company: &'a str,
    can_switch: bool,
    next: &'a str,
    was_click: bool,
}

#[derive(Template)]
#[template(path = "remote/unconfirmed.html", config = "src/pages/askama.toml")]
struct UnconfirmedView<'a> {
    page_context: PageContext,
    next: &'a str,
    was_click: bool,
}

impl FromRequestParts<Arc<ServerState>> for SignedInUser {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<ServerState>) -> Result<Self, Response> {
        let request = PageRequest {
            server: Arc::clone(server),
            page_context: parts.extensions.get().copied().unwrap_or(server.page_context),
            session_key: server.session_key(&parts.headers),
            page: safe_next_page(parts.uri.path().trim_end_matches("/remove")).to_owned(),
            is_click: parts.method == Method::POST,
        };
        if let Ok(session) = request.session() {
            session.check_token_if_due().await;
        }
        let session = request.session().map_err(|why| request.sign_in_page(why))?;
        Ok(Self {
            account: session.owner.account,
            company: session.owner.company.clone(),
            page_context: request.page_context,
            can_switch: matches!(server.access, Access::OAuth(_)),
            session,
            request,
        })
    }
}

impl SignedInUser {
    /// Has sevDesk confirm that the token is valid right now. The error is the page that says why it is not.
    pub async fn confirm(&self) -> Result<(), Response> {
        self.confirm_since(Instant::now()).await
    }

    /// Like `confirm`, but content with any confirmation after `since`.
    pub async fn confirm_since(&self, since: Instant) -> Result<(), Response> {
        let confirmation = self.session.sevdesk.confirm_token(since);
        let is_confirmed = matches!(tokio::time::timeout(CONFIRMATION_TIMEOUT, confirmation).await, Ok(Ok(())));
        let PageRequest { page_context, ref page, is_click, .. } = self.request;
        match self.request.session() {
            Err(why) => Err(self.request.sign_in_page(why)),
            Ok(_) if is_confirmed => Ok(()),
            Ok(_) => Err(render(
                StatusCode::SERVICE_UNAVAILABLE,
                &UnconfirmedView { page_context, next: page, was_click: is_click },
            )),
        }
    }

    /// Keeps a later refusal from saying that nothing was saved.
    pub fn note_that_click_had_effect(&mut self) {
        self.request.is_click = false;
    }

    /// The page is the same for a link of another account as for one that does not exist.
    pub fn unknown_link(&self) -> Response {
        let view = UnknownLinkView {
            page_context: self.page_context,
            company: &self.company,
            can_switch: self.can_switch,
            next: &self.request.page,
            was_click: self.request.is_click,
        };
        render(StatusCode::NOT_FOUND, &view)
    }
}

impl PageRequest {
    fn session(&self) -> Result<Arc<Session>, SessionEnd> {
        let (server, key) = (&self.server, self.session_key.as_ref().ok_or(SessionEnd::Lapsed)?);
        let session = server.sessions.find(key)?;
        let (then, now) = session.sign_outs.zip(server.sign_outs(session.owner.account)).ok_or(SessionEnd::Unknown)?;
        let why = if then != now {
            SessionEnd::ByOperator
        } else if session.sevdesk.was_rejected() {
            SessionEnd::TokenRejected
        } else {
            return Ok(session);
        };
        server.sessions.end(key, why);
        Err(why)
    }

    fn sign_in_page(&self, why: SessionEnd) -> Response {
        let had_session = self.is_click || self.session_key.is_some();
        let view = SignInView {
            why: had_session.then(|| why.sentence(self.page_context.language)),
            was_click: self.is_click,
            ..SignInView::new(self.page_context, &self.page)
        };
        render(StatusCode::UNAUTHORIZED, &view)
    }
}
