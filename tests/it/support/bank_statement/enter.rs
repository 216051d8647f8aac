//! Enters a statement in the practice company, as a colleague and the bank would.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::statement::{Document, Kind, Statement};
use crate::support::Sevdesk;
use crate::support::json::reference;

/// The ids that sevDesk gave, in the statement's order.
pub struct EnteredIds {
    pub documents: Vec<Value>,
    pub transactions: Vec<Value>,
}

pub fn enter(sevdesk: &Sevdesk, statement: &Statement) -> EnteredIds {
    let accounts = sevdesk.rows("/CheckAccount");
    let bank = accounts.iter().find(|account| account["type"] == "online").expect("a bank account");
    let savings = json!({"name": "Tagesgeld", "importType": "CSV", "iban": statement.second_own_iban});
    sevdesk.direct("POST", "/CheckAccount/Factory/fileImportAccount", &savings);

    let user = sevdesk.rows("/SevUser")[0]["id"].clone();
    let mut contacts = HashMap::new();
    let documents = statement.documents.iter().map(|document| {
        let contact = contacts.entry(&document.party).or_insert_with(|| {
            let contact = json!({
                "name": document.party, "bankAccount": document.party_iban, "category": reference("Category", 3),
            });
            reference("Contact", sevdesk.direct("POST", "/Contact", &contact)["id"].take())
        });
        match document.kind {
            Kind::ExpenseVoucher => create_voucher(sevdesk, document, contact),
            Kind::Invoice => create_sales_document(sevdesk, document, contact, &user, ("Invoice", "invoice")),
            Kind::CreditNote => create_sales_document(sevdesk, document, contact, &user, ("CreditNote", "creditNote")),
        }
    });
    let transactions = statement.transactions.iter().map(|own| {
        let day = own.date.strftime("%d.%m.%Y").to_string();
        let row = json!({
            "valueDate": day, "entryDate": day, "amount": own.amount.to_string(), "payeePayerName": own.payer,
            "status": 100,
            "paymtPurpose": own.purpose, "payeePayerAcctNo": own.iban,
            "checkAccount": reference("CheckAccount", bank["id"].clone()),
        });
        sevdesk.direct("POST", "/CheckAccountTransaction", &row)["id"].take()
    });
    EnteredIds { documents: documents.collect(), transactions: transactions.collect() }
}

fn create_voucher(sevdesk: &Sevdesk, document: &Document, contact: &Value) -> Value {
    let body = json!({
        "voucher": {
            "objectName": "Voucher", "mapAll": true, "status": 100, "voucherType": "VOU", "creditDebit": "C",
            "supplier": contact,
            "taxRule": reference("TaxRule", 9), "description": document.number,
            "voucherDate": document.date.strftime("%d.%m.%Y").to_string(),
        },
        "voucherPosSave": [{
            "objectName": "VoucherPos", "mapAll": true, "accountDatev": reference("AccountDatev", 4266), "taxRate": 19,
            "net": false, "sumGross": document.gross.to_string(),
        }],
    });
    sevdesk.direct("POST", "/Voucher/Factory/saveVoucher", &body)["voucher"]["id"].take()
}

fn create_sales_document(
    sevdesk: &Sevdesk,
    document: &Document,
    contact: &Value,
    user: &Value,
    (name, field): (&str, &str),
) -> Value {
    let (day, is_invoice) = (document.date.strftime("%d.%m.%Y").to_string(), document.kind == Kind::Invoice);
    let mut head = json!({
        "objectName": name, "mapAll": true, "status": 100, "contact": contact,
        "contactPerson": reference("SevUser", user.clone()),
        "currency": "EUR", "showNet": false, "address": document.party, "addressCountry": reference("StaticCountry", 1),
        "taxRule": reference("TaxRule", if is_invoice { 1 } else { 9 }), "deliveryDate": day,
        "timeToPay": document.days_to_pay,
        format!("{field}Type"): if is_invoice { "RE" } else { "CN" }, format!("{field}Date"): day,
        format!("{field}Number"): document.number,
    });
    if !is_invoice {
        head["bookingCategory"] = json!("PROVISION");
    }
    if let Some(skonto) = document.skonto {
        (head["discount"], head["discountTime"]) = (json!(skonto.percent.to_string()), json!(skonto.days));
    }
    let position = json!({
        "objectName": format!("{name}Pos"), "mapAll": true, "name": "Leistung", "quantity": 1,
        "price": document.gross.to_string(), "taxRate": 19, "unity": reference("Unity", 1),
    });
    let body = json!({field: head, format!("{field}PosSave"): [position]});
    let id = sevdesk.direct("POST", &format!("/{name}/Factory/save{name}"), &body)[field]["id"].take();
    let send = json!({"sendType": "VPDF", "sendDraft": false});
    sevdesk.direct("PUT", &format!("/{name}/{}/sendBy", id.as_str().expect("an id")), &send);
    id
}
