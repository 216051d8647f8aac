//! `tools/list`: what hosts accept, what it costs, and that it changes only on purpose.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::Setup;
use crate::support::catalogue::{everything_on, tiers};
use crate::support::json::{list, text};

const KEYWORDS: [&str; 9] =
    ["type", "description", "enum", "properties", "required", "items", "maxItems", "minimum", "maximum"];
const PLAIN_TYPES: [&str; 6] = ["string", "integer", "number", "boolean", "array", "object"];

fn lint(place: &str, schema: &Value) {
    let keywords = schema.as_object().unwrap_or_else(|| panic!("{place} is a bare {schema}"));
    for keyword in keywords.keys() {
        assert!(KEYWORDS.contains(&keyword.as_str()), "{place} uses `{keyword}`, which some host cannot take");
    }
    assert!(PLAIN_TYPES.contains(&text(&schema["type"])), "{place} needs one plain type");
    if let Some(choices) = schema.get("enum").map(list) {
        assert!(schema["type"] == "string" && !choices.is_empty() && choices.iter().all(Value::is_string), "{place}");
    }
    if schema["type"] == "array" {
        lint(&format!("{place}[]"), &schema["items"]);
    }
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        let is_camel_case = name.starts_with(char::is_lowercase) && name.chars().all(|c| c.is_ascii_alphanumeric());
        assert!(is_camel_case, "{place}.{name} is not camelCase");
        lint(&format!("{place}.{name}"), property);
    }
    for name in schema["required"].as_array().into_iter().flatten() {
        assert!(schema["properties"][text(name)].is_object(), "{place} requires the unknown {name}");
    }
}

#[test]
fn every_schema_is_plain_enough_for_every_host() {
    for tool in everything_on().start().tools() {
        let (name, schema) = (text(&tool["name"]), &tool["inputSchema"]);
        assert!(schema["type"] == "object" && schema["properties"].is_object(), "{name}");
        assert!(tool["outputSchema"].is_null(), "{name}: a mismatch would fail the call after its work is done");
        lint(name, schema);
    }
}

#[test]
fn names_titles_and_descriptions_suit_every_host() {
    let mut server = everything_on().start();
    let tools = server.tools();
    for tool in &tools {
        let name = text(&tool["name"]);
        assert!(name.starts_with("sevdesk_") && name.len() <= 64, "{name}");
        assert!(name.chars().all(|c| c.is_ascii_lowercase() || c == '_'), "{name}");
        assert!((1..2048).contains(&text(&tool["description"]).len()), "{name}");
        assert!(!text(&tool["title"]).is_empty(), "{name}");
        for key in ["name", "title"] {
            assert_eq!(tools.iter().filter(|other| other[key] == tool[key]).count(), 1, "{name} shares its {key}");
        }
    }
    assert!((1..2048).contains(&text(&server.greeting["instructions"]).len()));
}

#[test]
fn annotations_tell_the_truth() {
    let setup = everything_on();
    let tiers = tiers(&setup);
    for tool in setup.start().tools() {
        let (name, hints) = (text(&tool["name"]), &tool["annotations"]);
        let tier = tiers[name].as_str();
        let only_creates = tier == "write" && ["_create", "_import", "_export"].iter().any(|verb| name.contains(verb));
        let carries_any_tier = tier == "-";
        let saves_files = matches!(name, "sevdesk_document_save" | "sevdesk_csv_export" | "sevdesk_report_open");
        let changes_nothing = tier == "read" && !saves_files;
        assert_eq!(hints["title"], tool["title"], "{name}");
        assert_eq!(hints["readOnlyHint"], changes_nothing, "{name}");
        assert_eq!(hints["openWorldHint"], tier == "external" || carries_any_tier, "{name}");
        let is_destructive = !only_creates && !saves_files;
        assert_eq!(hints["destructiveHint"].as_bool(), (!changes_nothing).then_some(is_destructive), "{name}");
        assert_eq!(
            tool["_meta"]["anthropic/requiresUserInteraction"] == true,
            matches!(tier, "commit" | "external") || name == "sevdesk_batch",
            "{name}"
        );
        let has_dry_run = tool["inputSchema"]["properties"]["dryRun"].is_object();
        assert_eq!(has_dry_run, tier != "read" && name != "sevdesk_resume", "{name}");
    }
}

#[test]
fn no_tool_that_needs_the_output_folder_claims_to_be_read_only() {
    let read_only_tools = |setup: Setup| {
        let tools = setup.start().tools().into_iter().filter(|tool| tool["annotations"]["readOnlyHint"] == true);
        tools.map(|tool| tool["name"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(read_only_tools(everything_on()), read_only_tools(everything_on().set("OUTPUT_DIR", "")));
}

#[test]
fn the_list_stays_within_its_budget() {
    for (name, setup, budget) in
        [("read alone", everything_on().set("ALLOW", "read"), 24_000), ("everything on", everything_on(), 80_000)]
    {
        let bytes = setup.start().request("tools/list", json!({})).to_string().len();
        eprintln!("tools/list with {name}: {bytes} of {budget} bytes");
        assert!(bytes <= budget, "{name}: {bytes} bytes");
    }
}

#[test]
fn the_generated_schemas_change_only_on_purpose() {
    let tools = everything_on().start().tools();
    let schemas: BTreeMap<_, _> = tools.iter().map(|tool| (text(&tool["name"]), &tool["inputSchema"])).collect();
    insta::assert_json_snapshot!("schemas", schemas);
}
