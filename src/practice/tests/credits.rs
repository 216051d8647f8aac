//! What ties a credit note to its invoice.

use axum::http::Method;
use serde_json::json;

use super::helpers::{NO_BODY, empty_company, path_of, reference, reference_to, text};

#[test]
fn only_a_derived_credit_note_has_an_origin() {
    let company = empty_company();
    let invoice = company.open_invoice();
    let saved = company.first(&company.save(&company.credit_body(&invoice, "10")));
    assert_eq!((path_of(&saved["refSrcInvoice"]), saved.get("origin")), (invoice.clone(), None));
    assert_eq!(company.refused(Method::POST, &format!("{invoice}/cancelInvoice"), NO_BODY), (422, Some(170)));

    let source = json!({ "invoice": reference_to(&invoice) });
    let derived = company.post("/CreditNote/Factory/createFromInvoice", &source)["creditNote"].take();
    assert_eq!([path_of(&derived["refSrcInvoice"]), path_of(&derived["origin"])], [invoice.as_str(); 2]);
    let found =
        company.rows(&format!("/CreditNote?origin[id]={}&origin[objectName]=Invoice", text(&source["invoice"]["id"])));
    assert_eq!(found.iter().map(path_of).collect::<Vec<_>>(), [path_of(&derived)]);
}

#[test]
fn a_service_period_needs_one_on_the_invoice() {
    let company = empty_company();
    let with_period = |invoice: &str| {
        let mut body = company.credit_body(invoice, "10");
        body["creditNote"]["deliveryDateUntil"] = "31.03.2026".into();
        body
    };
    assert_eq!(company.refused_to_save(&with_period(&company.open_invoice())), (422, Some(463)));
    assert_eq!(company.try_save(&with_period(&company.open_invoice_with("deliveryDateUntil", "31.03.2026"))), 201);
}

#[test]
fn as_an_e_invoice_it_needs_a_payment_method() {
    let company = empty_company();
    let mut body = company.credit_body(&company.open_invoice(), "10");
    company.put(&path_of(&body["creditNote"]["contact"]), &json!({ "buyerReference": "991-1" }));
    for (key, value) in
        [("propertyIsEInvoice", "1"), ("addressStreet", "Weg 1"), ("addressZip", "12345"), ("addressCity", "Ulm")]
    {
        body["creditNote"][key] = value.into();
    }
    let sending = format!("{}/sendBy", company.save(&body));
    assert_eq!(company.refused(Method::PUT, &sending, &json!({ "sendType": "VPDF" })), (400, Some(830)));
    body["creditNote"]["paymentMethod"] = reference("PaymentMethod", 21919);
    assert_eq!(company.finish(&company.save(&body))["status"], "200");
}

#[test]
fn its_accounting_type_can_be_embedded() {
    let company = empty_company();
    let note = company.save(&company.credit_body(&company.open_invoice(), "10"));
    let embedded = company.first(&format!("{note}?embed=accountingType"))["accountingType"].take();
    assert_eq!([&embedded["skr03"], &embedded["skr04"]], ["8700", "4700"]);
    assert_eq!(company.first(&path_of(&embedded)), embedded);
}
