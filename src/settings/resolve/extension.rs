//! Applies the values of the extension's panel on top of the variables.

use std::collections::BTreeMap;
use std::path::PathBuf;

use url::Url;

use crate::books::text;
use crate::language::Language;
use crate::settings::confirm_mode::ConfirmMode;
use crate::settings::definitions::{
    ALL, AUDIT_LOG, CONFIRM_IN_CHAT, LANGUAGE, OUTPUT_DIR, PROXY, RECEIPT_DIRS, tier_switch, toolset_switch,
};
use crate::settings::locations::{default_audit_log, expand_placeholder};
use crate::settings::panel::{Field, FieldKind, IfUnreadable};
use crate::settings::parse;
use crate::settings::resolved::Settings;
use crate::settings::setting::Setting;
use crate::settings::toolset::Toolset;
use crate::tier::Tier;

/// The texts that Claude Desktop handed over for each field, including blanks and placeholders that it left in.
#[derive(Debug, Default)]
pub struct PanelValues {
    texts_by_key: BTreeMap<&'static str, Vec<String>>,
}

impl PanelValues {
    pub fn new(texts: impl IntoIterator<Item = (Field, Vec<String>)>) -> Self {
        Self { texts_by_key: texts.into_iter().map(|(field, texts)| (field.key, texts)).collect() }
    }

    pub(super) fn apply(&self, settings: &mut Settings) {
        for switch in ALL.iter().filter_map(|setting| setting.as_switch()) {
            if switch.field.is_some() {
                settings.switches.merge(switch, self.is_on(switch));
            }
        }
        if let Some(language) = self.language(&mut settings.notices) {
            (settings.language, settings.is_language_chosen) = (language, true);
        }
        settings.connection.proxy = self.proxy(&mut settings.problems);
        let is_allowed = |tier: &Tier| settings.practice || tier_switch(*tier).is_some_and(|switch| self.is_on(switch));
        settings.allowed_tiers = Some(Tier::ALL.into_iter().filter(is_allowed).collect());
        settings.confirm = if self.is_on(&CONFIRM_IN_CHAT) { ConfirmMode::Auto } else { ConfirmMode::Browser };
        let is_listed = |toolset: &Toolset| toolset_switch(*toolset).is_none_or(|switch| self.is_on(switch));
        settings.toolsets = Toolset::ALL.into_iter().filter(is_listed).collect();
        settings.receipt_dirs = self.folders(&RECEIPT_DIRS, &mut settings.notices);
        settings.output_dir = self.folders(&OUTPUT_DIR, &mut settings.notices).pop();
        if settings.audit_log.is_none() && self.is_on(&AUDIT_LOG) {
            settings.audit_log = default_audit_log();
            if settings.audit_log.is_none() {
                let name = name_in_panel(&AUDIT_LOG);
                settings.problems.push(format!("{name} is on, but this user has no home folder to keep the log in."));
            }
        }
        self.report_unreadable_switches(settings);
    }

    /// The texts for a setting's field, without those that stand for "no value".
    fn texts(&self, setting: &dyn Setting) -> Vec<&str> {
        let texts = setting.field().and_then(|field| self.texts_by_key.get(field.key));
        texts.into_iter().flatten().map(String::as_str).filter(|text| !parse::is_unset(text)).collect()
    }

    /// Only the exact words count, so that no garbled value can grant a permission.
    pub(super) fn is_on(&self, setting: &dyn Setting) -> bool {
        match self.texts(setting).pop() {
            Some("true") => true,
            Some("false") => false,
            _ => matches!(setting.field(), Some(Field { kind: FieldKind::Switch { default: true, .. }, .. })),
        }
    }

    fn report_unreadable_switches(&self, settings: &mut Settings) {
        for &setting in ALL {
            let Some(Field { kind: FieldKind::Switch { if_unreadable, .. }, .. }) = setting.field() else { continue };
            if self.texts(setting).into_iter().all(|text| matches!(text, "true" | "false")) {
                continue;
            }
            let name = name_in_panel(setting);
            let message = format!("{name} arrived as neither on nor off. Switch it on and off once, and save.");
            match if_unreadable {
                IfUnreadable::UseDefault => settings.notices.push(message),
                IfUnreadable::StopAllTools => settings.problems.push(message),
            }
        }
    }

    fn folders(&self, setting: &dyn Setting, notices: &mut Vec<String>) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for path in self.texts(setting) {
            let folder = expand_placeholder(path);
            if folder.is_absolute() && folder.is_dir() {
                folders.push(folder);
            } else {
                let cause = if folder.is_absolute() { "does not exist any more" } else { "is not a full path" };
                notices.push(format!(
                    "The folder \"{}\" {cause}, so it is not used. Choose it again under {}.",
                    text::one_line(path, 300),
                    name_in_panel(setting)
                ));
            }
        }
        folders
    }

    /// The panel is a free text field, so it accepts more spellings than the variable.
    fn language(&self, notices: &mut Vec<String>) -> Option<Language> {
        match self.texts(&LANGUAGE).pop()?.trim().to_lowercase().as_str() {
            "de" | "deutsch" | "german" => Some(Language::German),
            "en" | "english" | "englisch" => Some(Language::English),
            "auto" => None,
            _ => {
                let name = name_in_panel(&LANGUAGE);
                notices.push(format!("{name} must be de, en or empty. The system's language is used."));
                None
            }
        }
    }

    fn proxy(&self, problems: &mut Vec<String>) -> Option<Url> {
        match (PROXY.parse)(self.texts(&PROXY).pop()?.trim()) {
            Ok(proxy) => Some(proxy),
            Err(cause) => {
                problems.push(format!("{} {cause}.", name_in_panel(&PROXY)));
                None
            }
        }
    }
}

fn name_in_panel(setting: &dyn Setting) -> String {
    let in_extension = true;
    format!("\"{}\" in the extension's settings", setting.label(in_extension))
}
