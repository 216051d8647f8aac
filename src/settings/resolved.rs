//! The values of all settings, as the rest of the program reads them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::confirm_mode::ConfirmMode;
use super::definitions::{self, ALLOW, READ_ONLY, TOOLSETS};
use super::remote::{GrantChoices, GrantLabel, RemoteSettings};
use super::setting::{Setting, Switch};
use super::toolset::Toolset;
use crate::copy::CopyLimits;
use crate::language::Language;
use crate::sevdesk::{Connection, Token};
use crate::tier::Tier;

#[derive(Debug, Clone)]
pub struct Settings {
    /// Whether Claude Desktop started this server from the bundle.
    pub in_extension: bool,
    /// Whether the practice company is used, which the panel or the flag `--practice` can ask for.
    pub practice: bool,
    pub(super) switches: SwitchStates,
    pub token: TokenSource,
    /// The keychain entry of the second token, which is used for binding writes.
    pub commit_token_label: Option<String>,
    /// With `None`, the tiers depend on whether the client can ask its user. Other code sees them in `Permissions`.
    pub(super) allowed_tiers: Option<BTreeSet<Tier>>,
    pub toolsets: BTreeSet<Toolset>,
    pub(super) confirm: ConfirmMode,
    pub approval_timeout: Duration,
    pub audit_log: Option<PathBuf>,
    pub receipt_dirs: Vec<PathBuf>,
    pub output_dir: Option<PathBuf>,
    pub keep_deleted_dir: Option<PathBuf>,
    pub restriction_files: Vec<PathBuf>,
    pub language: Language,
    /// Whether a setting names the language. Otherwise it is a guess, which a browser or a host may improve on.
    pub is_language_chosen: bool,
    pub connection: Connection,
    pub copy_limits: CopyLimits,
    /// The folder that holds the record of recent writes.
    pub data_dir: Option<PathBuf>,
    /// This is present when serving over HTTP.
    pub remote: Option<RemoteSettings>,
    /// This is present on the copy of the settings that serves one remote connection.
    pub grant: Option<GrantLabel>,
    /// Whom the user of a company edition can ask for help.
    pub support: Option<String>,
    /// Mistakes in the settings. While there are any, the only tool on offer is the one that names them.
    pub problems: Vec<String>,
    /// Messages about values that were ignored, which do not stop any tool.
    pub notices: Vec<String>,
}

#[derive(Debug, Clone)]
pub enum TokenSource {
    /// The token itself is in the variable or the panel.
    Given(Token),
    File(PathBuf),
    /// The token is in the keychain entry with this label.
    Keychain(String),
    /// The panel holds something that must never be sent as a token. The text says why.
    Unusable(String),
}

/// Remembers which switches differ from their defaults.
#[derive(Debug, Clone, Default)]
pub(super) struct SwitchStates {
    changed: BTreeSet<(Option<&'static str>, Option<&'static str>)>,
}

impl SwitchStates {
    /// Takes what one source says. A source that says the default does not undo another source's change.
    pub fn merge(&mut self, switch: &Switch, is_on: bool) {
        if is_on != switch.default {
            self.changed.insert(switch.id());
        }
    }

    pub fn is_on(&self, switch: &Switch) -> bool {
        if self.changed.contains(&switch.id()) { !switch.default } else { switch.default }
    }
}

impl Settings {
    pub fn is_on(&self, switch: &Switch) -> bool {
        self.switches.is_on(switch)
    }

    /// Names a setting as this user knows it, by its title in the panel or by its variable, and says where it is.
    pub fn name_of(&self, setting: &dyn Setting) -> String {
        match setting.field() {
            Some(field) if self.in_extension => {
                format!("\"{}\" in the extension's settings in Claude Desktop", field.title.joined())
            }
            _ => format!("{setting} in this server's configuration"),
        }
    }

    /// Names what the user must change to switch a tier on.
    pub fn name_of_tier_setting(&self, tier: Tier) -> String {
        if self.is_on(&READ_ONLY) {
            return self.name_of(&READ_ONLY);
        }
        if self.grant.as_ref().is_some_and(|grant| grant.account.is_some()) {
            return format!("a new connection on whose consent page they tick it, if the operator's {ALLOW} offers it");
        }
        match definitions::tier_switch(tier) {
            Some(switch) => self.name_of(switch),
            None => self.name_of(&ALLOW),
        }
    }

    /// Names what the user must change to switch a toolset on.
    pub fn name_of_toolset_setting(&self, toolset: Toolset) -> String {
        match definitions::toolset_switch(toolset) {
            Some(switch) => self.name_of(switch),
            None => self.name_of(&TOOLSETS),
        }
    }

    /// The settings for one remote connection. It gets the tiers that its user ticked, if the operator allows them.
    pub fn for_grant(&self, grant: GrantLabel, chosen: &GrantChoices) -> Self {
        let tiers = self.allowed_tiers.iter().flatten().copied().filter(|tier| chosen.tiers.contains(tier)).collect();
        let follows_browser = self.remote.as_ref().is_some_and(|remote| remote.follows_browser);
        Self {
            allowed_tiers: Some(tiers),
            confirm: if chosen.asks_in_inbox { ConfirmMode::Browser } else { self.confirm },
            language: chosen.language.filter(|_| follows_browser).unwrap_or(self.language),
            grant: Some(grant),
            ..self.clone()
        }
    }
}
