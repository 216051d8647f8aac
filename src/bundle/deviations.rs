//! Finds everything in a bundle that `pack` and `customize` of this version would not have put there.

use std::collections::BTreeSet;

use serde_json::Value;

use super::contents::BundleContents;
use super::edition::{self, Edition};
use super::executable::Executable;
use super::launch_command::{LaunchCommand, as_text};
use super::layout::{LAUNCHER, LAUNCHER_PATH, LICENSE_PATH, MANIFEST_PATH, NOTICES_PATH};
use super::plain_text::printable;
use super::platform::Platform;
use super::{checksums, icons, manifest};

/// Each deviation is a whole sentence that is safe to print.
pub fn deviations(contents: &BundleContents) -> Vec<String> {
    let edition = Edition::of(contents);
    let (found, expected) = (&contents.manifest, &manifest::build(&contents.platforms(), &edition));
    let mut deviations = Vec::new();
    if found["name"] != expected["name"] {
        deviations.push(format!("It is the extension {}, not {}.", found["name"], expected["name"]));
    } else if found["version"] != expected["version"] {
        let (theirs, ours) = (as_text(&found["version"]), as_text(&expected["version"]));
        deviations.push(format!("It is version {theirs}, and this program is {ours}; use the one that came with it."));
    }
    for platform in contents.platforms() {
        deviations.extend(deviations_in_launch(
            &LaunchCommand::of(found, platform),
            &LaunchCommand::of(expected, platform),
            platform,
        ));
    }
    let settings = differing_keys(&found["user_config"], &expected["user_config"]);
    deviations.extend(settings.map(|key| format!("The setting `{key}` is added, missing or edited.")));
    let keys: Vec<&str> = differing_keys(found, expected).collect();
    if !keys.is_empty() {
        deviations.push(format!("The manifest differs from the usual one in: {}.", keys.join(", ")));
    }
    deviations.extend(deviations_in_files(contents, &edition));
    deviations.iter().map(|deviation| printable(deviation)).collect()
}

fn differing_keys<'a>(found: &'a Value, expected: &'a Value) -> impl Iterator<Item = &'a str> {
    let keys: BTreeSet<_> =
        [found, expected].into_iter().filter_map(Value::as_object).flat_map(|map| map.keys()).collect();
    keys.into_iter().map(String::as_str).filter(|key| found.get(key) != expected.get(key))
}

fn deviations_in_launch(found: &LaunchCommand, expected: &LaunchCommand, platform: Platform) -> Vec<String> {
    let mut deviations = Vec::new();
    if found.command != expected.command {
        deviations.push(format!("starts `{}` in place of `{}`", found.command, expected.command));
    }
    let added = found.arguments.iter().filter(|argument| !expected.arguments.contains(argument));
    deviations.extend(added.map(|argument| format!("adds the argument `{argument}`")));
    let missing = expected.arguments.iter().filter(|argument| !found.arguments.contains(argument));
    deviations.extend(missing.map(|argument| format!("lacks the argument `{argument}`")));
    if deviations.is_empty() && found.arguments != expected.arguments {
        deviations.push("repeats or reorders arguments".to_owned());
    }
    let variables = found.environment.iter().filter(|(name, value)| expected.environment.get(*name) != Some(value));
    deviations.extend(variables.map(|(name, value)| format!("sets `{}`", LaunchCommand::show_variable(name, value))));
    deviations.into_iter().map(|deviation| format!("On {platform} it {deviation}.")).collect()
}

fn deviations_in_files(contents: &BundleContents, edition: &Edition) -> Vec<String> {
    let mut deviations = Vec::new();
    let mut expected_paths: BTreeSet<String> = icons::ALL.iter().map(icons::Icon::path).collect();
    expected_paths.extend([LAUNCHER_PATH, LICENSE_PATH, NOTICES_PATH, checksums::PATH].map(str::to_owned));

    if contents.file(LAUNCHER_PATH).is_some_and(|launcher| launcher != LAUNCHER) {
        deviations.push(format!("{LAUNCHER_PATH}, which starts the program, is not the usual script."));
    }
    let executables: Vec<_> = contents.executables().collect();
    let checksums = checksums::render(executables.iter().map(|executable| (executable.path(), executable.content())));
    if contents.file(checksums::PATH) != Some(checksums.as_bytes()) {
        deviations.push(format!("The executables do not match {}.", checksums::PATH));
    }
    if executables.iter().map(Executable::platform).collect::<BTreeSet<_>>() != contents.platforms() {
        deviations.push("The executables are not for the platforms that the manifest lists.".to_owned());
    }
    expected_paths.extend(executables.iter().map(Executable::path));

    for (path, content) in edition.restriction_files() {
        if let Err(cause) = edition::check_restrictions(content) {
            deviations.push(format!("{path} is not usable: {cause}."));
        }
        expected_paths.insert(path);
    }
    for (path, expected) in manifest::files(&contents.platforms(), edition) {
        if path != MANIFEST_PATH && contents.file(&path) != Some(expected.as_bytes()) {
            deviations.push(format!("The translation {path} is missing or edited."));
        }
        expected_paths.insert(path);
    }
    let extra = contents.files.keys().filter(|path| !expected_paths.contains(*path));
    deviations.extend(extra.map(|path| format!("It holds the extra file {path}.")));
    deviations
}
