//! Everything in a bundle that `pack` and `customize` of this version would not have put there.

use std::collections::BTreeSet;

use serde_json::Value;

use super::edition::{self, Edition};
use super::launch::{Launch, as_text};
use super::plain_text::printable;
use super::{
    Contents, Executable, LAUNCHER, LAUNCHER_PATH, LICENSE_PATH, NOTICES_PATH, Platform, checksums, icons, manifest,
};

/// Whole sentences, safe to print.
pub fn oddities(contents: &Contents) -> Vec<String> {
    let edition = Edition::of(contents);
    let (found, usual) = (&contents.manifest, &manifest::build(&contents.platforms(), &edition));
    let mut oddities = Vec::new();
    if found["name"] != usual["name"] {
        oddities.push(format!("It is the extension {}, not {}.", found["name"], usual["name"]));
    } else if found["version"] != usual["version"] {
        let (theirs, ours) = (as_text(&found["version"]), as_text(&usual["version"]));
        oddities.push(format!("It is version {theirs}, and this program is {ours}; use the one that came with it."));
    }
    for platform in contents.platforms() {
        oddities.extend(in_launch(&Launch::of(found, platform), &Launch::of(usual, platform), platform));
    }
    let settings = differing_keys(&found["user_config"], &usual["user_config"]);
    oddities.extend(settings.map(|key| format!("The setting `{key}` is added, missing or edited.")));
    let parts: Vec<&str> = differing_keys(found, usual).collect();
    if !parts.is_empty() {
        oddities.push(format!("The manifest differs from the usual one in: {}.", parts.join(", ")));
    }
    oddities.extend(in_files(contents, &edition));
    oddities.iter().map(|oddity| printable(oddity)).collect()
}

fn differing_keys<'a>(found: &'a Value, usual: &'a Value) -> impl Iterator<Item = &'a str> {
    let keys: BTreeSet<_> =
        [found, usual].into_iter().filter_map(Value::as_object).flat_map(|map| map.keys()).collect();
    keys.into_iter().map(String::as_str).filter(|key| found.get(key) != usual.get(key))
}

fn in_launch(found: &Launch, usual: &Launch, platform: Platform) -> Vec<String> {
    let mut oddities = Vec::new();
    if found.command != usual.command {
        oddities.push(format!("starts `{}` in place of `{}`", found.command, usual.command));
    }
    let added = found.arguments.iter().filter(|argument| !usual.arguments.contains(argument));
    oddities.extend(added.map(|argument| format!("adds the argument `{argument}`")));
    let missing = usual.arguments.iter().filter(|argument| !found.arguments.contains(argument));
    oddities.extend(missing.map(|argument| format!("lacks the argument `{argument}`")));
    if oddities.is_empty() && found.arguments != usual.arguments {
        oddities.push("repeats or reorders arguments".to_owned());
    }
    let variables = found.environment.iter().filter(|(name, value)| usual.environment.get(*name) != Some(value));
    oddities.extend(variables.map(|(name, value)| format!("sets `{}`", Launch::show_variable(name, value))));
    oddities.into_iter().map(|oddity| format!("On {platform} it {oddity}.")).collect()
}

fn in_files(contents: &Contents, edition: &Edition) -> Vec<String> {
    let mut oddities = Vec::new();
    let mut usual_paths: BTreeSet<String> = icons::ALL.iter().map(icons::Icon::path).collect();
    usual_paths.extend([LAUNCHER_PATH, LICENSE_PATH, NOTICES_PATH, checksums::PATH].map(str::to_owned));

    if contents.file(LAUNCHER_PATH).is_some_and(|launcher| launcher != LAUNCHER) {
        oddities.push(format!("{LAUNCHER_PATH}, which starts the program, is not the usual script."));
    }
    let programs: Vec<_> = contents.programs().collect();
    let checksums = checksums::render(programs.iter().map(|program| (program.path(), program.content())));
    if contents.file(checksums::PATH) != Some(checksums.as_bytes()) {
        oddities.push(format!("The executables do not match {}.", checksums::PATH));
    }
    if programs.iter().map(Executable::platform).collect::<BTreeSet<_>>() != contents.platforms() {
        oddities.push("The executables are not for the platforms that the manifest lists.".to_owned());
    }
    usual_paths.extend(programs.iter().map(Executable::path));

    for (path, content) in edition.restriction_files() {
        if let Err(cause) = edition::check_restrictions(content) {
            oddities.push(format!("{path} is not usable: {cause}."));
        }
        usual_paths.insert(path);
    }
    for (path, usual) in manifest::files(&contents.platforms(), edition) {
        if path != manifest::PATH && contents.file(&path) != Some(usual.as_bytes()) {
            oddities.push(format!("The translation {path} is missing or edited."));
        }
        usual_paths.insert(path);
    }
    let extra = contents.files.keys().filter(|path| !usual_paths.contains(*path));
    oddities.extend(extra.map(|path| format!("It holds the extra file {path}.")));
    oddities
}
