//! Hosts repeat calls silently and run several servers at once, yet no write may happen twice by accident.

use std::time::Duration;

use serde_json::json;

use crate::support::arguments::{draft_arguments, email_arguments, payment_arguments, voucher_arguments};
use crate::support::json::{text, with};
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
        assert!(page.html().contains("This is a repeat"));
        assert_eq!(sevdesk.writes().len(), writes + 1);
        page.approve();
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

#[test]
fn what_was_undone_can_be_done_again() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::unattended(&sevdesk).start();
    let mut write = |tool: &str, arguments: &serde_json::Value| server.call(tool, arguments);
    let id = sample_open_invoice(&sevdesk);
    let (payments, email) = (["10", "20"].map(|amount| payment_arguments(&sevdesk, &id, amount)), email_arguments(&id));
    write("invoice_send_email", &email).with_status("done");
    for _ in 0..2 {
        for payment in &payments {
            assert!(write("invoice_book_payment", payment).with_status("done")["warnings"].is_null());
        }
        write("invoice_book_payment", &payments[0]).error("validation", "duplicate");
        write("invoice_reset", &json!({"id": id, "to": "open"})).with_status("done");
    }
    write("invoice_send_email", &email).error("validation", "duplicate");

    for (create, arguments, undo) in [
        ("invoice_create_draft", draft_arguments(&sevdesk), &["invoice_delete_draft"][..]),
        ("voucher_create_draft", voucher_arguments("A-1", "59.50"), &["voucher_delete_draft"]),
        ("contact_create", json!({"name": "Neukunde Beispiel KG"}), &["contact_delete"]),
        (
            "invoice_create_draft",
            with(draft_arguments(&sevdesk), "date", "2026-03-02"),
            &["invoice_finalize", "invoice_cancel"],
        ),
    ] {
        let record = json!({"id": write(create, &arguments).with_status("done")["record"]["id"]});
        for tool in undo {
            write(create, &arguments).error("validation", "duplicate");
            write(tool, &record).with_status("done");
        }
        write(create, &arguments).with_status("done");
    }
}

#[test]
fn a_search_for_duplicates_that_missed_rows_holds_the_write() {
    let sevdesk = Sevdesk::empty();
    for (tool, arguments, list, field) in [
        ("voucher_create_draft", voucher_arguments("A-1", "59.50"), "/Voucher", "sumGross"),
        ("invoice_create_draft", draft_arguments(&sevdesk), "/Invoice", "sumGross"),
        ("contact_create", json!({"name": "Neukunde Beispiel KG"}), "/Contact", "id"),
        ("part_create", json!({"name": "Probestück", "priceNet": "12.50"}), "/Part", "id"),
    ] {
        // Each server has a journal of its own, so only the books can reveal the first write.
        let id = Setup::unattended(&sevdesk).start().call(tool, &arguments).with_status("done")["record"]["id"].take();
        let spoil = Fault::rewrite(move |reply| {
            let rows = reply["objects"].as_array_mut().into_iter().flatten();
            rows.filter(|row| row["id"] == id).for_each(|row| row[field] = json!("kaputt"));
        });
        sevdesk.on(move |request| (request.path == list && !request.is_write()).then(|| spoil.clone()));
        let mut server = Setup::unattended(&sevdesk).start();
        server.call(tool, &arguments).error("validation", "Held as a possible repeat");
        let meant = server.call(tool, &with(with(arguments, "allowDuplicate", true), "dryRun", true)).ok();
        assert!(meant["preview"]["warnings"].to_string().contains("may be a repeat"), "{tool}");
        sevdesk.clear_faults();
    }
    assert_eq!(sevdesk.writes().len(), 4);
}

#[cfg(target_os = "linux")]
fn journal_file(setup: &Setup, sevdesk: &Sevdesk) -> std::path::PathBuf {
    setup.path(&format!(".local/share/sevdesk-mcp/journal/{}.jsonl", text(&sevdesk.rows("/SevClient")[0]["id"])))
}

#[cfg(target_os = "linux")]
#[test]
fn a_damaged_journal_holds_every_write_that_could_be_a_repeat_for_ten_minutes() {
    let zeros = |bytes: Vec<u8>| vec![0; bytes.len()];
    for damage in [zeros, |_| Vec::new(), |bytes: Vec<u8>| bytes[..bytes.len() / 2].to_vec()] {
        let sevdesk = Sevdesk::empty();
        let setup = Setup::unattended(&sevdesk);
        let (id, file) = (sample_open_invoice(&sevdesk), journal_file(&setup, &sevdesk));
        let payment = payment_arguments(&sevdesk, &id, "10");
        let mut server = setup.start();
        server.call("invoice_book_payment", &payment).with_status("done");
        let damaged = damage(std::fs::read(&file).expect("the journal"));
        std::fs::write(&file, &damaged).expect("the journal");

        // A write that cannot add up still runs, and rewriting the journal for it does not forget the damage.
        server.call("invoice_book_payment", &payment).error("validation", "Held as a possible repeat");
        server.call("invoice_enshrine", &json!({"id": id})).with_status("done");
        server.call("invoice_book_payment", &payment).error("validation", "Held as a possible repeat");
        let meant = server.call("invoice_book_payment", &with(payment.clone(), "allowDuplicate", true)).ok();
        assert!(meant["warnings"].to_string().contains("may be a repeat"));

        std::fs::write(&file, &damaged).expect("the journal");
        let long_ago = std::time::SystemTime::now() - Duration::from_secs(601);
        std::fs::File::open(&file).and_then(|file| file.set_modified(long_ago)).expect("its time");
        server.call("invoice_book_payment", &payment).with_status("done");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_recent_writes_hold_no_business_data_and_expire_after_ten_minutes() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::unattended(&sevdesk);
    let mut server = setup.start();
    let arguments = email_arguments(&sample_open_invoice(&sevdesk));
    server.call("invoice_send_email", &arguments).with_status("done");
    let file = journal_file(&setup, &sevdesk);
    let mut entry: serde_json::Value =
        serde_json::from_slice(&std::fs::read(&file).expect("the journal")).expect("one entry");
    assert_eq!(
        entry.as_object().expect("fields").keys().collect::<Vec<_>>(),
        ["call", "effect", "at", "done", "affected"]
    );

    // This is how the entry looks after the clock was set back.
    entry["at"] = json!(jiff::Timestamp::now() + Duration::from_secs(3600));
    std::fs::write(&file, entry.to_string()).expect("the journal");
    let refused = server.call("invoice_send_email", &arguments).error("validation", "duplicate");
    assert!(!text(&refused["error"]["message"]).contains(" -"));

    entry["at"] = json!(jiff::Timestamp::now() - Duration::from_secs(601));
    std::fs::write(&file, entry.to_string()).expect("the journal");
    server.call("invoice_send_email", &arguments).with_status("done");
}
