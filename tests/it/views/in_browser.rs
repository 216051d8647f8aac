//! `report_open` in this computer's browser.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use super::helpers::{
    WITH_VIEW, arguments_for, call_from, call_url, open, policy_for, printed_report_links, setup_in, timeless,
};
use crate::support::catalogue::{everything_on, tools_with_tier};
use crate::support::json::{amount, list, text};
use crate::support::records::create_invoice;
use crate::support::sample_records::sample_draft;
use crate::support::{Fault, Page, Setup, Sevdesk};

#[test]
fn each_page_holds_its_tools_result_and_the_model_gets_the_warnings() {
    let mut server = Setup::new(&Sevdesk::start()).set("VIEWS", 0).start();
    for tool in WITH_VIEW {
        let arguments = arguments_for(tool);
        let (result, page) = open(&mut server, tool, &arguments);
        let (setup, expected) = (setup_in(&page.html()), server.call(tool, &arguments).ok());
        assert_eq!((&setup["tool"], &setup["report"]["arguments"]), (&json!(format!("sevdesk_{tool}")), &arguments));
        assert_eq!(timeless(setup["report"]["pages"][0].clone()), timeless(expected.clone()), "{tool}");

        assert_eq!(result["complete"], expected["complete"]);
        assert!(list(&result["notes"]).starts_with(list(&expected["notes"])), "{result}");
        for (field, figure) in timeless(expected).as_object().into_iter().flatten().filter(|(_, it)| it.is_string()) {
            assert_eq!(&result["report"][field], figure, "{tool}");
        }
        let secret = page.link.rsplit('/').next().expect("a secret");
        assert!(
            secret.len() == 32 && !result.to_string().contains(secret) && result["report"].to_string().len() <= 8000
        );
    }
}

#[test]
fn the_page_has_a_strict_policy_a_secret_link_and_an_origin_of_its_own() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).start();
    let (_, page) = open(&mut server, "sevdesk_cash_position", &json!({}));
    let response = page.send("GET", &[], "");
    let policy = format!("{}; connect-src 'self'; frame-ancestors 'none'", policy_for(&response.html));
    assert_eq!(response.headers["content-security-policy"], policy);
    assert_eq!(response.headers["cache-control"], "no-store");

    let (approval, _) = server.ask("invoice_finalize", &json!({"id": sample_draft(&sevdesk)}));
    assert_ne!(approval.origin(), page.origin());
    assert_eq!(approval.send("POST", &[("Origin", &page.origin())], "decision=approve").status, 403);
    assert_eq!(call_url(&page).send("POST", &[("Origin", &approval.origin())], "{}").status, 403);
    assert_eq!(call_url(&page).send("POST", &[], "no JSON").status, 400);
    assert_eq!(Page::at(&format!("{}0", page.link)).send("GET", &[], "").status, 404);
    assert!(sevdesk.writes().is_empty());
}

#[test]
fn a_page_can_call_only_the_read_tools_of_views() {
    let setup = everything_on();
    let mut server = setup.start();
    let url = call_url(&open(&mut server, "cash_position", &json!({})).1);
    for tool in tools_with_tier(&setup, |_| true).iter().map(String::as_str).chain(["unknown"]) {
        let is_admitted = WITH_VIEW.contains(&tool) || matches!(tool, "postings_list" | "transactions_list");
        let result = call_from(&url, tool, &arguments_for(tool));
        assert_eq!(result["error"]["kind"], json!((!is_admitted).then_some("forbidden")), "{tool}: {result}");
    }
    assert!(setup.events().is_empty());
}

#[test]
fn a_tool_that_is_off_or_has_no_view_is_neither_opened_nor_called() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::unattended(&sevdesk).set("TOOLSETS", "reports,invoices").start();
    for tool in ["month_plan", "invoices_list", "invoice_finalize", "report_open"] {
        let error = server.call("report_open", &json!({"tool": tool})).error("validation", "cash_position");
        assert!(!text(&error["error"]["message"]).contains(", month_plan"));
    }
    assert!(sevdesk.requests().is_empty() && printed_report_links(&server).is_empty());
    let url = call_url(&open(&mut server, "cash_position", &json!({})).1);
    for tool in ["month_plan", "transactions_list"] {
        assert!(text(&call_from(&url, tool, &json!({}))["error"]["message"]).contains("banking"), "{tool}");
    }
}

#[test]
fn a_report_that_fails_or_is_still_running_opens_nothing() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::new(&sevdesk).set("TIMEOUT_MS", 60_000).start();
    let mistyped = json!({"tool": "vat_summary", "arguments": {"periode": "2026"}});
    let error = server.call("report_open", &mistyped).error("validation", "Nothing was opened");
    assert!(text(&error["error"]["message"]).contains("Unknown parameter `periode`"));

    sevdesk.on(|request| (request.path == "/Invoice").then_some(Fault::Stall));
    let running = server.call("report_open", &json!({"tool": "receivables_aging"})).with_status("running");
    assert!(text(&running["message"]).starts_with("Nothing was opened") && running["complete"] == false);
    assert!(printed_report_links(&server).is_empty());
}

#[test]
fn a_long_list_of_debts_is_on_the_page_whole_and_left_out_of_the_result() {
    let sevdesk = Sevdesk::empty();
    for net in 1..=130 {
        create_invoice(&sevdesk, &json!({}), &[(net, 19)]);
    }
    let mut server = Setup::new(&sevdesk).start();
    let (result, page) = open(&mut server, "receivables_aging", &json!({"limit": 100}));
    let setup = setup_in(&page.html());
    let items: Vec<&Value> = list(&setup["report"]["pages"]).iter().flat_map(|page| list(&page["items"])).collect();
    assert_eq!(items.len(), 130);
    assert_eq!(amount(&result["report"]["total"]), items.iter().map(|item| amount(&item["open"])).sum());
    let notes = result["notes"].to_string();
    assert!(result["report"]["items"].is_null() && notes.contains("leaves out `items`") && !notes.contains("a part"));
}

#[test]
fn only_the_last_ten_pages_are_kept() {
    let mut server = Setup::new(&Sevdesk::empty()).start();
    let first = open(&mut server, "payables_aging", &json!({})).1;
    let url = call_url(&first);
    let later: Vec<Page> = (0..10).map(|_| open(&mut server, "payables_aging", &json!({})).1).collect();
    assert_eq!([&first, &later[0]].map(|page| page.send("GET", &[], "").status), [404, 200]);
    assert_eq!(call_from(&url, "payables_aging", &json!({}))["error"]["kind"], "not_found");
}

#[cfg(target_os = "linux")]
#[test]
fn the_result_says_whether_the_browser_was_opened() {
    let (sevdesk, arguments) = (Sevdesk::empty(), json!({"tool": "cash_position"}));
    let setup = Setup::new(&sevdesk).with_browser("");
    let mut server = setup.start();
    server.call("report_open", &arguments).with_status("opened");
    assert_eq!(setup_in(&setup.opened_page(0).html())["tool"], "sevdesk_cash_position");
    assert!(!server.stderr().contains("http://"));

    let failed = Setup::new(&sevdesk).with_browser("exit 1").start().call("report_open", &arguments);
    let message = failed.with_status("not_opened")["message"].to_string();
    assert!(["starting it failed", "sevdesk_report_open tries again", "`save`"].iter().all(|it| message.contains(it)));
}

#[test]
fn in_a_terminal_the_program_ends_once_the_page_is_loaded() {
    let setup = Setup::new(&Sevdesk::empty());
    let command = ["call", "--practice", "report_open", r#"{"tool": "cash_position"}"#];
    let mut program = setup.command().args(command).spawn().expect("the executable");
    let (mut result, mut link) = (String::new(), String::new());
    let mut stderr = BufReader::new(program.stderr.take().expect("stderr"));
    BufReader::new(program.stdout.take().expect("stdout")).read_line(&mut result).expect("the result");
    stderr.read_line(&mut link).expect("the link");
    assert!(result.contains(r#""complete":true"#), "{result}");

    let page = setup_in(&Page::at(link.trim_start_matches("See the report:")).html());
    assert!(page["report"]["pages"][0]["practice"] == true && page["callUrl"].is_null());
    assert!(program.wait().expect("its end").success());
}
