//! Prompts follow the tools on offer, and in the extension they equal the manifest's.

use serde_json::json;

use crate::support::catalogue::{committed_manifest, everything_on};
use crate::support::json::{list, text};
use crate::support::{Server, Setup, Sevdesk};

fn prompt_names(server: &mut Server) -> Vec<String> {
    list(&server.request("prompts/list", json!({}))["prompts"])
        .iter()
        .map(|prompt| text(&prompt["name"]).to_owned())
        .collect()
}

fn prompt_text(server: &mut Server, name: &str) -> String {
    let arguments = json!({"month": "Juni 2026", "period": "Juni 2026", "year": "2026"});
    let prompt = server.request("prompts/get", json!({"name": name, "arguments": arguments}));
    text(&prompt["messages"][0]["content"]["text"]).to_owned()
}

#[test]
fn a_prompt_needs_its_essential_tools_and_notes_the_others() {
    let setup = Setup::new(&Sevdesk::empty());
    let mut server = setup.start();
    assert_eq!(
        prompt_names(&mut server),
        ["weekly_review", "month_end_close", "year_end_close", "vat_check", "dunning_run", "bank_matching"]
    );
    assert!(prompt_text(&mut server, "bank_matching").contains("SEVDESK_ALLOW"));
    assert_eq!(prompt_names(&mut setup.set("TOOLSETS", "banking").start()), ["bank_matching"]);

    let mut server = everything_on().start();
    let tools = server.tool_names();
    for name in prompt_names(&mut server) {
        let prompt = prompt_text(&mut server, &name);
        assert!(!prompt.contains("Left out") && !prompt.contains("${"), "{prompt}");
        for mention in prompt.split("sevdesk_").skip(1) {
            let tool = mention.split(|c: char| !c.is_ascii_lowercase() && c != '_').next();
            assert!(tools.iter().any(|known| Some(known.as_str()) == tool), "{tool:?}");
        }
    }
}

#[test]
fn the_extension_serves_the_manifests_text() {
    let manifest = committed_manifest();
    let sevdesk = Sevdesk::empty();
    let folder = sevdesk.folder.path().display().to_string();
    let mut server = Setup::new(&sevdesk).arguments(&["extension", "--receipt-dirs", &folder]).start();
    assert_eq!(prompt_names(&mut server).len(), 7);
    for prompt in list(&manifest["prompts"]) {
        let filled = text(&prompt["text"])
            .replace("${arguments.month}", "Juni 2026")
            .replace("${arguments.period}", "Juni 2026")
            .replace("${arguments.year}", "2026");
        assert_eq!(prompt_text(&mut server, text(&prompt["name"])), filled);
    }
}
