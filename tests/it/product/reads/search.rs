//! One search over every kind of record.

use serde_json::{Value, json};

use crate::support::json::text;
use crate::support::records::{create_invoice, create_voucher, pay};
use crate::support::rows::{contact_id, row_by_id};
use crate::support::{Setup, Sevdesk};

fn kinds(hits: &[Value]) -> Vec<&str> {
    hits.iter().map(|hit| text(&hit["kind"])).collect()
}

#[test]
fn names_amounts_and_numbers_are_found_in_every_kind() {
    let sevdesk = Sevdesk::empty();
    let id = create_invoice(&sevdesk, &json!({}), &[(1000, 19)]);
    pay(&sevdesk, "Invoice", &id, "1190", "05.07.2026");
    create_voucher(&sevdesk, &json!({"voucherDate": "01.05.2026"}), "1190", 19);
    let mut server = Setup::new(&sevdesk).start();
    for (arguments, expected) in [
        (json!({"query": "MUELLER söhne"}), &["contact", "transaction", "invoice"][..]),
        (json!({"query": "1.190,00 €"}), &["transaction", "invoice", "voucher"]),
        (json!({"query": 1190, "kind": "voucher"}), &["voucher"]),
        (json!({"query": "1190", "period": "2026-06"}), &["invoice"]),
        // The exact number goes before the newer payment that quotes it.
        (json!({"query": row_by_id(&sevdesk, "Invoice", &id)["invoiceNumber"]}), &["invoice", "transaction"]),
        (json!({"query": "l-110"}), &["part"]),
        (json!({"query": "nirgendwo"}), &[]),
    ] {
        assert_eq!(kinds(&server.all("search", &arguments)), expected, "{arguments}");
    }
    assert_eq!(server.all("search", &json!({"query": "Paula"}))[0]["id"], contact_id(&sevdesk, "Probe"));
}

#[test]
fn a_reminder_is_found_by_its_number() {
    let sevdesk = Sevdesk::empty();
    let id = create_invoice(&sevdesk, &json!({"invoiceType": "MA", "invoiceNumber": "MA-77"}), &[]);
    let mut server = Setup::new(&sevdesk).start();
    let hits = server.all("search", &json!({"query": "MA-77"}));
    assert_eq!(kinds(&hits), ["invoice"]);
    assert_eq!((&hits[0]["id"], text(&hits[0]["type"])), (&id, "reminder"));
}

#[test]
fn a_toolset_that_is_off_is_not_searched_and_the_result_says_so() {
    let sevdesk = Sevdesk::empty();
    create_invoice(&sevdesk, &json!({}), &[(1000, 19)]);
    let mut server = Setup::new(&sevdesk).set("TOOLSETS", "contacts").start();
    let result = server.call("search", &json!({"query": "Müller"})).ok();
    assert!(result["total"] == 1 && text(&result["notes"][0]).contains("invoices"), "{result}");
    server.call("search", &json!({"query": "Müller", "kind": "invoice"})).error("forbidden", "invoices");
    assert!(sevdesk.requests().iter().all(|request| request.path == "/Contact"));
}
