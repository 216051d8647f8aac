//! Reads from a manifest the command that the host would start on one platform.

use std::collections::BTreeMap;

use serde_json::Value;

use super::edition;
use super::platform::Platform;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct LaunchCommand {
    pub command: String,
    pub arguments: Vec<String>,
    pub environment: BTreeMap<String, String>,
}

impl LaunchCommand {
    pub fn of(manifest: &Value, platform: Platform) -> Self {
        let base = &manifest["server"]["mcp_config"];
        // A platform's override replaces a whole field, and is not merged with it.
        let field = |name: &str| base["platform_overrides"][platform.key()].get(name).unwrap_or(&base[name]);
        let variables = field("env").as_object().into_iter().flatten();
        Self {
            command: as_text(field("command")),
            arguments: field("args").as_array().into_iter().flatten().map(as_text).collect(),
            environment: variables.map(|(name, value)| (name.clone(), as_text(value))).collect(),
        }
    }

    pub fn applies_restrictions(&self, restrictions_path: &str) -> bool {
        let expected = edition::restriction_arguments(restrictions_path);
        self.arguments.windows(2).any(|pair| pair == expected)
    }

    /// Hides a token that someone wrote into the manifest, since this text may be sent to support.
    pub fn show_variable(name: &str, value: &str) -> String {
        let is_secret = name.to_uppercase().contains("TOKEN") && !value.starts_with("${user_config.");
        format!("{name}={}", if is_secret { "(not shown)" } else { value })
    }
}

pub(super) fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
