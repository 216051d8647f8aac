//! Puts a mark into every field of the practice company that can be withheld.
//!
//! The marks in fields of their own look like nothing in particular, so only a field's label can hold them back.

use serde_json::{Value, json};

use crate::support::einvoices::{UBL, edited};
use crate::support::{Fault, Sevdesk};

pub const BANK_DETAILS: [&str; 8] = [
    "ZZCONTACTIBAN",
    "ZZCONTACTBIC",
    "ZZOWNIBAN",
    "ZZPAYERIBAN",
    "ZZSELLERIBAN",
    // These stand in a contact's note, a document's closing text and a transaction's purpose.
    "DE02120300000000",
    "DE02 5001 0517 0137",
    "987654",
];

pub const CONTACT_DETAILS: [&str; 11] = [
    "Zzstreet",
    "Zzaddressblock",
    "zzstored@",
    "Zzphone",
    "Zzcontacttax",
    "Zzowntax",
    "Zzsellertax",
    "Zzsellerstreet",
    "Zzsellermail",
    // These stand in a contact's note.
    "zznote@",
    "5550123",
];

pub const PRIVATE_TRANSACTIONS: [&str; 3] = ["Zzprivatename", "Zzprivatepurpose", "ZZPRIVATEIBAN"];
pub const PICTURE: &str = r#""type":"image""#;
/// It stands in sevDesk's reason for a refusal.
pub const REFUSAL: &str = "Zzrefusal";
/// Only `api_get` can show it.
pub const BIRTHDAY: &str = "1911-11-11";

pub fn mark_the_books(sevdesk: &Sevdesk) {
    // Other paths are actions and downloads, and some of them answer with a file.
    let names_records = |path: &str| path[1..].starts_with(char::is_uppercase) && path.matches('/').count() <= 2;
    sevdesk.on(move |request| (!request.is_write() && names_records(&request.path)).then(|| Fault::rewrite(mark)));
}

pub fn marked_refusal() -> Fault {
    Fault::reply(400, json!({"error": {"message": format!("{REFUSAL} 1 is not a valid street")}}))
}

pub fn marked_einvoice() -> String {
    let address = "<cac:PostalAddress><cbc:StreetName>Zzsellerstreet 1</cbc:StreetName></cac:PostalAddress>\
                   <cac:Contact><cbc:ElectronicMail>Zzsellermail</cbc:ElectronicMail></cac:Contact>";
    let first_tax_scheme = "<cac:PartyTaxScheme><cbc:CompanyID>12/345/67890";
    let xml = edited(UBL, first_tax_scheme, &format!("{address}<cac:PartyTaxScheme><cbc:CompanyID>Zzsellertax"));
    let note = "<cbc:Note>Sitz: Zzsellerstreet 1 (Zzsellertax)</cbc:Note><cbc:DocumentCurrencyCode>";
    let xml = edited(&xml, "<cbc:DocumentCurrencyCode>", note);
    edited(&xml, "DE02 1203 0000 0000 2020 51", "ZZSELLERIBAN0005")
}

fn mark(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(mark),
        Value::Object(fields) => {
            fields.values_mut().for_each(mark);
            let is_only_a_reference = fields.len() <= 2;
            if !is_only_a_reference && let Value::Object(marks) = marks_for(&Value::Object(fields.clone())) {
                fields.extend(marks);
            }
        }
        _ => {}
    }
}

fn marks_for(row: &Value) -> Value {
    match row["objectName"].as_str().unwrap_or_default() {
        "Contact" => json!({
            "bankAccount": "ZZCONTACTIBAN0001", "bankNumber": "ZZCONTACTBIC0002", "taxNumber": "Zzcontacttax",
            "birthday": BIRTHDAY,
            "description": format!(
                "{} Neu: DE02120300000000202051, zznote@mark.example, Tel. 030 5550123",
                row["description"].as_str().unwrap_or_default()
            ),
        }),
        "ContactAddress" => json!({"street": "Zzstreet 1"}),
        "CommunicationWay" => {
            json!({"value": if row["type"] == "EMAIL" { "zzstored@mark.example" } else { "Zzphone" }})
        }
        "Invoice" | "CreditNote" | "Order" => json!({
            "address": "Beispiel GmbH\nZzaddressblock 1\n12345 Musterstadt", "addressStreet": "Zzstreet 1",
            "footText": "<p>Bitte auf DE02&nbsp;5001&nbsp;0517&nbsp;0137&nbsp;0750&nbsp;30.</p>",
        }),
        "CheckAccount" => json!({"iban": "ZZOWNIBAN0003"}),
        "CheckAccountTransaction" if row["status"] == "300" => json!({
            "payeePayerName": "Zzprivatename", "paymtPurpose": "Zzprivatepurpose",
            "payeePayerAcctNo": "ZZPRIVATEIBAN0006",
        }),
        "CheckAccountTransaction" => json!({
            "payeePayerAcctNo": "ZZPAYERIBAN0004",
            "paymtPurpose": format!("{} Kto. 9876543210", row["paymtPurpose"].as_str().unwrap_or_default()),
        }),
        "SevClient" => json!({"taxNumber": "Zzowntax"}),
        _ => Value::Null,
    }
}
