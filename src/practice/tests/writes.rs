//! Creating, sending, paying, cancelling and deleting.

use axum::http::Method;
use jiff::civil::date;
use serde_json::json;

use super::helpers::{
    NO_BODY, TODAY, company_with_history, empty_company, options, position, reference, sums, text, voucher_body,
};
use crate::practice::{Attachment, Company, Options, SentEmail};

#[test]
fn each_position_is_rounded_on_its_own() {
    let company = empty_company();
    let mut discounted = position("3", "33.33", 19);
    discounted["discount"] = 10.into();
    for (net_prices, positions, expected) in [
        (true, json!([position("1", "80.5", 19)]), ["80.5", "15.3", "95.8"]),
        (true, json!([position("1", "0.5", 7), position("1", "0.5", 7)]), ["1", "0.08", "1.08"]),
        (true, json!([position("-1", "0.125", 0)]), ["-0.13", "0", "-0.13"]),
        (true, json!([discounted]), ["89.99", "17.1", "107.09"]),
        (false, json!([position("3", "14.9", 19)]), ["37.56", "7.14", "44.7"]),
    ] {
        let mut body = company.invoice_body();
        body["invoice"]["showNet"] = net_prices.into();
        body["invoicePosSave"] = positions;
        assert_eq!(sums(&company.first(&company.save(&body))), expected);
    }
}

#[test]
fn a_document_discount_is_spread_over_the_rates_and_cancelled_with_them() {
    let company = empty_company();
    let mut body = company.invoice_body();
    body["invoicePosSave"] = json!([position("1", "300", 19), position("1", "100", 7)]);
    body["discountSave"] = json!([{ "discount": true, "percentage": false, "value": 40 }]);
    let path = company.save(&body);
    let invoice = company.first(&path);
    assert_eq!(sums(&invoice), ["360", "57.6", "417.6"]);
    assert_eq!(invoice["sumDiscounts"], "-40");
    assert_eq!(company.first(&format!("{path}/getDiscounts"))["value"], "40");

    company.get(&format!("{path}/getPdf"));
    let cancellation = &company.accepted(Method::POST, &format!("{path}/cancelInvoice"), NO_BODY)["objects"];
    assert_eq!(sums(cancellation), ["-360", "-57.6", "-417.6"]);
    assert_eq!(cancellation["origin"]["id"], invoice["id"]);
    assert_eq!(cancellation["invoiceNumber"], "RE-1001");
    let original = company.first(&path);
    assert_eq!((&original["status"], &original["paidAmount"]), (&json!("1000"), &json!(0)));
    assert_eq!(company.refused(Method::POST, &format!("{path}/cancelInvoice"), NO_BODY), (422, Some(421)));
}

#[test]
fn a_pdf_finalizes_a_draft_unless_prevented() {
    let company = empty_company();
    let path = company.save(&company.invoice_body());
    let before = company.fingerprint();
    let file = &company.get(&format!("{path}/getPdf?preventSendBy=true"))["objects"];
    assert_eq!(file["filename"], ".pdf");
    assert!(text(&file["content"]).starts_with("JVBERi0xLjQK"));
    assert_eq!(company.fingerprint(), before);
    assert!(text(&company.get(&format!("{path}/getPdf?download=true"))).starts_with("%PDF-"));
    let invoice = company.first(&path);
    assert_eq!([&invoice["status"], &invoice["invoiceNumber"]], ["200", "RE-1000"]);
    assert!(invoice["enshrined"].is_null());
}

#[test]
fn taxes_are_checked_only_when_a_draft_is_finished() {
    let company = Company::empty(&Options { small_business: true, ..options(TODAY) });
    let path = company.save(&company.invoice_body());
    assert_eq!(company.refused(Method::PUT, &format!("{path}/sendBy"), &json!({ "sendType": "VPDF" })).0, 422);
    company.save(&voucher_body(50));
    assert_eq!(company.refused(Method::POST, "/Voucher/Factory/saveVoucher", &voucher_body(100)).0, 422);
}

#[test]
fn a_mail_opens_a_draft_and_is_recorded() {
    let company = empty_company();
    let path = company.save(&company.invoice_body());
    let mut mail = json!({ "toEmail": "post@kunde.example", "subject": "Rechnung", "text": "Anbei." });
    company.post(&format!("{path}/sendViaEmail"), &mail);
    let invoice = company.first(&path);
    assert_eq!([&invoice["status"], &invoice["sendType"]], ["200", "VM"]);
    mail["sendXml"] = true.into();
    company.post(&format!("{path}/sendViaEmail"), &mail);
    let sent = |attachment| SentEmail { to: "post@kunde.example".into(), subject: "Rechnung".into(), attachment };
    assert_eq!(company.sent_emails(), [sent(Attachment::Pdf), sent(Attachment::Xml)]);
}

#[test]
fn a_cancellation_is_dated_by_the_clock() {
    let company = empty_company();
    for (today, start) in [(date(2026, 7, 3), "2026-07-03T"), (date(2026, 3, 11), "2026-03-11T")] {
        let invoice = company.open_invoice();
        company.set_today(today);
        let cancellation = company.post(&format!("{invoice}/cancelInvoice"), NO_BODY);
        assert!(text(&cancellation["invoiceDate"]).starts_with(start), "{cancellation}");
    }
}

#[test]
fn refusals_have_the_real_codes() {
    let company = empty_company();
    let (draft, open) = (company.save(&company.invoice_body()), company.open_invoice());
    let book = |path: &str| format!("{path}/bookAmount");
    assert_eq!(company.refused(Method::POST, &format!("{draft}/cancelInvoice"), NO_BODY), (200, Some(423)));
    assert_eq!(company.refused(Method::PUT, &book(&draft), &company.payment(119, "N")), (422, Some(90102)));
    assert_eq!(company.refused(Method::DELETE, &open, NO_BODY), (409, Some(159)));
    assert_eq!(company.refused(Method::PUT, &book(&open), &company.payment(19, "FULL_PAYMENT")), (422, None));
    company.accepted(Method::PUT, &book(&open), &company.payment(19, "N"));
    assert_eq!(company.refused(Method::POST, &format!("{open}/cancelInvoice"), NO_BODY), (200, Some(390)));
    company.accepted(Method::PUT, &book(&open), &company.payment(100, "N"));
    assert_eq!(company.refused(Method::PUT, &book(&open), &company.payment(1, "N")), (400, Some(750)));
    company.accepted(Method::DELETE, &draft, NO_BODY);
    assert_eq!(company.refused(Method::GET, &draft, NO_BODY), (404, Some(151)));
}

#[test]
fn bad_input_stores_nothing() {
    let company = empty_company();
    for (pointer, value, status) in [
        ("/invoice/invoiceType", json!("XX"), 422),
        ("/invoice/invoiceDate", json!("31.02.2026"), 422),
        ("/invoice/contact/id", json!(1), 404),
        ("/invoice/contact/objectName", json!("contact"), 500),
        ("/invoicePosSave/0/price", json!(1e25), 422),
        ("/invoicePosSave/0/taxRate", json!(-100), 422),
        ("/invoicePosSave", json!("x"), 400),
    ] {
        let mut body = company.invoice_body();
        *body.pointer_mut(pointer).expect(pointer) = value;
        assert_eq!(company.refused(Method::POST, "/Invoice/Factory/saveInvoice", &body).0, status, "{pointer}");
    }
}

#[test]
fn a_payment_with_the_wrong_sign_is_accepted() {
    let company = empty_company();
    for (amount, status, paid) in [(119, "750", -119), (-119, "1000", 119), (-200, "1000", 119)] {
        let path = company.save(&voucher_body(100));
        company.accepted(Method::PUT, &format!("{path}/bookAmount"), &company.payment(amount, "FULL_PAYMENT"));
        let voucher = company.first(&path);
        assert_eq!((&voucher["status"], &voucher["paidAmount"]), (&json!(status), &json!(paid)));
    }
    let balance = format!("/CheckAccount/{}/getBalanceAtDate", text(&company.account("offline")["id"]));
    assert_eq!(company.get(&format!("{balance}?date=2026-03-11"))["objects"], "0");
    assert_eq!(company.get(&format!("{balance}?date=2026-03-12"))["objects"], "-200");
}

#[test]
fn an_online_account_needs_a_transaction_and_a_full_payment_uses_it_up() {
    let company = company_with_history();
    let path = format!("{}/bookAmount", company.open_invoice());
    let mut payment = company.payment(119, "FULL_PAYMENT");
    payment["checkAccount"] = company.account("online");
    assert_eq!(company.refused(Method::PUT, &path, &payment).0, 422);
    let transaction = company.first("/CheckAccountTransaction?status=100&onlyDebit=true");
    let id = text(&transaction["id"]);
    payment["checkAccountTransaction"] = reference("CheckAccountTransaction", id);
    assert_eq!(company.refused(Method::PUT, &path, &payment).0, 422);
    payment["type"] = "N".into();
    assert_eq!(company.accepted(Method::PUT, &path, &payment)["objects"]["toStatus"], "1000");
    assert_eq!(company.first(&format!("/CheckAccountTransaction/{id}"))["status"], "200");
}

#[test]
fn enshrining_twice_changes_nothing() {
    let company = empty_company();
    let path = format!("{}/enshrine", company.open_invoice());
    let open = company.fingerprint();
    company.accepted(Method::PUT, &path, NO_BODY);
    let enshrined = company.fingerprint();
    assert_ne!(enshrined, open);
    company.accepted(Method::PUT, &path, NO_BODY);
    assert_eq!(company.fingerprint(), enshrined);
}
