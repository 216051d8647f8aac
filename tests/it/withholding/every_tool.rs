//! Calls every tool of the catalogue on marked books, and looks for the marks in all that comes back.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::marks::{
    BANK_DETAILS, BIRTHDAY, CONTACT_DETAILS, PICTURE, PRIVATE_TRANSACTIONS, REFUSAL, mark_the_books, marked_einvoice,
    marked_refusal,
};
use crate::support::arguments::batch_step;
use crate::support::catalogue::{everything_on, tools_with_tier};
use crate::support::json::{text, with};
use crate::support::rows::{customer_id, first_row};
use crate::support::sample_reads::sample_reads;
use crate::support::sample_writes::{SEND_NO_WRITE, sample_call, write_tools};
use crate::support::{RecordedRequest, Reply, Server, Setup, Sevdesk};

/// A server that keeps every result, images included, with the name of its tool.
struct Recorder {
    server: Server,
    results: Vec<(String, String)>,
}

impl Recorder {
    fn on(sevdesk: &Sevdesk, rules: &str) -> Self {
        mark_the_books(sevdesk);
        let setup = Setup::with_page(sevdesk).with_files_of(sevdesk).set("TOOLSETS", "all").restricted(rules);
        Self { server: setup.start(), results: Vec::new() }
    }

    fn call(&mut self, tool: &str, arguments: &Value) -> Reply {
        let call = self.server.begin(tool, arguments);
        let result = self.server.result(call);
        self.results.push((tool.to_owned(), result.to_string()));
        Reply::from_result(&result)
    }

    fn call_and_approve(&mut self, tool: &str, arguments: &Value) -> Reply {
        let reply = self.call(tool, arguments);
        if reply["status"] != "approval_pending" {
            return reply;
        }
        self.server.page_about(text(&reply["reference"])).approve();
        self.call("resume", &json!({"reference": reply["reference"]}))
    }
}

fn results_of_reading(rules: &str) -> Vec<(String, String)> {
    let sevdesk = Sevdesk::start();
    let mut recorder = Recorder::on(&sevdesk, rules);
    let private = first_row(&sevdesk, "/CheckAccountTransaction?status=300", |_| true);
    let mut calls = vec![
        ("connect", json!({})),
        ("account_info", json!({"diagnose": true, "selfTest": true})),
        ("api_get", json!({"path": "/Contact"})),
        ("einvoice_parse", json!({"file": sevdesk.put_file("marked.xml", marked_einvoice())})),
        ("transaction_get", json!({"id": private["id"]})),
        ("transactions_list", json!({"status": "private"})),
        ("search", json!({"query": private["amount"]})),
        ("changed_since", json!({"since": "2020-01-01", "limit": 100})),
        ("postings_list", json!({"from": "2020-01-01", "to": "2100-01-01", "of": "payments", "account": "private"})),
        ("records_summarize", json!({"of": "transactions", "groupBy": "contact"})),
    ];
    let tools = tools_with_tier(&everything_on(), |tier| tier == "read");
    for tool in &tools {
        calls.extend(sample_reads(&sevdesk, tool).into_iter().map(|arguments| (tool.as_str(), arguments)));
    }
    for (tool, arguments) in &calls {
        let reply = recorder.call(tool, arguments);
        assert!(!reply.is_error || matches!(*tool, "connect" | "api_get"), "{tool}: {}", reply.body);
    }
    sevdesk.clear_faults();
    sevdesk.on(|_| Some(marked_refusal()));
    for (tool, arguments) in &calls {
        recorder.call(tool, arguments);
    }
    recorder.results
}

fn results_of_writing(rules: &str) -> Vec<(String, String)> {
    let sevdesk = Sevdesk::empty();
    let mut recorder = Recorder::on(&sevdesk, rules);
    let changes_to_a_contact = json!({"id": customer_id(&sevdesk), "street": "Weg 1", "phone": "1", "clear": ["iban"]});
    recorder.call("contact_update", &with(changes_to_a_contact, "dryRun", true)).with_status("dry_run");
    for tool in &write_tools(&everything_on()) {
        let (_, mut arguments) = sample_call(&sevdesk, tool);
        if tool.ends_with("_send_email") {
            arguments["to"].take();
        }
        recorder.call(tool, &with(arguments.clone(), "dryRun", true)).with_status("dry_run");
        recorder.call("batch", &json!({"steps": [batch_step(tool, arguments.clone())], "dryRun": true})).ok();
        if !SEND_NO_WRITE.contains(&tool.as_str()) {
            sevdesk.once(RecordedRequest::is_write, marked_refusal());
            assert!(recorder.call_and_approve(tool, &arguments).is_error, "{tool}");
        }
        recorder.call_and_approve(tool, &arguments).with_status("done");
        // Most tools refuse the same call a second time.
        recorder.call(tool, &with(arguments, "dryRun", true));
        recorder.call("activity", &json!({"limit": 3})).ok();
    }
    recorder.results
}

fn found_in<'a>(results: &[(String, String)], marks: &[&'a str]) -> BTreeSet<(&'a str, String)> {
    let in_result = |(tool, result): &(String, String)| {
        let found = marks.iter().filter(|mark| result.contains(**mark));
        found.map(|mark| (*mark, tool.clone())).collect::<Vec<_>>()
    };
    results.iter().flat_map(in_result).collect()
}

fn results_of_every_tool(rules: &str) -> Vec<(String, String)> {
    let results = [results_of_reading(rules), results_of_writing(rules)].concat();
    let called: BTreeSet<String> = results.iter().map(|(tool, _)| tool.clone()).collect();
    assert_eq!(Vec::from_iter(called), tools_with_tier(&everything_on(), |_| true));
    assert_eq!(found_in(&results, &["$personal"]), BTreeSet::new());
    results
}

fn all_marks() -> Vec<&'static str> {
    [&BANK_DETAILS[..], &CONTACT_DETAILS, &PRIVATE_TRANSACTIONS, &[PICTURE, REFUSAL, BIRTHDAY]].concat()
}

#[test]
fn with_everything_withheld_no_result_holds_a_mark() {
    let rules = "withhold = ['bank_details', 'contact_details', 'private_transactions', 'pictures']";
    assert_eq!(found_in(&results_of_every_tool(rules), &all_marks()), BTreeSet::new());
}

#[test]
fn with_nothing_withheld_the_same_calls_show_every_mark() {
    let results = results_of_every_tool("");
    let found = found_in(&results, &all_marks());
    for mark in all_marks() {
        let shows_it = |(found, tool): &(&str, String)| *found == mark && (tool != "api_get" || mark == BIRTHDAY);
        assert!(found.iter().any(shows_it), "{mark}");
    }
    assert_eq!(found_in(&results, &["[withheld:"]), BTreeSet::new());
}
