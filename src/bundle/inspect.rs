//! Writes the text that `bundle inspect` prints.

use serde_json::Value;

use super::contents::BundleContents;
use super::deviations::deviations;
use super::edition::Edition;
use super::launch_command::{LaunchCommand, as_text};
use super::plain_text::printable;
use super::platform::Platform;
use crate::digest::sha256_hex;

/// Only the headings start at the margin, so that no text from the bundle can pose as one.
pub fn inspect(contents: &BundleContents, signature: &[String]) -> String {
    let edition = Edition::of(contents);
    let sections = [
        ("Extension", identity(contents, &edition)),
        ("Signature", signature.to_vec()),
        ("Files", files(contents)),
        ("Panel defaults, which each user can change", defaults(&contents.manifest)),
        ("Restrictions, which the panel cannot lift", restrictions(contents, &edition)),
        ("Launch", launches(contents)),
        ("Unusual", deviations(contents)),
    ];
    let mut text = String::new();
    for (heading, lines) in sections {
        text += &format!("\n{heading}\n");
        if lines.is_empty() {
            text += "  None.\n";
        }
        text.extend(lines.iter().map(|line| format!("  {}\n", printable(line))));
    }
    text
}

fn identity(contents: &BundleContents, edition: &Edition) -> Vec<String> {
    let manifest = &contents.manifest;
    let mut lines = vec![
        format!("Name: {}", as_text(&manifest["name"])),
        format!("Version: {}", as_text(&manifest["version"])),
        format!("Author: {}", as_text(&manifest["author"]["name"])),
    ];
    lines.extend(contents.executables().map(|executable| format!("Runs on: {executable}")));
    lines.extend(edition.support.iter().map(|support| format!("Support: {support}")));
    let policies = manifest["privacy_policies"].as_array().into_iter().flatten();
    lines.extend(policies.map(|link| format!("Privacy policy: {}", as_text(link))));
    lines
}

fn files(contents: &BundleContents) -> Vec<String> {
    let mut lines = Vec::new();
    for (path, file) in &contents.files {
        let checksum = file.is_executable.then(|| format!(", executable, SHA-256 {}", sha256_hex(&file.content)));
        lines.push(format!("{path}: {} bytes{}", file.content.len(), checksum.unwrap_or_default()));
    }
    lines
}

fn defaults(manifest: &Value) -> Vec<String> {
    let line = |(key, setting): (&String, &Value)| {
        let is_secret = (setting["sensitive"] == true || key.contains("token")) && setting["default"] != "";
        let default = if is_secret { "(not shown)".to_owned() } else { setting["default"].to_string() };
        format!("{key} = {default}  ({})", as_text(&setting["title"]))
    };
    manifest["user_config"].as_object().into_iter().flatten().map(line).collect()
}

fn restrictions(contents: &BundleContents, edition: &Edition) -> Vec<String> {
    let mut lines = Vec::new();
    for (path, content) in edition.restriction_files() {
        let ignores_file =
            |platform: &Platform| !LaunchCommand::of(&contents.manifest, *platform).applies_restrictions(&path);
        let platforms = contents.platforms().into_iter().filter(ignores_file);
        let warnings: Vec<String> = platforms.map(|platform| format!(", NOT APPLIED on {platform}")).collect();
        lines.push(format!("{path}{}:", warnings.concat()));
        lines.extend(
            String::from_utf8_lossy(content).trim_start_matches('\u{feff}').lines().map(|line| format!("| {line}")),
        );
    }
    lines
}

fn launches(contents: &BundleContents) -> Vec<String> {
    let mut lines = Vec::new();
    for platform in contents.platforms() {
        let LaunchCommand { command, arguments, environment } = LaunchCommand::of(&contents.manifest, platform);
        let quoted =
            |argument: &String| if argument.contains(' ') { format!("{argument:?}") } else { argument.clone() };
        let arguments: Vec<String> = arguments.iter().map(quoted).collect();
        lines.push(format!("{platform}: {command} {}", arguments.join(" ")));
        lines.extend(
            environment.iter().map(|(name, value)| format!("  with {}", LaunchCommand::show_variable(name, value))),
        );
    }
    lines
}
