//! The values of the settings for serving over HTTP.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::definitions::REMOTE_STATE_DIR;
use crate::books::ReferenceId;
use crate::language::Language;
use crate::tier::Tier;

#[derive(Debug, Clone)]
pub struct RemoteSettings {
    /// The scheme, host and port at which users reach the server.
    pub origin: Option<String>,
    pub authentication: Authentication,
    /// The sites whose pages may act as MCP clients.
    pub client_origins: Vec<String>,
    /// Whether the operator has left the language to each user's browser.
    pub follows_browser: bool,
}

#[derive(Debug, Clone)]
pub enum Authentication {
    None,
    Bearer { secret_hash: String },
    OAuth { accounts: BTreeSet<u64>, state_dir: PathBuf, key_file: PathBuf },
}

/// Says in the audit log whose remote connection made a call.
#[derive(Debug, Clone)]
pub struct GrantLabel {
    pub id: String,
    /// This is `None` for the operator's own token, whose account only sevDesk can name.
    pub account: Option<ReferenceId>,
}

/// What a user chose on the consent page.
#[derive(Debug, Clone, Default)]
pub struct GrantChoices {
    pub tiers: BTreeSet<Tier>,
    /// Whether they are asked in the inbox even if their client declares a dialog.
    pub asks_in_inbox: bool,
    /// The language of their browser, if it named one.
    pub language: Option<Language>,
}

/// Reads this one setting alone, for the `grants` command, which needs no others.
pub fn state_dir_from_environment() -> Option<PathBuf> {
    let value = std::env::var(REMOTE_STATE_DIR.to_string()).ok()?;
    (REMOTE_STATE_DIR.parse)(value.trim()).ok()
}

/// A practice server has a folder of its own, so that its grants are never taken for real ones.
pub fn grants_folder(state_dir: &Path, practice: bool) -> PathBuf {
    if practice { state_dir.join("practice") } else { state_dir.to_owned() }
}
