//! For every write tool: whatever its preview shows, a change to it in sevDesk keeps the approval from being used.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use rust_decimal::Decimal;
use serde_json::Value;

use crate::support::catalogue::everything_on;
use crate::support::json::with;
use crate::support::sample_writes::{sample_call, write_tools};
use crate::support::{Fault, Server, Setup, Sevdesk};

/// The previews of their samples show nothing but the arguments or counts, and so no field that sevDesk could change.
const SHOW_ONLY_ARGUMENTS: [&str; 3] = ["contact_create", "datev_export", "archive_export"];

/// Calls `visit` with the key and the value of every field, at any depth, that holds text.
fn for_each_text(value: &mut Value, visit: &mut impl FnMut(&str, &mut String)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_text(item, visit)),
        Value::Object(fields) => {
            for (key, inner) in fields {
                match inner {
                    Value::String(text) => visit(key, text),
                    inner => for_each_text(inner, visit),
                }
            }
        }
        _ => {}
    }
}

fn as_day(text: &str) -> Option<jiff::civil::Date> {
    text.get(..10)?.parse().ok()
}

/// Whether the preview holds this value of sevDesk's, written as a person reads it.
fn is_shown(preview: &str, text: &str) -> bool {
    match (as_day(text), text.parse::<Decimal>()) {
        (Some(day), _) => preview.contains(&day.strftime("%-d %b %Y").to_string()),
        (_, Ok(number)) => !number.is_zero() && preview.contains(&number.abs().normalize().to_string()),
        _ => text.lines().next().is_some_and(|line| line.len() > 2 && preview.contains(line)),
    }
}

fn changed(text: &str) -> String {
    match (as_day(text), text.parse::<Decimal>()) {
        (Some(day), _) => format!("{}{}", day.yesterday().expect("a day"), &text[10..]),
        (_, Ok(number)) => (number + Decimal::ONE).to_string(),
        _ => format!("{text} X"),
    }
}

fn rewrite_reads(sevdesk: &Sevdesk, visit: impl Fn(&str, &mut String) + Send + Sync + 'static) {
    let fault = Fault::rewrite(move |reply| for_each_text(reply, &mut |key, text| visit(key, text)));
    sevdesk.on(move |request| (!request.is_write()).then(|| fault.clone()));
}

fn preview(server: &mut Server, tool: &str, arguments: &Value) -> Value {
    server.call(tool, &with(arguments.clone(), "dryRun", true)).body["preview"].take()
}

/// Changes each field that the preview shows between the question and the click. Returns how many of these changes led
/// to a new question; the others made the request invalid.
fn count_new_questions(sevdesk: &Sevdesk, server: &mut Server, tool: &str) -> usize {
    let (_, arguments) = sample_call(sevdesk, tool);
    let original = preview(server, tool, &arguments);
    let keys = Arc::new(Mutex::new(BTreeSet::new()));
    let (found, shown) = (Arc::clone(&keys), original.to_string());
    rewrite_reads(sevdesk, move |key, text| {
        if !["id", "objectName", "create", "update"].contains(&key) && is_shown(&shown, text) {
            found.lock().expect("the keys").insert(key.to_owned());
        }
    });
    let mut question = Some(server.ask(tool, &arguments));
    sevdesk.clear_faults();

    let (keys, mut new_questions) = (keys.lock().expect("the keys").clone(), 0);
    for key in keys {
        let (page, reference) = question.take().unwrap_or_else(|| server.ask(tool, &arguments));
        let changed_key = key.clone();
        rewrite_reads(sevdesk, move |key, text| {
            if key == changed_key {
                *text = changed(text);
            }
        });
        let now = preview(server, tool, &arguments);
        if now == original {
            question = Some((page, reference));
        } else {
            page.approve();
            let reply = server.call("resume", &reference);
            assert!(sevdesk.writes().is_empty(), "{tool} ran although `{key}` had changed");
            if now.is_null() {
                assert_eq!(reply["error"]["outcome"], "not_applied", "{tool}, {key}");
            } else {
                assert!(reply["reference"] != reference["reference"] && reply["preview"] == now, "{tool}, {key}");
                assert!(reply["changes"][0]["label"] != "The record", "{tool}, {key}: it says what changed");
                server.ask("resume", &reference).0.stop();
                new_questions += 1;
            }
        }
        sevdesk.clear_faults();
    }
    question.inspect(|(page, _)| drop(page.stop()));
    new_questions
}

fn check_tools(is_included: impl Fn(&str) -> bool) {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).with_files_of(&sevdesk).set("CONFIRM_WRITES", 1).start();
    for tool in write_tools(&everything_on()).iter().filter(|tool| is_included(tool)) {
        let new_questions = count_new_questions(&sevdesk, &mut server, tool);
        assert_eq!(new_questions == 0, SHOW_ONLY_ARGUMENTS.contains(&tool.as_str()), "{tool}: {new_questions}");
    }
}

fn is_for_invoices_or_orders(tool: &str) -> bool {
    tool.starts_with("invoice") || tool.starts_with("order")
}

#[test]
fn the_tools_for_invoices_and_orders() {
    check_tools(is_for_invoices_or_orders);
}

#[test]
fn all_other_tools() {
    check_tools(|tool| !is_for_invoices_or_orders(tool));
}
