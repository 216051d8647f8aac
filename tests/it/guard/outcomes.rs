//! A write is sent once whatever comes back, and its result tells the truth.

use std::time::Duration;

use serde_json::json;

use crate::support::catalogue::everything_on;
use crate::support::sample_records::sample_draft;
use crate::support::sample_writes::{SEND_NO_WRITE, sample_call, write_tools};
use crate::support::{Fault, RecordedRequest, Setup, Sevdesk, eventually};

/// Their own tests disturb each of their requests in turn.
const SEND_SEVERAL_WRITES: [&str; 4] =
    ["credit_note_offset", "invoice_send_reminder", "transaction_book_to_account", "voucher_correct"];

fn refusal(status: u16, code: u32) -> Fault {
    Fault::reply(status, json!({"objects": null, "error": {"message": "No.", "code": code, "responseCode": status}}))
}

/// Injects the fault into every write tool twice: once in place of its write, and once after it.
fn check(fault: &Fault, kind: &str, outcome_if_not_applied: &str) {
    for is_applied in [false, true] {
        let sevdesk = Sevdesk::empty();
        let timeout = if matches!(fault, Fault::Stall) { 2000 } else { 30_000 };
        let setup = Setup::unattended(&sevdesk).with_files_of(&sevdesk).set("TIMEOUT_MS", timeout);
        let mut server = setup.start();
        // An export changes no records, so there is nothing to read back. Its own tests cover its faults.
        let left_out = [&["datev_export"][..], &SEND_NO_WRITE, &SEND_SEVERAL_WRITES].concat();
        for tool in write_tools(&everything_on()).into_iter().filter(|tool| !left_out.contains(&tool.as_str())) {
            let (_, arguments) = sample_call(&sevdesk, &tool);
            let changes = || sevdesk.requests().into_iter().filter(RecordedRequest::changes_records).count();
            let writes = changes();
            // The fingerprint is taken as the write arrives, since a number may have been reserved before it.
            let (company, (sender, before_the_write)) = (sevdesk.company.clone(), std::sync::mpsc::channel());
            let mut sender = Some(sender);
            sevdesk.on(move |request| {
                if request.changes_records()
                    && let Some(sender) = sender.take()
                {
                    let _ = sender.send(company.fingerprint());
                }
                None
            });
            sevdesk.once(
                RecordedRequest::changes_records,
                if is_applied { fault.clone().after_applying() } else { fault.clone() },
            );
            let reply = server.call(&tool, &arguments);

            assert_eq!(changes(), writes + 1, "{tool}");
            assert_eq!(
                sevdesk.company.fingerprint() != before_the_write.try_recv().expect("a write"),
                is_applied,
                "{tool}"
            );
            let logged = setup.audit().pop().expect("a line");
            if is_applied {
                assert!(!reply.is_error, "{tool}: {}", reply.body);
                assert!(
                    reply.with_status("done")["warnings"][0].as_str().is_some_and(|warning| warning.contains("landed")),
                    "{tool}"
                );
                assert_eq!(logged["event"], "executed");
            } else {
                let error = reply.error(kind, "")["error"].take();
                assert_eq!(
                    [&error["outcome"], &logged["outcome"], &logged["event"]],
                    [outcome_if_not_applied, outcome_if_not_applied, "failed"],
                    "{tool}"
                );
                assert!(
                    outcome_if_not_applied != "unknown" || !error["message"].to_string().contains("ry again"),
                    "{error}"
                );
            }
        }
    }
}

#[test]
fn a_500() {
    check(&refusal(500, 0), "server", "unknown");
}

#[test]
fn a_timeout() {
    check(&Fault::Stall, "timeout", "unknown");
}

#[test]
fn a_dropped_connection() {
    check(&Fault::Drop, "network", "unknown");
}

#[test]
fn an_error_inside_a_200() {
    check(&refusal(200, 159), "validation", "not_applied");
}

#[test]
fn a_redirect() {
    check(
        &Fault::Reply { status: 307, headers: vec![("Location", "/api/v1/Invoice".to_owned())], body: Vec::new() },
        "network",
        "unknown",
    );
}

#[test]
fn a_clear_refusal_and_a_429_are_not_applied_and_not_repeated() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::unattended(&sevdesk).start();
    for (sent, (fault, kind)) in (1..).zip([(refusal(422, 322), "validation"), (Fault::reply(429, ""), "server")]) {
        sevdesk.once(RecordedRequest::is_write, fault);
        assert_eq!(
            server.call("invoice_finalize", &json!({"id": sample_draft(&sevdesk)})).error(kind, "")["error"]["outcome"],
            "not_applied"
        );
        assert_eq!(sevdesk.writes().len(), sent);
    }
}

#[test]
fn a_success_that_does_not_show_is_unknown() {
    let sevdesk = Sevdesk::empty();
    sevdesk.once(RecordedRequest::is_write, Fault::reply(200, r#"{"objects":null}"#));
    let reply = Setup::unattended(&sevdesk).start().call("invoice_finalize", &json!({"id": sample_draft(&sevdesk)}));
    assert_eq!(reply.error("server", "did not show")["error"]["outcome"], "unknown");
}

#[test]
fn a_confirmed_write_is_done_even_if_it_cannot_be_read_back() {
    let sevdesk = Sevdesk::empty();
    let mut written = false;
    sevdesk.on(move |request| {
        written |= request.is_write();
        (written && !request.is_write()).then(|| refusal(403, 1))
    });
    let id = sample_draft(&sevdesk);
    let done = Setup::unattended(&sevdesk).start().call("invoice_finalize", &json!({"id": id})).with_status("done");
    assert!(
        done["affected"][0]["id"] == id
            && done["warnings"][0].as_str().is_some_and(|warning| warning.contains("could not be read back"))
    );
}

#[test]
fn cancelling_the_call_or_closing_stdin_keeps_the_outcome_in_the_log() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::unattended(&sevdesk);
    let mut server = setup.start();
    sevdesk.once(RecordedRequest::is_write, Fault::Delay(Duration::from_millis(700)));
    let call = server.begin("invoice_finalize", &json!({"id": sample_draft(&sevdesk)}));
    eventually("the write", || sevdesk.writes().pop());
    server.cancel(call);
    server.close();
    assert_eq!(setup.events(), ["executing", "executed"]);
}

#[test]
fn a_write_that_outlasts_its_call_is_running_and_is_fetched_later() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::unattended(&sevdesk).set("TIMEOUT_MS", 90_000).start();
    sevdesk.once(RecordedRequest::is_write, Fault::Delay(Duration::from_secs(45)));
    let arguments = json!({"id": sample_draft(&sevdesk)});
    let running = server.call("invoice_finalize", &arguments).with_status("running");
    assert_eq!(server.call("invoice_finalize", &arguments).with_status("done")["record"]["status"], "open");
    server.call("resume", &json!({"reference": running["reference"]})).with_status("done");
    assert_eq!(sevdesk.writes().len(), 1);
}
