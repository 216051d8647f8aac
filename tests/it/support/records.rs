//! Creates records with chosen days and amounts in sevDesk itself, past the product. Each function that creates a
//! record returns its id.

use serde_json::{Value, json};

use super::json::{merged, reference, text};
use super::rows::{contact_id, first_row};
use super::sevdesk::Sevdesk;

const SOFTWARE_ACCOUNT: u32 = 4279;
const COMMISSION_INCOME_ACCOUNT: u32 = 3680;

/// `head` overrides the usual fields, and `lines` are net prices with their VAT rates.
pub fn create_invoice_draft(sevdesk: &Sevdesk, head: &Value, lines: &[(i32, u8)]) -> Value {
    let usual = json!({
        "objectName": "Invoice", "mapAll": true, "status": 100, "invoiceDate": "01.06.2026", "timeToPay": 14,
        "showNet": true, "taxRule": reference("TaxRule", 1),
        "contact": reference("Contact", contact_id(sevdesk, "Müller")),
        "contactPerson": reference("SevUser", sevdesk.rows("/SevUser")[0]["id"].clone()),
    });
    let position = |(price, rate): &(i32, u8)| {
        json!({
            "objectName": "InvoicePos", "mapAll": true, "name": "Beratung", "quantity": 1, "price": price,
            "taxRate": rate, "unity": reference("Unity", 1),
        })
    };
    let mut head = merged(usual, head);
    let discounts = head.as_object_mut().and_then(|head| head.remove("discountSave"));
    let body = json!({
        "invoice": head, "invoicePosSave": lines.iter().map(position).collect::<Value>(), "discountSave": discounts,
    });
    let id = sevdesk.direct("POST", "/Invoice/Factory/saveInvoice", &body)["invoice"]["id"].take();
    id.to_string().trim_matches('"').into()
}

/// Creates a draft and finalizes it.
pub fn create_invoice(sevdesk: &Sevdesk, head: &Value, lines: &[(i32, u8)]) -> Value {
    let id = create_invoice_draft(sevdesk, head, lines);
    sevdesk.direct("PUT", &format!("/Invoice/{}/sendBy", text(&id)), &json!({"sendType": "VPDF", "sendDraft": false}));
    id
}

/// The voucher is open, and it is an expense unless `head` says otherwise.
pub fn create_voucher(sevdesk: &Sevdesk, head: &Value, net: &str, rate: u8) -> Value {
    let (rule, account) =
        if head["creditDebit"] == "D" { (1, COMMISSION_INCOME_ACCOUNT) } else { (9, SOFTWARE_ACCOUNT) };
    let usual = json!({
        "objectName": "Voucher", "mapAll": true, "status": 100, "creditDebit": "C", "description": "B-1",
        "supplierName": "Beispiel", "taxRule": reference("TaxRule", rule),
    });
    let account = head.get("account").cloned().unwrap_or(account.into());
    let position = json!({ "objectName": "VoucherPos", "mapAll": true, "net": true, "sumNet": net, "taxRate": rate,
        "accountDatev": reference("AccountDatev", account),
    });
    let body = json!({"voucher": merged(usual, head), "voucherPosSave": [position]});
    let id = sevdesk.direct("POST", "/Voucher/Factory/saveVoucher", &body)["voucher"]["id"].take();
    id.to_string().trim_matches('"').into()
}

/// `amount` has the sign of the bank movement.
pub fn pay(sevdesk: &Sevdesk, model: &str, id: &Value, amount: &str, date: impl Into<Value>) {
    book_payment(sevdesk, model, id, amount, date, "N");
}

pub fn book_payment(sevdesk: &Sevdesk, model: &str, id: &Value, amount: &str, date: impl Into<Value>, r#type: &str) {
    let account = first_row(sevdesk, "/CheckAccount", |row| row["type"] == "offline")["id"].take();
    let body = json!({
        "amount": amount, "date": date.into(), "type": r#type, "checkAccount": reference("CheckAccount", account),
    });
    sevdesk.direct("PUT", &format!("/{model}/{}/bookAmount", text(id)), &body);
}

pub fn cancel_invoice(sevdesk: &Sevdesk, invoice: &Value) -> Value {
    sevdesk.direct("POST", &format!("/Invoice/{}/cancelInvoice", text(invoice)), &Value::Null)["id"].take()
}

/// The credit note is finalized. It credits `invoice` if there is one, and is a commission otherwise.
pub fn create_credit_note(sevdesk: &Sevdesk, invoice: Option<&Value>, date: &str, net: i32) -> Value {
    let usual = json!({
        "objectName": "CreditNote", "mapAll": true, "status": 100, "creditNoteType": "CN", "showNet": true,
        "creditNoteDate": date, "deliveryDate": date, "creditNoteNumber": format!("GU-{date}-{net}"),
        "contact": reference("Contact", contact_id(sevdesk, "Müller")),
        "contactPerson": reference("SevUser", sevdesk.rows("/SevUser")[0]["id"].clone()),
    });
    let kind = match invoice {
        Some(id) => {
            json!({"bookingCategory": "UNDERACHIEVEMENT", "taxRule": reference("TaxRule", 1), "refSrcInvoice": id})
        }
        None => json!({"bookingCategory": "PROVISION", "taxRule": reference("TaxRule", 9)}),
    };
    let position = json!({
        "objectName": "CreditNotePos", "mapAll": true, "name": "Nachlass", "quantity": 1, "price": net, "taxRate": 19,
        "unity": reference("Unity", 1),
    });
    let body = json!({"creditNote": merged(usual, &kind), "creditNotePosSave": [position]});
    let id = sevdesk.direct("POST", "/CreditNote/Factory/saveCreditNote", &body)["creditNote"]["id"].take();
    sevdesk.direct(
        "PUT",
        &format!("/CreditNote/{}/sendBy", text(&id)),
        &json!({"sendType": "VPDF", "sendDraft": false}),
    );
    id
}
