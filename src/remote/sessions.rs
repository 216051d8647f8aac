//! Keeps the sessions of signed-in browsers, and remembers why each has ended.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::{Instant, timeout};

use super::errand::Errand;
use super::token_check::TokenOwner;
use crate::guard::audit::GrantEnd;
use crate::language::Language;
use crate::sevdesk::{Reader, Token};
use crate::sync::lock;

pub const SESSION_LIFETIME: Duration = Duration::from_secs(8 * 3600);
const TOKEN_CHECK_INTERVAL: Duration = Duration::from_secs(60);
/// sevDesk usually answers in a third of this.
const TOKEN_CHECK_PATIENCE: Duration = Duration::from_secs(1);
/// Approve waits for a check that is under way, so one that hangs must leave it time for a request of its own.
const TOKEN_CHECK_TIMEOUT: Duration = Duration::from_secs(6);
const MAX_SESSIONS_PER_ACCOUNT: usize = 100;
const MAX_REMEMBERED_ENDS: usize = 5000;

#[derive(Default)]
pub struct Sessions(Mutex<SessionsByKey>);

/// A key is the hash of a cookie.
#[derive(Default)]
struct SessionsByKey {
    open: HashMap<String, Arc<Session>>,
    /// Oldest first. An ended session keeps nothing else, so that its token leaves the memory.
    ended: VecDeque<(String, SessionEnd)>,
}

pub struct Session {
    pub owner: TokenOwner,
    pub sevdesk: Reader,
    /// How often the operator had signed the account out when the session began.
    pub sign_outs: Option<i64>,
    /// The grant on whose consent page it began.
    grant: Option<String>,
    began: Instant,
    last_check: Mutex<Instant>,
    check: Errand,
}

#[derive(Clone, Copy)]
pub enum SessionEnd {
    /// A browser drops the cookie both when it expires and on signing out, so the two look the same.
    Lapsed,
    Displaced,
    ByOperator,
    WithGrant(GrantEnd),
    TokenRejected,
    Unknown,
}

impl Sessions {
    pub fn add(&self, key: String, session: Session) {
        let mut sessions = lock(&self.0);
        let of_account = || sessions.open.values().filter(|other| other.owner.account == session.owner.account);
        if of_account().count() >= MAX_SESSIONS_PER_ACCOUNT
            && let Some(oldest) = of_account().min_by_key(|other| other.began).cloned()
        {
            sessions.end(SessionEnd::Displaced, |_, other| std::ptr::eq(other, &*oldest));
        }
        sessions.open.insert(key, Arc::new(session));
    }

    pub fn find(&self, key: &str) -> Result<Arc<Session>, SessionEnd> {
        let sessions = lock(&self.0);
        sessions.open.get(key).cloned().ok_or_else(|| {
            sessions.ended.iter().find(|(ended, _)| ended == key).map_or(SessionEnd::Unknown, |(_, why)| *why)
        })
    }

    pub fn end(&self, key: &str, why: SessionEnd) {
        lock(&self.0).end(why, |other, _| other == key);
    }

    /// Ends the session that began on the grant's consent page, and those that its user opened by signing in. One that
    /// began with another grant stays, since a client revokes its old grant after its user has connected again.
    pub fn end_with_grant(&self, grant: &str, token: &Token, reason: GrantEnd) {
        let fingerprint = token.fingerprint();
        lock(&self.0).end(SessionEnd::WithGrant(reason), |_, session| match &session.grant {
            Some(own) if !matches!(reason, GrantEnd::TokenRejected) => own == grant,
            _ => session.sevdesk.token_fingerprint() == fingerprint,
        });
    }

    pub fn end_expired(&self) {
        lock(&self.0).end(SessionEnd::Lapsed, |_, session| session.began.elapsed() >= SESSION_LIFETIME);
    }
}

impl SessionsByKey {
    fn end(&mut self, why: SessionEnd, ends: impl Fn(&str, &Session) -> bool) {
        self.ended.extend(self.open.extract_if(|key, session| ends(key, session)).map(|(key, _)| (key, why)));
        self.ended.drain(..self.ended.len().saturating_sub(MAX_REMEMBERED_ENDS));
    }
}

impl Session {
    pub fn new(owner: TokenOwner, sevdesk: Reader, grant: Option<String>, sign_outs: Option<i64>) -> Self {
        let began = Instant::now();
        Self { owner, sevdesk, sign_outs, grant, began, last_check: Mutex::new(began), check: Errand::default() }
    }

    /// Tries the token now and then, so that replacing it in sevDesk, as after losing a phone, ends its sessions.
    pub async fn check_token_if_due(&self) {
        {
            let mut last_check = lock(&self.last_check);
            if last_check.elapsed() > TOKEN_CHECK_INTERVAL {
                let (sevdesk, now) = (self.sevdesk.clone(), Instant::now());
                *last_check = now;
                let check = async move { drop(timeout(TOKEN_CHECK_TIMEOUT, sevdesk.confirm_token(now)).await) };
                self.check.start(TOKEN_CHECK_PATIENCE, check);
            }
        }
        self.check.wait().await;
    }
}

impl SessionEnd {
    pub fn sentence(self, language: Language) -> &'static str {
        let (english, german) = match self {
            Self::Lapsed => (
                "A sign-in ends after eight hours, or when you sign out.",
                "Eine Anmeldung endet nach acht Stunden oder wenn Sie sich abmelden.",
            ),
            Self::Displaced => (
                "Too many browsers were signed in to your account.",
                "Bei Ihrem Konto waren zu viele Browser angemeldet.",
            ),
            Self::ByOperator => (
                "The server's operator has ended a connection to your account.",
                "Der Betreiber des Servers hat eine Verbindung zu Ihrem Konto beendet.",
            ),
            Self::WithGrant(GrantEnd::RevokedByClient) => (
                "The program that you had connected has ended its connection.",
                "Das Programm, das Sie verbunden hatten, hat seine Verbindung beendet.",
            ),
            Self::WithGrant(GrantEnd::RefreshTokenReused | GrantEnd::CodeReused) => (
                "A program's connection was ended, because someone else may have used its access key.",
                "Die Verbindung eines Programms wurde beendet, weil vielleicht jemand anderes seinen Zugangsschlüssel \
                 benutzt hat.",
            ),
            Self::TokenRejected | Self::WithGrant(GrantEnd::TokenRejected) => (
                "sevDesk no longer accepts the token that you signed in with.",
                "sevDesk akzeptiert den Token nicht mehr, mit dem Sie sich angemeldet haben.",
            ),
            Self::Unknown => (
                "The server no longer knows your sign-in, as happens when it restarts.",
                "Der Server kennt Ihre Anmeldung nicht mehr, etwa nach einem Neustart.",
            ),
        };
        language.pick(english, german)
    }
}

#[cfg(test)]
mod tests {
    use axum::http::StatusCode;

    use super::*;
    use crate::books::ReferenceId;
    use crate::sevdesk::{Connection, Transport};

    #[tokio::test]
    async fn a_check_that_is_due_finds_a_rejection_even_after_the_page_has_stopped_waiting() {
        let listener = crate::pages::listen().await.expect("a port");
        let base_url = format!("http://{}", listener.local_addr().expect("an address")).parse().expect("a URL");
        let may_answer = tokio_util::sync::CancellationToken::new();
        let held = may_answer.clone();
        let reject = async move || {
            held.cancelled().await;
            StatusCode::UNAUTHORIZED
        };
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(reject)).into_future());
        let connection = Connection { base_url, requests_per_second: 9, timeout: Duration::from_secs(60), proxy: None };
        let token = Token::parse("a").expect("a token");
        let sevdesk = Reader::with_token(&Transport::new(connection).into(), token, String::new());
        let session = Session::new(TokenOwner { account: ReferenceId(1), company: String::new() }, sevdesk, None, None);

        session.check_token_if_due().await;
        assert!(!session.check.is_running());
        *lock(&session.last_check) -= TOKEN_CHECK_INTERVAL * 2;
        session.check_token_if_due().await;
        assert!(session.check.is_running());
        may_answer.cancel();
        while session.check.is_running() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        assert!(session.sevdesk.was_rejected());
    }
}
