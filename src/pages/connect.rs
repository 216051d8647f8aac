//! The page on which the user hands over their token, so that it never passes through the model.

use std::sync::Arc;
use std::time::Duration;

use askama::Template;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::get;
use axum::{Form, Router};
use jiff::Timestamp;
use serde::Deserialize;
use tokio::sync::{Notify, OnceCell};
use tokio::time::Instant;

use super::browser::Tab;
use super::context::PageContext;
use super::local_server::LocalServer;
use super::rejected_tokens::RejectedTokens;
use super::respond;
use super::token_problems::{keychain_problem, not_a_token, not_accepted, rejected_too_often};
use crate::books::text;
use crate::digest::random_hex;
use crate::error::{ErrorKind, Result};
use crate::keychain::{self, KeychainError};
use crate::sevdesk::{Client, Token};

/// This is long enough to sign in to sevDesk and find the token.
const LINK_LIFETIME: Duration = Duration::from_secs(30 * 60);
/// How long the call waits to learn whether the browser has started.
const LAUNCH_TIMEOUT: Duration = Duration::from_secs(10);

pub struct ConnectPage {
    state: Arc<ConnectState>,
    server: OnceCell<LocalServer>,
    open_browser: bool,
}

struct ConnectState {
    page_context: PageContext,
    client: Arc<Client>,
    in_extension: bool,
    /// The lock is held while a form is handled, so that two tabs cannot both use the link.
    link: tokio::sync::Mutex<Option<ConnectLink>>,
    rejected: RejectedTokens,
    changed: Notify,
}

/// The only link that is valid. It works for one change, so that it cannot be used to undo that change later.
struct ConnectLink {
    secret: String,
    expires: Timestamp,
    label: String,
    tab: Arc<Tab>,
    has_token: bool,
    /// The keychain's change mark at the time that `has_token` and `outcome` tell of.
    change_mark: Option<Vec<u8>>,
    outcome: Option<TokenChange>,
}

#[derive(Clone)]
enum TokenChange {
    Connected {
        company: String,
    },
    Removed,
    /// The link was used, and the keychain has been changed some other way since.
    Overtaken,
}

#[derive(Deserialize)]
struct ConnectForm {
    #[serde(default)]
    token: String,
    action: Option<String>,
}

#[derive(Template)]
#[template(path = "connect.html", config = "src/pages/askama.toml")]
struct ConnectView {
    page_context: PageContext,
    has_token: bool,
    outcome: Option<TokenChange>,
    problem: Option<String>,
    /// A form was sent after the link had been used.
    came_too_late: bool,
}

impl ConnectPage {
    pub fn new(page_context: PageContext, client: Arc<Client>, in_extension: bool, open_browser: bool) -> Self {
        let state = ConnectState {
            page_context,
            client,
            in_extension,
            link: tokio::sync::Mutex::default(),
            rejected: RejectedTokens::default(),
            changed: Notify::new(),
        };
        Self { state: Arc::new(state), server: OnceCell::new(), open_browser }
    }

    /// Serves the page, and returns a sentence that tells the model where the user finds it.
    pub async fn open(&self, label: &str, has_token: bool) -> Result<String> {
        let routes =
            Router::new().route("/connect/{secret}", get(show).post(submit)).with_state(Arc::clone(&self.state));
        let server = self.server.get_or_try_init(|| LocalServer::start(routes, self.state.page_context)).await?;
        let tab = Arc::<Tab>::default();
        let mut link = self.state.link.lock().await;
        // The secret is reused, so that a tab which the user is still filling in stays valid
        // when the model calls again.
        let secret = match link.take() {
            Some(earlier) if earlier.outcome.is_none() && earlier.is_current() => earlier.secret,
            _ => random_hex::<24>(),
        };
        *link = Some(ConnectLink {
            secret: secret.clone(),
            expires: Timestamp::now() + LINK_LIFETIME,
            label: label.to_owned(),
            tab: Arc::clone(&tab),
            has_token,
            change_mark: keychain::change_mark(),
            outcome: None,
        });
        drop(link);
        tab.open(format!("{}/connect/{secret}", server.origin), "Connect to sevDesk".to_owned(), self.open_browser);
        tab.wait_for_launch(Instant::now() + LAUNCH_TIMEOUT).await;
        Ok(tab.whereabouts("sevdesk_connect"))
    }

    /// Waits until the token was stored or removed, and returns false if that did not happen in time. A terminal
    /// command needs this, because the page ends with the program.
    pub async fn wait_for_change(&self) -> bool {
        tokio::time::timeout(LINK_LIFETIME, self.state.changed.notified()).await.is_ok()
    }

    pub fn was_opened(&self) -> bool {
        self.server.initialized()
    }
}

impl ConnectLink {
    fn is_current(&self) -> bool {
        Timestamp::now() < self.expires
    }

    /// Notices a change that another server or the command line has made.
    async fn catch_up(&mut self) -> Result<(), KeychainError> {
        let change_mark = keychain::change_mark();
        if change_mark != self.change_mark {
            self.outcome = self.outcome.as_ref().map(|_| TokenChange::Overtaken);
            self.has_token = match keychain::read(&self.label).await {
                Err(KeychainError::Damaged(_)) => true,
                token => token?.is_some(),
            };
            self.change_mark = change_mark;
        }
        Ok(())
    }
}

impl ConnectState {
    async fn respond(&self, secret: &str, form: Option<ConnectForm>) -> Response {
        let mut link = self.link.lock().await;
        let Some(link) = link.as_mut().filter(|link| link.secret == secret && link.is_current()) else {
            return respond::unknown_link(self.page_context);
        };
        link.tab.note_visit();
        let came_too_late = form.is_some() && link.outcome.is_some();
        let problem = match (link.catch_up().await, form) {
            (Err(error), _) => Some(self.keychain_problem(&error)),
            (Ok(()), Some(form)) if !came_too_late => self.apply(link, &form).await.err(),
            (Ok(()), _) => None,
        };
        let status = if problem.is_some() { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::OK };
        let (page_context, has_token, outcome) = (self.page_context, link.has_token, link.outcome.clone());
        respond::render(status, &ConnectView { page_context, has_token, outcome, problem, came_too_late })
    }

    async fn apply(&self, link: &mut ConnectLink, form: &ConnectForm) -> Result<(), String> {
        let outcome = if form.action.as_deref() == Some("remove") {
            let removal = keychain::delete(&link.label).await;
            removal.map(|_| TokenChange::Removed).map_err(|error| self.keychain_problem(&error))
        } else {
            self.connect(&link.label, &form.token).await
        };
        tracing::info!(changed = outcome.is_ok(), "the connect page was submitted");
        (link.outcome, link.change_mark) = (Some(outcome?), keychain::change_mark());
        self.changed.notify_one();
        Ok(())
    }

    async fn connect(&self, label: &str, pasted: &str) -> Result<TokenChange, String> {
        let language = self.page_context.language;
        let token = Token::parse(pasted).ok().filter(Token::has_sevdesks_form).ok_or_else(|| not_a_token(language))?;
        if self.rejected.must_wait(&token) {
            return Err(rejected_too_often(language));
        }
        let company = self.client.reader_for(token.clone(), String::new()).company().await.map_err(|error| {
            if error.kind == ErrorKind::Auth {
                self.rejected.add(&token);
            }
            not_accepted(language, &error)
        })?;
        keychain::store(label, token).await.map_err(|error| self.keychain_problem(&error))?;
        self.client.trust_again();
        Ok(TokenChange::Connected { company: text::one_line(&company.name, 120) })
    }

    fn keychain_problem(&self, error: &KeychainError) -> String {
        keychain_problem(self.page_context.language, error, self.in_extension)
    }
}

async fn show(State(state): State<Arc<ConnectState>>, Path(secret): Path<String>) -> Response {
    state.respond(&secret, None).await
}

async fn submit(
    State(state): State<Arc<ConnectState>>,
    Path(secret): Path<String>,
    Form(form): Form<ConnectForm>,
) -> Response {
    state.respond(&secret, Some(form)).await
}
