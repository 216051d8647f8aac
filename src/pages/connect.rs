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

use super::loopback::Loopback;
use super::respond;
use super::{PageContext, browser};
use crate::books::text;
use crate::digest::random_hex;
use crate::error::{Error, ErrorKind, Result};
use crate::keychain::{self, KeychainError};
use crate::language::{Language, say};
use crate::settings::Setting;
use crate::settings::definitions::API_TOKEN;
use crate::sevdesk::{Client, Token};
use crate::sync::lock;

/// Long enough to sign in to sevDesk and find the token.
const LIFE: Duration = Duration::from_secs(30 * 60);

pub struct ConnectPage {
    shared: Arc<Shared>,
    server: OnceCell<Loopback>,
    open_browser: bool,
}

struct Shared {
    frame: PageContext,
    client: Arc<Client>,
    in_extension: bool,
    visit: Mutex<Option<Visit>>,
    /// Hashes of tokens that sevDesk rejected. It blocks those that keep failing.
    rejected: Mutex<HashSet<String>>,
    changed: Notify,
}

/// The one link that is valid. It ends with the first change, so that it cannot undo it later.
#[derive(Clone)]
struct Visit {
    secret: String,
    expires: Timestamp,
    label: String,
    has_token: bool,
    outcome: Option<Outcome>,
}

#[derive(Clone)]
enum Outcome {
    Connected { company: String },
    Removed,
}

#[derive(Deserialize)]
struct Submitted {
    #[serde(default)]
    token: String,
    action: Option<String>,
}

#[derive(Template)]
#[template(path = "connect.html", config = "src/pages/askama.toml")]
struct View {
    frame: PageContext,
    has_token: bool,
    outcome: Option<Outcome>,
    problem: Option<String>,
}

impl ConnectPage {
    pub fn new(frame: PageContext, client: Arc<Client>, in_extension: bool, open_browser: bool) -> Self {
        let shared = Shared {
            frame,
            client,
            in_extension,
            visit: Mutex::default(),
            rejected: Mutex::default(),
            changed: Notify::new(),
        };
        Self { shared: Arc::new(shared), server: OnceCell::new(), open_browser }
    }

    /// True if a browser took the link.
    pub async fn open(&self, label: &str, has_token: bool) -> Result<bool> {
        let routes =
            Router::new().route("/connect/{secret}", get(show).post(submit)).with_state(Arc::clone(&self.shared));
        let server = self.server.get_or_try_init(|| Loopback::start(routes, self.shared.frame)).await?;
        let secret = {
            let mut visit = lock(&self.shared.visit);
            // A tab that the user is still filling in stays good when the model calls again.
            let secret = visit
                .take()
                .filter(|visit| visit.outcome.is_none() && visit.is_current())
                .map_or_else(random_hex::<24>, |visit| visit.secret);
            *visit = Some(Visit {
                secret: secret.clone(),
                expires: Timestamp::now() + LIFE,
                label: label.to_owned(),
                has_token,
                outcome: None,
            });
            secret
        };
        Ok(browser::show(&format!("{}/connect/{secret}", server.origin), "Connect to sevDesk", self.open_browser).await)
    }

    /// For a terminal, where the page ends with the program. False if nothing was changed in time.
    pub async fn wait_for_change(&self) -> bool {
        tokio::time::timeout(LIFE, self.shared.changed.notified()).await.is_ok()
    }

    pub fn was_opened(&self) -> bool {
        self.server.initialized()
    }
}

impl Visit {
    fn is_current(&self) -> bool {
        Timestamp::now() < self.expires
    }
}

impl Shared {
    fn visit(&self, secret: &str) -> Option<Visit> {
        lock(&self.visit).clone().filter(|visit| visit.secret == secret && visit.is_current())
    }

    fn render(&self, visit: Visit, problem: Option<String>) -> Response {
        let status = if problem.is_some() { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::OK };
        respond::render(
            status,
            &View { frame: self.frame, has_token: visit.has_token, outcome: visit.outcome, problem },
        )
    }

    async fn connect(&self, label: &str, pasted: &str) -> Result<Outcome, String> {
        let language = self.frame.language;
        let token = Token::parse(pasted).map_err(|_| not_a_token(language))?;
        let sevdesk = self.client.reader_for(token.clone(), String::new());
        let fingerprint = sevdesk.token_fingerprint();
        let known_bad = lock(&self.rejected).contains(&fingerprint);
        let checked = if known_bad { Err(Error::auth("")) } else { sevdesk.company().await };
        let company = checked.map_err(|error| {
            if error.kind == ErrorKind::Auth {
                lock(&self.rejected).insert(fingerprint);
            }
            not_accepted(language, &error)
        })?;
        keychain::store(label, token).await.map_err(|error| self.keychain_problem(&error))?;
        self.client.trust_again();
        Ok(Outcome::Connected { company: text::one_line(&company.name, 120) })
    }

    fn keychain_problem(&self, error: &KeychainError) -> String {
        let language = self.frame.language;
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

pub fn not_a_token(language: Language) -> String {
    say!(
        language,
        "That is not a token. It has 32 letters and digits, without spaces.",
        "Das ist kein Token. Er besteht aus 32 Buchstaben und Ziffern, ohne Leerzeichen."
    )
}

pub fn not_accepted(language: Language, error: &Error) -> String {
    match error.kind {
        ErrorKind::Auth => say!(
            language,
            "sevDesk does not accept this token, so it was not stored. Copy it again, all 32 characters.",
            "sevDesk akzeptiert diesen Token nicht. Er wurde nicht gespeichert. Kopieren Sie ihn erneut, mit allen 32 \
             Zeichen.",
        ),
        ErrorKind::Forbidden | ErrorKind::Validation => say!(
            language,
            "sevDesk refuses access with this token, so it was not stored. Check that your plan includes the API.",
            "sevDesk verweigert mit diesem Token den Zugriff. Er wurde nicht gespeichert. Prüfen Sie, ob Ihr Tarif die \
             API enthält.",
        ),
        _ => say!(
            language,
            "sevDesk could not be reached, so the token was neither checked nor stored. Check your internet connection \
             and try again.",
            "sevDesk ist nicht erreichbar. Der Token wurde weder geprüft noch gespeichert. Prüfen Sie Ihre \
             Internetverbindung und versuchen Sie es erneut.",
        ),
    }
}

async fn show(State(shared): State<Arc<Shared>>, Path(secret): Path<String>) -> Response {
    shared.visit(&secret).map_or_else(|| respond::unknown_link(shared.frame), |visit| shared.render(visit, None))
}

async fn submit(
    State(shared): State<Arc<Shared>>,
    Path(secret): Path<String>,
    Form(form): Form<Submitted>,
) -> Response {
    let Some(mut visit) = shared.visit(&secret) else { return respond::unknown_link(shared.frame) };
    if visit.outcome.is_some() {
        return shared.render(visit, None);
    }
    let outcome = if form.action.as_deref() == Some("remove") {
        keychain::delete(&visit.label).await.map(|_| Outcome::Removed).map_err(|error| shared.keychain_problem(&error))
    } else {
        shared.connect(&visit.label, &form.token).await
    };
    tracing::info!(changed = outcome.is_ok(), "the connect page was submitted");
    match outcome {
        Ok(outcome) => {
            visit.outcome = Some(outcome);
            *lock(&shared.visit) = Some(visit.clone());
            shared.changed.notify_one();
            shared.render(visit, None)
        }
        Err(problem) => shared.render(visit, Some(problem)),
    }
}
