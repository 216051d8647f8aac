//! One valid call for each write tool, for the tests that cover the whole catalogue.

use serde_json::{Value, json};

use super::arguments::{draft_arguments, email_arguments, payment_arguments, voucher_arguments};
use super::catalogue::tools_with_tier;
use super::dates::days_ago;
use super::einvoices::UBL;
use super::json::{reference, text, with};
use super::records::create_credit_note;
use super::rows::id_where;
use super::sample_records::{
    create_transaction, sample_draft, sample_open_invoice, set_tax_adviser_numbers, stationer_voucher,
};
use super::{Server, Setup, Sevdesk};

fn unused_contact(sevdesk: &Sevdesk) -> Value {
    sevdesk.direct("POST", "/Contact", &json!({"name": "Ungenutzt GmbH", "category": reference("Category", 3)}))["id"]
        .take()
}

fn recurring_arguments(sevdesk: &Sevdesk) -> Value {
    with(with(draft_arguments(sevdesk), "interval", "monthly"), "start", days_ago(-10))
}

/// Returns the tier of a write tool, and arguments with which it succeeds, on records of its own.
pub fn sample_call(sevdesk: &Sevdesk, tool: &str) -> (&'static str, Value) {
    match tool {
        "invoice_create_draft" => ("write", draft_arguments(sevdesk)),
        "invoice_finalize" | "invoice_delete_draft" => ("commit", json!({"id": sample_draft(sevdesk)})),
        "invoice_enshrine" => ("commit", json!({"id": sample_open_invoice(sevdesk)})),
        "invoice_book_payment" => ("commit", payment_arguments(sevdesk, &sample_open_invoice(sevdesk), "19.00")),
        "invoice_send_email" => ("external", email_arguments(&sample_open_invoice(sevdesk))),
        "invoice_send_reminder" => ("external", json!({"invoiceId": sample_open_invoice(sevdesk)})),
        "recurring_invoice_create" => ("commit", recurring_arguments(sevdesk)),
        "recurring_invoice_update" => {
            let arguments = with(with(recurring_arguments(sevdesk), "allowDuplicate", true), "discountPercent", 5);
            let template = colleague(sevdesk).call("recurring_invoice_create", &arguments).with_status("done");
            ("commit", json!({"id": template["record"]["id"], "status": "paused"}))
        }
        "credit_note_offset" => {
            let note = create_credit_note(sevdesk, Some(&sample_open_invoice(sevdesk)), "20.06.2026", 50);
            ("commit", json!({"id": note}))
        }
        "contact_create" => ("write", json!({"name": "Neukunde Beispiel KG", "vatId": "DE123456788"})),
        "contact_update" => ("write", json!({"id": unused_contact(sevdesk), "note": "Ruft zurück"})),
        "contact_delete" => ("commit", json!({"id": unused_contact(sevdesk)})),
        "part_create" => ("write", json!({"name": "Probestück", "priceNet": "12.50"})),
        "part_update" => ("write", json!({"id": sevdesk.rows("/Part")[0]["id"], "note": "Nachbestellen"})),
        "document_tag" => ("write", json!({"kind": "invoice", "id": sample_open_invoice(sevdesk), "add": ["Messe"]})),
        "datev_export" => {
            set_tax_adviser_numbers(sevdesk);
            ("write", json!({"period": "2026-06"}))
        }
        "archive_export" => {
            sample_open_invoice(sevdesk);
            ("write", json!({"period": "2026-06"}))
        }
        "finding_accept" => {
            let voucher = stationer_voucher(sevdesk, "Mietvertrag", "1011.50", 100);
            let check = json!({"period": "2026-06", "check": "voucher_without_file"});
            let findings = colleague(sevdesk).all("books_check", &check);
            let finding = findings.iter().find(|finding| finding["records"][0]["id"] == voucher).expect("a finding");
            ("commit", json!({"id": finding["id"]}))
        }
        _ if tool.starts_with("voucher") || tool.starts_with("transaction") => purchase_sample(sevdesk, tool),
        _ => sales_sample(sevdesk, tool),
    }
}

fn purchase_sample(sevdesk: &Sevdesk, tool: &str) -> (&'static str, Value) {
    let voucher = |status| stationer_voucher(sevdesk, tool, "119.00", status);
    let incoming = || create_transaction(sevdesk, "119.00", "Müller & Söhne GmbH", tool);
    let private = || {
        let id = incoming();
        sevdesk.direct("PUT", &format!("/CheckAccountTransaction/{}", text(&id)), &json!({"status": 300}));
        json!({"id": id})
    };
    match tool {
        "voucher_create_draft" => ("write", voucher_arguments("A-1", "59.50")),
        "voucher_import_einvoice" => ("write", json!({"file": sevdesk.put_file("rechnung.xml", UBL)})),
        "voucher_update_draft" => ("write", json!({"id": voucher(50), "dueDate": "2026-07-15"})),
        "voucher_finalize" | "voucher_delete_draft" => ("commit", json!({"id": voucher(50)})),
        "voucher_enshrine" => ("commit", json!({"id": voucher(100)})),
        "voucher_reset" => ("commit", json!({"id": voucher(100), "to": "draft"})),
        "voucher_book_payment" => ("commit", payment_arguments(sevdesk, &voucher(100), "19.00")),
        "transaction_book" => (
            "commit",
            json!({"id": incoming(), "allocations": [{"kind": "invoice", "id": sample_open_invoice(sevdesk)}]}),
        ),
        "voucher_correct" => ("commit", json!({"id": voucher(100), "account": "6600"})),
        "transaction_book_to_account" => {
            let id = create_transaction(sevdesk, "-9.90", "Musterbank", "Kontoführung");
            ("commit", json!({"id": id, "parts": [{"account": "6855"}]}))
        }
        "transaction_create" => {
            let account = id_where(sevdesk, "/CheckAccount", "type", "online");
            (
                "commit",
                json!({"checkAccountId": account, "date": "2026-06-15", "amount": "-9.90", "name": "Musterbank"}),
            )
        }
        "transaction_mark_private" | "transaction_delete" => ("commit", json!({"id": incoming()})),
        "transaction_reset" | "transaction_enshrine" => ("commit", private()),
        _ => panic!("{tool} needs a sample here, so that the rules are proven for it"),
    }
}

/// This second server bypasses the proxy, so its requests are not counted.
fn colleague(sevdesk: &Sevdesk) -> Server {
    Setup::unattended(sevdesk).set("BASE_URL", &sevdesk.web_app_url).start()
}

fn sales_sample(sevdesk: &Sevdesk, tool: &str) -> (&'static str, Value) {
    let mut colleague = colleague(sevdesk);
    let mut record = |kind: &str, finalized: bool| {
        let mut arguments = with(with(draft_arguments(sevdesk), "date", "2026-06-15"), "allowDuplicate", true);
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
        "_create_draft" if kind == "order" => ("write", draft_arguments(sevdesk)),
        "_create_draft" => ("write", with(draft_arguments(sevdesk), "type", "commission")),
        "_update_draft" => {
            ("write", json!({"id": record(kind, false), "changePositions": [{"number": 1, "name": "Planung"}]}))
        }
        "_create_follow_up" => ("write", json!({"id": record(kind, true), "type": "confirmation"})),
        "_set_status" => ("write", json!({"id": record(kind, true), "status": "accepted"})),
        "_create_from_order" => ("write", json!({"orderId": record("order", true)})),
        "_create_from_invoice" | "_create_reminder" => ("write", json!({"invoiceId": sample_open_invoice(sevdesk)})),
        "_finalize" | "_delete_draft" => ("commit", json!({"id": record(kind, false)})),
        "_enshrine" | "_cancel" => ("commit", json!({"id": record(kind, true)})),
        "_reset" => ("commit", json!({"id": record(kind, true), "to": "draft"})),
        "_book_payment" => ("commit", payment_arguments(sevdesk, &record(kind, true), "19.00")),
        // An order keeps only the second at which it was last sent, so it must not have been sent just now.
        "_send_email" => ("external", email_arguments(&record(kind, kind != "order"))),
        _ => panic!("{tool} needs a sample here, so that the rules are proven for it"),
    }
}

/// These write tools change nothing in sevDesk: one saves a file, and the other keeps its result on this computer.
pub const SEND_NO_WRITE: [&str; 2] = ["archive_export", "finding_accept"];

pub fn write_tools(setup: &Setup) -> Vec<String> {
    tools_with_tier(setup, |tier| !matches!(tier, "read" | "-"))
}
