//! Builds `manifest.json` from the tool catalogue and the definitions of the settings.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::edition::Edition;
use super::executable::WINDOWS_PATH;
use super::layout::{LAUNCHER_PATH, MANIFEST_PATH, installed_path};
use super::platform::Platform;
use super::privacy_policy;
use super::{descriptions, icons};
use crate::settings::definitions::{self, panel_fields};
use crate::settings::panel::{Field, FieldKind};
use crate::tools::{PROMPTS, Prompt, catalogue};

/// This may hold only letters, digits and spaces, because other characters have made the host hide every tool.
const DISPLAY_NAME: &str = "sevDesk MCP";

/// The manifest and its translations, by their paths in the bundle.
pub(super) fn files(platforms: &BTreeSet<Platform>, edition: &Edition) -> Vec<(String, String)> {
    let mut files = descriptions::translations(edition);
    files.push((MANIFEST_PATH.to_owned(), build(platforms, edition)));
    files.into_iter().map(|(path, content)| (path, format!("{content:#}\n"))).collect()
}

pub(super) fn build(platforms: &BTreeSet<Platform>, edition: &Edition) -> Value {
    let icons: Vec<Value> =
        icons::ALL.iter().map(|icon| json!({ "src": icon.path(), "size": format!("{0}x{0}", icon.pixels) })).collect();
    let tools: Vec<Value> =
        catalogue().iter().map(|tool| json!({ "name": tool.name, "description": tool.description })).collect();
    let prompts: Vec<Value> = PROMPTS.iter().map(prompt).collect();
    let user_config: Map<String, Value> =
        panel_fields().map(|field| (field.key.to_owned(), user_config_entry(&field, edition))).collect();
    let privacy_policies: Vec<&str> =
        [privacy_policy::OF_SEVDESK].into_iter().chain(edition.privacy_policy.as_deref()).collect();
    let platform_keys: Vec<&str> = platforms.iter().map(|platform| platform.key()).collect();

    json!({
        "manifest_version": "0.3",
        // Name and author identify the extension. If either changed, an update would install as a second extension.
        "name": env!("CARGO_PKG_NAME"),
        "author": { "name": "sevdesk-mcp maintainers" },
        "display_name": DISPLAY_NAME,
        "version": env!("CARGO_PKG_VERSION"),
        "description": descriptions::short(),
        "long_description": descriptions::long(edition),
        "localization": { "resources": descriptions::RESOURCES, "default_locale": descriptions::DEFAULT_LOCALE },
        "license": env!("CARGO_PKG_LICENSE"),
        "keywords": ["sevdesk", "bookkeeping", "invoices", "Buchhaltung", "Rechnungen"],
        "privacy_policies": privacy_policies,
        "icon": icons::LARGEST.path(),
        "icons": icons,
        "compatibility": { "platforms": platform_keys },
        "server": server(platforms, edition),
        "user_config": user_config,
        // Which of the tools are offered depends on the settings.
        "tools_generated": true,
        "tools": tools,
        "prompts": prompts,
    })
}

fn prompt(prompt: &Prompt) -> Value {
    let arguments: Vec<&str> = prompt.arguments.iter().map(|(name, _)| *name).collect();
    json!({ "name": prompt.name, "description": prompt.description, "arguments": arguments, "text": prompt.template() })
}

fn server(platforms: &BTreeSet<Platform>, edition: &Edition) -> Value {
    let windows = json!({ "command": installed_path(WINDOWS_PATH), "args": arguments(edition) });
    let (entry_point, mut launch) = if platforms.iter().any(|platform| platform.uses_launcher()) {
        // As an argument of the shell, the launcher needs no execute bit of its own.
        let shell_arguments = [vec![installed_path(LAUNCHER_PATH)], arguments(edition)].concat();
        let mut launch = json!({ "command": "/bin/sh", "args": shell_arguments });
        if platforms.contains(&Platform::Windows) {
            launch["platform_overrides"] = json!({ Platform::Windows.key(): windows });
        }
        (LAUNCHER_PATH, launch)
    } else {
        (WINDOWS_PATH, windows)
    };
    launch["env"] = environment().into();
    json!({ "type": "binary", "entry_point": entry_point, "mcp_config": launch })
}

/// A token is passed in a variable, because other users of the computer can read a process's arguments.
fn environment() -> Map<String, Value> {
    let mut variables = Map::new();
    for setting in definitions::ALL {
        if let Some(Field { kind: FieldKind::Token, key, .. }) = setting.field() {
            variables.insert(setting.to_string(), placeholder(key).into());
        }
    }
    variables
}

fn arguments(edition: &Edition) -> Vec<String> {
    let (mut values, mut folders, mut lists) = (Vec::new(), Vec::new(), Vec::new());
    for field in panel_fields() {
        let (flag, value) = (format!("--{}", field.flag()), placeholder(field.key));
        match field.kind {
            FieldKind::Token => {}
            FieldKind::Switch { .. } | FieldKind::Text { .. } => values.push(format!("{flag}={value}")),
            // The host expands a list, and keeps a `$` in a path, only if the placeholder is an argument of its own.
            FieldKind::Folder => folders.extend([flag, value]),
            FieldKind::Folders => lists.extend([flag, value]),
        }
    }
    // A list becomes any number of arguments, so it goes last.
    [vec!["extension".to_owned()], edition.arguments(), values, folders, lists].concat()
}

/// No field is required and each has a default, because the host would otherwise not start the server.
fn user_config_entry(field: &Field, edition: &Edition) -> Value {
    let mut setting = match field.kind {
        FieldKind::Token => json!({ "type": "string", "sensitive": true, "default": "" }),
        FieldKind::Switch { default, .. } => json!({ "type": "boolean", "default": default }),
        FieldKind::Text { .. } => json!({ "type": "string", "default": "" }),
        FieldKind::Folder => json!({ "type": "directory", "default": "" }),
        FieldKind::Folders => json!({ "type": "directory", "multiple": true, "default": [] }),
    };
    if let Some(default) = edition.defaults.get(field.key) {
        setting["default"] = default.clone();
    }
    setting["title"] = field.title.joined().into();
    setting["description"] = field.description.joined().into();
    setting
}

fn placeholder(key: &str) -> String {
    format!("${{user_config.{key}}}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generated_manifest_is_current() {
        let current = format!("{:#}\n", build(&Platform::ALL.into(), &Edition::default()));
        crate::generated_files::assert_current("manifest.json", &current);
    }

    #[test]
    fn switches_come_first_and_the_list_last() {
        let arguments = arguments(&Edition::default());
        assert_eq!(arguments[..2], ["extension", "--practice=${user_config.practice}"]);
        assert_eq!(
            arguments[arguments.len() - 4..],
            ["--output-dir", "${user_config.output_dir}", "--receipt-dirs", "${user_config.receipt_dirs}"]
        );
    }

    #[test]
    fn windows_gets_the_same_arguments_and_keeps_the_token() {
        let edition = Edition { restrictions: vec![Vec::new()], ..Edition::default() };
        let launch = &server(&[Platform::Windows, Platform::Linux].into(), &edition)["mcp_config"];
        // An override replaces a whole field, so an `env` in it would drop the token.
        let expected = json!({ "command": "${__dirname}/server/win32/sevdesk-mcp.exe", "args": arguments(&edition) });
        assert_eq!(launch["platform_overrides"], json!({ "win32": expected }));
        assert_eq!(launch["env"], json!({ "SEVDESK_API_TOKEN": "${user_config.api_token}" }));
    }
}
