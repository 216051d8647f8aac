//! Holds the source code to the rules of `docs/architecture.md`.

mod circles;
mod source;

use std::collections::BTreeSet;

use crate::support::catalogue::committed_manifest;
use crate::support::generated_files::RENEW_COMMAND;
use source::{SourceFile, files_in, is_within, product_files, words};

const PAGE: &str = include_str!("../../../docs/architecture.md");
/// The one part of `guard` that lies below `sevdesk`.
const WRITE_CAPABILITY: &str = "guard::capability";
const MAX_COLUMNS: usize = 120;

fn assert_none(faults: Vec<String>, advice: &str) {
    assert!(faults.is_empty(), "\n{}\n{advice}", faults.join("\n"));
}

fn in_backticks(text: &'static str) -> impl Iterator<Item = &'static str> {
    text.split('`').skip(1).step_by(2)
}

/// The rows of the code map: a module, and the modules that it may import.
fn code_map() -> Vec<(&'static str, Vec<&'static str>)> {
    let (_, from_table) = PAGE.split_once("| Module | Its job | May import |").expect("the code map");
    let mut map = Vec::new();
    for row in from_table.lines().skip(2).take_while(|line| line.starts_with('|')) {
        let cells: Vec<&str> = row.split('|').collect();
        map.extend(in_backticks(cells[1]).map(|module| (module, in_backticks(cells[3]).collect())));
    }
    map
}

fn shared_modules() -> Vec<&'static str> {
    let (_, rest) = PAGE.split_once("Every module but `practice` may also import").expect("the sentence");
    in_backticks(rest.split_once('.').expect("its end").0).collect()
}

#[test]
fn every_import_follows_the_code_map() {
    let (map, shared) = (code_map(), shared_modules());
    let mut faults = Vec::new();
    for file in product_files().iter().filter(|file| !file.module.is_empty()) {
        let own = file.module[0].as_str();
        let Some((_, allowed)) = map.iter().find(|(module, _)| *module == own) else {
            faults.push(format!("`{own}` has no row"));
            continue;
        };
        let shared = if own == "practice" { &[][..] } else { &shared[..] };
        for import in file.imports() {
            if ![own].iter().chain(allowed).chain(shared).any(|module| is_within(&import, module)) {
                faults.push(format!("{} imports {}", file.path.display(), import.join("::")));
            }
        }
    }
    assert_none(faults, "The code map in docs/architecture.md says what each module may import.");
}

/// All that a tool may import from `guard` and `keychain`. None of it changes anything.
const OPEN_TO_TOOLS: &[&str] = &[
    "guard::AppliedChange",
    "guard::Change",
    "guard::DocumentPreview",
    "guard::Facts",
    "guard::Footprint",
    "guard::GuardView",
    "guard::OtherTool",
    "guard::PositionPreview",
    "guard::PreparedChange",
    "guard::Preview",
    "guard::ReceiptContent",
    "guard::ReceiptLoader",
    "guard::ReceiptPreview",
    "guard::RemainingWork",
    "guard::Removal",
    "guard::ToolReply",
    "guard::Unhashed",
    "guard::WarningAboutOther",
    "guard::WriteCall",
    "guard::audit::HistoryEntry",
    "guard::audit::Selection",
    "guard::restrictions::RestrictionFile",
    "guard::restrictions::Scope",
    "guard::tier_off_error",
    "guard::toolset_off_error",
    "keychain::KeychainError",
    "keychain::read",
];

/// With these a tool could send requests of its own, or send a rejected token again.
const CLOSED_TO_TOOLS: [&str; 3] = ["Transport", "reqwest", "trust_again"];

/// The compiler keeps a tool from making a `Writer`. This keeps it from building a way around the guard.
#[test]
fn no_tool_reaches_past_its_services() {
    let files = product_files();
    let mut faults = Vec::new();
    for file in files.iter().filter(|file| file.is_in("tools") && !file.is_in("tools::toolbox")) {
        for import in file.imports() {
            let is_guarded = is_within(&import, "guard") || is_within(&import, "keychain");
            if is_guarded && !OPEN_TO_TOOLS.iter().any(|item| is_within(&import, item)) {
                faults.push(format!("{} imports {}", file.path.display(), import.join("::")));
            }
        }
        for word in file.words_in_code().iter().filter(|word| CLOSED_TO_TOOLS.contains(&word.as_str())) {
            faults.push(format!("{} uses {word}", file.path.display()));
        }
    }
    assert_none(faults, "A tool that changes anything implements `Change`, and the toolbox hands it to the guard.");

    let all_words: BTreeSet<String> = files.iter().flat_map(SourceFile::words_in_code).collect();
    for word in CLOSED_TO_TOOLS {
        assert!(all_words.contains(word), "`{word}` was renamed, so this test no longer looks for it");
    }
}

fn tool_names() -> BTreeSet<String> {
    let manifest = committed_manifest();
    let tools = manifest["tools"].as_array().expect("a list of tools");
    tools.iter().map(|tool| tool["name"].as_str().expect("a name").to_owned()).collect()
}

#[test]
fn books_and_sevdesk_name_no_tool() {
    let tools = tool_names();
    let mut faults = Vec::new();
    for file in product_files().iter().filter(|file| file.is_in("books") || file.is_in("sevdesk")) {
        for word in words(&file.text).iter().filter(|word| tools.contains(*word)) {
            faults.push(format!("{} names {word}", file.path.display()));
        }
    }
    assert_none(faults, "Return a typed value, such as a `Remedy`, and let `tools` put it into words.");
}

#[test]
fn every_tool_that_a_text_names_exists() {
    let tools = tool_names();
    let mut faults = Vec::new();
    // The grants' database has a column `sevdesk_token`.
    for file in product_files().iter().filter(|file| !file.is_in("remote::grants")) {
        for word in file.words_in_strings() {
            if word.starts_with("sevdesk_") && !["sevdesk_", "sevdesk_mcp"].contains(&&*word) && !tools.contains(&word)
            {
                faults.push(format!("{} names {word}", file.path.display()));
            }
        }
    }
    assert_none(faults, &format!("If the tool is new, renew manifest.json with `{RENEW_COMMAND}`."));
}

#[test]
fn only_the_definitions_spell_out_a_variable() {
    let mut faults = Vec::new();
    for path in files_in(&["src"]) {
        if path.ends_with("settings/definitions.rs") || path.ends_with("tests.rs") {
            continue;
        }
        let bytes = std::fs::read(&path).expect("a readable file");
        let source = String::from_utf8_lossy(&bytes);
        let code = source.split("mod tests {").next().unwrap_or_default();
        for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
            if words(line).iter().any(|word| word.starts_with("SEVDESK_")) {
                faults.push(format!("{}: {line}", path.display()));
            }
        }
    }
    assert_none(faults, "Use the setting's constant from src/settings/definitions.rs.");
}

/// rustfmt silently leaves a whole expression as it is if one line of it cannot be made to fit.
#[test]
fn no_line_is_too_long_for_the_formatter() {
    let mut faults = Vec::new();
    let files = files_in(&["src", "tests/it", "tests/bench"]);
    for path in files.iter().filter(|path| path.extension().is_some_and(|extension| extension == "rs")) {
        let whole = std::fs::read_to_string(path).expect("a source file");
        for (number, _) in (1..).zip(whole.lines()).filter(|(_, line)| line.chars().count() > MAX_COLUMNS) {
            faults.push(format!("{}:{number}", path.display()));
        }
    }
    assert_none(faults, "Break a long text after a space, with a backslash at the end of the line.");
}
