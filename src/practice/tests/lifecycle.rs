//! Resetting, settling with a difference, and locking on completion.

use axum::http::Method;
use serde_json::json;

use super::helpers::{NO_BODY, TODAY, company_with_history, empty_company, options, path_of, reference_to, text};
use crate::practice::{Company, Options};

#[test]
fn resetting_to_open_undoes_each_payment_as_its_account_does() {
    let company = company_with_history();
    let path = company.open_invoice();
    let transaction = path_of(&company.first("/CheckAccountTransaction?status=100&onlyDebit=true"));
    let count = |account| {
        let id = company.account(account)["id"].take();
        company.count(&format!(
            "/CheckAccountTransaction?checkAccount[id]={}&checkAccount[objectName]=CheckAccount",
            text(&id)
        ))
    };
    let (offline, register) = (count("offline"), count("register"));
    for account in ["offline", "register", "online"] {
        let mut payment = company.payment(10, "N");
        payment["checkAccount"] = company.account(account);
        if account == "online" {
            payment["checkAccountTransaction"] = reference_to(&transaction);
        }
        company.put(&format!("{path}/bookAmount"), &payment);
    }
    assert_eq!(company.refused(Method::PUT, &format!("{path}/resetToDraft"), NO_BODY), (422, None));
    company.put(&format!("{path}/enshrine"), NO_BODY);
    let invoice = company.put(&format!("{path}/resetToOpen"), NO_BODY);
    assert_eq!((&invoice["status"], &invoice["paidAmount"]), (&json!("200"), &json!(0)));
    assert_eq!((count("offline"), count("register")), (offline, register + 2));
    assert_eq!(company.first(&transaction)["status"], "100");
    assert_eq!(company.refused(Method::PUT, &format!("{path}/resetToDraft"), NO_BODY), (422, Some(322)));
}

#[test]
fn a_reset_draft_keeps_its_number() {
    let company = empty_company();
    let path = company.open_invoice();
    let draft = company.put(&format!("{path}/resetToDraft"), NO_BODY);
    assert_eq!([&draft["status"], &draft["invoiceNumber"]], ["100", "RE-1000"]);
    assert_eq!(company.refused(Method::PUT, &format!("{path}/resetToOpen"), NO_BODY).0, 422);
}

#[test]
fn a_discount_or_a_fee_settles_the_invoice_and_a_credit_note_blocks_its_reset() {
    let company = empty_company();
    for booking_type in ["CB", "MTC"] {
        let path = company.open_invoice();
        company.put(&format!("{path}/bookAmount"), &company.payment(116, booking_type));
        let invoice = company.first(&path);
        assert_eq!((&invoice["status"], &invoice["paidAmount"]), (&json!("1000"), &json!(116)));
        company.post("/CreditNote/Factory/createFromInvoice", &json!({ "invoice": reference_to(&path) }));
        assert_eq!(company.refused(Method::PUT, &format!("{path}/resetToOpen"), NO_BODY), (422, Some(170)));
    }
}

#[test]
fn an_account_that_locks_on_completion_enshrines_what_is_sent() {
    let company = Company::empty(&Options { locks_on_completion: true, ..options(TODAY) });
    let path = company.save(&company.invoice_body());
    let as_draft = company.put(&format!("{path}/sendBy"), &json!({ "sendType": "VPDF", "sendDraft": true }));
    assert!(as_draft["enshrined"].is_null());
    assert!(company.finish(&path)["enshrined"].is_string());
}
