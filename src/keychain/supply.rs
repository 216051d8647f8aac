//! Hands the client its token, from wherever the settings say.

use std::io::Read;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use tokio::sync::{Mutex, oneshot};

use super::{KeychainError, Outcome, change_mark, finish, start_reading};
use crate::error::{Error, Result};
use crate::settings::definitions::{API_TOKEN, API_TOKEN_FILE};
use crate::settings::{Settings, TokenSource};
use crate::sevdesk::{FixedToken, Token, TokenSupply};

pub fn supply(settings: &Settings) -> Box<dyn TokenSupply> {
    let field = settings.name_of(&API_TOKEN);
    match &settings.token {
        TokenSource::Given(token) => Box::new(FixedToken {
            token: token.clone(),
            remedy: format!("The user must put a current token into {field}."),
        }),
        TokenSource::File(path) => Box::new(TokenFile(path.clone())),
        TokenSource::Unusable(cause) => Box::new(NoToken(cause.clone())),
        TokenSource::Keychain(label) => {
            let in_a_terminal = if settings.in_extension {
                String::new()
            } else {
                format!(" (in a terminal: `sevdesk-mcp token set {label}`)")
            };
            Box::new(KeychainToken {
                label: label.clone(),
                how_to_store: format!(
                    "Call sevdesk_connect, which lets the user enter it on a page{in_a_terminal}. Never ask for it in the chat."
                ),
                way_out: format!("Without a keychain, the user can put the token into {field}."),
                state: Mutex::default(),
                stale: AtomicBool::new(false),
            })
        }
    }
}

struct NoToken(String);

#[async_trait]
impl TokenSupply for NoToken {
    async fn token(&self) -> Result<Token> {
        Err(Error::auth(self.remedy()))
    }

    fn remedy(&self) -> String {
        self.0.clone()
    }
}

struct TokenFile(PathBuf);

#[async_trait]
impl TokenSupply for TokenFile {
    async fn token(&self) -> Result<Token> {
        let failure =
            |cause: &str| Error::auth(format!("The token file {} {cause}. {}", self.0.display(), self.remedy()));
        let mut text = String::new();
        std::fs::File::open(&self.0)
            .and_then(|file| file.take(4096).read_to_string(&mut text))
            .map_err(|error| failure(&format!("cannot be read ({error})")))?;
        Token::parse(&text).map_err(failure)
    }

    fn remedy(&self) -> String {
        format!("The user must save a current token, as plain UTF-8 text, in the file that {API_TOKEN_FILE} names.")
    }
}

struct KeychainToken {
    label: String,
    how_to_store: String,
    way_out: String,
    state: Mutex<Remembered>,
    stale: AtomicBool,
}

#[derive(Default)]
struct Remembered {
    token: Option<Token>,
    mark: Option<Vec<u8>>,
    /// A read that is waiting behind a dialog. The next call takes its answer and raises no second one.
    reading: Option<oneshot::Receiver<Outcome<Option<Token>>>>,
}

#[async_trait]
impl TokenSupply for KeychainToken {
    async fn token(&self) -> Result<Token> {
        let mut state = self.state.lock().await;
        let mark = change_mark();
        if self.stale.swap(false, Ordering::SeqCst) || mark != state.mark {
            *state = Remembered { mark, ..Remembered::default() };
        }
        if state.token.is_none() {
            let answer = finish(state.reading.get_or_insert_with(|| start_reading(&self.label))).await;
            if !matches!(answer, Err(KeychainError::Blocked)) {
                state.reading = None;
            }
            state.token = answer.map_err(|error| {
                Error::auth(format!("No sevDesk token could be read. {error} {} {}", self.how_to_store, self.way_out))
            })?;
        }
        state.token.clone().ok_or_else(|| {
            Error::auth(format!("sevDesk is not connected: there is no API token yet. {}", self.how_to_store))
        })
    }

    fn remedy(&self) -> String {
        format!("A current token is needed. {}", self.how_to_store)
    }

    fn forget(&self) {
        self.stale.store(true, Ordering::SeqCst);
    }
}

/// The token for binding writes. It is never remembered.
pub struct SecondToken(pub String);

#[async_trait]
impl TokenSupply for SecondToken {
    async fn token(&self) -> Result<Token> {
        let failure =
            |cause: String| Error::auth(format!("The second token could not be read. {cause} {}", self.remedy()));
        super::read(&self.0)
            .await
            .map_err(|error| failure(error.to_string()))?
            .ok_or_else(|| failure("Its keychain entry does not exist.".to_owned()))
    }

    fn remedy(&self) -> String {
        format!("The user can store the second token with `sevdesk-mcp token set {}`.", self.0)
    }
}
