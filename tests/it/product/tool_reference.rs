//! Generates `docs/tools.md` from what the executable offers.

use serde_json::Value;

use crate::support::catalogue::{everything_on, tiers};
use crate::support::generated_files;
use crate::support::json::{list, text};

const INTRODUCTION: &str = "\
# Tools

This page is [generated](architecture.md#generated-files) from `tools/list` and `sevdesk-mcp tools`.

Every name starts with `sevdesk_`. **Bold** arguments are required. Ids and amounts may be numbers or strings. Days are
`2026-06-30` or `30.06.2026`, and amounts `1234.56` or `1.234,56`; the string `1.234` is refused as ambiguous. A period
is `period`, or `from` and `to`, both inclusive. Lists take `limit` (default 25) and `offset`. `dryRun` only
previews a write, and `refresh` has the books read anew.
";

fn arguments(schema: &Value) -> String {
    let describe = |(name, property): (&String, &Value)| {
        let is_required = schema["required"].as_array().is_some_and(|names| names.iter().any(|other| other == name));
        let name = if is_required { format!("**`{name}`**") } else { format!("`{name}`") };
        let hints: Vec<String> = [
            property.get("enum").map(|choices| list(choices).iter().map(text).collect::<Vec<_>>().join(", ")),
            property["description"].as_str().map(str::to_owned),
            property.get("maximum").or(property.get("maxItems")).map(|most| format!("at most {most}")),
            (property["type"] == "array" && property["items"]["properties"].is_null()).then(|| "a list".to_owned()),
            property["items"].get("properties").map(|_| format!("each with {}", arguments(&property["items"]))),
        ]
        .into_iter()
        .flatten()
        .collect();
        if hints.is_empty() { name } else { format!("{name} ({})", hints.join("; ")) }
    };
    schema["properties"].as_object().into_iter().flatten().map(describe).collect::<Vec<_>>().join(", ")
}

fn reference() -> String {
    let setup = everything_on();
    let (tiers, mut server) = (tiers(&setup), setup.start());
    let mut remaining = server.tools();
    let mut page = INTRODUCTION.to_owned();
    for toolset in list(&server.call("account_info", &serde_json::json!({})).ok()["toolsets"]["on"]).iter().map(text) {
        let offered = self::tiers(&setup.clone().set("TOOLSETS", toolset));
        let tools: Vec<Value> = remaining.extract_if(.., |tool| offered.contains_key(text(&tool["name"]))).collect();
        if !tools.is_empty() {
            page += &format!("\n## Toolset `{toolset}`\n\n| Tool | Tier | Does | Arguments |\n|---|---|---|---|\n");
        }
        for tool in tools {
            let name = text(&tool["name"]);
            let short_name = format!("`{}`", name.trim_start_matches("sevdesk_"));
            let cells = [&short_name, &tiers[name], text(&tool["description"]), &arguments(&tool["inputSchema"])];
            page += &format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|").replace('\n', " ")).join(" | "));
        }
    }
    assert!(remaining.is_empty(), "in no toolset: {remaining:?}");
    page
}

#[test]
fn the_generated_reference_is_current() {
    generated_files::assert_current("docs/tools.md", &reference());
}
