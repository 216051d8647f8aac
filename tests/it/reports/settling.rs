//! Payments that do not simply equal their document.

use serde_json::{Value, json};

use super::{edit_rows, empty_books, on, reader, vat, whole};
use crate::product::entries::*;
use crate::product::raw::text;
use crate::support::Sevdesk;

fn with_skonto() -> Value {
    json!({"invoiceDate": "01.04.2026", "discount": 2, "discountTime": 14})
}

#[track_caller]
fn assert_named(sevdesk: &Sevdesk, tool: &str, more: Value, id: &Value) {
    let report = reader(sevdesk).call(tool, &merged(json!({"period": "2026-Q2"}), &more)).ok();
    assert!(report["complete"] == false && text(&report["notes"][0]).contains(text(id)), "{report}");
}

#[test]
fn skonto_counts_beside_a_credit_note_that_was_paid_out() {
    for sevdesk in empty_books() {
        let id = invoice(&sevdesk, &with_skonto(), &[(1000, 19)]);
        let note = credit_note(&sevdesk, Some(&id), "05.04.2026", 100);
        book(&sevdesk, "Invoice", &id, "1166.20", "10.04.2026", "CB");
        pay(&sevdesk, "CreditNote", &note, "-119", "15.04.2026");
        for basis in ["accrual", "cash"] {
            assert_eq!(vat(&mut reader(&sevdesk), "2026-Q2", basis)["payable"], "167.20");
        }
    }
}

#[test]
fn a_credit_note_that_was_offset_counts_once_whichever_came_first() {
    for day in ["05.04.2026", "15.04.2026"] {
        let sevdesk = Sevdesk::empty();
        let id = invoice(&sevdesk, &on("01.04.2026"), &[(1000, 19)]);
        credit_note(&sevdesk, Some(&id), day, 300);
        book(&sevdesk, "Invoice", &id, "833", "10.04.2026", "O");
        edit_rows(&sevdesk, "/CreditNote", |row| row["status"] = json!("1000"));
        for basis in ["accrual", "cash"] {
            assert_eq!(vat(&mut reader(&sevdesk), "2026-Q2", basis)["payable"], "133.00", "{day} {basis}");
        }
    }
}

#[test]
fn a_log_that_contradicts_its_document_makes_the_report_incomplete() {
    let sevdesk = Sevdesk::empty();
    let id = invoice(&sevdesk, &on("01.04.2026"), &[(1000, 19)]);
    pay(&sevdesk, "Invoice", &id, "119", "10.04.2026");
    whole(&mut reader(&sevdesk), "profit_and_loss", json!({"period": "2026-Q2"}));
    edit_rows(&sevdesk, "/Invoice", |row| row["paidAmount"] = json!(952));
    assert_named(&sevdesk, "vat_summary", json!({"basis": "cash"}), &id);

    let sevdesk = Sevdesk::empty();
    let wrong_way = voucher(&sevdesk, &on("01.04.2026"), "1000", 19);
    pay(&sevdesk, "Voucher", &wrong_way, "1190", "10.04.2026");
    assert_named(&sevdesk, "profit_and_loss", json!({}), &wrong_way);
}

#[test]
fn an_old_voucher_keeps_its_asset_mark_and_a_small_business_is_warned_of_input_tax() {
    for sevdesk in empty_books() {
        let id = voucher(&sevdesk, &on("01.04.2026"), "30000", 19);
        pay(&sevdesk, "Voucher", &id, "-35700", "10.04.2026");
        edit_rows(&sevdesk, "/VoucherPos", |row| (row["accountDatev"], row["isAsset"]) = (Value::Null, json!("1")));
        let report = whole(&mut reader(&sevdesk), "profit_and_loss", json!({"period": "2026"}));
        assert_eq!([&report["expenses"], &report["fixedAssets"][0]["amount"]], ["0.00", "30000.00"]);
        edit_rows(&sevdesk, "/SevClient", |row| row["smallSettlement"] = json!("1"));
        assert_named(&sevdesk, "vat_summary", json!({"basis": "cash"}), &id);
    }
}

#[test]
fn an_advance_outside_its_order_casts_doubt_on_the_final_invoice() {
    let mut desk = crate::sales::desk::Desk::new();
    invoice(&desk.sevdesk, &json!({"invoiceDate": "01.04.2026", "invoiceType": "AR"}), &[(300, 19)]);
    let origin = reference("Order", desk.issue("order", 1000, json!({}))["id"].take());
    let last = invoice(&desk.sevdesk, &json!({"invoiceType": "ER"}), &[(1000, 19)]);
    edit_rows(&desk.sevdesk, "/Invoice", move |row| {
        if row["invoiceType"] == "ER" {
            row["origin"] = origin.clone();
        }
    });
    assert_named(&desk.sevdesk, "records_summarize", json!({"of": "revenue"}), &last);
}
