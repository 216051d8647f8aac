//! Rules that hold for every write tool in the catalogue, present and future.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::arguments::batch_step;
use crate::support::json::with;
use crate::support::sample_writes::{SEND_NO_WRITE, sample_call, write_tools};
use crate::support::{Setup, Sevdesk};

fn every_sample(sevdesk: &Sevdesk) -> Vec<(String, &'static str, Value)> {
    let tools = write_tools(&Setup::with_page(sevdesk).with_files_of(sevdesk).set("TOOLSETS", "all"));
    let with_sample = |tool: String| {
        let (tier, arguments) = sample_call(sevdesk, &tool);
        (tool, tier, arguments)
    };
    tools.into_iter().map(with_sample).collect()
}

#[test]
fn is_hidden_and_refused_below_its_tier() {
    let sevdesk = Sevdesk::empty();
    let samples = every_sample(&sevdesk);
    for (off, others) in [("write", "commit,external"), ("commit", "write,external"), ("external", "write,commit")] {
        let setup = Setup::unattended(&sevdesk).with_files_of(&sevdesk).set("ALLOW", others);
        let mut server = setup.start();
        let listed = server.tool_names();
        for (tool, tier, arguments) in &samples {
            assert_eq!(listed.contains(tool), *tier != off, "{tool} without {off}");
            if *tier == off {
                server.call(tool, arguments).error("forbidden", "SEVDESK_ALLOW");
                server
                    .call("batch", &json!({"steps": [batch_step(tool, arguments.clone())]}))
                    .error("forbidden", "SEVDESK_ALLOW");
            }
        }
        assert!(
            !setup.audit().is_empty()
                && setup.audit().iter().all(|line| line["event"] == "refused" && line["rule"] == "tier")
        );
    }
    assert!(sevdesk.requests().is_empty());
}

#[test]
fn is_hidden_and_refused_when_read_only_or_outside_the_toolsets() {
    let sevdesk = Sevdesk::empty();
    let samples = every_sample(&sevdesk);
    for (name, value) in [("READ_ONLY", "1"), ("TOOLSETS", "meta")] {
        let mut server = Setup::unattended(&sevdesk).with_files_of(&sevdesk).set(name, value).start();
        let listed = server.tool_names();
        for (tool, _, arguments) in &samples {
            assert!(!listed.contains(tool), "{tool}");
            server.call(tool, arguments).error("forbidden", &format!("SEVDESK_{name}"));
        }
    }
    assert!(sevdesk.requests().is_empty());
}

#[test]
fn sends_nothing_in_a_dry_run() {
    let sevdesk = Sevdesk::empty();
    let samples = every_sample(&sevdesk);
    let before = sevdesk.company.fingerprint();
    for (setting, argument) in [(false, true), (true, false)] {
        let setup = Setup::unattended(&sevdesk)
            .with_files_of(&sevdesk)
            .set("DRY_RUN", setting)
            .set("LANGUAGE", if setting { "de" } else { "en" });
        let mut server = setup.start();
        for (tool, tier, arguments) in &samples {
            let preview =
                server.call(tool, &with(arguments.clone(), "dryRun", argument)).with_status("dry_run")["preview"]
                    .take();
            assert_eq!(
                preview["facts"][0],
                json!({
                    "label": if setting { "Buchhaltung von" } else { "Books of" }, "value": "Übungsfirma Musterwerk",
                })
            );
            assert!(
                [&preview["action"], &preview["forecloses"]]
                    .iter()
                    .all(|sentence| sentence.as_str().is_some_and(|text| text.ends_with('.'))),
                "{preview}"
            );
            assert!(*tier != "write" || preview["irreversible"] == false, "{tool}");
        }
        assert_eq!(setup.events(), vec!["dry_run"; samples.len()]);
    }
    assert!(sevdesk.writes().is_empty());
    assert_eq!(sevdesk.company.fingerprint(), before);
}

#[test]
fn sends_nothing_while_pending_or_after_a_decline() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).with_files_of(&sevdesk).set("CONFIRM_WRITES", 1).start();
    for (tool, _, arguments) in every_sample(&sevdesk) {
        let (page, reference) = server.ask(&tool, &arguments);
        server.call("resume", &reference).with_status("approval_pending");
        page.reject();
        page.approve();
        assert_eq!(server.call("resume", &reference).with_status("declined")["reason"], "not_approved");
    }
    assert!(sevdesk.writes().is_empty());
}

/// Returns one copy of the arguments for each string in them, with a hidden character added to that string.
fn with_hidden_character_in_each_string(value: &Value) -> Vec<Value> {
    let replaced = |key: &dyn Fn(&mut Value) -> &mut Value, inner: &Value| -> Vec<Value> {
        let replace = |tainted| {
            let mut copy = value.clone();
            *key(&mut copy) = tainted;
            copy
        };
        with_hidden_character_in_each_string(inner).into_iter().map(replace).collect()
    };
    match value {
        Value::String(text) => vec![json!(format!("{text}\u{202e}"))],
        Value::Array(items) => {
            (0..).zip(items).flat_map(|(index, item): (usize, _)| replaced(&|copy| &mut copy[index], item)).collect()
        }
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, inner)| replaced(&|copy| &mut copy[name], inner)).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn refuses_unknown_parameters_and_hidden_characters_before_any_request() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::unattended(&sevdesk).with_files_of(&sevdesk).start();
    for (tool, _, arguments) in every_sample(&sevdesk) {
        for name in ["confirm", "approved", "force"] {
            server
                .call(&tool, &with(arguments.clone(), name, true))
                .error("validation", &format!("Unknown parameter `{name}`"));
        }
        server.call(&tool, &with(arguments.clone(), "dryRun", "perhaps")).error("validation", "`dryRun`");
        for tainted in with_hidden_character_in_each_string(&arguments) {
            server.call(&tool, &tainted).error("validation", "` holds the invisible character U+202E");
            server.call("batch", &json!({"steps": [batch_step(&tool, tainted)]})).error("validation", "U+202E");
        }
    }
    assert!(sevdesk.requests().is_empty());
}

#[test]
fn logs_executing_before_its_first_write_and_asks_if_it_binds() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk).with_files_of(&sevdesk);
    let last_lines = Arc::new(Mutex::new(Vec::new()));
    let (observed, log) = (Arc::clone(&last_lines), setup.clone());
    sevdesk.on(move |request| {
        observed.lock().expect("the lines").extend(request.is_write().then(|| log.audit().pop()));
        None
    });
    let mut server = setup.start();
    for (tool, tier, arguments) in every_sample(&sevdesk) {
        let reply =
            if tier == "write" { server.call(&tool, &arguments) } else { server.call_approved(&tool, &arguments) };
        let done = reply.with_status("done");
        assert!(
            !done["warnings"].to_string().contains("sevDesk") && done["record"]["id"] == done["affected"][0]["id"],
            "{done}"
        );

        let at_requests = std::mem::take(&mut *last_lines.lock().expect("the lines"));
        assert_eq!(at_requests.is_empty(), SEND_NO_WRITE.contains(&tool.as_str()), "{tool}");
        let before_outcome = || setup.audit().into_iter().nth_back(1);
        let line = at_requests.into_iter().next().unwrap_or_else(before_outcome).expect("a line");
        let approval = if tier == "write" { "not_required" } else { "browser" };
        assert_eq!(
            [&line["event"], &line["tool"], &line["tier"], &line["approval"]],
            ["executing", &format!("sevdesk_{tool}"), tier, approval]
        );
        let outcome = setup.audit().pop().expect("a line");
        assert_eq!(
            (&outcome["event"], &outcome["callId"], &outcome["affected"]),
            (&json!("executed"), &line["callId"], &done["affected"])
        );
    }
}

#[test]
fn sends_nothing_when_the_log_cannot_be_written() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::unattended(&sevdesk).with_files_of(&sevdesk);
    std::fs::create_dir(setup.path("audit.jsonl")).expect("a folder in the log's place");
    let mut server = setup.start();
    let samples = every_sample(&sevdesk);
    for (tool, _, arguments) in &samples {
        assert_eq!(server.call(tool, arguments).error("internal", "audit log")["error"]["outcome"], "not_applied");
    }
    assert!(sevdesk.writes().is_empty());

    // What was never sent does not count as a repeat.
    std::fs::remove_dir(setup.path("audit.jsonl")).expect("the folder");
    server.call(&samples[0].0, &samples[0].2).with_status("done");
}
