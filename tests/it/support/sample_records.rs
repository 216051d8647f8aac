//! Ready-made records for tests that do not care about their details. They are created in sevDesk itself, past the
//! product, and each function that creates one returns its id.

use serde_json::{Value, json};
use sevdesk_mcp::practice::Options;

use super::dates::days_ago;
use super::json::{reference, text};
use super::rows::{customer_id, first_id, id_where, offline_account_id};
use super::sevdesk::Sevdesk;

/// The name of the customer that most tests bill.
pub const CUSTOMER: &str = "Müller & Söhne GmbH";

pub const STATIONER: &str = "Bürobedarf Musterklammer GmbH";

/// This and the next constant are ids of booking accounts, not their numbers.
pub const OFFICE_SUPPLIES_ACCOUNT: u64 = 4266;

pub const BANK_CHARGES_ACCOUNT: u64 = 4285;

/// Creates an invoice draft over 119.00 EUR.
pub fn sample_draft(sevdesk: &Sevdesk) -> Value {
    sample_draft_with_position(sevdesk, "Wartung")
}

pub fn sample_draft_with_position(sevdesk: &Sevdesk, position: &str) -> Value {
    let body = json!({
        "invoice": {
            "objectName": "Invoice", "mapAll": true, "status": 100, "invoiceType": "RE", "invoiceDate": "15.06.2026",
            "contact": reference("Contact", customer_id(sevdesk)),
            "contactPerson": reference("SevUser", sevdesk.rows("/SevUser")[0]["id"].clone()),
            "currency": "EUR", "showNet": true, "timeToPay": 14, "taxRule": reference("TaxRule", 1),
            "address": "Müller & Söhne GmbH\nBeispielweg 1\n12345 Musterstadt",
            "addressCountry": reference("StaticCountry", 1),
        },
        "invoicePosSave": [{
            "objectName": "InvoicePos", "mapAll": true, "name": position, "quantity": 1, "price": 100, "taxRate": 19,
            "unity": reference("Unity", 1),
        }],
    });
    sevdesk.direct("POST", "/Invoice/Factory/saveInvoice", &body)["invoice"]["id"].clone()
}

/// Creates an invoice draft for a public authority that has all the data that an e-invoice needs.
pub fn authority_draft(sevdesk: &Sevdesk, positions: usize, e_invoice: bool) -> Value {
    let contacts = sevdesk.rows("/Contact");
    let authority = contacts.iter().find(|row| row["buyerReference"].is_string()).expect("a public customer");
    let position = json!({
        "objectName": "InvoicePos", "mapAll": true, "name": "Wartung", "quantity": 1, "price": 100, "taxRate": 19,
        "unity": reference("Unity", 1),
    });
    let mut invoice = json!({
        "objectName": "Invoice", "mapAll": true, "status": 100, "invoiceType": "RE", "invoiceDate": "15.06.2026",
        "contact": reference("Contact", authority["id"].clone()),
        "contactPerson": reference("SevUser", first_id(sevdesk, "/SevUser")),
        "currency": "EUR", "showNet": true, "timeToPay": 14, "taxRule": reference("TaxRule", 1),
        "address": "Amt\nBeispielweg 1\n12345 Musterstadt", "addressCountry": reference("StaticCountry", 1),
    });
    if e_invoice {
        invoice["propertyIsEInvoice"] = true.into();
        invoice["paymentMethod"] = reference("PaymentMethod", first_id(sevdesk, "/PaymentMethod"));
        for (key, value) in
            [("addressStreet", "Beispielweg 1"), ("addressZip", "12345"), ("addressCity", "Musterstadt")]
        {
            invoice[key] = value.into();
        }
    }
    let body = json!({"invoice": invoice, "invoicePosSave": vec![position; positions]});
    sevdesk.direct("POST", "/Invoice/Factory/saveInvoice", &body)["invoice"]["id"].clone()
}

pub fn invoice_path(id: &Value, action: &str) -> String {
    format!("/Invoice/{}{action}", id.as_str().expect("an id"))
}

pub fn sample_open_invoice(sevdesk: &Sevdesk) -> Value {
    let id = sample_draft(sevdesk);
    sevdesk.direct("PUT", &invoice_path(&id, "/sendBy"), &json!({"sendType": "VPDF", "sendDraft": false}));
    id
}

/// Books one euro on the invoice, which outdates any preview of it.
pub fn pay_one_euro(sevdesk: &Sevdesk, id: &Value) {
    let booking = json!({
        "amount": 1, "date": "20.06.2026", "type": "N",
        "checkAccount": reference("CheckAccount", offline_account_id(sevdesk)),
    });
    sevdesk.direct("PUT", &invoice_path(id, "/bookAmount"), &booking);
}

/// Creates a transaction of today on the online bank account.
pub fn create_transaction(sevdesk: &Sevdesk, amount: &str, name: &str, purpose: &str) -> Value {
    let row = json!({
        "valueDate": days_ago(0), "amount": amount, "payeePayerName": name, "paymtPurpose": purpose, "status": 100,
        "checkAccount": reference("CheckAccount", id_where(sevdesk, "/CheckAccount", "type", "online")),
    });
    sevdesk.direct("POST", "/CheckAccountTransaction", &row)["id"].take()
}

/// Creates a voucher for office supplies. The status is 50 for a draft and 100 for an open voucher.
pub fn stationer_voucher(sevdesk: &Sevdesk, number: &str, gross: &str, status: u8) -> Value {
    let supplier = reference("Contact", id_where(sevdesk, "/Contact", "name", STATIONER));
    let head = json!({"status": status, "supplier": supplier, "description": number, "voucherDate": "15.06.2026"});
    create_expense(sevdesk, head, OFFICE_SUPPLIES_ACCOUNT, 19, gross)
}

/// Creates a voucher of today without VAT, from a supplier who is not a contact.
pub fn untaxed_voucher(sevdesk: &Sevdesk, supplier: &str, account: u64, gross: &str, status: u8) -> Value {
    let day = Options::today().today.strftime("%d.%m.%Y").to_string();
    let number = format!("A-{}", sevdesk.rows("/Voucher").len());
    let head = json!({"status": status, "supplierName": supplier, "description": number, "voucherDate": day});
    create_expense(sevdesk, head, account, 0, gross)
}

fn create_expense(sevdesk: &Sevdesk, own_fields: Value, account: u64, rate: u8, gross: &str) -> Value {
    let mut head = json!({
        "objectName": "Voucher", "mapAll": true, "voucherType": "VOU", "creditDebit": "C",
        "taxRule": reference("TaxRule", 9),
    });
    head.as_object_mut().expect("an object").extend(own_fields.as_object().expect("an object").clone());
    let position = json!({
        "objectName": "VoucherPos", "mapAll": true, "accountDatev": reference("AccountDatev", account), "taxRate": rate,
        "net": false, "sumGross": gross,
    });
    let body = json!({"voucher": head, "voucherPosSave": [position]});
    sevdesk.direct("POST", "/Voucher/Factory/saveVoucher", &body)["voucher"]["id"].take()
}

/// A DATEV export needs these numbers.
pub fn set_tax_adviser_numbers(sevdesk: &Sevdesk) {
    let numbers =
        json!({"accountantNumber": 1234567, "accountantClientNumber": 54321, "accountingYearBegin": 1_767_222_000});
    sevdesk.direct(
        "PUT",
        &format!("/SevClient/{}/updateExportConfig", text(&sevdesk.rows("/SevClient")[0]["id"])),
        &numbers,
    );
}
