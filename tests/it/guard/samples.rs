//! Records to work on, and one valid call for each write tool.

use serde_json::{Value, json};

use crate::banking::records::{self, transaction};
use crate::product::raw::text;
use crate::receipts::UBL;
use crate::support::{Server, Setup, Sevdesk};

pub fn id_where(sevdesk: &Sevdesk, path: &str, key: &str, value: &str) -> Value {
    let rows = sevdesk.rows(path);
    rows.iter().find(|row| row[key] == value).unwrap_or_else(|| panic!("no {value} in {path}"))["id"].clone()
}

pub fn customer(sevdesk: &Sevdesk) -> Value {
    id_where(sevdesk, "/Contact", "name", "Müller & Söhne GmbH")
}

fn unused_contact(sevdesk: &Sevdesk) -> Value {
    sevdesk.direct("POST", "/Contact", &json!({"name": "Ungenutzt GmbH", "category": reference("Category", 3)}))["id"]
        .take()
}

pub fn offline_account(sevdesk: &Sevdesk) -> Value {
    id_where(sevdesk, "/CheckAccount", "type", "offline")
}

pub fn reference(object_name: &str, id: impl Into<Value>) -> Value {
    json!({"id": id.into(), "objectName": object_name})
}

/// A draft of 119.00 EUR, made in sevDesk itself.
pub fn draft(sevdesk: &Sevdesk) -> Value {
    draft_named(sevdesk, "Wartung")
}

pub fn draft_named(sevdesk: &Sevdesk, position: &str) -> Value {
    let body = json!({
        "invoice": {
            "objectName": "Invoice", "mapAll": true, "status": 100, "invoiceType": "RE", "invoiceDate": "15.06.2026",
            "contact": reference("Contact", customer(sevdesk)), "contactPerson": reference("SevUser", sevdesk.rows("/SevUser")[0]["id"].clone()),
            "currency": "EUR", "showNet": true, "timeToPay": 14, "taxRule": reference("TaxRule", 1),
            "address": "Müller & Söhne GmbH\nBeispielweg 1\n12345 Musterstadt", "addressCountry": reference("StaticCountry", 1),
        },
        "invoicePosSave": [{"objectName": "InvoicePos", "mapAll": true, "name": position, "quantity": 1, "price": 100, "taxRate": 19, "unity": reference("Unity", 1)}],
    });
    sevdesk.direct("POST", "/Invoice/Factory/saveInvoice", &body)["invoice"]["id"].clone()
}

pub fn path(id: &Value, action: &str) -> String {
    format!("/Invoice/{}{action}", id.as_str().expect("an id"))
}

pub fn open_invoice(sevdesk: &Sevdesk) -> Value {
    let id = draft(sevdesk);
    sevdesk.direct("PUT", &path(&id, "/sendBy"), &json!({"sendType": "VPDF", "sendDraft": false}));
    id
}

/// Somebody books a euro on the invoice in sevDesk, which changes what any preview rests on.
pub fn pay_one_euro(sevdesk: &Sevdesk, id: &Value) {
    let booking = json!({"amount": 1, "date": "20.06.2026", "type": "N", "checkAccount": reference("CheckAccount", offline_account(sevdesk))});
    sevdesk.direct("PUT", &path(id, "/bookAmount"), &booking);
}

pub fn new_draft(sevdesk: &Sevdesk) -> Value {
    json!({"contactId": customer(sevdesk), "positions": [{"name": "Beratung", "quantity": 8, "price": "95.00", "taxRate": 19, "unit": "hour"}]})
}

pub fn email(id: &Value) -> Value {
    json!({"id": id, "to": "kasse@kunde.example", "subject": "Ihre Rechnung", "text": "Guten Tag,\nanbei die Rechnung."})
}

pub fn payment(sevdesk: &Sevdesk, id: &Value, amount: &str) -> Value {
    json!({"id": id, "amount": amount, "date": "2026-06-30", "checkAccountId": offline_account(sevdesk)})
}

/// The tier of a write tool and a call that succeeds with a single write, on records of its own.
pub fn sample(sevdesk: &Sevdesk, tool: &str) -> (&'static str, Value) {
    match tool {
        "invoice_create_draft" => ("write", new_draft(sevdesk)),
        "invoice_finalize" | "invoice_delete_draft" => ("commit", json!({"id": draft(sevdesk)})),
        "invoice_enshrine" => ("commit", json!({"id": open_invoice(sevdesk)})),
        "invoice_book_payment" => ("commit", payment(sevdesk, &open_invoice(sevdesk), "19.00")),
        "invoice_send_email" => ("external", email(&open_invoice(sevdesk))),
        "contact_create" => ("write", json!({"name": "Neukunde Beispiel KG", "vatId": "DE123456789"})),
        "contact_update" => ("write", json!({"id": unused_contact(sevdesk), "note": "Ruft zurück"})),
        "contact_delete" => ("commit", json!({"id": unused_contact(sevdesk)})),
        "part_create" => ("write", json!({"name": "Probestück", "priceNet": "12.50"})),
        "part_update" => ("write", json!({"id": sevdesk.rows("/Part")[0]["id"], "note": "Nachbestellen"})),
        "datev_export" => {
            name_the_adviser(sevdesk);
            ("write", json!({"period": "2026-06"}))
        }
        _ if tool.starts_with("voucher") || tool.starts_with("transaction") => purchase_sample(sevdesk, tool),
        _ => sales_sample(sevdesk, tool),
    }
}

pub fn name_the_adviser(sevdesk: &Sevdesk) {
    let numbers =
        json!({"accountantNumber": 1234567, "accountantClientNumber": 54321, "accountingYearBegin": 1_767_222_000});
    sevdesk.direct(
        "PUT",
        &format!("/SevClient/{}/updateExportConfig", text(&sevdesk.rows("/SevClient")[0]["id"])),
        &numbers,
    );
}

fn purchase_sample(sevdesk: &Sevdesk, tool: &str) -> (&'static str, Value) {
    let voucher = |status| records::voucher(sevdesk, tool, "119.00", status);
    let incoming = || transaction(sevdesk, "119.00", "Müller & Söhne GmbH", tool);
    let private = || {
        let id = incoming();
        sevdesk.direct("PUT", &format!("/CheckAccountTransaction/{}", text(&id)), &json!({"status": 300}));
        json!({"id": id})
    };
    match tool {
        "voucher_create_draft" => ("write", records::new_voucher("A-1", "59.50")),
        "voucher_import_einvoice" => ("write", json!({"file": sevdesk.put_file("rechnung.xml", UBL)})),
        "voucher_update_draft" => ("write", json!({"id": voucher(50), "dueDate": "2026-07-15"})),
        "voucher_finalize" | "voucher_delete_draft" => ("commit", json!({"id": voucher(50)})),
        "voucher_enshrine" => ("commit", json!({"id": voucher(100)})),
        "voucher_reset" => ("commit", json!({"id": voucher(100), "to": "draft"})),
        "voucher_book_payment" => ("commit", payment(sevdesk, &voucher(100), "19.00")),
        "transaction_book" => {
            ("commit", json!({"id": incoming(), "allocations": [{"kind": "invoice", "id": open_invoice(sevdesk)}]}))
        }
        "transaction_mark_private" => ("commit", json!({"id": incoming()})),
        "transaction_reset" | "transaction_enshrine" => ("commit", private()),
        _ => panic!("{tool} needs a sample here, so that the rules are proven for it"),
    }
}

fn sales_sample(sevdesk: &Sevdesk, tool: &str) -> (&'static str, Value) {
    // A colleague's server, whose requests are not counted.
    let mut colleague = Setup::unattended(sevdesk).set("BASE_URL", &sevdesk.behind_the_proxy).start();
    let mut record = |kind: &str, finalized: bool| {
        let mut arguments = with(with(new_draft(sevdesk), "date", "2026-06-15"), "allowDuplicate", true);
        if kind == "credit_note" {
            arguments["type"] = json!("commission");
        }
        let id = colleague.call(&format!("{kind}_create_draft"), &arguments).with_status("done")["record"]["id"].take();
        if finalized {
            colleague.call(&format!("{kind}_finalize"), &json!({"id": id})).with_status("done");
        }
        id
    };
    let kind = ["invoice", "credit_note", "order"].into_iter().find(|kind| tool.starts_with(kind)).unwrap_or_default();
    match tool.trim_start_matches(kind) {
        "_create_draft" if kind == "order" => ("write", new_draft(sevdesk)),
        "_create_draft" => ("write", with(new_draft(sevdesk), "type", "commission")),
        "_update_draft" => {
            ("write", json!({"id": record(kind, false), "changePositions": [{"number": 1, "name": "Planung"}]}))
        }
        "_create_follow_up" => ("write", json!({"id": record(kind, true), "type": "confirmation"})),
        "_set_status" => ("write", json!({"id": record(kind, true), "status": "accepted"})),
        "_create_from_order" => ("write", json!({"orderId": record("order", true)})),
        "_create_from_invoice" | "_create_reminder" => ("write", json!({"invoiceId": open_invoice(sevdesk)})),
        "_finalize" | "_delete_draft" => ("commit", json!({"id": record(kind, false)})),
        "_enshrine" | "_cancel" => ("commit", json!({"id": record(kind, true)})),
        "_reset" => ("commit", json!({"id": record(kind, true), "to": "draft"})),
        "_book_payment" => ("commit", payment(sevdesk, &record(kind, true), "19.00")),
        // An order keeps only the second at which it was last sent, so it must not have been sent just now.
        "_send_email" => ("external", email(&record(kind, kind != "order"))),
        _ => panic!("{tool} needs a sample here, so that the rules are proven for it"),
    }
}

pub fn write_tools(server: &mut Server) -> Vec<String> {
    let writes = server.tools().into_iter().filter(|tool| tool["annotations"]["readOnlyHint"] != true);
    let names = writes.map(|tool| tool["name"].as_str().expect("a name").trim_start_matches("sevdesk_").to_owned());
    let names: Vec<String> = names.filter(|name| name != "batch" && name != "resume").collect();
    assert!(!names.is_empty());
    names
}

pub fn with(mut arguments: Value, key: &str, value: impl Into<Value>) -> Value {
    arguments[key] = value.into();
    arguments
}

pub fn step(tool: &str, arguments: Value) -> Value {
    json!({"tool": format!("sevdesk_{tool}"), "arguments": arguments})
}
