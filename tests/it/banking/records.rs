//! Vouchers and transactions to work on, made in sevDesk itself.

use serde_json::{Value, json};
use sevdesk_mcp::practice::Options;

use crate::guard::samples::{id_where, reference};
use crate::product::raw::text;
use crate::sales::desk::days_ago;
use crate::support::{Seen, Sevdesk};

pub const STATIONER: &str = "Bürobedarf Musterklammer GmbH";
pub const CUSTOMER: &str = "Müller & Söhne GmbH";
/// Ids of booking accounts.
pub const OFFICE_SUPPLIES: u64 = 4266;
pub const BANK_CHARGES: u64 = 4285;

/// Of today, on the online account.
pub fn transaction(sevdesk: &Sevdesk, amount: &str, name: &str, purpose: &str) -> Value {
    let row = json!({
        "valueDate": days_ago(0), "amount": amount, "payeePayerName": name, "paymtPurpose": purpose, "status": 100,
        "checkAccount": reference("CheckAccount", id_where(sevdesk, "/CheckAccount", "type", "online")),
    });
    sevdesk.direct("POST", "/CheckAccountTransaction", &row)["id"].take()
}

/// Office supplies from the stationer. The status is 50 for a draft, or 100.
pub fn voucher(sevdesk: &Sevdesk, number: &str, gross: &str, status: u8) -> Value {
    let supplier = reference("Contact", id_where(sevdesk, "/Contact", "name", STATIONER));
    let head = json!({"status": status, "supplier": supplier, "description": number, "voucherDate": "15.06.2026"});
    expense(sevdesk, head, OFFICE_SUPPLIES, 19, gross)
}

/// Of today and without VAT, from a supplier who is no contact.
pub fn charge(sevdesk: &Sevdesk, supplier: &str, account: u64, gross: &str, status: u8) -> Value {
    let day = Options::today().today.strftime("%d.%m.%Y").to_string();
    let number = format!("A-{}", sevdesk.rows("/Voucher").len());
    let head = json!({"status": status, "supplierName": supplier, "description": number, "voucherDate": day});
    expense(sevdesk, head, account, 0, gross)
}

fn expense(sevdesk: &Sevdesk, own_fields: Value, account: u64, rate: u8, gross: &str) -> Value {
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

/// Every booking that was sent, as its object, type and amount.
pub fn bookings_sent(sevdesk: &Sevdesk) -> Vec<String> {
    let bookings = sevdesk.writes().into_iter().filter(|write| write.path.ends_with("/bookAmount"));
    let words = |write: Seen| {
        let object = write.path.split('/').nth(1).expect("an object");
        format!("{object} {} {}", text(&write.body["type"]), text(&write.body["amount"]))
    };
    bookings.map(words).collect()
}

/// The status codes of all records of a kind, as sevDesk holds them.
pub fn statuses(sevdesk: &Sevdesk, path: &str) -> Vec<String> {
    sevdesk.rows(path).iter().map(|row| text(&row["status"]).to_owned()).collect()
}

/// The arguments for a voucher draft.
pub fn new_voucher(number: &str, gross: &str) -> Value {
    json!({"supplierName": STATIONER, "number": number, "date": "2026-06-20", "positions": [{"gross": gross, "taxRate": 19}]})
}
