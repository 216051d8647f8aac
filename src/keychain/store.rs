//! Reads, stores and deletes tokens in the operating system's keychain.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use keyring_core::Entry;
use keyring_core::api::CredentialStoreApi;
use tokio::sync::oneshot;

use super::change_marker;
use crate::books::text;
use crate::sevdesk::Token;

const SERVICE: &str = "sevdesk-mcp";
const TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, thiserror::Error)]
pub enum KeychainError {
    #[error("The system keychain is not available ({0}).")]
    Unavailable(String),
    #[error("The system keychain is locked or refused access ({0}). Unlock it and try again.")]
    Locked(String),
    #[error(
        "The system keychain did not answer. Look for a dialog that asks for permission or a password, answer it, and \
         try again."
    )]
    Blocked,
    #[error("Access to the system keychain was refused in its dialog. Try again, and allow it there.")]
    Refused,
    #[error("The keychain entry {0}. Store the token again.")]
    Damaged(&'static str),
}

pub(super) type KeychainResult<T> = Result<T, KeychainError>;

pub async fn read(label: &str) -> KeychainResult<Option<Token>> {
    wait_for_result(&mut start_reading(label)).await
}

pub async fn store(label: &str, token: Token) -> KeychainResult<()> {
    let store = move |entry: &Entry| {
        entry.set_password(token.expose()).map_err(to_keychain_error)?;
        change_marker::renew();
        Ok(())
    };
    wait_for_result(&mut run_on_thread(label, store)).await
}

/// Returns false if there was nothing to delete.
pub async fn delete(label: &str) -> KeychainResult<bool> {
    let delete = |entry: &Entry| match entry.delete_credential() {
        Ok(()) => {
            change_marker::renew();
            Ok(true)
        }
        Err(keyring_core::Error::NoEntry) => Ok(false),
        Err(error) => Err(to_keychain_error(error)),
    };
    wait_for_result(&mut run_on_thread(label, delete)).await
}

pub(super) fn start_reading(label: &str) -> oneshot::Receiver<KeychainResult<Option<Token>>> {
    run_on_thread(label, |entry| match entry.get_password() {
        Ok(text) => Token::parse(&text).map(Some).map_err(KeychainError::Damaged),
        Err(keyring_core::Error::NoEntry) => Ok(None),
        Err(error) => Err(to_keychain_error(error)),
    })
}

/// Runs the work on a thread of its own, because a keychain call blocks for as long as its dialog is open. Unlike a
/// task of the runtime, such a thread can be abandoned.
fn run_on_thread<T: Send + 'static>(
    label: &str,
    work: impl FnOnce(&Entry) -> KeychainResult<T> + Send + 'static,
) -> oneshot::Receiver<KeychainResult<T>> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let (sender, receiver) = oneshot::channel();
    let label = label.to_owned();
    std::thread::spawn(move || {
        let _lock = crate::sync::lock(&ONE_AT_A_TIME);
        // A caller that has stopped waiting has reported a failure, so its work must not be done after all.
        if !sender.is_closed() {
            let _ = sender.send(entry(&label).and_then(|entry| work(&entry)));
        }
    });
    receiver
}

pub(super) async fn wait_for_result<T>(receiver: &mut oneshot::Receiver<KeychainResult<T>>) -> KeychainResult<T> {
    let answer = tokio::time::timeout(TIMEOUT, receiver).await.map_err(|_| KeychainError::Blocked)?;
    answer.unwrap_or_else(|_| Err(KeychainError::Unavailable("its library failed".to_owned())))
}

/// The store is opened anew each time, so that a keychain that starts late is still found.
fn entry(label: &str) -> KeychainResult<Entry> {
    #[cfg(target_os = "macos")]
    let store = apple_native_keyring_store::keychain::Store::new();
    #[cfg(windows)]
    let store = windows_native_keyring_store::Store::new();
    #[cfg(all(unix, not(target_os = "macos")))]
    let store = zbus_secret_service_keyring_store::Store::new();
    // Windows would otherwise copy the token to every computer that the user signs in to.
    let local_only = cfg!(windows).then(|| HashMap::from([("persistence", "Local")]));
    let entry = store.and_then(|store| store.build(SERVICE, label, local_only.as_ref()));
    entry.map_err(|error| KeychainError::Unavailable(text::one_line(&error.to_string(), 200)))
}

fn to_keychain_error(error: keyring_core::Error) -> KeychainError {
    match error {
        keyring_core::Error::BadEncoding(_) => KeychainError::Damaged("is not text"),
        keyring_core::Error::Ambiguous(_) => KeychainError::Damaged("exists more than once"),
        keyring_core::Error::NoStorageAccess(cause) => KeychainError::Locked(text::one_line(&cause.to_string(), 200)),
        keyring_core::Error::PlatformFailure(cause) if is_refusal(macos_status(&*cause)) => KeychainError::Refused,
        other => KeychainError::Unavailable(text::one_line(&other.to_string(), 200)),
    }
}

/// macOS reports Deny and Cancel in its dialog as `errSecUserCanceled` or `errSecAuthFailed`.
fn is_refusal(macos_status: Option<i32>) -> bool {
    matches!(macos_status, Some(-128 | -25293))
}

#[cfg(target_os = "macos")]
fn macos_status(cause: &(dyn std::error::Error + 'static)) -> Option<i32> {
    cause.downcast_ref::<security_framework::base::Error>().map(|error| error.code())
}

#[cfg(not(target_os = "macos"))]
fn macos_status(_: &(dyn std::error::Error + 'static)) -> Option<i32> {
    None
}
