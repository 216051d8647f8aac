//! The settings for serving over HTTP.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use url::Url;

use super::environment::{self, Variables};
use super::{Confirm, Settings, TokenSource};
use crate::books::ReferenceId;
use crate::digest::sha256_hex;
use crate::tier::Tier;

const SHORTEST_SECRET: usize = 32;
const FOR_OAUTH: [&str; 3] = ["REMOTE_ACCOUNTS", "REMOTE_STATE_DIR", "REMOTE_KEY_FILE"];
const LOCAL_FOLDERS: [&str; 2] = ["FILE_DIRS", "OUTPUT_DIR"];
/// With OAuth, each user brings a token.
const OWN_TOKENS: [&str; 4] = ["API_TOKEN", "API_TOKEN_FILE", "API_TOKEN_KEYCHAIN", "COMMIT_TOKEN_KEYCHAIN"];

#[derive(Debug, Clone)]
pub struct Remote {
    /// Scheme, host and port, as users reach the server.
    pub origin: Option<String>,
    pub authentication: Authentication,
}

#[derive(Debug, Clone)]
pub enum Authentication {
    None,
    Bearer { secret_hash: String },
    OAuth { accounts: BTreeSet<u64>, state_dir: PathBuf, key_file: PathBuf },
}

/// Whose connection this is, for the log.
#[derive(Debug, Clone)]
pub struct GrantLabel {
    pub id: String,
    /// `None` for the operator's own token, whose account sevDesk must be asked for.
    pub account: Option<ReferenceId>,
}

impl Settings {
    /// Never more than the operator allows.
    pub fn for_grant(&self, grant: GrantLabel, ticked: &BTreeSet<Tier>) -> Self {
        let allow = self.allow.iter().flatten().copied().filter(|tier| ticked.contains(tier)).collect();
        Self { allow: Some(allow), grant: Some(grant), ..self.clone() }
    }
}

pub fn state_dir_from_environment() -> Option<PathBuf> {
    environment::path(std::env::var("SEVDESK_REMOTE_STATE_DIR").ok()?.trim()).ok()
}

/// Practice grants must never meet real ones.
pub fn grants_folder(state_dir: &Path, practice: bool) -> PathBuf {
    if practice { state_dir.join("practice") } else { state_dir.to_owned() }
}

pub(super) fn apply(variables: &mut Variables, settings: &mut Settings) {
    settings.allow.get_or_insert_default();
    if !variables.values.contains_key("CONFIRM") {
        settings.confirm = Confirm::Auto;
    }
    refuse(variables, &LOCAL_FOLDERS, "over HTTP, where files move through upload pages and download links");

    let secrets = [
        variables.parsed("REMOTE_SECRET", secret_hash),
        variables.parsed("REMOTE_SECRET_FILE", |value| {
            let content = std::fs::read_to_string(environment::path(value)?);
            secret_hash(&content.map_err(|error| format!("it cannot be read ({error})"))?)
        }),
    ];
    let wants_oauth = FOR_OAUTH.iter().any(|name| variables.values.contains_key(name));
    let authentication = match (secrets, wants_oauth) {
        ([None, None], false) => None,
        ([None, None], true) => oauth(variables, settings),
        ([Some(secret_hash), None] | [None, Some(secret_hash)], false) => {
            if matches!(&settings.token, TokenSource::Given(token) if token.fingerprint() == secret_hash) {
                variables
                    .problems
                    .push("The remote secret must differ from the sevDesk token, which approves requests.".to_owned());
            }
            Some(Authentication::Bearer { secret_hash })
        }
        _ => {
            variables.problems.push(
                "Set only one of SEVDESK_REMOTE_SECRET, SEVDESK_REMOTE_SECRET_FILE and the settings for OAuth."
                    .to_owned(),
            );
            None
        }
    };
    let origin = variables.parsed("REMOTE_URL", origin);
    settings.remote = Some(Remote { origin, authentication: authentication.unwrap_or(Authentication::None) });
}

fn refuse(variables: &mut Variables, names: &[&str], place: &str) {
    for name in names.iter().filter(|name| variables.values.contains_key(*name)) {
        variables.problems.push(format!("SEVDESK_{name} cannot be used {place}."));
    }
}

fn oauth(variables: &mut Variables, settings: &mut Settings) -> Option<Authentication> {
    for name in FOR_OAUTH.iter().filter(|name| !variables.values.contains_key(*name)) {
        variables.problems.push(format!("OAuth needs SEVDESK_{name} too."));
    }
    refuse(variables, &OWN_TOKENS, "with OAuth, where each user brings their own token");
    if settings.confirm == Confirm::Off {
        variables
            .problems
            .push("SEVDESK_CONFIRM=off cannot be used with OAuth, whose users are promised to be asked.".to_owned());
    }
    let accounts = variables.parsed("REMOTE_ACCOUNTS", |list| {
        let ids = list.split(',').map(str::trim).filter(|id| !id.is_empty()).map(str::parse);
        ids.collect::<Result<BTreeSet<u64>, _>>()
            .ok()
            .filter(|ids| !ids.is_empty())
            .ok_or_else(|| "it must list the ids of sevDesk accounts, such as 7001,7002".to_owned())
    });
    let (state_dir, key_file) = (
        variables.parsed("REMOTE_STATE_DIR", environment::path),
        variables.parsed("REMOTE_KEY_FILE", environment::path),
    );
    let (state_dir, key_file) = state_dir.zip(key_file)?;
    let real = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
    if key_file.starts_with(&state_dir) || real(&key_file).starts_with(real(&state_dir)) {
        variables.problems.push("SEVDESK_REMOTE_KEY_FILE must lie outside the state folder, or a copy of that folder would open every token.".to_owned());
    }
    let state_dir = grants_folder(&state_dir, settings.practice);
    settings.data_dir = Some(state_dir.clone());
    Some(Authentication::OAuth { accounts: accounts?, state_dir, key_file })
}

fn secret_hash(typed: &str) -> Result<String, String> {
    let secret = typed.trim_start_matches('\u{feff}').trim();
    if secret.len() < SHORTEST_SECRET || !secret.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(format!(
            "it needs at least {SHORTEST_SECRET} ASCII characters and no spaces; `openssl rand -hex 32` makes one"
        ));
    }
    Ok(sha256_hex(secret))
}

fn origin(value: &str) -> Result<String, String> {
    let url: Url = environment::base_url(value)?;
    match url.path().trim_end_matches('/') {
        "" | "/mcp" => Ok(url.origin().ascii_serialization()),
        _ => Err("it must have no path, as in https://books.example.com".to_owned()),
    }
}
