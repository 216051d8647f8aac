//! Tokens in the operating system's keychain.

mod supply;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use keyring_core::Entry;
use keyring_core::api::CredentialStoreApi;
use tokio::sync::oneshot;

pub use supply::{SecondToken, supply};

use crate::books::text;
use crate::digest::random_hex;
use crate::sevdesk::Token;
use crate::{private_file, settings};

const SERVICE: &str = "sevdesk-mcp";
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, thiserror::Error)]
pub enum KeychainError {
    #[error("The system keychain is not available ({0}).")]
    Unavailable(String),
    #[error("The system keychain is locked or refused access ({0}). Unlock it and try again.")]
    Locked(String),
    #[error(
        "The system keychain did not answer. Look for a dialog that asks for permission or a password, answer it, and try again."
    )]
    Blocked,
    #[error("The keychain entry {0}. Store the token again.")]
    Damaged(&'static str),
}

type Outcome<T> = Result<T, KeychainError>;

pub async fn read(label: &str) -> Outcome<Option<Token>> {
    finish(&mut start_reading(label)).await
}

pub async fn store(label: &str, token: Token) -> Outcome<()> {
    finish(&mut start(label, move |entry| {
        entry.set_password(token.expose()).map(|()| announce_change()).map_err(explain)
    }))
    .await
}

/// False if there was nothing to delete.
pub async fn delete(label: &str) -> Outcome<bool> {
    let delete = |entry: &Entry| match entry.delete_credential() {
        Err(keyring_core::Error::NoEntry) => Ok(false),
        result => result.map(|()| announce_change()).map(|()| true).map_err(explain),
    };
    finish(&mut start(label, delete)).await
}

fn start_reading(label: &str) -> oneshot::Receiver<Outcome<Option<Token>>> {
    start(label, |entry| match entry.get_password() {
        Ok(text) => Token::parse(&text).map(Some).map_err(KeychainError::Damaged),
        Err(keyring_core::Error::NoEntry) => Ok(None),
        Err(error) => Err(explain(error)),
    })
}

/// Keychain calls block for as long as a dialog is open. A plain thread can be left behind.
fn start<T: Send + 'static>(
    label: &str,
    work: impl FnOnce(&Entry) -> Outcome<T> + Send + 'static,
) -> oneshot::Receiver<Outcome<T>> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let (sender, receiver) = oneshot::channel();
    let label = label.to_owned();
    std::thread::spawn(move || {
        let _turn = crate::sync::lock(&ONE_AT_A_TIME);
        // Whoever gave up waiting was told that nothing happened.
        if !sender.is_closed() {
            let _ = sender.send(entry(&label).and_then(|entry| work(&entry)));
        }
    });
    receiver
}

async fn finish<T>(receiver: &mut oneshot::Receiver<Outcome<T>>) -> Outcome<T> {
    let answer = tokio::time::timeout(PATIENCE, receiver).await.map_err(|_| KeychainError::Blocked)?;
    answer.unwrap_or_else(|_| Err(KeychainError::Unavailable("its library failed".to_owned())))
}

/// The store is opened anew each time, so that a keychain that starts late is still found.
fn entry(label: &str) -> Outcome<Entry> {
    #[cfg(target_os = "macos")]
    let store = apple_native_keyring_store::keychain::Store::new();
    #[cfg(windows)]
    let store = windows_native_keyring_store::Store::new();
    #[cfg(all(unix, not(target_os = "macos")))]
    let store = zbus_secret_service_keyring_store::Store::new();
    // Windows would otherwise copy the token to every computer that the user signs in to.
    let stay_here = cfg!(windows).then(|| HashMap::from([("persistence", "Local")]));
    let entry = store.and_then(|store| store.build(SERVICE, label, stay_here.as_ref()));
    entry.map_err(|error| KeychainError::Unavailable(text::one_line(&error.to_string(), 200)))
}

fn explain(error: keyring_core::Error) -> KeychainError {
    match error {
        keyring_core::Error::BadEncoding(_) => KeychainError::Damaged("is not text"),
        keyring_core::Error::Ambiguous(_) => KeychainError::Damaged("exists more than once"),
        keyring_core::Error::NoStorageAccess(cause) => KeychainError::Locked(text::one_line(&cause.to_string(), 200)),
        other => KeychainError::Unavailable(text::one_line(&other.to_string(), 200)),
    }
}

/// Running servers remember their token, since each read can raise a dialog. This file changes
/// with the keychain, and tells them to read again.
fn change_mark_file() -> Option<PathBuf> {
    Some(settings::data_dir()?.join("keychain-changed"))
}

fn change_mark() -> Option<Vec<u8>> {
    std::fs::read(change_mark_file()?).ok()
}

fn announce_change() {
    if let Some(Err(error)) = change_mark_file().map(|file| private_file::replace(&file, random_hex::<8>().as_bytes()))
    {
        tracing::warn!(kind = %error.kind(), "running servers could not be told of the changed token");
    }
}
