//! The log, its chain, and the answers that it gives.

use serde_json::{Value, json};

use crate::support::arguments::{draft_arguments, email_arguments};
use crate::support::json::with;
use crate::support::sample_records::{sample_draft, sample_open_invoice};
use crate::support::{Fault, RecordedRequest, Setup, Sevdesk, TOKEN, eventually};

/// Returns whether the command succeeded, and all that it printed.
fn run_audit_command(setup: &Setup, arguments: &[&str]) -> (bool, String) {
    let output = setup.run(&[&["audit"], arguments].concat(), "");
    (output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

#[test]
fn it_answers_who_approved_what() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk).variable("USER", "beispiel");
    let mut server = setup.start();
    let id = server.call("invoice_create_draft", &draft_arguments(&sevdesk)).ok()["record"]["id"].take();
    server.call_approved("invoice_finalize", &json!({"id": id})).with_status("done");
    server.ask("invoice_enshrine", &json!({"id": id})).0.reject();

    let items = setup.start().all("activity", &json!({}));
    assert_eq!(items.iter().map(|item| &item["outcome"]).collect::<Vec<_>>(), ["declined", "done", "done"]);
    assert_eq!(
        [&items[1]["approvedBy"], &items[2]["approval"]],
        ["the person signed in as beispiel, on the approval page", "not_required"]
    );
    assert_eq!(server.all("activity", &json!({"recordId": id})).len(), 3);
    let (succeeded, shown) = run_audit_command(&setup, &["show"]);
    assert!(
        succeeded
            && shown.contains("DONE: sevdesk_invoice_finalize")
            && shown.contains("Approved by: the person signed in as beispiel"),
        "{shown}"
    );

    for line in setup.audit() {
        let keys: Vec<&str> = line.as_object().expect("fields").keys().map(String::as_str).collect();
        assert!(keys.starts_with(&["ts", "v", "event"]) && line["v"] == 1);
        assert!(
            ["callId", "tool", "tier", "argsHash", "account", "client", "canAsk", "version", "prev"]
                .iter()
                .all(|key| !line[key].is_null()),
            "{line}"
        );
        assert_eq!(line["args"].is_null(), line["event"] == "approval_decided");
    }
}

#[test]
fn without_a_log_it_tells_what_this_server_did_and_says_so() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::unattended(&sevdesk).set("AUDIT_LOG", "").start();
    server.call("invoice_finalize", &json!({"id": sample_draft(&sevdesk)})).with_status("done");
    let activity = server.call("activity", &json!({})).ok();
    assert!(activity["items"][0]["approval"] == "confirmation_off" && activity["complete"] == false);
}

#[test]
fn arguments_are_logged_without_the_token_or_hidden_characters() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::new(&sevdesk);
    let arguments =
        with(with(email_arguments(&json!(1)), "subject", format!("a\u{200b}{TOKEN}")), "text", "x".repeat(30_000));
    setup.start().call("invoice_send_email", &arguments).error("forbidden", "external");
    let logged = setup.audit().remove(0)["args"].take();
    assert_eq!(logged["subject"], "a\\u{200b}[token]");
    assert_eq!(logged["text"].as_str().map(|text| text.matches('x').count()), Some(20_000));
}

#[cfg(unix)]
#[test]
fn it_is_private_and_never_follows_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk);
    let (log, elsewhere) = (setup.path("audit.jsonl"), setup.path("elsewhere"));
    let mut server = setup.start();
    let (page, reference) = server.ask("invoice_finalize", &json!({"id": sample_draft(&sevdesk)}));
    assert_eq!(log.metadata().expect("the log").permissions().mode() & 0o777, 0o600);

    std::fs::rename(&log, &elsewhere).and_then(|()| symlink(&elsewhere, &log)).expect("a link");
    assert!(page.approve().contains("does not count"));
    server.call("resume", &reference).with_status("approval_pending");
    server.call("invoice_finalize", &json!({"id": sample_draft(&sevdesk)})).error("internal", "it is a link");
    assert!(sevdesk.writes().is_empty() && setup.audit().len() == 1);
}

#[test]
fn a_kill_in_mid_write_is_flagged_and_blocks_neither_log_nor_lock() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::unattended(&sevdesk);
    let mut killed = setup.start();
    sevdesk.once(RecordedRequest::is_write, Fault::Stall.after_applying());
    killed.begin("invoice_create_draft", &draft_arguments(&sevdesk));
    eventually("the write", || sevdesk.writes().pop());
    drop(killed);
    assert_eq!(setup.events(), ["executing"]);

    let log = setup.path("audit.jsonl");
    std::fs::write(&log, [std::fs::read(&log).expect("the log"), b"{\"ts\":\"2026-\xc3".to_vec()].concat())
        .expect("a torn line");
    let mut server = setup.start();
    server.call("invoice_create_draft", &draft_arguments(&sevdesk)).error("validation", "ended `unknown`");
    server.call("invoice_enshrine", &json!({"id": sample_open_invoice(&sevdesk)})).with_status("done");
    let oldest = server.all("activity", &json!({})).pop().expect("an entry");
    assert!(
        oldest["outcome"] == "interrupted"
            && oldest["warning"].as_str().is_some_and(|warning| warning.contains("may have landed"))
    );
    let (intact, report) = run_audit_command(&setup, &["verify"]);
    assert!(intact && report.contains("Line 2 is incomplete"), "{report}");
}

#[test]
fn zero_bytes_at_the_end_are_a_torn_line_and_anywhere_else_an_edit() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::unattended(&sevdesk);
    let (log, mut server) = (setup.path("audit.jsonl"), setup.start());
    let dry_run = with(draft_arguments(&sevdesk), "dryRun", true);
    for _ in 0..2 {
        server.call("invoice_create_draft", &dry_run).with_status("dry_run");
    }
    let whole = std::fs::read(&log).expect("the log");
    for (bytes_lost, torn_line, entries) in [(0, 3, 3), (1, 2, 3), (100, 2, 2)] {
        std::fs::write(&log, [&whole[..whole.len() - bytes_lost], &[0; 4096]].concat()).expect("a torn line");
        let is_torn = || {
            let (intact, report) = run_audit_command(&setup, &["verify"]);
            assert!(intact && report.contains(&format!("Line {torn_line} is incomplete")), "{report}");
        };
        is_torn();
        server.call("invoice_create_draft", &dry_run).with_status("dry_run");
        is_torn();
        assert_eq!(server.all("activity", &json!({})).len(), entries);
    }
    let mut blanked = whole;
    blanked[..100].fill(0);
    std::fs::write(&log, blanked).expect("an edited line");
    assert!(!run_audit_command(&setup, &["verify"]).0);
}

#[test]
fn a_long_log_is_paged_to_its_oldest_entry_and_says_that_it_was_not_counted() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::unattended(&sevdesk);
    let mut server = setup.start();
    let draft = server.call("invoice_create_draft", &draft_arguments(&sevdesk)).with_status("done")["record"].take();
    let long_dry_run = with(with(draft_arguments(&sevdesk), "dryRun", true), "headText", "x".repeat(9000));
    server.call("invoice_create_draft", &with(long_dry_run, "allowDuplicate", true)).with_status("dry_run");
    let lines = setup.audit();
    let copies = (0..600).map(|number| with(lines[2].clone(), "callId", number.to_string()));
    let log: String = lines[..2].iter().cloned().chain(copies).map(|line| format!("{line}\n")).collect();
    std::fs::write(setup.path("audit.jsonl"), log).expect("a long log");

    let newest = server.call("activity", &json!({})).ok();
    assert_eq!([&newest["items"][0]["callId"], &newest["totalIsMinimum"]], [&json!("599"), &json!(true)]);
    assert_eq!(server.all("activity", &json!({})).len(), 601);
    let oldest = server.call("activity", &json!({"recordId": draft["id"]})).ok();
    assert!(oldest["total"] == 1 && oldest["totalIsMinimum"].is_null() && oldest["items"][0]["outcome"] == "done");
}

#[test]
fn two_servers_share_one_chain_and_verify_names_the_first_break() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::unattended(&sevdesk);
    let mut servers = [setup.start(), setup.start()];
    let arguments = with(with(draft_arguments(&sevdesk), "dryRun", true), "headText", "x".repeat(9000));
    let calls = [(); 20].map(|()| servers.each_mut().map(|server| server.begin("invoice_create_draft", &arguments)));
    for (server, call) in calls.into_iter().flat_map(|pair| servers.iter().zip(pair)) {
        server.finish(call).with_status("dry_run");
    }
    let (intact, report) = run_audit_command(&setup, &["verify"]);
    assert!(intact && report.contains("40 lines"), "{report}");

    let lines: Vec<String> = setup.audit().iter().map(Value::to_string).collect();
    let edited = [&lines[..6], &[lines[6].replace("Beratung", "Betreuung")], &lines[7..]].concat();
    let cut_short = [&lines[..6], &[lines[6][..50].to_owned()], &lines[7..]].concat();
    for (altered, first_break) in
        [(edited, 8), (cut_short, 8), ([&lines[..6], &lines[7..]].concat(), 7), (lines[1..].to_vec(), 1)]
    {
        std::fs::write(setup.path("altered.jsonl"), altered.join("\n") + "\n").expect("a file");
        let (intact, report) = run_audit_command(&setup, &["verify", "altered.jsonl"]);
        assert!(!intact && report.contains(&format!("line {first_break} of")), "{report}");
    }
}

#[test]
fn a_deleted_record_is_summed_up_in_the_log_and_kept_only_where_asked() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::unattended(&sevdesk);
    let mut server = setup.start();
    server.call("invoice_delete_draft", &json!({"id": sample_draft(&sevdesk)})).with_status("done");
    let removed = setup.audit().pop().expect("a line")["removed"].take();
    assert_eq!([&removed["date"], &removed["amount"]], ["2026-06-15", "119.00"]);
    assert!(
        removed["contentHash"].as_str().is_some_and(|hash| hash.len() == 64)
            && !json!(setup.audit()).to_string().contains("Wartung")
    );
    assert_eq!(server.all("activity", &json!({}))[0]["deletedRecord"]["positions"][0]["name"], "Wartung");
    assert!(setup.start().all("activity", &json!({}))[0]["deletedRecord"].is_null());

    let folder = setup.path("kept");
    std::fs::create_dir(&folder).expect("a folder");
    for old in ["sevdesk-deleted-Invoice-1-00.json", "unrelated.json"] {
        let long_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(31 * 24 * 3600);
        std::fs::File::create(folder.join(old)).and_then(|file| file.set_modified(long_ago)).expect("an old file");
    }
    let mut keeping = setup.set("KEEP_DELETED_DIR", folder.display()).start();
    sevdesk.once(RecordedRequest::is_write, Fault::reply(409, json!({"error": {"code": 159}})));
    let arguments = json!({"id": sample_draft(&sevdesk)});
    keeping.call("invoice_delete_draft", &arguments).error("validation", "refused");
    keeping.call("invoice_delete_draft", &arguments).with_status("done");
    let mut contents: Vec<String> = folder
        .read_dir()
        .expect("the folder")
        .map(|entry| std::fs::read_to_string(entry.expect("a file").path()).expect("text"))
        .collect();
    contents.sort();
    assert!(contents.len() == 2 && contents[0].is_empty() && contents[1].contains("Wartung"), "{contents:?}");
}
