//! Many steps under one approval.

use serde_json::{Value, json};

use super::batch_results::{batch_of_emails, statuses};
use crate::support::arguments::{batch_step, draft_arguments, email_arguments, payment_arguments};
use crate::support::json::with;
use crate::support::sample_records::{invoice_path, pay_one_euro, sample_draft, sample_open_invoice};
use crate::support::{Fault, RecordedRequest, Setup, Sevdesk};

fn batch_to_enshrine(ids: &[Value]) -> Value {
    json!({"steps": ids.iter().map(|id| batch_step("invoice_enshrine", json!({"id": id}))).collect::<Vec<_>>()})
}

#[test]
fn twenty_five_invoices_are_enshrined_with_one_click() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk);
    let mut server = setup.start();
    let ids = [(); 25].map(|()| sample_open_invoice(&sevdesk));
    let (page, reference) = server.ask("batch", &batch_to_enshrine(&ids));
    let html = page.html();
    assert!(html.contains("25 × Enshrine invoice") && html.contains("2,975.00"));
    assert_eq!((html.matches("<table").count(), html.matches("Wartung").count()), (1, 25));
    page.approve();

    assert_eq!(server.call("resume", &reference).with_status("done")["succeeded"], 25);
    assert_eq!(
        sevdesk.writes().iter().map(|write| write.path.clone()).collect::<Vec<_>>(),
        ids.each_ref().map(|id| invoice_path(id, "/enshrine"))
    );
    assert!(sevdesk.rows("/Invoice").iter().all(|invoice| invoice["enshrined"].is_string()));
    let lines = setup.audit();
    assert_eq!(lines.len(), 2 + 2 * 25);
    assert!(
        lines[51]["step"] == 25
            && lines[51]["args"]["id"] == ids[24]
            && lines.iter().all(|line| line["callId"] == lines[0]["callId"])
    );
}

#[test]
fn a_larger_batch_is_refused_with_its_cap() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::unattended(&sevdesk).start();
    let ids: Vec<Value> = (1..=26).map(Value::from).collect();
    server.call("batch", &batch_to_enshrine(&ids)).error("validation", "at most 25");
    let emails: Vec<Value> = ids[..11].iter().map(|id| batch_step("invoice_send_email", email_arguments(id))).collect();
    server.call("batch", &json!({"steps": emails})).error("validation", "at most 10");
    server.call("batch", &json!({"steps": []})).error("validation", "empty");
    let others = [
        batch_step("batch", batch_to_enshrine(&ids[..1])),
        batch_step("invoices_list", json!({})),
        batch_step("invoice_enshrine", json!({"id": 1, "dryRun": true})),
    ];
    assert_eq!(
        server.call("batch", &json!({"steps": others})).error("validation", "Step 3")["problems"]
            .as_array()
            .map(Vec::len),
        Some(3)
    );
    assert!(sevdesk.requests().is_empty());
}

#[test]
fn all_problems_come_together_and_nobody_is_asked() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk);
    let id = sample_open_invoice(&sevdesk);
    let steps = [
        batch_step("invoice_enshrine", json!({"id": id})),
        batch_step("invoice_book_payment", payment_arguments(&sevdesk, &id, "1.00")),
        batch_step("invoice_enshrine", json!({"id": sample_draft(&sevdesk)})),
        batch_step("invoice_create_draft", draft_arguments(&sevdesk)),
        batch_step("invoice_create_draft", with(draft_arguments(&sevdesk), "prices", "net")),
    ];
    let refused = setup.start().call("batch", &json!({"steps": steps})).error("validation", "as step 1 does");
    assert_eq!(
        refused["problems"].as_array().expect("problems").iter().map(|problem| &problem["step"]).collect::<Vec<_>>(),
        [2, 3, 5]
    );
    assert!(sevdesk.writes().is_empty() && setup.audit().is_empty());
}

#[test]
fn it_goes_on_past_a_failed_step_and_skips_a_changed_one() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).start();
    let ids = [(); 4].map(|()| sample_open_invoice(&sevdesk));
    let (page, reference) = server.ask("batch", &batch_to_enshrine(&ids));
    sevdesk.once(RecordedRequest::is_write, Fault::reply(422, r#"{"error":{"code":322,"message":"No."}}"#));
    sevdesk.once(RecordedRequest::is_write, Fault::Drop);
    pay_one_euro(&sevdesk, &ids[2]);
    page.approve();

    let result = server.call("resume", &reference).with_status("done");
    assert_eq!(statuses(&result), ["failed", "unknown", "not_run", "done"]);
    assert_eq!([&result["succeeded"], &result["failed"], &result["unknown"], &result["notRun"]], [1; 4]);
    assert_eq!(sevdesk.writes().len(), 3);
    let html = page.html();
    let in_order = [
        "Outcome unclear",
        "<strong>1</strong> done",
        "<strong>1</strong> failed",
        "<strong>1</strong> not run",
        "<strong>1</strong> unclear",
        "sevDesk refused it.",
        "It may have been carried out.",
        "The data changed",
        "1 × Enshrine invoice",
        "<table",
    ];
    assert!(in_order.map(|words| html.find(words).expect(words)).is_sorted());
}

#[test]
fn a_lookalike_counts_as_a_change_unless_the_batch_itself_made_it() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).start();
    let finalize = || batch_step("invoice_finalize", json!({"id": sample_draft(&sevdesk)}));
    assert_eq!(statuses(&server.call_approved("batch", &json!({"steps": [finalize(), finalize()]}))), ["done"; 2]);

    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).start();
    let other = batch_step("contact_create", json!({"name": "Neukunde Beispiel KG"}));
    let steps = [other, batch_step("invoice_finalize", json!({"id": sample_draft(&sevdesk)}))];
    let (page, reference) = server.ask("batch", &json!({"steps": steps}));
    sample_open_invoice(&sevdesk);
    assert!(page.carry_out().contains("has the same contact and total"));
    assert_eq!(statuses(&server.call("resume", &reference)), ["done", "not_run"]);
}

#[test]
fn steps_that_are_left_out_do_not_run_and_the_log_says_which() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk);
    let mut server = setup.start();
    let (page, reference) = server.ask("batch", &batch_of_emails(&sevdesk, 3));
    assert_eq!(page.html().matches("anbei die Rechnung").count(), 1, "what all steps share is said once");
    page.submit("decision=approve&steps=ticked&step=1&step=3");
    let result = server.call("resume", &reference).with_status("done");
    assert_eq!((statuses(&result), &result["items"][1]["leftOut"]), (vec!["done", "not_run", "done"], &json!(true)));
    let recipients: Vec<Value> = sevdesk.writes().iter().map(|write| write.body["toEmail"].clone()).collect();
    assert_eq!(recipients, ["kasse1@kunde.example", "kasse3@kunde.example"]);
    assert_eq!(setup.audit()[1]["leftOut"], json!([2]));
    assert_eq!(server.all("activity", &json!({}))[1]["outcome"], "declined");
    assert!(page.approve().contains("Too late: it had been approved with other steps"));

    let (page, reference) = server.ask("batch", &batch_of_emails(&sevdesk, 2));
    page.submit("decision=approve&steps=ticked");
    assert_eq!(server.call("resume", &reference).with_status("declined")["reason"], "not_approved");
    assert_eq!(sevdesk.writes().len(), 2);
}

#[test]
fn it_stops_at_a_rejected_token_and_is_then_an_error() {
    let sevdesk = Sevdesk::empty();
    sevdesk.once(RecordedRequest::is_write, Fault::reply(401, ""));
    let result = Setup::unattended(&sevdesk)
        .start()
        .call("batch", &batch_to_enshrine(&[(); 3].map(|()| sample_open_invoice(&sevdesk))))
        .error("auth", "No step");
    assert_eq!(statuses(&result), ["failed", "not_run", "not_run"]);
    assert!(sevdesk.requests().pop().is_some_and(|last| last.is_write()));
}

#[test]
fn it_stops_when_the_log_becomes_unwritable() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::unattended(&sevdesk);
    let log = setup.path("audit.jsonl");
    sevdesk.on(move |request| {
        if request.is_write() {
            std::fs::remove_file(&log).and_then(|()| std::fs::create_dir(&log)).expect("a folder in the log's place");
        }
        None
    });
    let result = setup
        .start()
        .call("batch", &batch_to_enshrine(&[(); 3].map(|()| sample_open_invoice(&sevdesk))))
        .with_status("done");
    assert_eq!(statuses(&result), ["done", "not_run", "not_run"]);
    assert!(result["items"][0]["warnings"][0].as_str().is_some_and(|warning| warning.contains("audit log")));
}

#[test]
fn one_binding_step_makes_the_whole_batch_ask() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).start();
    let drafting = |job: &str| batch_step("invoice_create_draft", with(draft_arguments(&sevdesk), "reference", job));
    let mixed =
        json!({"steps": [drafting("Eins"), batch_step("invoice_finalize", json!({"id": sample_draft(&sevdesk)}))]});
    server.call("batch", &with(mixed.clone(), "dryRun", true)).with_status("dry_run");
    server.call("batch", &mixed).with_status("approval_pending");
    assert!(sevdesk.writes().is_empty());
    assert_eq!(
        server.call("batch", &json!({"steps": [drafting("Zwei"), drafting("Drei")]})).with_status("done")["succeeded"],
        2
    );
}
