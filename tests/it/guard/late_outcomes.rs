//! An outcome that no call waited for is fetched by any process, runs nothing again, and is never stale.

use std::time::Duration;

use serde_json::{Value, json};

use super::batch_results::{batch_of_emails, statuses};
use crate::support::arguments::payment_arguments;
use crate::support::json::text;
use crate::support::rows::{customer_id, row_by_id};
use crate::support::sample_records::{
    create_transaction, invoice_path, pay_one_euro, sample_draft, sample_open_invoice,
};
use crate::support::{Fault, RecordedRequest, Setup, Sevdesk, eventually};

#[test]
fn another_process_or_a_later_one_fetches_it() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk);
    let (mut server, mut other) = (setup.start(), setup.start());
    let (id, batch) = (sample_draft(&sevdesk), batch_of_emails(&sevdesk, 2));
    let asked = [server.ask("invoice_finalize", &json!({"id": id})), server.ask("batch", &batch)];
    let (_, unanswered) = server.ask("invoice_finalize", &json!({"id": sample_draft(&sevdesk)}));
    other.call("resume", &asked[0].1).with_status("approval_pending");
    let joined = other.call("batch", &batch).with_status("approval_pending");
    assert!(joined["reference"] == asked[1].1["reference"] && joined["preview"]["action"] == "Carry out 2 steps.");
    sevdesk.on(|request| request.is_write().then_some(Fault::Delay(Duration::from_millis(600))));
    asked[0].0.carry_out();
    asked[1].0.approve();

    // The batch is still running, and the other process waits for it.
    assert_eq!(other.call("batch", &batch).with_status("done")["succeeded"], 2);
    drop(server);
    let mut restarted = setup.start();
    let done = restarted.call("invoice_finalize", &json!({"id": id})).with_status("done");
    let link = format!("https://my.sevdesk.de/fi/detail/type/RE/id/{}", text(&id));
    let record = json!({"id": id, "status": "open", "link": link});
    assert_eq!((&done["record"], &done["affected"][0]["id"]), (&record, &id));
    assert!(done["finishedAt"].is_string());
    restarted.call("resume", &asked[0].1).with_status("done");
    assert_eq!(restarted.call("resume", &unanswered).with_status("declined")["reason"], "unanswered");

    // Once it has been fetched, the same call is a new request.
    restarted.call("invoice_finalize", &json!({"id": id})).error("validation", "Only a draft");
    assert_eq!(sevdesk.writes().len(), 3);
    assert!(!other.stderr().contains("http://") && !restarted.stderr().contains("http://"));
}

#[test]
fn after_a_crash_the_step_that_was_under_way_is_unknown() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk);
    let mut server = setup.start();
    let batch = batch_of_emails(&sevdesk, 4);
    let (page, _) = server.ask("batch", &batch);
    let mut writes = 0..;
    sevdesk.on(move |request| (request.is_write() && writes.next() == Some(1)).then_some(Fault::Stall));
    page.submit("decision=approve&step=1&step=3&step=4");
    eventually("the second write", || sevdesk.writes().get(1).cloned());
    drop(server);

    let result = setup.start().call("batch", &batch).with_status("done");
    assert!(!text(&result["message"]).contains("changed again"));
    assert_eq!(statuses(&result), ["done", "not_run", "unknown", "not_run"]);
    assert_eq!(sevdesk.writes().len(), 2);
}

#[test]
fn it_is_no_answer_to_a_new_request_once_its_records_were_written_again() {
    for is_reset_by_us in [true, false] {
        let sevdesk = Sevdesk::empty();
        let mut server = Setup::with_page(&sevdesk).start();
        let id = sample_open_invoice(&sevdesk);
        let payment = payment_arguments(&sevdesk, &id, "119.00");
        let (page, reference) = server.ask("invoice_book_payment", &payment);
        page.carry_out();
        if is_reset_by_us {
            server.call_approved("invoice_reset", &json!({"id": id, "to": "open"})).with_status("done");
        } else {
            sevdesk.direct("PUT", &invoice_path(&id, "/resetToOpen"), &Value::Null);
        }

        let (page, second) = server.ask("invoice_book_payment", &payment);
        assert!(second != reference && !page.carry_out().contains("same request"));
        assert_eq!(row_by_id(&sevdesk, "Invoice", &id)["status"], "1000");
        assert!(text(&server.call("resume", &reference).with_status("done")["message"]).contains("changed again"));
    }
}

#[test]
fn a_partial_outcome_is_no_answer_once_its_part_was_taken_back() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).start();
    let invoices = [(); 2].map(|()| sample_open_invoice(&sevdesk));
    let allocations = invoices.each_ref().map(|id| json!({"kind": "invoice", "id": id}));
    let booking = json!({"id": create_transaction(&sevdesk, "238.00", "Müller", ""), "allocations": allocations});
    let second = invoice_path(&invoices[1], "/bookAmount");
    sevdesk.once(move |request| request.path == second, Fault::reply(429, ""));
    assert!(server.ask("transaction_book", &booking).0.carry_out().contains("Only partly"));
    sevdesk.direct("PUT", &invoice_path(&invoices[0], "/resetToOpen"), &Value::Null);
    server.call_approved("transaction_book", &booking).with_status("done");
}

/// Makes the only stored request older, and returns its file.
#[cfg(target_os = "linux")]
fn backdate_request(setup: &Setup, seconds: u64) -> std::path::PathBuf {
    let files = std::fs::read_dir(setup.path(".local/share/sevdesk-mcp/journal")).expect("the journal");
    let mut paths = files.map(|file| file.expect("a file").path());
    let file = paths.find(|path| path.extension().is_some_and(|kind| kind == "request")).expect("a request");
    let mut stored: Value = serde_json::from_slice(&std::fs::read(&file).expect("its text")).expect("JSON");
    stored["at"] = json!(jiff::Timestamp::now() - Duration::from_secs(seconds));
    std::fs::write(&file, stored.to_string()).expect("the journal");
    file
}

#[cfg(target_os = "linux")]
#[test]
fn an_unfetched_rejection_holds_for_ten_minutes_and_only_for_its_preview() {
    for (age, has_changed, status) in
        [(90, false, "declined"), (90, true, "approval_pending"), (601, false, "approval_pending")]
    {
        let sevdesk = Sevdesk::empty();
        let setup = Setup::with_page(&sevdesk);
        let (mut server, id) = (setup.start(), sample_open_invoice(&sevdesk));
        server.ask("invoice_enshrine", &json!({"id": id})).0.reject();
        backdate_request(&setup, age);
        if has_changed {
            pay_one_euro(&sevdesk, &id);
        }
        setup.start().call("invoice_enshrine", &json!({"id": id})).with_status(status);
    }
}

#[test]
fn a_change_to_any_part_of_its_record_makes_the_same_call_a_new_request() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).set("CONFIRM_WRITES", 1).start();
    let mut colleague = Setup::unattended(&sevdesk).start();
    let (contact, draft) = (customer_id(&sevdesk), sample_draft(&sevdesk));
    let email = |name: &str| json!({"id": contact, "email": format!("{name}@kunde.example")});
    let position = |name: &str| json!({"id": draft, "changePositions": [{"number": 1, "name": name}]});
    for (tool, [ours, theirs]) in
        [("contact_update", ["neu", "anders"].map(email)), ("invoice_update_draft", ["Neu", "Anders"].map(position))]
    {
        server.ask(tool, &ours).0.carry_out();
        colleague.call(tool, &theirs).with_status("done");
        server.ask(tool, &ours).0.carry_out();
        server.call(tool, &ours).with_status("done");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_new_question_warns_of_the_steps_that_were_sent_and_never_reported() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk);
    let (mut server, batch) = (setup.start(), batch_of_emails(&sevdesk, 3));
    let (page, _) = server.ask("batch", &batch);
    page.submit("decision=approve&step=1&step=2");
    page.outcome();
    pay_one_euro(&sevdesk, &batch["steps"][0]["arguments"]["id"]);
    // The recent writes have expired, as they do after ten minutes.
    let account = sevdesk.rows("/SevClient")[0]["id"].take();
    std::fs::remove_file(setup.path(&format!(".local/share/sevdesk-mcp/journal/{}.jsonl", text(&account))))
        .expect("it");

    let warnings = server.call("batch", &batch).with_status("approval_pending")["preview"]["warnings"].to_string();
    let is_warned_of = |step| warnings.contains(&format!("Step {step}: The same request was sent on"));
    assert_eq!([1, 2, 3].map(is_warned_of), [true, true, false]);
}

#[test]
fn cancelling_the_call_that_waits_in_another_process_ends_the_batch() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk);
    let (mut server, mut other) = (setup.start(), setup.start());
    let (page, reference) = server.ask("batch", &batch_of_emails(&sevdesk, 2));
    other.call("resume", &reference).with_status("approval_pending");
    sevdesk.once(RecordedRequest::is_write, Fault::Delay(Duration::from_secs(3)));
    page.approve();
    eventually("the first e-mail", || sevdesk.writes().pop());
    let call = other.begin("resume", &reference);
    // Nothing shows when the call has begun to wait.
    std::thread::sleep(Duration::from_secs(1));
    other.cancel(call);
    assert!(page.outcome().contains("cancelled in the chat") && sevdesk.writes().len() == 1);
}

#[test]
fn a_cancelled_payment_that_lands_is_not_the_answer_after_a_reset() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::unattended(&sevdesk);
    let mut server = setup.start();
    let id = sample_open_invoice(&sevdesk);
    let payment = payment_arguments(&sevdesk, &id, "119.00");
    sevdesk.once(RecordedRequest::is_write, Fault::Delay(Duration::from_millis(500)));
    let call = server.begin("invoice_book_payment", &payment);
    eventually("the write", || sevdesk.writes().pop());
    server.cancel(call);
    eventually("its outcome", || setup.events().contains(&"executed".to_owned()).then_some(()));

    server.call("invoice_reset", &json!({"id": id, "to": "open"})).with_status("done");
    assert!(server.call("invoice_book_payment", &payment).with_status("done")["finishedAt"].is_null());
    assert_eq!((sevdesk.writes().len(), &row_by_id(&sevdesk, "Invoice", &id)["status"]), (3, &json!("1000")));
}

#[cfg(target_os = "linux")]
#[test]
fn the_journal_holds_no_business_data_and_forgets_it_after_a_day() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk);
    let mut server = setup.start();
    let (page, reference) = server.ask("batch", &batch_of_emails(&sevdesk, 2));
    sevdesk.once(RecordedRequest::is_write, Fault::reply(422, json!({"error": {"message": "Müller ist gesperrt"}})));
    page.carry_out();
    drop(server);

    let file = backdate_request(&setup, 24 * 3600 + 1);
    let content = std::fs::read_to_string(&file).expect("its text");
    assert!(["Müller", "119.00", "kunde.example", "RE-"].iter().all(|secret| !content.contains(secret)), "{content}");
    setup.start().call("resume", &reference).error("not_found", "too old");
    assert!(!file.exists());
}
