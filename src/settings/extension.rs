//! The panel's values as Claude Desktop hands them over: placeholders, blanks and all.

use std::collections::BTreeMap;
use std::path::PathBuf;

use url::Url;

use super::panel::{self, FieldKind};
use super::{Confirm, Settings, Toolset, default_audit_log};
use crate::books::text;
use crate::language::Language;
use crate::tier::Tier;

/// The values given for each key of the panel.
#[derive(Debug, Default)]
pub struct PanelValues(pub BTreeMap<&'static str, Vec<String>>);

/// The host leaves its placeholder in, or writes `null`, for a field without a value.
pub(super) fn is_unset(value: &str) -> bool {
    matches!(value.trim(), "" | "null") || value.contains("${user_config.")
}

pub fn proxy_address(typed: &str) -> Option<Url> {
    let url = Url::parse(&if typed.contains("://") { typed.to_owned() } else { format!("http://{typed}") }).ok()?;
    (matches!(url.scheme(), "http" | "https") && url.username().is_empty() && url.password().is_none()).then_some(url)
}

/// The host does not expand these in default values.
pub(super) fn expand_home(value: &str) -> PathBuf {
    let in_home = |name| Some(dirs::home_dir()?.join(name));
    let (start, rest) = value.split_once(['/', '\\']).unwrap_or((value, ""));
    let folder = match start {
        "~" | "${HOME}" => dirs::home_dir(),
        "${DOCUMENTS}" => dirs::document_dir().or_else(|| in_home("Documents")),
        "${DESKTOP}" => dirs::desktop_dir().or_else(|| in_home("Desktop")),
        "${DOWNLOADS}" => dirs::download_dir().or_else(|| in_home("Downloads")),
        _ => None,
    };
    folder.map_or_else(|| PathBuf::from(value), |folder| folder.join(rest.trim_start_matches(['/', '\\'])))
}

impl PanelValues {
    fn values(&self, key: &str) -> impl Iterator<Item = &str> {
        self.0.get(key).into_iter().flatten().map(String::as_str).filter(|value| !is_unset(value))
    }

    /// Only the exact words count, so that nothing garbled can grant a permission.
    pub(super) fn switch(&self, key: &str) -> bool {
        match self.values(key).last() {
            Some("true") => true,
            Some("false") => false,
            _ => panel::field(key).is_some_and(|field| field.kind == FieldKind::Switch { default: true }),
        }
    }

    fn folders(&self, key: &str, notices: &mut Vec<String>) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for value in self.values(key) {
            let folder = expand_home(value);
            if folder.is_absolute() && folder.is_dir() {
                folders.push(folder);
            } else {
                let cause = if folder.is_absolute() { "does not exist any more" } else { "is not a full path" };
                notices.push(format!(
                    "The folder \"{}\" {cause}, so it is not used. Choose it again under {}.",
                    text::one_line(value, 300),
                    title(key)
                ));
            }
        }
        folders
    }

    fn language(&self, notices: &mut Vec<String>) -> Option<Language> {
        match self.values("language").last()?.trim().to_lowercase().as_str() {
            "de" | "deutsch" | "german" => Some(Language::German),
            "en" | "english" | "englisch" => Some(Language::English),
            "auto" => None,
            _ => {
                notices.push(format!("{} must be de, en or empty. The system's language is used.", title("language")));
                None
            }
        }
    }

    /// The value is never repeated, as it may hold a password.
    fn proxy(&self, problems: &mut Vec<String>) -> Option<Url> {
        let proxy = proxy_address(self.values("proxy").last()?.trim());
        if proxy.is_none() {
            problems.push(format!(
                "{} must be an address such as proxy.example:8080, without a user name or password, or empty.",
                title("proxy")
            ));
        }
        proxy
    }

    pub(super) fn apply(&self, settings: &mut Settings) {
        settings.language = self.language(&mut settings.notices).unwrap_or(settings.language);
        settings.connection.proxy = self.proxy(&mut settings.problems);
        let tiers = Tier::ALL.into_iter().filter(|tier| settings.practice || self.switch(&format!("allow_{tier}")));
        settings.allow = Some(tiers.collect());
        settings.confirm = if self.switch("confirm_in_chat") { Confirm::Auto } else { Confirm::Browser };
        settings.confirm_writes |= self.switch("confirm_writes");
        settings.dry_run |= self.switch("dry_run");
        settings.toolsets = Toolset::ALL
            .into_iter()
            .filter(|toolset| *toolset == Toolset::Meta || self.switch(&toolset.panel_key()))
            .collect();
        settings.file_dirs = self.folders("receipt_dirs", &mut settings.notices);
        settings.output_dir = self.folders("output_dir", &mut settings.notices).pop();
        if settings.audit_log.is_none() && self.switch("audit_log") {
            settings.audit_log = default_audit_log();
            if settings.audit_log.is_none() {
                settings.problems.push(format!(
                    "{} is on, but this user has no home folder to keep the log in.",
                    title("audit_log")
                ));
            }
        }
        // Falling back would be unsafe for a switch that holds back: "practice" must never mean the real books.
        for field in panel::FIELDS.iter().filter(|field| matches!(field.kind, FieldKind::Switch { .. })) {
            if self.values(field.key).any(|value| !matches!(value, "true" | "false")) {
                let holds_back = matches!(field.key, "practice" | "dry_run" | "confirm_writes");
                let list = if holds_back { &mut settings.problems } else { &mut settings.notices };
                list.push(format!(
                    "{} arrived as neither on nor off. Switch it on and off once, and save.",
                    title(field.key)
                ));
            }
        }
    }
}

fn title(key: &str) -> String {
    format!("\"{}\" in the extension's settings", panel::field(key).map_or_else(|| key.to_owned(), panel::Field::label))
}
