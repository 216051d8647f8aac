//! Documents made from other documents.

use axum::http::Method;
use jiff::civil::date;
use serde_json::{Value, json};

use super::helpers::{
    FROM_ORDER, NO_BODY, TODAY, empty_company, path_of, position, reference_to, sums, text, update_of,
};
use crate::practice::database::kind::Kind;

fn billing(order: &str, partial_type: &str, measure: &str, amount: u16) -> Value {
    json!({ "order": reference_to(order), "partialType": partial_type, "type": measure, "amount": amount })
}

#[test]
fn a_confirmation_accepts_even_a_draft_and_reserves_no_number() {
    let company = empty_company();
    let offer = company.offer();
    let source = format!("order[id]={}&order[objectName]=Order", text(&reference_to(&offer)["id"]));
    let derive = |name| company.post(&format!("/Order/Factory/create{name}FromOrder?{source}"), NO_BODY);
    assert_eq!(derive("PackingList")["orderNumber"], "LI-1000");
    assert_eq!(company.first(&offer)["status"], "100");
    let (first, second) = (derive("ContractNote"), derive("ContractNote"));
    assert_eq!([&first["orderNumber"], &second["orderNumber"]], ["AB-1000"; 2]);
    assert_eq!(company.first(&offer)["status"], "500");
    let head = json!({ "id": second["id"], "objectName": "Order", "mapAll": true, "orderNumber": "AB-1001" });
    assert_eq!(company.first(&company.save(&json!({ "order": head })))["orderNumber"], "AB-1001");
}

#[test]
fn a_final_invoice_has_all_positions_but_charges_the_remainder() {
    let company = empty_company();
    let order = company.offer();
    for (partial_type, measure, amount, expected) in [
        ("AR", "percentage", 25, ["100", "16", "116"]),
        ("TR", "net", 40, ["40", "6.4", "46.4"]),
        ("AR", "gross", 116, ["100", "16", "116"]),
    ] {
        let invoice = company.post(FROM_ORDER, &billing(&order, partial_type, measure, amount));
        assert_eq!((text(&invoice["invoiceType"]), sums(&invoice)), (partial_type, expected));
        company.finish(&path_of(&invoice));
    }
    assert_eq!(company.first(&order)["status"], "750");
    assert_eq!(company.refused(Method::POST, FROM_ORDER, &billing(&order, "AR", "net", 161)).0, 422);
    let last = company.post(FROM_ORDER, &billing(&order, "RE", "percentage", 100));
    assert_eq!((text(&last["invoiceType"]), sums(&last)), ("ER", ["160", "25.6", "185.6"]));
    assert_eq!(company.first(&order)["status"], "1000");
    let positions = company.rows(&format!("/InvoicePos?invoice[id]={}&invoice[objectName]=Invoice", text(&last["id"])));
    assert!(positions.len() == 2 && positions.iter().any(|row| row["price"] == "300"));

    let last = path_of(&last);
    company.finish(&last);
    let note = company.post("/CreditNote/Factory/createFromInvoice", &json!({ "invoice": reference_to(&last) }));
    assert_eq!(note["creditNote"]["sumGross"], "185.6");
    let cancel = format!("{last}/cancelInvoice");
    assert_eq!(company.refused(Method::POST, &cancel, NO_BODY), (422, Some(170)));
    company.accepted(Method::DELETE, &path_of(&note["creditNote"]), NO_BODY);
    assert_eq!(company.post(&cancel, NO_BODY)["sumGross"], "-185.6");
}

#[test]
fn an_order_without_advances_gives_an_ordinary_invoice() {
    let company = empty_company();
    let invoice = company.post(FROM_ORDER, &json!({ "order": reference_to(&company.offer()) }));
    assert_eq!([&invoice["invoiceType"], &invoice["sumGross"], &invoice["status"]], ["RE", "464", "100"]);
    assert!(invoice["invoiceNumber"].is_null());
}

#[test]
fn a_reminder_has_no_sum_and_paying_it_leaves_the_invoice_open() {
    const REMIND: &str = "/Invoice/Factory/createInvoiceReminder";
    let company = empty_company();
    let path = company.open_invoice();
    company.put(&format!("{path}/bookAmount"), &company.payment(19, "N"));
    let body = json!({ "invoice": reference_to(&path) });
    let reminder = company.post(REMIND, &body);
    assert_eq!([&reminder["sumGross"], &reminder["reminderTotal"], &reminder["dunningLevel"]], ["0", "100", "1"]);
    company.finish(&path_of(&reminder));
    company.put(&format!("{}/bookAmount", path_of(&reminder)), &company.payment(100, "N"));
    assert_eq!(company.first(&path)["status"], "750");
    assert_eq!(company.post(REMIND, &body)["dunningLevel"], "2");
    company.put(&format!("{path}/bookAmount"), &company.payment(100, "N"));
    assert_eq!(company.refused(Method::POST, REMIND, &body).0, 422);
}

#[test]
fn a_share_is_taken_from_the_discounted_total_and_has_no_discount_row() {
    let company = empty_company();
    let mut body = company.sale_body(Kind::Order, vec![position("1", "1000", 19)]);
    body["discountSave"] = json!([{ "discount": true, "percentage": true, "value": 10 }]);
    for partial_type in ["AR", "TR"] {
        let invoice = company.post(FROM_ORDER, &billing(&company.save(&body), partial_type, "percentage", 50));
        assert_eq!(sums(&invoice), ["450", "85.5", "535.5"]);
        assert!(company.rows(&format!("{}/getDiscounts", path_of(&invoice))).is_empty());
    }
}

#[test]
fn a_final_invoice_cannot_be_dated_before_its_advances() {
    let company = empty_company();
    let order = company.offer();
    company.advance(&order);
    let rest = json!({ "order": reference_to(&order) });
    company.set_today(date(2026, 3, 17));
    assert_eq!(company.refused(Method::POST, FROM_ORDER, &rest).0, 422);
    company.set_today(TODAY);
    let mut update = update_of(&path_of(&company.post(FROM_ORDER, &rest)));
    update["invoice"]["invoiceDate"] = "17.03.2026".into();
    update["invoice"]["deliveryDate"] = "17.03.2026".into();
    assert_eq!(company.refused_to_save(&update).0, 422);
}

#[test]
fn an_order_in_dollars_is_not_billed_in_parts() {
    let company = empty_company();
    let mut body = company.sale_body(Kind::Order, vec![position("1", "100", 19)]);
    body["order"]["currency"] = "USD".into();
    let order = company.save(&body);
    assert_eq!(company.refused(Method::POST, FROM_ORDER, &billing(&order, "AR", "percentage", 50)).0, 422);
}

#[test]
fn an_order_lists_what_was_made_from_it() {
    let company = empty_company();
    let order = company.offer();
    let advance = company.advance(&order);
    let related =
        |query| company.rows(&format!("{order}/getRelatedObjects?{query}")).iter().map(path_of).collect::<Vec<_>>();
    assert_eq!(related(""), [advance.as_str()]);
    assert_eq!(related("includeItself=true"), [order.as_str(), advance.as_str()]);
}
