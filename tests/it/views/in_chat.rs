//! What a host that speaks MCP Apps is offered.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use super::helpers::{WITH_VIEW, setup_in};
use crate::support::catalogue::{everything_on, tiers};
use crate::support::json::{list, text};
use crate::support::{Client, Server, Setup, Sevdesk};

const MEDIA_TYPE: &str = "text/html;profile=mcp-app";

fn uri_of(server: &mut Server, tool: &str) -> Value {
    let mut found = server.tools().into_iter().find(|found| found["name"] == format!("sevdesk_{tool}"));
    found.as_mut().expect("the tool")["_meta"]["ui"]["resourceUri"].take()
}

fn read(server: &mut Server, uri: &Value) -> Value {
    server.request("resources/read", json!({"uri": uri}))
}

fn setup_of(setup: &Setup) -> (Value, Value) {
    let mut server = setup.start();
    let uri = uri_of(&mut server, "cash_position");
    (setup_in(text(&read(&mut server, &uri)["contents"][0]["text"])), uri)
}

#[test]
fn each_view_is_named_listed_and_read_on_both_generations() {
    for client in [Client::Plain, Client::WithoutHandshake] {
        let mut server = everything_on().client(client).start();
        let capabilities = &server.greeting["capabilities"];
        assert_eq!(capabilities["extensions"]["io.modelcontextprotocol/ui"]["mimeTypes"], json!([MEDIA_TYPE]));
        assert!(capabilities["resources"].is_object());

        let listed = server.request("resources/list", json!({}));
        let mut with_view = BTreeSet::new();
        for tool in server.tools().iter().filter(|tool| tool["_meta"]["ui/resourceUri"].is_string()) {
            let uri = &tool["_meta"]["ui/resourceUri"];
            assert_eq!(tool["_meta"]["ui"], json!({"resourceUri": uri}));
            assert!(list(&listed["resources"]).iter().any(|resource| resource["uri"] == *uri), "{uri}");
            let result = read(&mut server, uri);
            let page = &result["contents"][0];
            assert_eq!((&page["uri"], text(&page["mimeType"])), (uri, MEDIA_TYPE));
            assert_eq!(page["_meta"], json!({"ui": {"prefersBorder": true}}));
            let expected = json!({"tool": tool["name"], "language": "en", "followsHostLanguage": false});
            assert_eq!(setup_in(text(&page["text"])), expected);
            if client == Client::WithoutHandshake {
                for result in [&result, &listed] {
                    assert!(result["ttlMs"].is_u64() && result["cacheScope"] == "private", "{uri}");
                }
            }
            with_view.insert(text(&tool["name"]).trim_start_matches("sevdesk_").to_owned());
        }
        assert_eq!(with_view, WITH_VIEW.map(str::to_owned).into());
        assert_eq!(list(&listed["resources"]).len(), WITH_VIEW.len());
    }
}

#[test]
fn no_tool_that_changes_or_opens_anything_is_visible_to_a_view() {
    let setup = everything_on();
    let tiers = tiers(&setup);
    for tool in setup.start().tools() {
        let name = text(&tool["name"]);
        let saves_or_opens = ["document_save", "csv_export", "connect", "report_open"];
        let has_effects = tiers[name] != "read" || saves_or_opens.contains(&name.trim_start_matches("sevdesk_"));
        assert_eq!(tool["_meta"]["ui"]["visibility"], json!(has_effects.then_some(["model"])), "{name}");
    }
}

#[test]
fn an_old_address_gets_todays_page_and_an_unknown_one_an_error() {
    let mut server = Setup::new(&Sevdesk::empty()).start();
    let (current, old) = (uri_of(&mut server, "vat_summary"), json!("ui://sevdesk/vat_summary/00000000"));
    let page = read(&mut server, &old)["contents"][0].take();
    assert_eq!((&page["uri"], &page["text"]), (&old, &read(&mut server, &current)["contents"][0]["text"]));
    for unknown in ["ui://sevdesk/invoice_finalize/00000000", "ui://sevdesk/vat_summary", "vat_summary"] {
        server.send("resources/read", json!({"uri": unknown}));
        let error = server.protocol_error()["error"].take();
        assert_eq!((&error["code"], text(&error["data"]["uri"])), (&json!(-32002), unknown));
    }
}

#[test]
fn a_chosen_language_beats_the_hosts_and_changes_the_address() {
    let english = Setup::new(&Sevdesk::empty());
    let unset = english.clone().set("LANGUAGE", "");
    let from_panel = unset.clone().arguments(&["extension", "--language=de"]);
    let mut uris = BTreeSet::new();
    for (setup, language, follows_host) in [(english, "en", false), (from_panel, "de", false), (unset, "de", true)] {
        let (found, uri) = setup_of(&setup);
        assert_eq!((text(&found["language"]), &found["followsHostLanguage"]), (language, &json!(follows_host)));
        assert!(uris.insert(uri.to_string()), "{uri}");
    }
}

#[test]
fn only_the_views_of_offered_tools_are_listed() {
    let mut server = Setup::new(&Sevdesk::empty()).set("TOOLSETS", "banking").start();
    let listed = server.request("resources/list", json!({}));
    let names: Vec<&str> = list(&listed["resources"]).iter().map(|resource| text(&resource["name"])).collect();
    assert_eq!(names, ["sevdesk_month_plan"]);
}

#[test]
fn the_switch_turns_the_views_off_and_a_panel_without_it_leaves_them_on() {
    let setup = Setup::new(&Sevdesk::empty());
    for off in [setup.clone().set("VIEWS", 0), setup.clone().arguments(&["extension", "--views=false"])] {
        let mut server = off.start();
        let capabilities = &server.greeting["capabilities"];
        assert!(capabilities["resources"].is_null() && capabilities["extensions"].is_null());
        assert!(!json!(server.tools()).to_string().contains("resourceUri"));
        for method in ["resources/list", "resources/templates/list", "resources/read"] {
            server.send(method, json!({"uri": "ui://sevdesk/vat_summary/00000000"}));
            assert_eq!(server.protocol_error()["error"]["code"], -32601, "{method}");
        }
    }
    for earlier_panel in [&["extension"][..], &["extension", "--views=${user_config.views}"]] {
        let mut server = setup.clone().arguments(earlier_panel).start();
        assert!(uri_of(&mut server, "cash_position").is_string());
        assert!(server.call("account_info", &json!({})).ok()["notices"].is_null());
    }
}

/// A code without a wording would show as an English word in a German view.
#[test]
fn a_plan_gives_its_view_what_it_needs_to_word_each_item() {
    let source = include_str!("../../../src/tools/toolsets/month/topics.rs");
    let words = include_str!("../../../src/views/script/month-words.js");
    let topics: Vec<&str> = source.split('"').skip(1).step_by(2).collect();
    assert!(topics.len() > 20 && topics.iter().all(|topic| words.contains(&format!("\n  {topic}: ["))), "{topics:?}");

    let options = Options { today: jiff::civil::date(2026, 11, 15), ..Options::today() };
    let sevdesk = Sevdesk::serving(Company::with_open_month(&options));
    let plan = Setup::with_page(&sevdesk).start().call("month_plan", &json!({"period": "2026-10"})).ok();
    let loan = list(&plan["questions"]).iter().find(|question| question["looksLike"] == "loan").expect("the loan");
    assert_eq!(loan["topic"], "interest");
    assert!(list(&plan["inSevdesk"]).iter().any(|task| task["topic"] == "cash_withdrawal"), "{plan}");

    let (steps, subjects) = (list(&plan["steps"]), list(&plan["stepSubjects"]));
    let wage = steps.iter().position(|step| step["arguments"]["parts"][0]["account"] == "6020").expect("the wage");
    assert_eq!((subjects.len(), &subjects[wage]["amount"]), (steps.len(), &json!("-1843.12")));
}
