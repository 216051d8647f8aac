//! Vouchers and transactions to work on, made in sevDesk itself.

use serde_json::{Value, json};

use crate::guard::samples::{id_where, reference};
use crate::sales::desk::days_ago;
use crate::support::Sevdesk;

pub const STATIONER: &str = "Bürobedarf Musterklammer GmbH";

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
    let body = json!({
        "voucher": {
            "objectName": "Voucher", "mapAll": true, "status": status, "voucherType": "VOU", "creditDebit": "C",
            "supplier": reference("Contact", id_where(sevdesk, "/Contact", "name", STATIONER)),
            "taxRule": reference("TaxRule", 9), "description": number, "voucherDate": "15.06.2026",
        },
        "voucherPosSave": [{
            "objectName": "VoucherPos", "mapAll": true, "accountDatev": reference("AccountDatev", 4266), "taxRate": 19,
            "net": false, "sumGross": gross,
        }],
    });
    sevdesk.direct("POST", "/Voucher/Factory/saveVoucher", &body)["voucher"]["id"].take()
}

/// The arguments for a voucher draft.
pub fn new_voucher(number: &str, gross: &str) -> Value {
    json!({"supplierName": STATIONER, "number": number, "date": "2026-06-20", "positions": [{"gross": gross, "taxRate": 19}]})
}
