//! What ends a batch after its current step, and what only makes it wait.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::json;

use super::batch_results::{batch_of_emails, statuses};
use crate::support::json::{list, text};
use crate::support::sample_records::{create_transaction, sample_open_invoice};
use crate::support::{Fault, RecordedRequest, Setup, Sevdesk, eventually};

/// This is long enough to interrupt the batch while its first e-mail is under way.
const FIRST_EMAIL: Fault = Fault::Delay(Duration::from_millis(1500));

#[test]
fn stop_a_late_no_or_a_lost_token_end_it_after_the_current_email() {
    for (way, reason, words) in [
        ("stop", "stopped", "You stopped it."),
        ("reject", "stopped", "You stopped it."),
        ("remove", "token_changed", "token was removed"),
        ("replace", "token_changed", "token was removed"),
    ] {
        let sevdesk = Sevdesk::empty();
        let (setup, token_file) = Setup::with_page(&sevdesk).with_token_file();
        let mut server = setup.start();
        let (page, reference) = server.ask("batch", &batch_of_emails(&sevdesk, 3));
        sevdesk.once(RecordedRequest::is_write, FIRST_EMAIL);
        assert!(page.approve().contains("value=\"stop\""));
        eventually("the first e-mail", || sevdesk.writes().pop());
        match way {
            "stop" => assert!(!page.stop().contains("value=\"stop\"")),
            "reject" => assert!(page.reject().contains("Too late")),
            "remove" => std::fs::remove_file(&token_file).expect("the file"),
            _ => std::fs::write(&token_file, "f".repeat(32)).expect("the file"),
        }

        let html = page.outcome();
        assert!(html.contains("1 of 3 steps done") && html.matches(words).count() == 2, "{way}");
        assert_eq!((sevdesk.writes().len(), &setup.audit().pop().expect("a line")["reason"]), (1, &json!(reason)));
        if way == "remove" {
            assert!(server.call("resume", &reference).error("auth", "it may have run")["error"]["outcome"].is_null());
        }
        std::fs::write(&token_file, "f".repeat(32)).expect("the file");
        assert_eq!(statuses(&server.call("resume", &reference).ok()), ["done", "not_run", "not_run"]);
    }
}

#[test]
fn a_cancelled_call_or_closed_stdin_ends_it_after_the_current_email() {
    for is_cancelled in [true, false] {
        let sevdesk = Sevdesk::empty();
        let setup = Setup::unattended(&sevdesk);
        let (mut server, batch) = (setup.start(), batch_of_emails(&sevdesk, 3));
        sevdesk.once(RecordedRequest::is_write, FIRST_EMAIL);
        let call = server.begin("batch", &batch);
        eventually("the first e-mail", || sevdesk.writes().pop());
        if is_cancelled {
            server.cancel(call);
            eventually("the end", || (setup.events().len() == 4).then_some(()));
            assert_eq!(statuses(&server.call("batch", &batch).ok()), ["done", "not_run", "not_run"]);
        } else {
            server.close();
        }
        assert_eq!(setup.events(), ["executing", "executed", "failed", "failed"]);
        assert_eq!(sevdesk.writes().len(), 1);
    }
}

#[test]
fn a_server_that_is_ending_does_not_make_its_page_load_anew() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).start();
    let (page, _) = server.ask("batch", &batch_of_emails(&sevdesk, 2));
    sevdesk.once(RecordedRequest::is_write, Fault::Delay(Duration::from_secs(4)));
    page.approve();
    eventually("the first e-mail", || sevdesk.writes().pop());
    assert_eq!(page.state_status(), 200);
    std::thread::scope(|scope| {
        scope.spawn(|| eventually("the refusal", || (page.state_status() == 503).then_some(())));
        server.close();
    });
}

#[test]
fn closed_stdin_withdraws_an_open_question() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk);
    let mut server = setup.start();
    server.ask("batch", &batch_of_emails(&sevdesk, 1));
    server.close();
    assert_eq!(setup.events(), ["confirmation_requested", "declined"]);
}

#[test]
fn it_waits_out_retry_after_whether_a_write_or_a_check_met_it() {
    // A read waits out up to ten seconds by itself, so only a longer pause shows what the batch does.
    const PAUSE: u64 = 11;
    let run = |is_write: bool, expected: [&str; 3]| {
        let sevdesk = Sevdesk::empty();
        let mut server = Setup::with_page(&sevdesk).start();
        let (page, reference) = server.ask("batch", &batch_of_emails(&sevdesk, 3));
        let times = Arc::new(Mutex::new(Vec::new()));
        let noted = Arc::clone(&times);
        sevdesk.on(move |request| {
            let mut times = noted.lock().expect("the times");
            let is_limited = times.is_empty() && request.is_write() == is_write;
            if is_limited || !times.is_empty() {
                times.push(Instant::now());
            }
            is_limited.then(|| Fault::retry_after(PAUSE))
        });
        page.approve();
        eventually("the notice", || page.html().contains("sevDesk has asked for a pause").then_some(()));
        assert_eq!(statuses(&server.call("resume", &reference).with_status("done")), expected);
        let times = times.lock().expect("the times");
        assert!(times[1] - times[0] >= Duration::from_secs(PAUSE), "a request was sent during the pause");
    };
    std::thread::scope(|threads| {
        threads.spawn(|| run(true, ["failed", "done", "done"]));
        run(false, ["done"; 3]);
    });
}

#[test]
fn stop_cuts_a_pause_short_and_a_pause_of_hours_ends_the_batch() {
    for (seconds, words) in [(500, "pressed Stop"), (u64::MAX, "long pause")] {
        let sevdesk = Sevdesk::empty();
        let mut server = Setup::with_page(&sevdesk).start();
        let (page, reference) = server.ask("batch", &batch_of_emails(&sevdesk, 2));
        sevdesk.once(RecordedRequest::is_write, Fault::retry_after(seconds));
        page.approve();
        eventually("the pause", || page.html().contains("pause").then_some(()));
        page.stop();
        let result = server.call("resume", &reference).error("server", "No step");
        assert!(text(&result["items"][1]["error"]["message"]).contains(words), "{result}");
        assert!(sevdesk.requests().pop().is_some_and(|last| last.is_write()) && sevdesk.writes().len() == 1);
    }
}

#[test]
fn a_429_on_the_second_of_two_allocations_is_partly_applied() {
    for fault in [Fault::reply(429, ""), Fault::retry_after(60), Fault::reply(200, r#"{"error":{"responseCode":429}}"#)]
    {
        let sevdesk = Sevdesk::empty();
        let setup = Setup::with_page(&sevdesk);
        let mut server = setup.start();
        let invoices = [(); 2].map(|()| sample_open_invoice(&sevdesk));
        let allocations = invoices.each_ref().map(|id| json!({"kind": "invoice", "id": id}));
        let transaction = create_transaction(&sevdesk, "238.00", "Müller & Söhne GmbH", "");
        let mut writes = 0..;
        sevdesk.on(move |request| (request.is_write() && writes.next() == Some(1)).then(|| fault.clone()));
        let (page, reference) = server.ask("transaction_book", &json!({"id": transaction, "allocations": allocations}));
        assert!(page.carry_out().contains("Only partly carried out"));

        for mut server in [setup.start(), server] {
            let failed = server.call("resume", &reference).error("server", "");
            assert_eq!(failed["error"]["outcome"], "partly_applied");
            assert!(list(&failed["affected"]).iter().any(|record| record["id"] == invoices[0]));
        }
        assert_eq!(setup.audit().pop().expect("a line")["outcome"], "partly_applied");
    }
}
