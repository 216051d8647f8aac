//! Valid arguments for the tool calls that many tests make.

use serde_json::{Value, json};

use super::rows::{customer_id, offline_account_id};
use super::sample_records::STATIONER;
use super::sevdesk::Sevdesk;

pub fn draft_arguments(sevdesk: &Sevdesk) -> Value {
    json!({
        "contactId": customer_id(sevdesk),
        "positions": [{"name": "Beratung", "quantity": 8, "price": "95.00", "taxRate": 19, "unit": "hour"}],
    })
}

pub fn email_arguments(id: &Value) -> Value {
    json!({
        "id": id, "to": "kasse@kunde.example", "subject": "Ihre Rechnung", "text": "Guten Tag,\nanbei die Rechnung.",
    })
}

pub fn payment_arguments(sevdesk: &Sevdesk, id: &Value, amount: &str) -> Value {
    json!({"id": id, "amount": amount, "date": "2026-06-30", "checkAccountId": offline_account_id(sevdesk)})
}

pub fn voucher_arguments(number: &str, gross: &str) -> Value {
    json!({
        "supplierName": STATIONER, "number": number, "date": "2026-06-20",
        "positions": [{"gross": gross, "taxRate": 19}],
    })
}

pub fn batch_step(tool: &str, arguments: Value) -> Value {
    json!({"tool": format!("sevdesk_{tool}"), "arguments": arguments})
}
