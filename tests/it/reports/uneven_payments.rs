//! Payments that do not simply equal their document.

use serde_json::{Value, json};

use super::helpers::{both_empty_companies, complete_report, dated, edit_rows, read_only_server, vat_summary};
use crate::support::Sevdesk;
use crate::support::approving_user::ApprovingUser;
use crate::support::json::{merged, reference, text};
use crate::support::records::{book_payment, create_credit_note, create_invoice, create_voucher, pay};

fn with_skonto() -> Value {
    json!({"invoiceDate": "01.04.2026", "discount": 2, "discountTime": 14})
}

#[track_caller]
fn assert_named(sevdesk: &Sevdesk, tool: &str, more: Value, id: &Value) {
    let report = read_only_server(sevdesk).call(tool, &merged(json!({"period": "2026-Q2"}), &more)).ok();
    assert!(report["complete"] == false && text(&report["notes"][0]).contains(text(id)), "{report}");
}

#[test]
fn skonto_counts_beside_a_credit_note_that_was_paid_out() {
    for sevdesk in both_empty_companies() {
        let id = create_invoice(&sevdesk, &with_skonto(), &[(1000, 19)]);
        let note = create_credit_note(&sevdesk, Some(&id), "05.04.2026", 100);
        book_payment(&sevdesk, "Invoice", &id, "1166.20", "10.04.2026", "CB");
        pay(&sevdesk, "CreditNote", &note, "-119", "15.04.2026");
        for basis in ["accrual", "cash"] {
            assert_eq!(vat_summary(&mut read_only_server(&sevdesk), "2026-Q2", basis)["payable"], "167.20");
        }
    }
}

#[test]
fn a_credit_note_that_was_offset_counts_once_whichever_came_first() {
    for day in ["05.04.2026", "15.04.2026"] {
        let sevdesk = Sevdesk::empty();
        let id = create_invoice(&sevdesk, &dated("01.04.2026"), &[(1000, 19)]);
        create_credit_note(&sevdesk, Some(&id), day, 300);
        book_payment(&sevdesk, "Invoice", &id, "833", "10.04.2026", "O");
        edit_rows(&sevdesk, "/CreditNote", |row| row["status"] = json!("1000"));
        for basis in ["accrual", "cash"] {
            assert_eq!(
                vat_summary(&mut read_only_server(&sevdesk), "2026-Q2", basis)["payable"],
                "133.00",
                "{day} {basis}"
            );
        }
    }
}

#[test]
fn a_log_that_contradicts_its_document_makes_the_report_incomplete() {
    let sevdesk = Sevdesk::empty();
    let id = create_invoice(&sevdesk, &dated("01.04.2026"), &[(1000, 19)]);
    pay(&sevdesk, "Invoice", &id, "119", "10.04.2026");
    complete_report(&mut read_only_server(&sevdesk), "profit_and_loss", json!({"period": "2026-Q2"}));
    edit_rows(&sevdesk, "/Invoice", |row| row["paidAmount"] = json!(952));
    assert_named(&sevdesk, "vat_summary", json!({"basis": "cash"}), &id);

    let sevdesk = Sevdesk::empty();
    let wrong_way = create_voucher(&sevdesk, &dated("01.04.2026"), "1000", 19);
    pay(&sevdesk, "Voucher", &wrong_way, "1190", "10.04.2026");
    assert_named(&sevdesk, "profit_and_loss", json!({}), &wrong_way);
}

#[test]
fn an_old_voucher_keeps_its_asset_mark_and_a_small_business_is_warned_of_input_tax() {
    for sevdesk in both_empty_companies() {
        let id = create_voucher(&sevdesk, &dated("01.04.2026"), "30000", 19);
        pay(&sevdesk, "Voucher", &id, "-35700", "10.04.2026");
        edit_rows(&sevdesk, "/VoucherPos", |row| (row["accountDatev"], row["isAsset"]) = (Value::Null, json!("1")));
        let report = complete_report(&mut read_only_server(&sevdesk), "profit_and_loss", json!({"period": "2026"}));
        assert_eq!([&report["expenses"], &report["fixedAssets"][0]["amount"]], ["0.00", "30000.00"]);
        edit_rows(&sevdesk, "/SevClient", |row| row["smallSettlement"] = json!("1"));
        assert_named(&sevdesk, "vat_summary", json!({"basis": "cash"}), &id);
    }
}

#[test]
fn an_advance_outside_its_order_makes_the_final_invoice_uncertain() {
    let mut user = ApprovingUser::new();
    create_invoice(&user.sevdesk, &json!({"invoiceDate": "01.04.2026", "invoiceType": "AR"}), &[(300, 19)]);
    let origin = reference("Order", user.issue("order", 1000, json!({}))["id"].take());
    let last = create_invoice(&user.sevdesk, &json!({"invoiceType": "ER"}), &[(1000, 19)]);
    edit_rows(&user.sevdesk, "/Invoice", move |row| {
        if row["invoiceType"] == "ER" {
            row["origin"] = origin.clone();
        }
    });
    assert_named(&user.sevdesk, "records_summarize", json!({"of": "revenue"}), &last);
}
