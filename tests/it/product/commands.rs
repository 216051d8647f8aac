//! The command line, and how the server starts and ends.

use std::io::{BufRead, BufReader};
use std::process::{Child, Output};

use serde_json::{Value, json};

use crate::support::catalogue::tiers;
use crate::support::json::text;
use crate::support::{Fault, Setup, Sevdesk, eventually};

fn stdout_json(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("not one JSON object: {output:?}"))
}

fn stderr_text(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn call_prints_one_result_with_or_without_the_prefix() {
    let setup = Setup::new(&Sevdesk::empty());
    for name in ["parts_list", "sevdesk_parts_list"] {
        let output = setup.run(&["call", name, r#"{"query": "Workshop"}"#], "");
        assert_eq!(output.status.code(), Some(0));
        let result = stdout_json(&output);
        assert!(result["items"][0]["priceNet"] == "890.00" && result["practice"].is_null(), "{result}");
    }
}

#[test]
fn practice_needs_no_token_and_leaves_the_configured_account_alone() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::new(&sevdesk).set("API_TOKEN", "");
    let report = stdout_json(&setup.run(&["call", "receivables_aging", "--practice"], ""));
    assert!(report["practice"] == true && report["complete"] == true && report["total"] != "0.00", "{report}");
    let mut server = setup.arguments(&["serve", "--practice"]).start();
    assert_eq!(server.call("part_get", &json!({"id": 1})).error("not_found", "no part")["practice"], true);
    assert!(sevdesk.requests().is_empty());
}

#[test]
fn a_failed_call_exits_with_1_and_prints_its_error() {
    let setup = Setup::new(&Sevdesk::empty());
    for (tool, arguments, kind) in
        [("part_get", r#"{"id": 1}"#, "not_found"), ("invoice_finalize", r#"{"id": 1}"#, "forbidden")]
    {
        let output = setup.run(&["call", tool, arguments], "");
        assert_eq!((output.status.code(), text(&stdout_json(&output)["error"]["kind"])), (Some(1), kind));
    }
}

#[test]
fn wrong_usage_exits_with_2_and_says_why() {
    let setup = Setup::new(&Sevdesk::empty());
    for (arguments, words) in [
        (&["call", "nonsense"][..], "no tool named"),
        (&["call", "parts_list", "[1]"], "one JSON object"),
        (&["call"], "<TOOL>"),
        (&["nonsense"], "nonsense"),
        (&["practice-api", "--port", "many"], "--port"),
    ] {
        let output = setup.run(arguments, "");
        assert_eq!(output.status.code(), Some(2), "{arguments:?}");
        assert!(output.stdout.is_empty() && stderr_text(&output).contains(words), "{output:?}");
    }
}

#[test]
fn tools_prints_what_a_client_is_offered() {
    let sevdesk = Sevdesk::empty();
    for (setup, has_writes) in
        [(Setup::new(&sevdesk), false), (Setup::with_page(&sevdesk).set("TOOLSETS", "invoices"), true)]
    {
        let (tiers, tools) = (tiers(&setup), setup.start().tools());
        let mut offered: Vec<&str> = tools.iter().map(|tool| text(&tool["name"])).collect();
        offered.sort_unstable();
        assert_eq!(tiers.keys().collect::<Vec<_>>(), offered);
        assert_eq!(tiers.values().any(|tier| tier != "read"), has_writes);
        assert_eq!(tiers.contains_key("sevdesk_parts_list"), !has_writes);
    }
    assert!(sevdesk.requests().is_empty(), "starting and listing need no network");
}

#[test]
fn practice_api_serves_the_company_at_the_url_that_it_prints() {
    let setup = Setup::new(&Sevdesk::empty());
    let mut api =
        KillOnDrop(setup.command().args(["practice-api", "--small-business"]).spawn().expect("the executable"));
    let url = BufReader::new(api.0.stdout.take().expect("stdout")).lines().next().expect("a line").expect("text");
    let port =
        url.strip_prefix("http://127.0.0.1:").and_then(|rest| rest.strip_suffix("/api/v1")).expect("a loopback URL");

    let info = stdout_json(&setup.clone().set("BASE_URL", &url).run(&["call", "account_info"], ""));
    assert_eq!(info["company"]["smallBusiness"], true);
    assert_eq!(setup.run(&["practice-api", "--port", port], "").status.code(), Some(1), "the port is taken");
}

#[test]
fn bad_settings_leave_only_account_info_which_names_them_all() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::new(&sevdesk).set("ALLOW", "everything").set("READONLY", 1).set("RATE_LIMIT", "fast");
    let mut server = setup.start();
    assert_eq!(server.tool_names(), ["account_info"]);
    let listed = setup.run(&["tools"], "");
    assert_eq!(listed.status.code(), Some(1));
    for name in ["SEVDESK_ALLOW", "SEVDESK_READONLY", "SEVDESK_RATE_LIMIT"] {
        server.call("account_info", &json!({})).error("validation", name);
        assert!(stderr_text(&listed).contains(name));
    }
    server.call("parts_list", &json!({})).error("validation", "corrects these settings");
    assert!(sevdesk.requests().is_empty());
}

#[test]
fn the_server_ends_when_stdin_closes() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::new(&sevdesk).set("TIMEOUT_MS", 600_000);
    let before_the_handshake = setup.run(&[], "");
    assert!(before_the_handshake.status.success() && before_the_handshake.stdout.is_empty());
    setup.start().close();

    sevdesk.on(|_| Some(Fault::Stall));
    let mut busy = setup.start();
    busy.begin("parts_list", &json!({}));
    eventually("the request", || sevdesk.requests().pop());
    busy.close();
}
