//! What reports cache between calls, and when they read it anew.

use std::time::Duration;

use serde_json::json;

use super::helpers::{complete_report, dated, read_only_server};
use crate::support::records::{create_invoice, create_invoice_draft};
use crate::support::{Fault, Reply, Server, Setup, Sevdesk};

#[test]
fn records_are_cached_until_our_own_write_or_a_refresh() {
    let sevdesk = Sevdesk::empty();
    let draft = create_invoice_draft(&sevdesk, &dated("01.06.2026"), &[(100, 19)]);
    let server = &mut Setup::unattended(&sevdesk).start();
    let revenue = |server: &mut Server, refresh: bool| {
        complete_report(server, "records_summarize", json!({"of": "revenue", "refresh": refresh}))
    };
    let first = revenue(server, false);
    assert!(first["net"] == "0.00" && first["dataAgeSeconds"].is_u64());

    create_invoice(&sevdesk, &dated("01.06.2026"), &[(20, 19)]);
    let requests = sevdesk.requests().len();
    let cached = revenue(server, false);
    assert_eq!(
        (&cached["net"], &cached["dataAsOf"], sevdesk.requests().len()),
        (&first["net"], &first["dataAsOf"], requests)
    );
    assert_eq!(revenue(server, true)["net"], "20.00");
    server.call("invoice_finalize", &json!({"id": draft})).with_status("done");
    assert_eq!(revenue(server, false)["net"], "120.00");

    // What is owed is always read anew.
    assert_eq!(complete_report(server, "receivables_aging", json!({}))["total"], "142.80");
    create_invoice(&sevdesk, &dated("01.06.2026"), &[(100, 19)]);
    assert_eq!(complete_report(server, "receivables_aging", json!({}))["total"], "261.80");
}

#[test]
fn a_failed_read_is_not_cached() {
    let sevdesk = Sevdesk::empty();
    sevdesk.once(
        |request| request.path == "/Voucher",
        Fault::reply(403, json!({"objects": null, "error": {"message": "No."}})),
    );
    let mut server = read_only_server(&sevdesk);
    server.call("profit_and_loss", &json!({"period": "2026"})).error("forbidden", "");
    complete_report(&mut server, "profit_and_loss", json!({"period": "2026"}));
}

#[test]
fn a_report_that_outlasts_its_call_says_so_and_goes_on() {
    let sevdesk = Sevdesk::empty();
    create_invoice(&sevdesk, &dated("01.06.2026"), &[(100, 19)]);
    sevdesk.once(|request| request.path == "/Voucher", Fault::Delay(Duration::from_secs(43)));
    let mut server = Setup::new(&sevdesk).set("TIMEOUT_MS", 90_000).start();
    let arguments = json!({"period": "2026", "basis": "accrual", "refresh": true});

    let call = json!({"name": "sevdesk_vat_summary", "arguments": arguments, "_meta": {"progressToken": "p"}});
    let running = Reply::from_result(&server.request("tools/call", call)).with_status("running");
    assert!(running["complete"] == false && running["payable"].is_null());
    let [start, later] = [0, 1].map(|_| server.notification("notifications/progress"));
    assert!(start["progressToken"] == "p" && later["progress"].as_f64() > start["progress"].as_f64());

    let done = complete_report(&mut server, "vat_summary", arguments);
    assert!(done["payable"] == "19.00" && done["dataAgeSeconds"].as_u64() >= Some(41));
    assert_eq!(
        sevdesk.requests().iter().filter(|request| matches!(request.path.as_str(), "/Invoice" | "/Voucher")).count(),
        2
    );
}
