//! Hosts repeat calls silently and run several servers at once, yet no write may happen twice by accident.

use std::time::Duration;

use serde_json::json;

use crate::support::arguments::{draft_arguments, email_arguments, payment_arguments};
use crate::support::json::with;
use crate::support::sample_records::sample_open_invoice;
use crate::support::{Fault, RecordedRequest, Setup, Sevdesk};

#[test]
fn the_same_create_sent_to_two_servers_makes_one_draft() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk);
    let mut servers = [setup.start(), setup.start()];
    sevdesk.on(|request| request.is_write().then_some(Fault::Delay(Duration::from_millis(500))));
    let arguments = draft_arguments(&sevdesk);
    let calls = servers.each_mut().map(|server| server.begin("invoice_create_draft", &arguments));
    let mut replies = [servers[0].finish(calls[0]), servers[1].finish(calls[1])];
    replies.sort_by_key(|reply| reply.is_error);

    let [first, second] = replies;
    let id = first.with_status("done")["record"]["id"].take();
    second.error("validation", &format!("ended `done` (Invoice {})", id.as_str().expect("an id")));
    assert_eq!((sevdesk.writes().len(), sevdesk.rows("/Invoice").len()), (1, 1));
}

#[test]
fn a_repeat_is_refused_until_it_is_meant_and_then_warned_of() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::unattended(&sevdesk);
    let id = sample_open_invoice(&sevdesk);
    for (tool, arguments) in [
        ("invoice_book_payment", payment_arguments(&sevdesk, &id, "10,00")),
        ("invoice_send_email", email_arguments(&id)),
    ] {
        let writes = sevdesk.writes().len();
        setup.start().call(tool, &arguments).with_status("done");
        setup.start().call(tool, &arguments).error("validation", "duplicate");

        let mut asking = setup.clone().set("CONFIRM", "browser").start();
        let (page, reference) = asking.ask(tool, &with(arguments, "allowDuplicate", true));
        assert!(page.approve().contains("This is a repeat"));
        assert_eq!(sevdesk.writes().len(), writes + 1);
        asking.call("resume", &reference).with_status("done");
    }
    assert_eq!(sevdesk.rows("/Invoice")[0]["paidAmount"], 20);
}

#[test]
fn an_unknown_outcome_blocks_a_repeat_and_a_clear_refusal_does_not() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::unattended(&sevdesk).start();
    let arguments = draft_arguments(&sevdesk);
    sevdesk.once(RecordedRequest::is_write, Fault::reply(422, json!({"error": {"message": "No."}})));
    server.call("invoice_create_draft", &arguments).error("validation", "refused");
    sevdesk.once(RecordedRequest::is_write, Fault::Drop);
    server.call("invoice_create_draft", &arguments).error("network", "may have landed");
    server.call("invoice_create_draft", &arguments).error("validation", "ended `unknown`");
    assert_eq!(sevdesk.writes().len(), 2);
}

#[test]
fn spelling_out_a_default_is_still_a_repeat() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::unattended(&sevdesk).start();
    server.call("invoice_create_draft", &draft_arguments(&sevdesk)).with_status("done");
    server
        .call("invoice_create_draft", &with(draft_arguments(&sevdesk), "prices", "net"))
        .error("validation", "duplicate");

    let id = sample_open_invoice(&sevdesk);
    sevdesk.once(RecordedRequest::is_write, Fault::Drop);
    server.call("invoice_book_payment", &payment_arguments(&sevdesk, &id, "10")).error("network", "may have landed");
    let other_amount =
        server.call("invoice_book_payment", &with(payment_arguments(&sevdesk, &id, "11"), "dryRun", true)).ok();
    assert!(other_amount["preview"]["warnings"].to_string().contains("unknown outcome"));
    assert_eq!(server.all("activity", &json!({"recordId": id}))[0]["outcome"], "unknown");
}

#[cfg(target_os = "linux")]
#[test]
fn the_recent_writes_hold_no_business_data_and_expire_after_ten_minutes() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::unattended(&sevdesk);
    let mut server = setup.start();
    let arguments = email_arguments(&sample_open_invoice(&sevdesk));
    server.call("invoice_send_email", &arguments).with_status("done");
    let file = setup.path(&format!(
        ".local/share/sevdesk-mcp/journal/{}.jsonl",
        sevdesk.rows("/SevClient")[0]["id"].as_str().expect("an id")
    ));
    let mut entry: serde_json::Value =
        serde_json::from_slice(&std::fs::read(&file).expect("the journal")).expect("one entry");
    assert_eq!(
        entry.as_object().expect("fields").keys().collect::<Vec<_>>(),
        ["call", "effect", "at", "done", "affected"]
    );

    entry["at"] = json!(jiff::Timestamp::now() - Duration::from_secs(601));
    std::fs::write(&file, entry.to_string()).expect("the journal");
    server.call("invoice_send_email", &arguments).with_status("done");
}
