//! Saving vouchers again, in euros and in other currencies.

use axum::http::Method;
use serde_json::{Value, json};

use super::helpers::{NO_BODY, empty_company, path_of, reference, reference_to, sums, text, voucher_body};
use crate::practice::Company;

const SAVE: &str = "/Voucher/Factory/saveVoucher";

fn update(path: &str, mut head: Value) -> Value {
    head["id"] = reference_to(path)["id"].take();
    head["objectName"] = "Voucher".into();
    head["mapAll"] = true.into();
    json!({ "voucher": head })
}

fn positions_of(company: &Company, path: &str) -> Vec<Value> {
    company.rows(&format!("/VoucherPos?voucher[id]={}&voucher[objectName]=Voucher", text(&reference_to(path)["id"])))
}

fn in_dollars(status: u16) -> Value {
    let mut body = voucher_body(status);
    body["voucher"]["currency"] = "USD".into();
    body["voucher"]["propertyExchangeRate"] = "0.8".into();
    body
}

#[test]
fn a_draft_opens_with_a_number_and_is_then_refused() {
    let company = empty_company();
    let mut body = voucher_body(50);
    body["voucher"]["description"] = Value::Null;
    body["voucher"]["paymentDeadline"] = "24.03.2026".into();
    let path = company.save(&body);
    let draft = company.first(&path);
    assert_eq!(company.refused(Method::POST, SAVE, &update(&path, json!({ "status": 100 }))).0, 422);
    assert_eq!(company.refused(Method::PUT, &path, &json!({ "status": 100 })).0, 400);
    company.save(&update(&path, json!({ "status": 100, "description": "B-2" })));
    let open = company.first(&path);
    assert_eq!([&open["status"], &open["description"], &open["supplierName"]], ["100", "B-2", "Laden"]);
    assert_eq!((sums(&open), &open["paymentDeadline"]), (["100", "19", "119"], &draft["paymentDeadline"]));
    assert!(text(&open["update"]) > text(&draft["update"]));
    assert_eq!(company.refused(Method::POST, SAVE, &update(&path, json!({}))), (400, Some(90400)));
}

#[test]
fn totals_come_from_the_positions_of_the_last_request() {
    let company = empty_company();
    let path = company.save(&voucher_body(50));
    let mut body = update(&path, json!({}));
    body["voucherPosSave"] = voucher_body(50)["voucherPosSave"].take();
    body["voucherPosSave"][0]["sumGross"] = "-11.9".into();
    company.save(&body);
    assert_eq!(sums(&company.first(&path)), ["-10", "-1.9", "-11.9"]);
    let stored = positions_of(&company, &path);
    assert_eq!(stored.len(), 2);

    body["voucherPosSave"][0]["net"] = true.into();
    assert_eq!(company.refused(Method::POST, SAVE, &body).0, 422);
    body["voucherPosDelete"] = reference_to(&path_of(&stored[0]));
    assert_eq!(company.refused(Method::POST, SAVE, &body).0, 400);
    body["voucherPosDelete"] = stored.iter().map(|row| reference_to(&path_of(row))).collect();
    company.save(&body);
    assert_eq!(sums(&company.first(&path)), ["1", "0.19", "1.19"]);
    assert_eq!(positions_of(&company, &path).len(), 1);
}

#[test]
fn a_new_rate_converts_stored_positions_a_second_time() {
    let company = empty_company();
    let path = company.save(&in_dollars(50));
    let voucher = company.first(&path);
    assert_eq!([&voucher["sumGross"], &voucher["sumGrossForeignCurrency"]], ["95.2", "119"]);
    company.save(&update(&path, json!({ "propertyExchangeRate": "0.5" })));
    assert_eq!(company.first(&path)["sumGross"], "47.6");
}

#[test]
fn resetting_a_paid_voucher_converts_it_at_todays_rate() {
    let company = empty_company();
    let path = company.save(&in_dollars(100));
    company.put(&format!("{path}/bookAmount"), &company.payment(-119, "FULL_PAYMENT"));
    assert_eq!(company.first(&path)["paidAmount"], 119);
    let reset = company.put(&format!("{path}/resetToOpen"), NO_BODY);
    assert_eq!([&reset["sumGross"], &reset["sumGrossForeignCurrency"]], ["109.48", "119"]);
}

#[test]
fn opening_follows_the_guidance() {
    let company = empty_company();
    let transit = company.first("/ReceiptGuidance/forAccountNumber?accountNumber=1370");
    let mut body = voucher_body(50);
    body["voucherPosSave"][0]["accountDatev"]["id"] = transit["accountDatevId"].clone();
    body["voucherPosSave"][0]["taxRate"] = 0.into();
    let path = company.save(&body);
    assert_eq!(company.refused(Method::POST, SAVE, &update(&path, json!({ "status": 100 }))).0, 422);
    let rule = reference("TaxRule", &transit["allowedTaxRules"][0]["id"]);
    company.save(&update(&path, json!({ "status": 100, "taxRule": rule })));
    assert_eq!(company.first(&path)["status"], "100");
    assert_eq!(company.refused(Method::GET, "/ReceiptGuidance/forTaxRule?taxRule=9", NO_BODY).0, 422);
}
