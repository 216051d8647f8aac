//! Importing, splitting, hiding, locking and deleting transactions.

use axum::http::Method;
use serde_json::{Value, json};

use super::helpers::{NO_BODY, empty_company, path_of, position, reference_to, voucher_body, voucher_on};
use crate::practice::Company;

fn statement_line(account: Value, amount: i64) -> Value {
    json!({
        "checkAccount": account, "amount": amount, "status": 100, "valueDate": "2026-03-12T00:30:00+01:00",
        "entryDate": "2026-03-13T08:00:00+01:00", "payeePayerName": "Laden", "paymtPurpose": "B-1",
        "payeePayerAcctNo": "DE02000000000000000001",
    })
}

fn book(company: &Company, document: &str, transaction: &str, amount: i64) {
    company.put(&format!("{document}/bookAmount"), &company.payment_from(transaction, amount));
}

#[test]
fn only_an_online_account_takes_transactions() {
    let company = empty_company();
    let offline = statement_line(company.account("offline"), 5);
    assert_eq!(company.refused(Method::POST, "/CheckAccountTransaction", &offline).0, 422);
    let savings = json!({ "name": "Tagesgeld", "importType": "CSV", "iban": "DE02000000000000000002" });
    let account = path_of(&company.post("/CheckAccount/Factory/fileImportAccount", &savings));
    let row = company.post("/CheckAccountTransaction", &statement_line(reference_to(&account), 5));
    assert_eq!([&row["amount"], &row["payeePayerAcctNo"]], ["5", "DE02000000000000000001"]);
    for (day, balance) in [(11, "0"), (12, "5")] {
        assert_eq!(company.get(&format!("{account}/getBalanceAtDate?date=2026-03-{day}"))["objects"], balance);
    }
}

#[test]
fn a_split_transaction_is_logged_and_once_enshrined_blocks_resetting_its_documents() {
    let company = empty_company();
    let transaction = company.import(-238);
    assert_eq!(company.refused(Method::PUT, &format!("{transaction}/enshrine"), NO_BODY).0, 422);
    let vouchers = ["200", "400"].map(|status| {
        let voucher = company.save(&voucher_body(100));
        book(&company, &voucher, &transaction, -119);
        assert_eq!(company.first(&transaction)["status"], status);
        voucher
    });
    let log = company.rows("/CheckAccountTransactionLog");
    assert_eq!(log.iter().map(|entry| path_of(&entry["object"])).collect::<Vec<_>>(), vouchers);
    assert_eq!(company.refused(Method::PUT, &transaction, &json!({ "status": 300 })).0, 422);
    assert_eq!(company.refused(Method::DELETE, &transaction, NO_BODY), (409, Some(159)));

    let (invoice, income) = (company.open_invoice(), company.import(119));
    book(&company, &invoice, &income, 119);
    for (document, payment, status) in [(&vouchers[0], &transaction, 400), (&invoice, &income, 422)] {
        company.put(&format!("{payment}/enshrine"), NO_BODY);
        assert_eq!(company.refused(Method::PUT, &format!("{document}/resetToOpen"), NO_BODY).0, status);
    }
}

#[test]
fn private_can_be_undone_and_deleting_is_soft() {
    let company = empty_company();
    let transaction = company.import(-20);
    for status in ["300", "100"] {
        assert_eq!(company.put(&transaction, &json!({ "status": status }))["status"], status);
    }
    company.accepted(Method::DELETE, &transaction, NO_BODY);
    assert!(company.first(&transaction)["deletedAt"].is_string());
    assert!(company.rows("/CheckAccountTransaction").is_empty());
}

#[test]
fn a_fee_is_netted_against_a_payout_only_before_the_invoice() {
    let company = empty_company();
    let mut invoice = company.invoice_body();
    invoice["invoicePosSave"] = json!([position("1", "1000", 19)]);
    let invoice = company.save(&invoice);
    company.finish(&invoice);
    let mut fee = voucher_on(4285, 9, 0);
    fee["voucherPosSave"][0]["sumGross"] = 40.into();
    let (fee, payout) = (company.save(&fee), company.import(1150));
    let refusal = |document: &str, amount| {
        company.refused(Method::PUT, &format!("{document}/bookAmount"), &company.payment_from(&payout, amount)).0
    };

    assert_eq!(refusal(&invoice, 1190), 422);
    book(&company, &invoice, &payout, 1150);
    assert_eq!(refusal(&fee, -40), 422, "the payout is used up");
    company.put(&format!("{invoice}/resetToOpen"), NO_BODY);

    book(&company, &fee, &payout, -40);
    assert_eq!(company.first(&payout)["status"], "200");
    assert_eq!(refusal(&invoice, 1191), 422);
    book(&company, &invoice, &payout, 1190);
    assert_eq!([&payout, &invoice, &fee].map(|path| company.first(path)["status"].take()), ["400", "1000", "1000"]);
    let log = company.rows("/CheckAccountTransactionLog");
    let entries: Vec<_> = log.iter().map(|entry| (path_of(&entry["object"]), entry["amountPaid"].as_i64())).collect();
    assert_eq!(entries, [(fee.clone(), Some(-40)), (invoice.clone(), Some(1190))]);

    assert_eq!(company.refused(Method::PUT, &format!("{fee}/resetToOpen"), NO_BODY).0, 422);
    for (document, status) in [(&invoice, "200"), (&fee, "100")] {
        company.put(&format!("{document}/resetToOpen"), NO_BODY);
        assert_eq!(company.first(&payout)["status"], status);
    }
    assert_eq!(refusal(&invoice, 1151), 422);
}
