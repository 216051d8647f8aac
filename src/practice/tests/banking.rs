//! Importing, splitting, hiding, locking and deleting transactions.

use super::*;

fn statement_line(account: Value, amount: i64) -> Value {
    json!({
        "checkAccount": account, "amount": amount, "status": 100, "valueDate": "2026-03-12T00:30:00+01:00",
        "entryDate": "2026-03-13T08:00:00+01:00", "payeePayerName": "Laden", "paymtPurpose": "B-1",
        "payeePayerAcctNo": "DE02000000000000000001",
    })
}

fn import(company: &Company, amount: i64) -> String {
    path_of(&company.post("/CheckAccountTransaction", &statement_line(company.account("online"), amount)))
}

fn book(company: &Company, document: &str, transaction: &str, amount: i64) {
    let mut payment = company.payment(amount, "N");
    payment["checkAccount"] = company.account("online");
    payment["checkAccountTransaction"] = reference_to(transaction);
    company.put(&format!("{document}/bookAmount"), &payment);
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
fn a_split_transaction_is_logged_and_once_enshrined_pins_its_documents() {
    let company = empty_company();
    let transaction = import(&company, -238);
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

    let (invoice, income) = (company.open_invoice(), import(&company, 119));
    book(&company, &invoice, &income, 119);
    for (document, payment, status) in [(&vouchers[0], &transaction, 400), (&invoice, &income, 422)] {
        company.put(&format!("{payment}/enshrine"), NO_BODY);
        assert_eq!(company.refused(Method::PUT, &format!("{document}/resetToOpen"), NO_BODY).0, status);
    }
}

#[test]
fn private_can_be_undone_and_deleting_is_soft() {
    let company = empty_company();
    let transaction = import(&company, -20);
    for status in ["300", "100"] {
        assert_eq!(company.put(&transaction, &json!({ "status": status }))["status"], status);
    }
    company.accepted(Method::DELETE, &transaction, NO_BODY);
    assert!(company.first(&transaction)["deletedAt"].is_string());
    assert!(company.rows("/CheckAccountTransaction").is_empty());
}
