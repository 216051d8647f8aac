//! Questions that sevDesk's own filters answer, and batches that share their reference data.

use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use super::traffic::{large_books, requests_during, rows_read};
use crate::support::arguments::{batch_step, draft_arguments, voucher_arguments};
use crate::support::dates::days_ago;
use crate::support::json::{list, merged, text};
use crate::support::pdf::Pdf;
use crate::support::records::create_voucher;
use crate::support::rows::customer_id;
use crate::support::{Fault, Setup, Sevdesk};

#[test]
fn first_pages_and_numbers_take_few_rows_and_equal_what_the_whole_books_give() {
    let sevdesk = large_books();
    let mut warm = Setup::new(&sevdesk).set("RECHECK_MS", "").start();
    while warm.call("search", &json!({"query": "nirgendwo"})).ok()["complete"] == false {}
    let old = |path: &str, key: &str| sevdesk.rows(&format!("{path}?status=1000&limit=1&offset=700"))[0][key].clone();
    let customer = sevdesk.rows("/Invoice?limit=1")[0]["contact"]["id"].clone();
    for (tool, arguments) in [
        ("invoices_list", json!({})),
        ("invoices_list", json!({"offset": 25, "limit": 10})),
        ("invoices_list", json!({"contactId": customer})),
        ("vouchers_list", json!({})),
        ("vouchers_list", json!({"from": days_ago(400), "to": days_ago(200)})),
        ("transactions_list", json!({})),
        ("transactions_list", json!({"status": "unassigned"})),
        ("search", json!({"query": old("/Invoice", "invoiceNumber")})),
        ("search", json!({"query": old("/Voucher", "description")})),
    ] {
        let (cold, requests) = requests_during(&sevdesk, || Setup::new(&sevdesk).start().call(tool, &arguments).ok());
        let whole = warm.call(tool, &arguments).ok();
        assert!(!list(&cold["items"]).is_empty(), "{tool} {arguments}");
        for key in ["items", "total", "nextOffset", "complete"] {
            assert_eq!(cold[key], whole[key], "{tool} {arguments}");
        }
        assert!(requests.len() <= 16 && rows_read(&sevdesk, &requests) < 400, "{tool} {arguments}: {requests:#?}");
    }
}

#[test]
fn a_first_page_is_right_when_sevdesk_ignores_a_filter() {
    let sevdesk = Sevdesk::start();
    let arguments = json!({"contactId": customer_id(&sevdesk)});
    let expected = Setup::new(&sevdesk).start().call("invoices_list", &arguments).ok();
    let everything = sevdesk.rows("/Invoice?limit=1000&embed=contact");
    let unfiltered = Fault::reply(200, json!({"total": everything.len(), "objects": everything}));
    sevdesk.on(move |request| {
        (request.path == "/Invoice" && request.query.contains("contact%5B")).then(|| unfiltered.clone())
    });
    assert_eq!(Setup::new(&sevdesk).start().call("invoices_list", &arguments).ok(), expected);
}

#[test]
fn on_large_books_a_duplicate_is_found_among_few_rows_however_it_was_typed() {
    let sevdesk =
        Sevdesk::serving(Company::new(&Options { documents: Some(2000), contacts: Some(1100), ..Options::today() }));
    let head = |number: &str, days| {
        let supplier = "Größe & Söhne KG";
        json!({"supplierName": supplier, "description": number, "voucherDate": days_ago(days)})
    };
    create_voucher(&sevdesk, &head("AB-2026/88417", 200), "100", 19);
    create_voucher(&sevdesk, &head("R-17", 210), "50", 19);
    // These push the two out of the supplier's latest vouchers.
    (0..110).for_each(|serial| drop(create_voucher(&sevdesk, &head(&format!("S-{}", 200 + serial), 100), "1", 19)));
    let mut server = Setup::unattended(&sevdesk).start();
    let draft = |name: &str, number: Value, days, gross: &str| {
        let positions = json!([{"gross": gross, "taxRate": 19}]);
        json!({"supplierName": name, "number": number, "date": days_ago(days), "positions": positions})
    };
    for arguments in [
        draft("GROESSE + SOEHNE", json!("ab 2026 88417"), 3, "1"),
        draft("Größe & Söhne KG", json!("AB202688417"), 3, "1"),
        draft("Größe & Söhne", json!("r17"), 3, "1"),
        draft("Grosse & Sohne", json!("R 17"), 3, "1"),
        draft("Größe & Söhne KG", Value::Null, 200, "119"),
    ] {
        let (reply, requests) = requests_during(&sevdesk, || server.call("voucher_create_draft", &arguments));
        reply.error("validation", "same supplier");
        assert!(rows_read(&sevdesk, &requests) < 800, "{requests:#?}");
    }
    // The contact is older than the 200 that are read without a filter.
    let known = server.call("voucher_create_draft", &voucher_arguments("NEU-1", "11.90")).with_status("done");
    assert!(known["record"]["contactId"].is_string(), "{known}");
    for name in ["MUELLER & SOEHNE GMBH", "CaféMusterbohne"] {
        server.call("contact_create", &json!({"name": name})).error("validation", "allowDuplicate");
    }
}

#[test]
fn a_receipt_that_somebody_else_entered_is_recognised_by_its_hash() {
    let sevdesk = Sevdesk::empty();
    let file = sevdesk.put_file("scan.pdf", Pdf::plain().bytes());
    // Each of these servers has a journal of its own.
    let server = || Setup::unattended(&sevdesk).with_files_of(&sevdesk).start();
    let entered = merged(voucher_arguments("A-1", "11.90"), &json!({"date": days_ago(200), "file": file}));
    let first = server().call("voucher_create_draft", &entered);
    let id = first.with_status("done")["record"]["id"].take();

    let listed = server().call("receipts_list", &json!({})).ok();
    assert_eq!(listed["items"][0]["inSevdesk"], json!({"voucherId": id, "status": "draft", "by": "same file"}));
    let other =
        merged(voucher_arguments("Z-9", "5"), &json!({"supplierName": "Anders", "date": days_ago(1), "file": file}));
    server().call("voucher_create_draft", &other).error("validation", "this very file");
}

#[test]
fn a_batch_reads_reference_data_once_a_pass_and_its_own_records_for_each_step() {
    let sevdesk = Sevdesk::empty();
    let step = |price: u8| {
        let mut arguments = draft_arguments(&sevdesk);
        arguments["positions"][0]["price"] = price.into();
        // A service in 2027 adds one reading of the sales of 2026, which has a test of its own.
        arguments["deliveryDate"] = "2026-06-15".into();
        batch_step("invoice_create_draft", arguments)
    };
    let contact = format!("/Contact/{}", text(&customer_id(&sevdesk)));
    for (is_asked, prices, passes) in [(false, 1..=25, 1), (true, 26..=50, 2)] {
        let batch = json!({"steps": prices.map(step).collect::<Vec<_>>()});
        let setup =
            if is_asked { Setup::with_page(&sevdesk).set("CONFIRM_WRITES", 1) } else { Setup::unattended(&sevdesk) };
        let mut server = setup.start();
        let (result, requests) = requests_during(&sevdesk, || {
            if is_asked { server.call_approved("batch", &batch) } else { server.call("batch", &batch) }
        });
        result.with_status("done");
        let count = |path: &str| requests.iter().filter(|request| request.path == path).count();
        assert_eq!(["/SevClient", "/Unity", "/SevUser"].map(count), [passes; 3]);
        assert!(count(&contact) == 26 && requests.len() <= 153 + 4 * passes, "{}", requests.len());
    }
}
