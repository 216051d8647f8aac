//! The first reading of large books: what it covers, and what faults and slowness do to it.

use std::io::Write;
use std::time::Duration;

use jiff::ToSpan;
use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use super::traffic::{large_books, requests_during, rows_read};
use crate::support::dates::{days_ago, today};
use crate::support::json::{amount, list, text};
use crate::support::records::{book_payment, create_invoice, pay};
use crate::support::{Fault, RecordedRequest, Reply, Server, Setup, Sevdesk, eventually};

fn last_month(basis: &str) -> Value {
    json!({"period": (today().first_of_month() - 1.month()).strftime("%Y-%m").to_string(), "basis": basis})
}

fn is_position_list(request: &RecordedRequest) -> bool {
    request.path == "/VoucherPos" && !request.query.contains("objectName")
}

#[test]
fn a_months_vat_reads_only_recent_payments_and_positions() {
    let sevdesk = large_books();
    let (report, requests) =
        requests_during(&sevdesk, || Setup::new(&sevdesk).start().call("vat_summary", &last_month("accrual")).ok());
    assert_eq!(report["complete"], true, "{report}");
    for path in ["/CheckAccountTransactionLog", "/VoucherPos"] {
        let of_path: Vec<_> = requests.iter().filter(|request| request.path == path).cloned().collect();
        assert!((100..1200).contains(&rows_read(&sevdesk, &of_path)), "{of_path:#?}");
    }
}

crate::on_both_companies! {
    fn a_payment_during_a_long_reading_is_in_the_report_whole(options) {
        let sevdesk = Sevdesk::serving(Company::new(&options));
        let invoice = create_invoice(&sevdesk, &json!({"invoiceDate": days_ago(30)}), &[(100, 19)]);
        let recently = json!({"from": days_ago(40), "to": days_ago(0)});
        let before = Setup::new(&sevdesk).start().call("profit_and_loss", &recently).ok();

        let is_long_page = |request: &RecordedRequest| request.path == "/Invoice" && !request.query.contains("limit=1");
        sevdesk.once(is_long_page, Fault::Delay(Duration::from_secs(3)));
        let (sent, mut server) = (sevdesk.requests().len(), Setup::new(&sevdesk).start());
        let call = server.begin("profit_and_loss", &recently);
        eventually("the invoices", || sevdesk.requests()[sent..].iter().any(is_long_page).then_some(()));
        pay(&sevdesk, "Invoice", &invoice, "119", days_ago(0));
        let during = server.finish(call).ok();
        assert_eq!(amount(&during["profit"]) - amount(&before["profit"]), 100.into());
        assert_eq!(during["notes"], before["notes"]);
    }

    fn an_old_invoice_counts_when_its_service_ends_with_the_skonto_that_was_taken_long_ago(options) {
        let sevdesk = Sevdesk::serving(Company::new(&options));
        let payable = || {
            let report = Setup::new(&sevdesk).start().call("vat_summary", &last_month("accrual")).ok();
            assert!(!report["notes"].to_string().contains("payment log"), "{report}");
            amount(&report["payable"])
        };
        let before = payable();
        let end = (today().first_of_month() - 1.day()).to_string();
        let head = json!({"invoiceDate": days_ago(500), "deliveryDate": days_ago(500), "deliveryDateUntil": end});
        let invoice = create_invoice(&sevdesk, &head, &[(1000, 19)]);
        // The first payment came before the invoice.
        pay(&sevdesk, "Invoice", &invoice, "166.20", days_ago(540));
        book_payment(&sevdesk, "Invoice", &invoice, "1000", days_ago(495), "CB");
        assert_eq!(payable() - before, amount(&json!("186.20")));
    }
}

#[test]
fn a_passing_fault_on_the_list_of_positions_is_retried_and_a_refusal_is_not() {
    let year = json!({"of": "expenses", "from": days_ago(364), "to": days_ago(0)});
    let read = |sevdesk: &Sevdesk, server: &mut Server| {
        let (reply, requests) = requests_during(sevdesk, || server.call("records_summarize", &year));
        (reply, requests.iter().filter(|request| request.path == "/VoucherPos").count())
    };
    let sevdesk = Sevdesk::start();
    let (expected, usual_requests) = read(&sevdesk, &mut Setup::new(&sevdesk).start());
    let error = |status| Fault::reply(status, json!({"objects": null, "error": {"message": "No."}}));

    sevdesk.once(|request| is_position_list(request) && !request.query.contains("limit=1&"), Fault::retry_after(11));
    let (after_pause, requests) = read(&sevdesk, &mut Setup::new(&sevdesk).start());
    assert_eq!((&after_pause["net"], requests), (&expected["net"], usual_requests + 1));

    for fault in [Fault::reply(429, ""), Fault::reply(502, "<html>"), Fault::Drop] {
        let mut server = Setup::new(&sevdesk).start();
        sevdesk.on(move |request| is_position_list(request).then(|| fault.clone()));
        let (failed, requests) = read(&sevdesk, &mut server);
        assert!(failed.is_error && requests == 4, "{failed:?}");
        sevdesk.clear_faults();
        let (again, requests) = read(&sevdesk, &mut server);
        assert_eq!((&again["net"], requests), (&expected["net"], usual_requests));
    }
    // sevDesk may refuse the list with an internal error, as it does other requests that it does not expect.
    sevdesk.on(move |request| is_position_list(request).then(|| error(500)));
    let (singly, requests) = read(&sevdesk, &mut Setup::new(&sevdesk).start());
    assert!(singly["net"] == expected["net"] && singly["complete"] == true && requests > 100, "{singly:?}");
}

#[test]
fn a_search_that_cannot_wait_for_all_years_says_so_and_finds_the_rest_later() {
    let sevdesk = Sevdesk::serving(Company::new(&Options { documents: Some(9000), ..Options::today() }));
    let is_older_step = |request: &RecordedRequest| request.path == "/Invoice" && request.query.contains("endDate");
    sevdesk.once(is_older_step, Fault::Delay(Duration::from_secs(21)));
    let mut server = Setup::new(&sevdesk).start();
    let arguments = json!({"query": "Müller", "kind": "invoice"});
    let first = server.call("search", &arguments).ok();
    let from = text(&first["searchedFrom"]);
    assert!(from == days_ago(31) && first["complete"] == false && text(&first["notes"][0]).contains(from), "{first}");
    assert!(list(&first["items"]).iter().all(|hit| text(&hit["date"]) >= from) && first["total"].as_u64() > Some(25));

    let mut answers = std::iter::repeat_with(|| server.call("search", &arguments).ok());
    let whole = answers.find(|answer| answer["complete"] == true).expect("an answer");
    assert!(
        whole["searchedFrom"].is_null() && whole["items"] == first["items"] && whole["total"].as_u64() > Some(1000)
    );
}

#[test]
fn a_report_that_outlasts_its_call_says_so_and_goes_on() {
    let sevdesk = Sevdesk::empty();
    create_invoice(&sevdesk, &json!({}), &[(100, 19)]);
    sevdesk.once(|request| request.path == "/Voucher", Fault::Delay(Duration::from_secs(43)));
    let mut server = Setup::new(&sevdesk).set("TIMEOUT_MS", 90_000).start();
    let arguments = json!({"period": "2026", "basis": "accrual", "refresh": true});

    let call = json!({"name": "sevdesk_vat_summary", "arguments": arguments, "_meta": {"progressToken": "p"}});
    let running = Reply::from_result(&server.request("tools/call", call)).with_status("running");
    assert!(running["complete"] == false && running["payable"].is_null());
    let [start, later] = [0, 1].map(|_| server.notification("notifications/progress"));
    assert!(start["progressToken"] == "p" && later["progress"].as_f64() > start["progress"].as_f64());

    // The repeated call starts no second refresh, and checks what the first has read.
    create_invoice(&sevdesk, &json!({}), &[(10, 19)]);
    let done = server.call("vat_summary", &arguments).ok();
    assert!(done["payable"] == "20.90" && done["dataAgeSeconds"].as_u64() < Some(41), "{done}");
    let is_first_read = |request: &&RecordedRequest| request.path == "/Voucher" && request.query.contains("limit=100&");
    assert_eq!(sevdesk.requests().iter().filter(is_first_read).count(), 1);
}

#[test]
fn a_failed_read_is_not_kept() {
    let sevdesk = Sevdesk::empty();
    let refusal = Fault::reply(403, json!({"objects": null, "error": {"message": "No."}}));
    sevdesk.once(|request| request.path == "/Voucher", refusal);
    let mut server = Setup::new(&sevdesk).start();
    server.call("profit_and_loss", &json!({"period": "2026"})).error("forbidden", "");
    assert_eq!(server.call("profit_and_loss", &json!({"period": "2026"})).ok()["complete"], true);
}

#[test]
fn a_compressed_list_is_read_and_one_that_unpacks_beyond_the_limit_is_refused() {
    let sevdesk = Sevdesk::empty();
    let compressed = |content: &[u8]| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(content).expect("compressing");
        let body = encoder.finish().expect("its end");
        Fault::Reply { status: 200, headers: vec![("Content-Encoding", "gzip".to_owned())], body }
    };
    let mut server = Setup::new(&sevdesk).start();
    let one_part = json!({"total": 1, "objects": sevdesk.rows("/Part?limit=1")}).to_string();
    sevdesk.once(|request| request.path == "/Part", compressed(one_part.as_bytes()));
    assert_eq!(server.call("parts_list", &json!({})).ok()["total"], 1);
    sevdesk.once(|request| request.path == "/Part", compressed(&vec![b' '; 33 << 20]));
    server.call("parts_list", &json!({})).error("output_invalid", "32 MiB");
}
