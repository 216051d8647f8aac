//! Settings, resolved once at start-up from the environment and the extension's flags.

mod environment;
mod extension;
mod offer;
pub mod panel;
pub mod remote;
#[cfg(test)]
mod tests;
mod toolset;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

pub use environment::check_label;
pub use extension::{PanelValues, proxy_address};
pub use offer::{Offer, Way};
pub use toolset::Toolset;

use crate::language::Language;
use crate::sevdesk::{Connection, Token};
use crate::tier::Tier;

pub const DEFAULT_LABEL: &str = "default";

/// What the command line adds to the environment.
#[derive(Debug, Default)]
pub struct Launch {
    pub practice: bool,
    pub restriction_files: Vec<PathBuf>,
    /// Present when Claude Desktop started us from the bundle.
    pub panel: Option<PanelValues>,
    pub support: Option<String>,
    pub over_http: bool,
}

#[derive(Debug, Clone)]
pub struct Settings {
    pub in_extension: bool,
    pub practice: bool,
    pub token: TokenSource,
    pub commit_token_label: Option<String>,
    /// `None` lets the client's abilities decide.
    allow: Option<BTreeSet<Tier>>,
    pub read_only: bool,
    pub dry_run: bool,
    pub toolsets: BTreeSet<Toolset>,
    pub confirm: Confirm,
    confirm_writes: bool,
    pub open_browser: bool,
    pub approval_life: Duration,
    pub audit_log: Option<PathBuf>,
    pub file_dirs: Vec<PathBuf>,
    pub output_dir: Option<PathBuf>,
    pub keep_deleted_dir: Option<PathBuf>,
    pub restriction_files: Vec<PathBuf>,
    pub language: Language,
    pub connection: Connection,
    /// Holds the journal.
    pub data_dir: Option<PathBuf>,
    /// Present when serving over HTTP.
    pub remote: Option<remote::Remote>,
    /// Present on the copy for one remote connection.
    pub grant: Option<remote::GrantLabel>,
    /// Whom to ask for help, in a company edition.
    pub support: Option<String>,
    /// While there are any, nothing is offered but the tool that names them.
    pub problems: Vec<String>,
    /// Settings that were set aside without stopping the rest.
    pub notices: Vec<String>,
}

#[derive(Debug, Clone)]
pub enum TokenSource {
    Given(Token),
    File(PathBuf),
    Keychain(String),
    /// Something was given that must never be sent. The text says why.
    Unusable(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Confirm {
    Elicit,
    Browser,
    Auto,
    Off,
}

impl Settings {
    pub fn from_environment(launch: Launch) -> Self {
        let variables = std::env::vars_os()
            .map(|(name, value)| (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned()));
        Self::resolve(launch, variables.collect())
    }

    fn resolve(launch: Launch, variables: BTreeMap<String, String>) -> Self {
        let practice = launch.practice || launch.panel.as_ref().is_some_and(|panel| panel.switch("practice"));
        let mut settings = environment::read(variables, launch.panel.is_some(), practice, launch.over_http);
        settings.restriction_files = launch.restriction_files;
        settings.support = launch.support;
        if let Some(panel) = &launch.panel {
            panel.apply(&mut settings);
        }
        if practice {
            settings.audit_log = settings.audit_log.map(|real| real.with_extension("practice.jsonl"));
            settings.keep_deleted_dir = None;
        }
        settings
    }

    /// Names a setting as this user knows it: by its title in the panel, or as a variable.
    pub fn name_of(&self, panel_key: &str, variable: &str) -> String {
        match panel::field(panel_key).filter(|_| self.in_extension) {
            Some(field) => format!("\"{}\" in the extension's settings in Claude Desktop", field.label()),
            None => format!("{variable} in this server's configuration"),
        }
    }

    pub fn switch_for_tier(&self, tier: Tier) -> String {
        if self.read_only {
            return "SEVDESK_READ_ONLY in this server's configuration".to_owned();
        }
        if self.grant.as_ref().is_some_and(|grant| grant.account.is_some()) {
            return "a new connection on whose consent page they tick it, if the operator's SEVDESK_ALLOW offers it"
                .to_owned();
        }
        self.name_of(&format!("allow_{tier}"), "SEVDESK_ALLOW")
    }

    pub fn switch_for_toolset(&self, toolset: Toolset) -> String {
        self.name_of(&toolset.panel_key(), "SEVDESK_TOOLSETS")
    }
}

/// Holds the journal and the logs. It outlives the extension's own folder, and does not roam.
pub fn data_dir() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join(env!("CARGO_PKG_NAME")))
}

pub fn default_audit_log() -> Option<PathBuf> {
    Some(data_dir()?.join("audit.jsonl"))
}

pub fn default_restrictions_file() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join(env!("CARGO_PKG_NAME")).join("restrictions.toml"))
}
