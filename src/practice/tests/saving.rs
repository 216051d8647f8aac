//! Saving orders and credit notes, saving again, and the numbers that this does or does not use.

use axum::http::Method;
use serde_json::{Value, json};

use super::helpers::{NO_BODY, empty_company, path_of, position, reference_to, sums, update_of};
use crate::practice::database::kind::Kind;

const SAVE_INVOICE: &str = "/Invoice/Factory/saveInvoice";

#[test]
fn an_update_keeps_what_it_omits_and_the_old_price_and_takes_a_number() {
    let company = empty_company();
    let mut body = company.invoice_body();
    body["invoice"]["headText"] = "Hallo".into();
    body["invoice"]["footText"] = "Tschüss".into();
    let path = company.save(&body);
    assert!(company.first(&path)["invoiceNumber"].is_null());
    let mut repriced = position("2", "999", 19);
    repriced["id"] = company.first("/InvoicePos")["id"].clone();
    let mut update = update_of(&path);
    update["invoice"]["footText"] = Value::Null;
    update["invoicePosSave"] = json!([repriced, position("1", "10", 7)]);
    assert_eq!(company.save(&update), path);
    let invoice = company.first(&path);
    assert_eq!(sums(&invoice), ["210", "38.7", "248.7"]);
    assert_eq!([&invoice["headText"], &invoice["timeToPay"], &invoice["invoiceNumber"]], ["Hallo", "14", "RE-1000"]);
    assert!(invoice["footText"].is_null());
    assert_eq!(company.finish(&path)["invoiceNumber"], "RE-1000");
}

#[test]
fn positions_and_discounts_are_deleted_by_arrays_of_references() {
    let company = empty_company();
    for kind in [Kind::Invoice, Kind::Order] {
        let (model, spec) = (kind.model(), kind.spec());
        let mut body = company.sale_body(kind, vec![position("1", "100", 19), position("1", "50", 19)]);
        body["discountSave"] = json!([{ "discount": false, "percentage": true, "value": 10 }]);
        let path = company.save(&body);
        assert_eq!(company.first(&path)["sumNet"], "165");
        let rows = company.rows(&format!("/{}", spec.position_model));
        let to_delete = reference_to(&path_of(rows.iter().find(|row| row["price"] == "50").expect("a position")));
        let (mut update, key) = (update_of(&path), format!("{}PosDelete", spec.key));
        update[&key] = to_delete.clone();
        assert_eq!(company.refused(Method::POST, &format!("/{model}/Factory/save{model}"), &update).0, 400);
        update[&key] = json!([to_delete]);
        update["discountDelete"] = json!([reference_to(&path_of(&company.first(&format!("{path}/getDiscounts"))))]);
        company.save(&update);
        assert_eq!(company.first(&path)["sumNet"], "100");
    }
}

#[test]
fn an_open_invoice_can_be_changed_until_it_is_enshrined() {
    let company = empty_company();
    let path = company.open_invoice();
    let mut update = update_of(&path);
    update["invoicePosSave"] = json!([position("1", "1", 0)]);
    company.save(&update);
    assert_eq!(company.first(&path)["sumGross"], "120");
    company.put(&format!("{path}/enshrine"), NO_BODY);
    assert_eq!(company.refused(Method::POST, SAVE_INVOICE, &update), (422, Some(322)));
}

#[test]
fn an_order_needs_a_number_and_leaves_optional_positions_out_of_its_sums() {
    let company = empty_company();
    let mut extra = position("1", "500", 19);
    extra["optional"] = true.into();
    let mut body = company.sale_body(Kind::Order, vec![position("1", "100", 19), extra]);
    body["order"]["paymentTerms"] = "Vorkasse".into();
    let order = company.first(&company.save(&body));
    assert_eq!([&order["sumGross"], &order["paymentTerms"]], ["119", "Vorkasse"]);
    body["order"]["orderNumber"] = Value::Null;
    assert_eq!(company.refused(Method::POST, "/Order/Factory/saveOrder", &body), (400, None));
}

#[test]
fn only_reserving_moves_a_counter() {
    let company = empty_company();
    company.finish(&company.save(&company.sale_body(Kind::Order, vec![position("1", "1", 19)])));
    for (model, prefix) in [("Order", "AN"), ("CreditNote", "GU"), ("Invoice", "RE")] {
        let next = |flag| company.get(&format!("/{model}/Factory/getNext{model}Number?{flag}"))["objects"].take();
        let numbers = ["useNextNumber=false", "useNextNumber=true", "", "useNextNumber=false"].map(next);
        assert_eq!(numbers, [1000, 1000, 1001, 1002].map(|number| json!(format!("{prefix}-{number}"))));
    }
}

#[test]
fn putting_a_status_on_a_draft_order_renumbers_it() {
    let company = empty_company();
    let body = company.sale_body(Kind::Order, vec![position("1", "100", 19)]);
    let (draft, sent) = (company.save(&body), company.save(&body));
    company.finish(&sent);
    assert_eq!(company.put(&sent, &json!({ "status": 500 }))["orderNumber"], "AN-7");
    assert_eq!(company.put(&draft, &json!({ "status": 500 }))["orderNumber"], "AN-1000");
    assert_eq!(company.refused(Method::PUT, &sent, &json!({ "status": 42 })).0, 422);
}

#[test]
fn a_credit_note_is_checked_against_its_invoice() {
    let company = empty_company();
    let (draft, open) = (company.save(&company.invoice_body()), company.open_invoice());
    let note = |category: &str, source: Value, price, rate| {
        let mut body = company.sale_body(Kind::CreditNote, vec![position("1", price, rate)]);
        body["creditNote"]["bookingCategory"] = category.into();
        body["creditNote"]["refSrcInvoice"] = source;
        body
    };
    let credit = |source, price, rate| note("UNDERACHIEVEMENT", source, price, rate);
    company.finish(&company.save(&credit(reference_to(&open)["id"].take(), "60", 19)));
    for (body, code) in [
        (credit(Value::Null, "10", 19), Some(456)),
        (credit(reference_to(&draft), "10", 19), Some(251)),
        (credit(reference_to(&open), "10", 7), Some(456)),
        (credit(reference_to(&open), "41", 19), Some(455)),
        (note("PROVISION", Value::Null, "10", 19), None),
    ] {
        assert_eq!(company.refused(Method::POST, "/CreditNote/Factory/saveCreditNote", &body), (422, code));
    }
    let second = company.finish(&company.save(&credit(reference_to(&open), "40", 19)));
    assert_eq!(second["creditNoteNumber"], "GU-1000", "an unreserved number is handed out twice");
}

#[test]
fn only_an_advance_invoice_may_name_a_later_service_day() {
    let company = empty_company();
    for (invoice_type, key, day, status) in [
        ("RE", "deliveryDate", "10.03.2026", 201),
        ("RE", "deliveryDate", "11.03.2026", 422),
        ("TR", "deliveryDate", "11.03.2026", 422),
        ("AR", "deliveryDate", "11.03.2026", 201),
        ("RE", "deliveryDateUntil", "11.03.2026", 201),
    ] {
        let mut body = company.invoice_body();
        body["invoice"]["invoiceType"] = invoice_type.into();
        body["invoice"][key] = day.into();
        assert_eq!(company.try_save(&body), status, "{invoice_type} {key} {day}");
    }
    let mut update = update_of(&company.save(&company.invoice_body()));
    update["invoice"]["invoiceDate"] = "09.03.2026".into();
    assert_eq!(company.refused_to_save(&update).0, 422);
}

#[test]
fn deleting_the_draft_with_the_last_reserved_number_gives_it_back() {
    let company = empty_company();
    let invoice = company.open_invoice();
    let order = company.sale_body(Kind::Order, vec![position("1", "1", 19)]);
    for (kind, mut body, prefix) in
        [(Kind::Order, order, "AN"), (Kind::CreditNote, company.credit_body(&invoice, "1"), "GU")]
    {
        let spec = kind.spec();
        let next = |flag| {
            company.get(&format!("/{0}/Factory/getNext{0}Number?useNextNumber={flag}", spec.model))["objects"].take()
        };
        let drafts = [(); 2].map(|()| {
            body[spec.key][spec.number_key] = next(true);
            company.save(&body)
        });
        for (draft, number) in drafts.iter().zip([1002, 1001]) {
            company.accepted(Method::DELETE, draft, NO_BODY);
            assert_eq!(next(false), format!("{prefix}-{number}"));
        }
    }
}

#[test]
fn the_e_invoice_reference_is_a_type_code() {
    let company = empty_company();
    let mut body = company.invoice_body();
    body["invoice"]["einvoiceReference"] = "BT-13".into();
    assert_eq!(company.first(&company.save(&body))["einvoiceReference"], "BT-13");
    body["invoice"]["einvoiceReference"] = "991-1".into();
    assert_eq!(company.refused_to_save(&body).0, 422);
}
