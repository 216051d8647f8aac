//! Supplies the sevDesk client with its token, from the source that the settings name.

use std::io::Read;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use tokio::sync::{Mutex, oneshot};

use super::change_marker;
use super::store::{self, KeychainError, KeychainResult, start_reading, wait_for_result};
use crate::error::{Error, Result};
use crate::settings::definitions::{API_TOKEN, API_TOKEN_FILE};
use crate::settings::{Settings, TokenSource};
use crate::sevdesk::{FixedToken, Token, TokenSupply};

pub fn token_supply(settings: &Settings) -> Box<dyn TokenSupply> {
    let field = settings.name_of(&API_TOKEN);
    match &settings.token {
        TokenSource::Given(token) => Box::new(FixedToken {
            token: token.clone(),
            how_to_fix: format!("The user must put a current token into {field}."),
        }),
        TokenSource::File(path) => Box::new(TokenFile(path.clone())),
        TokenSource::Unusable(cause) => Box::new(UnusableToken(cause.clone())),
        TokenSource::Keychain(label) => {
            let in_a_terminal = if settings.in_extension {
                String::new()
            } else {
                format!(" (in a terminal: `sevdesk-mcp token set {label}`)")
            };
            Box::new(KeychainToken {
                label: label.clone(),
                how_to_store: format!(
                    "Call sevdesk_connect, which lets the user enter it on a page{in_a_terminal}. Never ask for it in \
                     the chat."
                ),
                without_keychain: format!("Without a keychain, the user can put the token into {field}."),
                state: Mutex::default(),
                is_stale: AtomicBool::new(false),
            })
        }
    }
}

struct UnusableToken(String);

#[async_trait]
impl TokenSupply for UnusableToken {
    async fn token(&self) -> Result<Token> {
        Err(Error::auth(self.how_to_fix()))
    }

    fn how_to_fix(&self) -> String {
        self.0.clone()
    }
}

struct TokenFile(PathBuf);

#[async_trait]
impl TokenSupply for TokenFile {
    async fn token(&self) -> Result<Token> {
        let failure =
            |cause: &str| Error::auth(format!("The token file {} {cause}. {}", self.0.display(), self.how_to_fix()));
        let mut text = String::new();
        std::fs::File::open(&self.0)
            .and_then(|file| file.take(4096).read_to_string(&mut text))
            .map_err(|error| failure(&format!("cannot be read ({error})")))?;
        Token::parse(&text).map_err(failure)
    }

    fn how_to_fix(&self) -> String {
        format!("The user must save a current token, as plain UTF-8 text, in the file that {API_TOKEN_FILE} names.")
    }
}

struct KeychainToken {
    label: String,
    how_to_store: String,
    without_keychain: String,
    state: Mutex<CachedToken>,
    is_stale: AtomicBool,
}

#[derive(Default)]
struct CachedToken {
    token: Option<Token>,
    /// The content of the change marker when the token was read.
    marker: Option<Vec<u8>>,
    /// A read that waits for the user to answer a dialog. The next call waits for it too, and opens no second dialog.
    reading: Option<oneshot::Receiver<KeychainResult<Option<Token>>>>,
}

#[async_trait]
impl TokenSupply for KeychainToken {
    async fn token(&self) -> Result<Token> {
        let mut state = self.state.lock().await;
        let marker = change_marker::read();
        if self.is_stale.swap(false, Ordering::SeqCst) || marker != state.marker {
            *state = CachedToken { marker, ..CachedToken::default() };
        }
        if state.token.is_none() {
            let answer = wait_for_result(state.reading.get_or_insert_with(|| start_reading(&self.label))).await;
            if !matches!(answer, Err(KeychainError::Blocked)) {
                state.reading = None;
            }
            state.token = answer.map_err(|error| {
                Error::auth(format!(
                    "No sevDesk token could be read. {error} {} {}",
                    self.how_to_store, self.without_keychain
                ))
            })?;
        }
        state.token.clone().ok_or_else(|| {
            Error::auth(format!("sevDesk is not connected: there is no API token yet. {}", self.how_to_store))
        })
    }

    fn how_to_fix(&self) -> String {
        format!("A current token is needed. {}", self.how_to_store)
    }

    fn forget(&self) {
        self.is_stale.store(true, Ordering::SeqCst);
    }

    fn storage_mark(&self) -> Option<Vec<u8>> {
        change_marker::read()
    }
}

/// Supplies the token for binding writes from the keychain entry with this label. It is read anew for every use.
pub struct SecondToken(pub String);

#[async_trait]
impl TokenSupply for SecondToken {
    async fn token(&self) -> Result<Token> {
        let failure =
            |cause: String| Error::auth(format!("The second token could not be read. {cause} {}", self.how_to_fix()));
        store::read(&self.0)
            .await
            .map_err(|error| failure(error.to_string()))?
            .ok_or_else(|| failure("Its keychain entry does not exist.".to_owned()))
    }

    fn how_to_fix(&self) -> String {
        format!("The user can store the second token with `sevdesk-mcp token set {}`.", self.0)
    }
}
