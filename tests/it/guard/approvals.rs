//! An approval is bound to one request, and works once.

use std::time::Duration;

use serde_json::json;

use crate::support::arguments::{batch_step, email_arguments, payment_arguments};
use crate::support::json::{text, with};
use crate::support::sample_records::{pay_one_euro, sample_draft, sample_open_invoice};
use crate::support::{Fault, Server, Setup, Sevdesk, eventually};

#[test]
fn a_click_carries_it_out_and_later_calls_fetch_the_outcome() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk);
    let mut server = setup.start();
    let id = sample_draft(&sevdesk);
    let (page, reference) = server.ask("invoice_finalize", &json!({"id": id}));
    assert!(page.carry_out().contains("Done"));
    assert_eq!(sevdesk.writes().len(), 1);

    // The same call in another spelling fetches the outcome, and opens no second page.
    let as_number: u64 = id.as_str().and_then(|id| id.parse().ok()).expect("an id");
    let done = server.call("invoice_finalize", &json!({"id": as_number, "dryRun": false})).with_status("done");
    assert!(done["record"]["gross"] == "119.00" && text(&done["finishedAt"]).parse::<jiff::Timestamp>().is_ok());
    assert!(!page.approve().contains("Too late"));
    server.call("resume", &reference).with_status("done");
    assert_eq!(sevdesk.writes().len(), 1);
    assert_eq!(server.stderr().matches("http://").count(), 1);
    assert_eq!(setup.events(), ["confirmation_requested", "approval_decided", "executing", "executed"]);
}

#[test]
fn a_used_approval_does_not_cover_a_repeat() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).start();
    let arguments = with(email_arguments(&sample_open_invoice(&sevdesk)), "allowDuplicate", true);
    server.call_approved("invoice_send_email", &arguments).with_status("done");
    server.call("invoice_send_email", &arguments).with_status("approval_pending");
    assert_eq!(sevdesk.writes().len(), 1);
}

#[test]
fn two_simultaneous_repeats_of_an_approved_call_send_one_write() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).start();
    let arguments = with(email_arguments(&sample_open_invoice(&sevdesk)), "allowDuplicate", true);
    server.ask("invoice_send_email", &arguments).0.carry_out();
    sevdesk.on(|_| Some(Fault::Delay(Duration::from_millis(500))));
    for call in [(); 2].map(|()| server.begin("invoice_send_email", &arguments)) {
        server.finish(call).with_status("done");
    }
    assert_eq!(sevdesk.writes().len(), 1);
}

#[test]
fn an_approval_covers_no_other_arguments_or_tool() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).start();
    let id = sample_open_invoice(&sevdesk);
    let arguments = email_arguments(&id);
    server.ask("invoice_send_email", &arguments).0.carry_out();
    server.call("invoice_send_email", &email_arguments(&sample_open_invoice(&sevdesk))).with_status("approval_pending");
    server.call("invoice_send_email", &with(arguments, "to", "chef@kunde.example")).with_status("approval_pending");
    server.call("invoice_enshrine", &json!({"id": id})).with_status("approval_pending");
    server.call("resume", &json!({"reference": "AAA-AAA"})).error("not_found", "reference");
    assert_eq!(sevdesk.writes().len(), 1);
}

#[test]
fn a_question_ends_with_its_token() {
    let sevdesk = Sevdesk::empty();
    let (setup, file) = Setup::with_page(&sevdesk).with_token_file();
    let mut server = setup.start();
    let arguments = json!({"id": sample_draft(&sevdesk)});
    let (page, reference) = server.ask("invoice_finalize", &arguments);
    let (clicked_at_once, _) = server.ask("invoice_delete_draft", &arguments);

    let other = "f".repeat(32);
    sevdesk.on(|request| {
        (request.path == "/SevClient").then(|| Fault::rewrite(|reply| reply["objects"][0]["id"] = json!("7002")))
    });
    std::fs::write(&file, &other).expect("a token file");
    assert!(clicked_at_once.carry_out().contains("token was removed, replaced or rejected"));
    eventually("the withdrawal", || page.html().contains("No longer valid").then_some(()));
    page.approve();
    server.call("resume", &reference).with_status("declined");
    server.call("invoice_finalize", &arguments).with_status("approval_pending");
    assert!(sevdesk.writes().is_empty());
    assert_eq!(sevdesk.requests().pop().expect("a request").token, other);
}

#[test]
fn a_question_expires() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).set("CONFIRM_TIMEOUT_MS", 2000).start();
    let (page, reference) = server.ask("invoice_finalize", &json!({"id": sample_draft(&sevdesk)}));
    eventually("expiry", || page.html().contains("No longer valid").then_some(()));
    assert!(page.approve().contains("Too late: your approval did not count"));
    let declined = server.call("resume", &reference).with_status("declined");
    assert!(declined["reason"] == "unanswered" && !declined.to_string().contains("SEVDESK_"));
    assert!(sevdesk.writes().is_empty());
}

#[test]
fn a_record_that_changed_meanwhile_is_asked_about_again() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk);
    let mut server = setup.start();
    let id = sample_open_invoice(&sevdesk);
    let (page, reference) = server.ask("invoice_book_payment", &payment_arguments(&sevdesk, &id, "10"));
    pay_one_euro(&sevdesk, &id);
    let outdated = page.carry_out();
    page.approve();

    let renewed = server.call("resume", &reference).with_status("approval_pending");
    assert_eq!(
        renewed["changes"][0],
        json!({"label": "Open before", "before": "119.00\u{a0}€", "now": "118.00\u{a0}€"})
    );
    let (second_page, second) = server.ask("resume", &reference);
    assert!(second != reference && outdated.contains("The data changed") && sevdesk.writes().is_empty());
    assert!(outdated.contains(second_page.link.rsplit('/').next().expect("a secret")));
    assert!(second_page.html().contains("<del dir=\"auto\">119.00"));
    second_page.approve();
    server.call("resume", &second).with_status("done");
    server.call("resume", &reference).with_status("done");
    assert_eq!((sevdesk.writes().len(), &server.all("activity", &json!({}))[0]["outcome"]), (1, &json!("done")));
    let lines = setup.audit();
    assert!(lines.iter().all(|line| line["callId"] == lines[0]["callId"]));
}

#[test]
fn a_no_on_an_outdated_page_refuses_the_new_question() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).start();
    let id = sample_open_invoice(&sevdesk);
    let (page, reference) = server.ask("invoice_enshrine", &json!({"id": id}));
    pay_one_euro(&sevdesk, &id);
    page.carry_out();
    assert!(!page.reject().contains("You are asked again"));
    assert_eq!(server.call("resume", &reference).with_status("declined")["reason"], "not_approved");

    let id = sample_open_invoice(&sevdesk);
    let (page, reference) = server.ask("invoice_enshrine", &json!({"id": id}));
    pay_one_euro(&sevdesk, &id);
    page.carry_out();
    server.call_approved("resume", &reference).with_status("done");
    assert!(page.reject().contains("Too late: it was carried out"));
}

#[test]
fn a_no_after_it_ran_is_told_that_it_came_too_late() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).start();
    let (page, reference) = server.ask("invoice_finalize", &json!({"id": sample_draft(&sevdesk)}));
    page.carry_out();
    for answer in [page.reject(), page.stop()] {
        assert!(answer.contains("Too late: it was carried out") && !answer.contains("notice good"));
    }
    server.call("resume", &reference).with_status("done");
    assert_eq!(server.all("activity", &json!({})).len(), 1);
}

#[test]
fn a_refusal_is_not_asked_again_and_says_how_long_that_lasts() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk);
    let mut server = setup.start();
    let arguments = json!({"id": sample_draft(&sevdesk)});
    server.ask("invoice_finalize", &arguments).0.reject();
    let says_a_minute = |server: &mut Server| {
        text(&server.call("invoice_finalize", &arguments).with_status("declined")["message"]).contains("a minute")
    };
    assert_eq!([says_a_minute(&mut server), says_a_minute(&mut server)], [false, true]);
    assert!(says_a_minute(&mut setup.start()));
    server.call("invoice_finalize", &with(arguments.clone(), "sentVia", "download")).with_status("declined");
    server.call("batch", &json!({"steps": [batch_step("invoice_finalize", arguments)]})).with_status("declined");
    assert_eq!(server.stderr().matches("http://").count(), 1);
    assert!(sevdesk.writes().is_empty());
}

#[test]
fn at_most_five_approvals_wait() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).start();
    let waiting = [(); 5].map(|()| server.ask("invoice_finalize", &json!({"id": sample_draft(&sevdesk)})));
    let sixth = json!({"id": sample_draft(&sevdesk)});
    server.call("invoice_finalize", &sixth).error("validation", "5 approvals are waiting");
    waiting[0].0.reject();
    server.call("invoice_finalize", &sixth).with_status("approval_pending");
}

#[test]
fn emailing_a_draft_needs_commit_too() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::unattended(&sevdesk).set("ALLOW", "external").start();
    server.call("invoice_send_email", &email_arguments(&sample_draft(&sevdesk))).error("forbidden", "`commit`");
    assert!(sevdesk.writes().is_empty());

    let typed = with(
        with(email_arguments(&sample_open_invoice(&sevdesk)), "text", "a <b> & c\r\nd"),
        "cc",
        "Eins <eins@kunde.example>; zwei@kunde.example",
    );
    server.call("invoice_send_email", &typed).with_status("done");
    let sent = sevdesk.writes().remove(0).body;
    assert_eq!(
        [&sent["text"], &sent["ccEmail"]],
        ["a &lt;b&gt; &amp; c<br>d", "eins@kunde.example,zwei@kunde.example"]
    );
    server
        .call("invoice_send_email", &with(typed, "to", "a@kunde.example,b@fremd.example"))
        .error("validation", "not one e-mail address");
}

#[test]
fn the_extension_asks_whatever_its_environment_says() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::unattended(&sevdesk).arguments(&["extension", "--allow-commit=true"]).start();
    assert!(!server.tool_names().contains(&"invoice_create_draft".to_owned()));
    server.call("invoice_finalize", &json!({"id": sample_draft(&sevdesk)})).with_status("approval_pending");
    assert!(sevdesk.writes().is_empty());
}

#[test]
fn practice_asks_as_the_real_thing_and_touches_nothing_real() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::new(&sevdesk).arguments(&["extension", "--practice=true"]);
    let mut server = setup.start();
    let id = server.all("invoices_list", &json!({"status": "draft"}))[0]["id"].take();
    let (page, reference) = server.ask("invoice_finalize", &json!({"id": id}));
    assert!(page.approve().contains("Practice company"));
    assert_eq!(server.call("resume", &reference).with_status("done")["practice"], true);
    assert!(sevdesk.requests().is_empty());
    assert!(setup.audit().is_empty() && setup.path("audit.practice.jsonl").exists());
}
