//! When the copy is checked, what a check costs, and what only reading anew shows.

use std::time::Duration;

use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use super::traffic::{requests_during, rows_read};
use crate::support::arguments::{draft_arguments, payment_arguments};
use crate::support::dates::{days_ago, today};
use crate::support::json::{amount, reference, text, with};
use crate::support::records::{create_invoice, create_invoice_draft, create_voucher, pay};
use crate::support::rows::{id_where, rows};
use crate::support::{Fault, RecordedRequest, Server, Setup, Sevdesk, eventually};

fn revenue(server: &mut Server, refresh: bool) -> Value {
    server.call("records_summarize", &json!({"of": "revenue", "refresh": refresh})).ok()
}

fn last_year() -> Value {
    json!({"from": days_ago(364), "to": days_ago(0)})
}

#[test]
fn a_colleagues_change_shows_after_five_seconds_and_a_refresh_or_our_own_write_at_once() {
    let sevdesk = Sevdesk::empty();
    let draft = create_invoice_draft(&sevdesk, &json!({}), &[(100, 19)]);
    let server = &mut Setup::unattended(&sevdesk).set("RECHECK_MS", "").start();
    assert_eq!(revenue(server, false)["net"], "0.00");

    create_invoice(&sevdesk, &json!({}), &[(20, 19)]);
    let (soon_after, requests) = requests_during(&sevdesk, || revenue(server, false));
    // On a busy machine the five seconds may have passed.
    if soon_after["net"] == "0.00" {
        assert!(requests.is_empty() && soon_after["dataAgeSeconds"].as_u64() <= Some(6), "{soon_after}");
    }
    std::thread::sleep(Duration::from_secs(5));
    assert_eq!(revenue(server, false)["net"], "20.00");
    server.call("invoice_finalize", &json!({"id": draft})).with_status("done");
    assert_eq!(revenue(server, false)["net"], "120.00");
    create_invoice(&sevdesk, &json!({}), &[(3, 19)]);
    assert_eq!(revenue(server, true)["net"], "123.00");
}

#[test]
fn calls_within_five_seconds_share_one_reading() {
    let sevdesk = Sevdesk::empty();
    create_invoice(&sevdesk, &json!({}), &[(20, 19)]);
    let mut server = Setup::new(&sevdesk).set("RECHECK_MS", "").start();
    let calls = [("search", json!({"query": "Müller"})), ("receivables_aging", json!({})), ("books_check", json!({}))]
        .map(|(tool, arguments)| server.begin(tool, &arguments));
    calls.into_iter().for_each(|call| drop(server.finish(call).ok()));
    // sevDesk lists reminders only apart from the invoices.
    let (reminders, others): (Vec<_>, Vec<_>) =
        sevdesk.requests().into_iter().partition(|request| request.query.contains("invoiceType=MA"));
    assert_eq!(reminders.len(), 1);
    for path in ["/Invoice", "/Voucher", "/Contact", "/CheckAccount", "/CheckAccountTransaction"] {
        assert_eq!(others.iter().filter(|request| request.path == path).count(), 1, "{path}");
    }
}

crate::on_both_companies! {
    fn the_reset_of_an_enshrined_invoice_does_not_hide_a_backdated_instalment(options) {
        let sevdesk = Sevdesk::serving(Company::new(&options));
        let [enshrined, partly_paid] = ["119", "19"].map(|paid| {
            let invoice = create_invoice(&sevdesk, &json!({"invoiceDate": days_ago(300)}), &[(100, 19)]);
            pay(&sevdesk, "Invoice", &invoice, paid, days_ago(290));
            invoice
        });
        sevdesk.direct("PUT", &format!("/Invoice/{}/enshrine", text(&enshrined)), &Value::Null);
        let mut server = Setup::new(&sevdesk).start();
        let mut owed = || amount(&server.call("receivables_aging", &json!({})).ok()["total"]);
        let before = owed();
        sevdesk.direct("PUT", &format!("/Invoice/{}/resetToOpen", text(&enshrined)), &Value::Null);
        pay(&sevdesk, "Invoice", &partly_paid, "50", days_ago(280));
        assert_eq!(owed() - before, 69.into());
    }

    fn a_deleted_paid_voucher_does_not_hide_a_backdated_payment(options) {
        let sevdesk = Sevdesk::serving(Company::new(&options));
        let voucher = create_voucher(&sevdesk, &json!({"voucherDate": days_ago(200)}), "500", 19);
        pay(&sevdesk, "Voucher", &voucher, "-595", days_ago(190));
        let invoice = create_invoice(&sevdesk, &json!({"invoiceDate": days_ago(210)}), &[(100, 19)]);
        let mut server = Setup::new(&sevdesk).start();
        let mut profit = || amount(&server.call("profit_and_loss", &last_year()).ok()["profit"]);
        let before = profit();
        for (method, action) in [("PUT", "/resetToOpen"), ("PUT", "/resetToDraft"), ("DELETE", "")] {
            sevdesk.direct(method, &format!("/Voucher/{}{action}", text(&voucher)), &Value::Null);
        }
        pay(&sevdesk, "Invoice", &invoice, "119", days_ago(180));
        assert_eq!(profit() - before, 600.into());
    }

    fn a_report_after_a_write_reads_little_and_is_right(options) {
        let sevdesk = Sevdesk::serving(Company::new(&options));
        let mut server = Setup::unattended(&sevdesk).set("RECHECK_MS", "").start();
        server.call("profit_and_loss", &last_year()).ok();
        let mut write_and_report = |tool: &str, arguments: Value| {
            let id = server.call(tool, &arguments).with_status("done")["record"]["id"].take();
            let (report, requests) = requests_during(&sevdesk, || server.call("profit_and_loss", &last_year()).ok());
            assert!(requests.len() <= 16 && rows_read(&sevdesk, &requests) < 700, "{tool}: {requests:#?}");
            (id, report)
        };
        let (invoice, before) = write_and_report("invoice_create_draft", draft_arguments(&sevdesk));
        write_and_report("invoice_finalize", json!({"id": invoice}));
        let payment = with(payment_arguments(&sevdesk, &invoice, "119.00"), "date", days_ago(0));
        let (_, after) = write_and_report("invoice_book_payment", payment);
        assert_eq!(amount(&after["profit"]) - amount(&before["profit"]), 100.into());
        assert_eq!(after["complete"], true);
    }

    fn among_very_many_open_documents_a_payment_and_a_deletion_are_found_by_counting(options) {
        let sevdesk = Sevdesk::serving(Company::empty(&options));
        let head = |days| json!({"voucherDate": days_ago(days), "deliveryDate": days_ago(days)});
        let ids: Vec<Value> = (0..320).map(|days| create_voucher(&sevdesk, &head(days), "100", 19)).collect();
        let mut server = Setup::new(&sevdesk).start();
        let mut owed = || server.call("payables_aging", &json!({})).ok()["total"].take();
        assert_eq!(owed(), "38080.00");
        pay(&sevdesk, "Voucher", &ids[300], "-19", days_ago(200));
        assert_eq!(owed(), "38061.00");
        sevdesk.direct("PUT", &format!("/Voucher/{}/resetToDraft", text(&ids[5])), &Value::Null);
        sevdesk.direct("DELETE", &format!("/Voucher/{}", text(&ids[5])), &Value::Null);
        assert_eq!(owed(), "37942.00");
    }
}

#[test]
fn an_edit_of_an_old_booked_transaction_shows_after_a_refresh_and_our_own_at_once() {
    let sevdesk = Sevdesk::start();
    let old = rows(&sevdesk, "/CheckAccountTransaction?status=400")
        .into_iter()
        .rev()
        .filter(|row| row["enshrined"].is_null());
    let [edited, enshrined]: [Value; 2] = old.take(2).collect::<Vec<_>>().try_into().expect("two transactions");
    let mut server = Setup::unattended(&sevdesk).start();
    let found = |server: &mut Server, refresh: bool| {
        server.call("transactions_list", &json!({"query": "nachgetragen", "refresh": refresh})).ok()["total"].take()
    };
    assert_eq!(found(&mut server, false), 0);
    sevdesk.direct(
        "PUT",
        &format!("/CheckAccountTransaction/{}", text(&edited["id"])),
        &json!({"paymtPurpose": "nachgetragen"}),
    );
    assert_eq!([found(&mut server, false), found(&mut server, true)], [0, 1]);

    server.call("transaction_enshrine", &json!({"id": enshrined["id"]})).with_status("done");
    let day = &text(&enshrined["valueDate"])[..10];
    let of_day = server.all("transactions_list", &json!({"from": day, "to": day}));
    assert!(of_day.iter().any(|row| row["id"] == enshrined["id"] && row["enshrined"] == true), "{of_day:?}");
}

#[test]
fn a_reset_is_found_even_if_it_leaves_the_time_stamp_as_it_was() {
    let sevdesk = Sevdesk::start();
    let mut server = Setup::new(&sevdesk).start();
    let mut report =
        |refresh| server.call("profit_and_loss", &with(last_year(), "refresh", refresh)).ok()["profit"].take();
    let before = report(false);
    let nothing_changed = Fault::reply(200, json!({"total": 0, "objects": []}));
    sevdesk.on(move |request| request.query.contains("updateAfter").then(|| nothing_changed.clone()));
    let reset =
        |row: &Value| sevdesk.try_direct("PUT", &format!("/Invoice/{}/resetToOpen", text(&row["id"])), &Value::Null);
    assert!(rows(&sevdesk, "/Invoice?status=1000").iter().skip(120).any(|row| reset(row).is_ok()));
    let after = report(false);
    assert!(after != before && after == report(true));
}

#[test]
fn a_check_that_fails_gives_no_answer_and_loses_no_change() {
    let sevdesk = Sevdesk::serving(Company::new(&Options { contrary: true, ..Options::today() }));
    let mut server = Setup::new(&sevdesk).start();
    let before = server.call("receivables_aging", &json!({})).ok();
    let invoice = rows(&sevdesk, "/Invoice?status=750").remove(0);
    pay(&sevdesk, "Invoice", &invoice["id"], "1", days_ago(0));
    let refusal = Fault::reply(403, json!({"objects": null, "error": {"message": "No."}}));
    sevdesk.once(move |request| request.path == format!("/Invoice/{}", text(&invoice["id"])), refusal);
    server.call("receivables_aging", &json!({})).error("forbidden", "");
    let after = server.call("receivables_aging", &json!({})).ok();
    assert_eq!(amount(&before["total"]) - amount(&after["total"]), 1.into());
}

#[test]
fn long_lists_of_contacts_are_kept_fresh_without_reading_them_again() {
    let sevdesk = Sevdesk::serving(Company::empty(&Options { contacts: Some(400), ..Options::today() }));
    let mut server = Setup::unattended(&sevdesk).start();
    let found = |server: &mut Server, arguments: Value| server.call("contacts_search", &arguments).ok()["total"].take();
    let in_neustadt = || json!({"query": "@neu.example", "city": "Neustadt"});
    assert_eq!(found(&mut server, in_neustadt()), 0);

    let prospects = rows(&sevdesk, "/Contact?name=Beispielinteressent");
    let path = |place: usize| format!("/Contact/{}", text(&prospects[place]["id"]));
    sevdesk.direct("PUT", &path(0), &json!({"name": "Umbenannt AG"}));
    let moved = json!({"id": prospects[1]["id"], "city": "Neustadt", "email": "post@neu.example"});
    server.call("contact_update", &moved).with_status("done");
    let (totals, requests) = requests_during(&sevdesk, || {
        [found(&mut server, json!({"query": "Umbenannt"})), found(&mut server, in_neustadt())]
    });
    assert!(totals == [1, 1] && rows_read(&sevdesk, &requests) < 100, "{totals:?} {requests:#?}");

    sevdesk.direct("DELETE", &path(1), &Value::Null);
    assert_eq!([found(&mut server, in_neustadt()), found(&mut server, json!({}))], [0, 399]);
}

#[test]
fn a_transaction_that_arrives_just_before_its_days_are_read_changes_the_balances() {
    let sevdesk = Sevdesk::start();
    let mut server = Setup::new(&sevdesk).start();
    let recently = json!({"from": days_ago(20), "to": days_ago(0)});
    let closing = |server: &mut Server| amount(&server.call("profit_and_loss", &recently).ok()["balances"]["closing"]);
    let before = closing(&mut server);

    let is_older_run =
        |request: &RecordedRequest| request.path == "/CheckAccountTransaction" && request.query.contains("offset");
    sevdesk.once(is_older_run, Fault::Delay(Duration::from_secs(2)));
    let sent = sevdesk.requests().len();
    let list = server.begin("transactions_list", &json!({"query": "Müller"}));
    eventually("the older rows", || sevdesk.requests()[sent..].iter().any(is_older_run).then_some(()));
    let account = reference("CheckAccount", id_where(&sevdesk, "/CheckAccount", "type", "online"));
    let transaction = json!({"valueDate": days_ago(300), "amount": -7777, "status": 300, "checkAccount": account});
    sevdesk.direct("POST", "/CheckAccountTransaction", &transaction);
    server.finish(list).ok();
    assert_eq!(before - closing(&mut server), 7777.into());
}

#[test]
fn a_payment_that_was_new_when_it_was_read_can_still_be_taken_back() {
    let sevdesk = Sevdesk::start();
    let [taken_back, paid_later] =
        ["500", "100"].map(|net| create_voucher(&sevdesk, &json!({"voucherDate": days_ago(200)}), net, 19));
    pay(&sevdesk, "Voucher", &taken_back, "-595", days_ago(190));
    let its_document = taken_back.clone();
    let entered_during_the_reading = Fault::rewrite(move |reply| {
        let entries = reply["objects"].as_array_mut().expect("a list");
        for entry in entries.iter_mut().filter(|entry| entry["object"]["id"] == its_document) {
            entry["create"] = json!("2099-01-01T00:00:00+01:00");
        }
    });
    sevdesk.on(move |request| request.path.ends_with("Log").then(|| entered_during_the_reading.clone()));
    let mut server = Setup::new(&sevdesk).start();
    let mut expenses = || amount(&server.call("profit_and_loss", &last_year()).ok()["expenses"]);
    let before = expenses();
    sevdesk.direct("PUT", &format!("/Voucher/{}/resetToOpen", text(&taken_back)), &Value::Null);
    pay(&sevdesk, "Voucher", &paid_later, "-119", days_ago(180));
    assert_eq!(before - expenses(), 400.into());
}

#[test]
fn another_calls_unfinished_reading_does_not_keep_a_refresh_from_reading_anew() {
    let sevdesk = Sevdesk::start();
    create_voucher(&sevdesk, &json!({"description": "4711", "voucherDate": days_ago(1)}), "1", 19);
    let mut server = Setup::new(&sevdesk).start();
    let anew = json!({"query": "nachgetragen", "refresh": true});
    assert_eq!(server.call("transactions_list", &anew).ok()["total"], 0);
    let is_long_page = |request: &RecordedRequest| request.path == "/Invoice" && !request.query.contains("limit=1");
    sevdesk.once(is_long_page, Fault::Delay(Duration::from_secs(3)));
    let partial = server.call("search", &json!({"query": "4711"})).ok();
    assert!(partial["complete"] == false && partial["items"][0]["number"] == "4711", "{partial}");

    let is_changeable = |row: &Value| row["enshrined"].is_null();
    let old = rows(&sevdesk, "/CheckAccountTransaction?status=400").into_iter().rfind(is_changeable).expect("a row");
    sevdesk.direct(
        "PUT",
        &format!("/CheckAccountTransaction/{}", text(&old["id"])),
        &json!({"paymtPurpose": "nachgetragen"}),
    );
    assert_eq!(server.call("transactions_list", &anew).ok()["total"], 1);
}

#[test]
fn what_happened_just_before_the_first_reading_makes_no_check_read_again() {
    // Today's company gives each change a second of its own, and would stamp these with times that have not come yet.
    let sevdesk =
        Sevdesk::serving(Company::new(&Options { today: today().yesterday().expect("a day"), ..Options::today() }));
    let invoice = create_invoice(&sevdesk, &json!({"invoiceDate": days_ago(300)}), &[(100, 19)]);
    pay(&sevdesk, "Invoice", &invoice, "119", days_ago(290));
    create_voucher(&sevdesk, &json!({"voucherDate": days_ago(400)}), "1", 19);
    for (tool, arguments) in [
        ("transactions_list", json!({"query": "Müller"})),
        ("receivables_aging", json!({})),
        ("vat_summary", json!({"from": days_ago(30), "to": days_ago(0)})),
    ] {
        let mut server = Setup::new(&sevdesk).start();
        server.call(tool, &arguments).ok();
        let [second, third] = [0, 1].map(|_| requests_during(&sevdesk, || server.call(tool, &arguments).ok()).1);
        assert!(second.len() == third.len() && rows_read(&sevdesk, &second) < 500, "{tool}: {second:#?}");
    }
}
