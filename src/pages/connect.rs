//! The page on which the user hands over their token, so that it never passes through the model.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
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

use super::browser;
use super::context::PageContext;
use super::local_server::LocalServer;
use super::respond;
use super::token_problems::{not_a_token, not_accepted};
use crate::books::text;
use crate::digest::random_hex;
use crate::error::{Error, ErrorKind, Result};
use crate::keychain::{self, KeychainError};
use crate::language::say;
use crate::settings::Setting;
use crate::settings::definitions::API_TOKEN;
use crate::sevdesk::{Client, Token};
use crate::sync::lock;

/// This is long enough to sign in to sevDesk and find the token.
const LINK_LIFETIME: Duration = Duration::from_secs(30 * 60);

pub struct ConnectPage {
    state: Arc<ConnectState>,
    server: OnceCell<LocalServer>,
    open_browser: bool,
}

struct ConnectState {
    page_context: PageContext,
    client: Arc<Client>,
    in_extension: bool,
    link: Mutex<Option<ConnectLink>>,
    /// The hashes of tokens that sevDesk rejected. They are not sent again, because sevDesk blocks
    /// tokens that keep failing.
    rejected: Mutex<HashSet<String>>,
    changed: Notify,
}

/// The only link that is valid. It works for one change, so that it cannot be used to undo that change later.
#[derive(Clone)]
struct ConnectLink {
    secret: String,
    expires: Timestamp,
    label: String,
    has_token: bool,
    outcome: Option<TokenChange>,
}

#[derive(Clone)]
enum TokenChange {
    Connected { company: String },
    Removed,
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
}

impl ConnectPage {
    pub fn new(page_context: PageContext, client: Arc<Client>, in_extension: bool, open_browser: bool) -> Self {
        let state = ConnectState {
            page_context,
            client,
            in_extension,
            link: Mutex::default(),
            rejected: Mutex::default(),
            changed: Notify::new(),
        };
        Self { state: Arc::new(state), server: OnceCell::new(), open_browser }
    }

    /// Serves the page, and returns true if a browser opened it.
    pub async fn open(&self, label: &str, has_token: bool) -> Result<bool> {
        let routes =
            Router::new().route("/connect/{secret}", get(show).post(submit)).with_state(Arc::clone(&self.state));
        let server = self.server.get_or_try_init(|| LocalServer::start(routes, self.state.page_context)).await?;
        let secret = {
            let mut link = lock(&self.state.link);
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
                has_token,
                outcome: None,
            });
            secret
        };
        Ok(browser::show(&format!("{}/connect/{secret}", server.origin), "Connect to sevDesk", self.open_browser).await)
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
}

impl ConnectState {
    fn link(&self, secret: &str) -> Option<ConnectLink> {
        lock(&self.link).clone().filter(|link| link.secret == secret && link.is_current())
    }

    fn render(&self, link: ConnectLink, problem: Option<String>) -> Response {
        let status = if problem.is_some() { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::OK };
        respond::render(
            status,
            &ConnectView { page_context: self.page_context, has_token: link.has_token, outcome: link.outcome, problem },
        )
    }

    async fn connect(&self, label: &str, pasted: &str) -> Result<TokenChange, String> {
        let language = self.page_context.language;
        let token = Token::parse(pasted).map_err(|_| not_a_token(language))?;
        let sevdesk = self.client.reader_for(token.clone(), String::new());
        let fingerprint = sevdesk.token_fingerprint();
        let was_rejected = lock(&self.rejected).contains(&fingerprint);
        let checked = if was_rejected { Err(Error::auth("")) } else { sevdesk.company().await };
        let company = checked.map_err(|error| {
            if error.kind == ErrorKind::Auth {
                lock(&self.rejected).insert(fingerprint);
            }
            not_accepted(language, &error)
        })?;
        keychain::store(label, token).await.map_err(|error| self.keychain_problem(&error))?;
        self.client.trust_again();
        Ok(TokenChange::Connected { company: text::one_line(&company.name, 120) })
    }

    fn keychain_problem(&self, error: &KeychainError) -> String {
        let language = self.page_context.language;
        let field = API_TOKEN.label(self.in_extension);
        match error {
            KeychainError::Blocked => say!(
                language,
                "Your keychain did not answer. Look for a window that asks for permission or a password, answer it, \
                 and try again.",
                "Ihr Schlüsselbund antwortet nicht. Suchen Sie ein Fenster, das nach Erlaubnis oder Passwort fragt, \
                 beantworten Sie es und versuchen Sie es erneut.",
            ),
            _ => say!(
                language,
                "Your keychain is locked or not available, so nothing was changed. Unlock it and try again, or put the \
                 token into the setting “{field}”.",
                "Ihr Schlüsselbund ist gesperrt oder nicht verfügbar, deshalb wurde nichts geändert. Entsperren Sie \
                 ihn und versuchen Sie es erneut, oder tragen Sie den Token in die Einstellung „{field}“ ein.",
            ),
        }
    }
}

async fn show(State(state): State<Arc<ConnectState>>, Path(secret): Path<String>) -> Response {
    state.link(&secret).map_or_else(|| respond::unknown_link(state.page_context), |link| state.render(link, None))
}

async fn submit(
    State(state): State<Arc<ConnectState>>,
    Path(secret): Path<String>,
    Form(form): Form<ConnectForm>,
) -> Response {
    let Some(mut link) = state.link(&secret) else { return respond::unknown_link(state.page_context) };
    if link.outcome.is_some() {
        return state.render(link, None);
    }
    let outcome = if form.action.as_deref() == Some("remove") {
        keychain::delete(&link.label)
            .await
            .map(|_| TokenChange::Removed)
            .map_err(|error| state.keychain_problem(&error))
    } else {
        state.connect(&link.label, &form.token).await
    };
    tracing::info!(changed = outcome.is_ok(), "the connect page was submitted");
    match outcome {
        Ok(outcome) => {
            link.outcome = Some(outcome);
            *lock(&state.link) = Some(link.clone());
            state.changed.notify_one();
            state.render(link, None)
        }
        Err(problem) => state.render(link, Some(problem)),
    }
}
