//! Adds the variables and rules that apply when serving over HTTP.

use std::path::Path;

use super::variables::Variables;
use crate::settings::confirm_mode::ConfirmMode;
use crate::settings::definitions::{
    API_TOKEN, API_TOKEN_FILE, API_TOKEN_KEYCHAIN, COMMIT_TOKEN_KEYCHAIN, CONFIRM, OUTPUT_DIR, RECEIPT_DIRS,
    REMOTE_ACCOUNTS, REMOTE_BOOKS_IDLE_MS, REMOTE_BOOKS_MB, REMOTE_KEY_FILE, REMOTE_ORIGINS, REMOTE_SECRET,
    REMOTE_SECRET_FILE, REMOTE_STATE_DIR, REMOTE_URL,
};
use crate::settings::remote::{Authentication, RemoteSettings, grants_folder};
use crate::settings::resolved::{Settings, TokenSource};
use crate::settings::setting::Setting;

/// Setting any of these asks for OAuth, which then needs all of them.
const OAUTH_SETTINGS: [&dyn Setting; 3] = [&REMOTE_ACCOUNTS, &REMOTE_STATE_DIR, &REMOTE_KEY_FILE];

pub(super) fn apply(variables: &mut Variables, settings: &mut Settings) {
    // A remote client gets no tier for writing that the operator has not named, even if it can ask its user.
    settings.allowed_tiers.get_or_insert_default();
    if !variables.is_set(&CONFIRM) {
        settings.confirm = ConfirmMode::Auto;
    }
    refuse(
        variables,
        &[&RECEIPT_DIRS, &OUTPUT_DIR],
        "over HTTP, where files move through upload pages and download links",
    );
    let authentication = read_authentication(variables, settings).unwrap_or(Authentication::None);
    let client_origins = match authentication {
        // Here the origin is all that keeps a website out of the books.
        Authentication::None => variables.read(&REMOTE_ORIGINS).unwrap_or_default(),
        _ => variables.read_or_default(&REMOTE_ORIGINS),
    };
    let follows_browser = !settings.is_language_chosen;
    settings.copy_limits.idle_time = Some(variables.read_or_default(&REMOTE_BOOKS_IDLE_MS));
    settings.copy_limits.max_bytes = Some(variables.read_or_default(&REMOTE_BOOKS_MB) as usize * 1_000_000);
    let origin = variables.read(&REMOTE_URL);
    settings.remote = Some(RemoteSettings { origin, authentication, client_origins, follows_browser });
}

fn read_authentication(variables: &mut Variables, settings: &mut Settings) -> Option<Authentication> {
    let secret_hashes = [variables.read(&REMOTE_SECRET), variables.read(&REMOTE_SECRET_FILE)];
    let wants_oauth = OAUTH_SETTINGS.into_iter().any(|setting| variables.is_set(setting));
    match (secret_hashes, wants_oauth) {
        ([None, None], false) => None,
        ([None, None], true) => read_oauth(variables, settings),
        ([Some(secret_hash), None] | [None, Some(secret_hash)], false) => {
            if matches!(&settings.token, TokenSource::Given(token) if token.fingerprint() == secret_hash) {
                variables
                    .problems
                    .push("The remote secret must differ from the sevDesk token, which approves requests.".to_owned());
            }
            Some(Authentication::Bearer { secret_hash })
        }
        _ => {
            variables
                .problems
                .push(format!("Set only one of {REMOTE_SECRET}, {REMOTE_SECRET_FILE} and the settings for OAuth."));
            None
        }
    }
}

fn read_oauth(variables: &mut Variables, settings: &mut Settings) -> Option<Authentication> {
    for setting in OAUTH_SETTINGS {
        if !variables.is_set(setting) {
            variables.problems.push(format!("OAuth needs {setting} too."));
        }
    }
    refuse(
        variables,
        &[&API_TOKEN, &API_TOKEN_FILE, &API_TOKEN_KEYCHAIN, &COMMIT_TOKEN_KEYCHAIN],
        "with OAuth, where each user brings their own token",
    );
    if settings.confirm == ConfirmMode::Off {
        variables
            .problems
            .push(format!("{CONFIRM}=off cannot be used with OAuth, whose users are promised to be asked."));
    }
    // All three are read before any missing one ends this function, so that each reports its own problem.
    let accounts = variables.read(&REMOTE_ACCOUNTS);
    let state_dir = variables.read(&REMOTE_STATE_DIR);
    let key_file = variables.read(&REMOTE_KEY_FILE);
    let (state_dir, key_file) = (state_dir?, key_file?);
    if is_inside(&key_file, &state_dir) {
        variables.problems.push(format!(
            "{REMOTE_KEY_FILE} must lie outside the state folder, or a copy of that folder would open every token."
        ));
    }
    let state_dir = grants_folder(&state_dir, settings.practice);
    settings.data_dir = Some(state_dir.clone());
    Some(Authentication::OAuth { accounts: accounts?, state_dir, key_file })
}

/// Compares the paths both as they are written and with their links resolved.
fn is_inside(file: &Path, folder: &Path) -> bool {
    let resolve_links = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    file.starts_with(folder) || resolve_links(file).starts_with(resolve_links(folder))
}

fn refuse(variables: &mut Variables, refused: &[&dyn Setting], circumstance: &str) {
    for setting in refused {
        if variables.is_set(*setting) {
            variables.problems.push(format!("{setting} cannot be used {circumstance}."));
        }
    }
}
