//! Steps that depend on another document: credits, advances, and the customer of an e-invoice.

use serde_json::{Value, json};

use super::desk::{Desk, days_ago};

fn warnings(desk: &mut Desk, tool: &str, arguments: Value) -> String {
    desk.preview(tool, arguments)["warnings"].to_string()
}

#[test]
fn a_credited_invoice_is_neither_reminded_of_nor_refunded_in_silence() {
    let mut desk = Desk::new();
    let invoice = desk.issue("invoice", 1000, json!({"date": days_ago(60)}));
    desk.pay("invoice", &invoice, "190");
    let reminder = desk.done("invoice_create_reminder", json!({"invoiceId": invoice["id"]}));
    let email =
        json!({"id": reminder["id"], "to": "kasse@kunde.example", "subject": "Mahnung", "text": "Bitte zahlen."});

    let credit = desk.issue("credit_note", 400, json!({"invoiceId": invoice["id"]}));
    assert!(warnings(&mut desk, "invoice_send_email", email.clone()).contains("Credit notes over 476.00"));
    let (all, paid) = (desk.payment(&credit, ""), desk.payment(&credit, "190"));
    assert!(warnings(&mut desk, "credit_note_book_payment", all).contains("more than the 190.00"));
    assert_eq!(warnings(&mut desk, "credit_note_book_payment", paid), "[]");

    desk.issue("credit_note", 600, json!({"invoiceId": invoice["id"]}));
    desk.refused("invoice_send_email", email, "cover all that is open");
}

#[test]
fn a_credit_follows_the_prices_and_rates_of_its_invoice() {
    let mut desk = Desk::new();
    let positions = json!([{"name": "Beratung", "price": 1190}, {"name": "Buch", "price": 107, "taxRate": 7}]);
    let invoice = desk.issue("invoice", 0, json!({"prices": "gross", "positions": positions}));
    assert_eq!(desk.draft("credit_note", 119, json!({"invoiceId": invoice["id"]}))["gross"], "119.00");
    let too_much = json!({"invoiceId": invoice["id"], "positions": [{"name": "Buch", "price": 280, "taxRate": 7}]});
    desk.refused("credit_note_create_draft", desk.order_of(0, too_much), "only 107.00 EUR at 7 %");
}

#[test]
fn an_advance_stays_in_step_with_its_order_and_final_invoice() {
    let mut desk = Desk::new();
    let order = desk.issue("order", 1000, json!({}));
    let advance =
        desk.done("invoice_create_from_order", json!({"orderId": order["id"], "type": "advance", "percent": 30}));
    let raised = json!({"id": advance["id"], "changePositions": [{"number": 1, "price": 5000}]});
    assert!(warnings(&mut desk, "invoice_update_draft", raised).contains("and the order to 1,190.00"));
    desk.finalize("invoice", &advance);
    desk.done("invoice_create_from_order", json!({"orderId": order["id"], "type": "final"}));
    desk.refused("invoice_cancel", json!({"id": advance["id"]}), "deducts it");
    desk.refused("invoice_reset", json!({"id": advance["id"], "to": "draft"}), "deducts it");
}

#[test]
fn a_leitweg_id_is_kept_until_the_customer_changes_and_sends_xml() {
    let mut desk = Desk::new();
    let authority = |name: &str, reference: &str| json!({"name": name, "buyerReference": reference, "street": "Weg 1", "zip": "12345", "city": "Musterstadt", "email": "post@amt.example"});
    let [first, second] = [authority("Amt Eins", "991-EINS-11"), authority("Amt Zwei", "991-ZWEI-22")]
        .map(|contact| desk.done("contact_create", contact));
    let draft = desk.draft("invoice", 100, json!({"contactId": first["id"], "leitwegId": "991-ANDERE-67"}));
    assert_eq!(
        desk.done("invoice_update_draft", json!({"id": draft["id"], "eInvoice": true}))["leitwegId"],
        "991-ANDERE-67"
    );
    assert_eq!(
        desk.done("invoice_update_draft", json!({"id": draft["id"], "contactId": second["id"]}))["leitwegId"],
        "991-ZWEI-22"
    );
    desk.refused("invoice_update_draft", json!({"id": draft["id"], "contactId": desk.customer}), "buyerReference");

    desk.done(
        "invoice_send_email",
        json!({"id": draft["id"], "to": ["post@amt.example"], "subject": "Rechnung", "text": "Anbei."}),
    );
    assert_eq!(desk.sevdesk.writes().pop().expect("the e-mail").body["sendXml"], true);
}

#[test]
fn an_update_cannot_slip_past_the_checks_of_a_new_draft() {
    let mut desk = Desk::new();
    let draft = desk.draft("invoice", 100, json!({"timeToPay": 30, "skontoPercent": 2, "skontoDays": 20}));
    desk.refused("invoice_update_draft", json!({"id": draft["id"], "timeToPay": 7}), "longer than `timeToPay`");
    assert!(
        warnings(&mut desk, "invoice_update_draft", json!({"id": draft["id"], "taxRule": 3})).contains("free of VAT")
    );
}
