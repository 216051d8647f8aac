//! Languages, the One Stop Shop and foreign currencies on sales documents.

use axum::http::Method;
use serde_json::{Value, json};

use super::helpers::{FROM_ORDER, NO_BODY, both_companies, empty_company, path_of, position, reference, reference_to};
use crate::practice::Company;
use crate::practice::database::kind::Kind;

const REMINDER: &str = "/Invoice/Factory/createInvoiceReminder";

fn choice(language: &str) -> Value {
    json!({ "key": "language", "value": language })
}

fn language(company: &Company, document: &str) -> Value {
    let before = company.fingerprint();
    let rendered = company.post(&format!("{document}/render"), &json!({ "forceReload": false }));
    assert_eq!(company.fingerprint(), before);
    let mut parameters = rendered["parameters"].as_array().expect("parameters").iter();
    parameters.find(|row| row["key"] == "language").expect("a language")["value"].clone()
}

#[test]
fn an_invoice_reads_back_a_short_language_and_only_the_usual_reminder_inherits_it() {
    for company in both_companies() {
        let invoice = company.save(&company.invoice_body());
        let change = format!("{invoice}/changeParameter");
        assert_eq!(language(&company, &invoice), "de");
        assert_eq!(company.refused(Method::PUT, &change, &choice("xx_XX")).0, 500);
        assert!(company.put(&change, &choice("en_US"))["metaData"]["parameters"].is_array());
        assert_eq!(language(&company, &invoice), "en");
        company.finish(&invoice);
        let reminder = path_of(&company.post(REMINDER, &json!({ "invoice": reference_to(&invoice) })));
        assert_eq!(language(&company, &reminder), if company.is_contrary() { "de" } else { "en" });
    }
}

#[test]
fn other_documents_take_a_language_only_once_their_pdf_was_fetched() {
    let company = empty_company();
    for document in [company.offer(), company.save(&company.credit_body(&company.open_invoice(), "10"))] {
        let change = format!("{document}/changeParameter");
        assert_eq!(language(&company, &document), "de_DE");
        assert_eq!(company.refused(Method::PUT, &change, &choice("en_US")).0, 500);
        company.get(&format!("{document}/getPdf?preventSendBy=true"));
        for (wanted, read) in [("en_US", "en_US"), ("xx_XX", "de_DE")] {
            company.put(&change, &choice(wanted));
            assert_eq!(language(&company, &document), read);
        }
    }
    let mut e_invoice = company.invoice_body();
    e_invoice["invoice"]["propertyIsEInvoice"] = true.into();
    let change = format!("{}/changeParameter", company.save(&e_invoice));
    assert_eq!(company.refused(Method::PUT, &change, &choice("en_US")).0, 503);
}

#[test]
fn the_one_stop_shop_takes_the_rates_of_the_destination() {
    const FRANCE: u8 = 11;
    for company in both_companies() {
        for (billed, delivered, rate, is_allowed) in
            [(1, Some("fr"), 20, true), (FRANCE, None, 20, true), (FRANCE, Some("nl"), 20, false), (1, None, 19, false)]
        {
            let mut body = company.sale_body(Kind::Invoice, vec![position("1", "100", rate)]);
            body["invoice"]["taxRule"] = reference("TaxRule", 19);
            body["invoice"]["addressCountry"] = reference("StaticCountry", billed);
            body["invoice"]["deliveryAddressCountry"] = delivered.into();
            let invoice = company.save(&body);
            let shown = delivered.filter(|_| !company.is_contrary());
            assert_eq!(company.first(&invoice)["deliveryAddressCountry"].as_str(), shown);
            let (status, _) = company.call(Method::PUT, &format!("{invoice}/sendBy"), &json!({ "sendType": "VPDF" }));
            assert_eq!(status, if is_allowed { 200 } else { 422 }, "{body}");
        }
    }
}

#[test]
fn the_one_stop_shop_is_not_for_e_invoices_and_needs_a_lower_case_code() {
    let company = empty_company();
    let mut body = company.sale_body(Kind::Invoice, vec![position("1", "100", 20)]);
    body["invoice"]["taxRule"] = reference("TaxRule", 18);
    body["invoice"]["propertyIsEInvoice"] = true.into();
    body["invoice"]["deliveryAddressCountry"] = "FR".into();
    assert_eq!(company.refused_to_save(&body).0, 422);
    body["invoice"]["deliveryAddressCountry"] = "fr".into();
    let finish = format!("{}/sendBy", company.save(&body));
    assert_eq!(company.refused(Method::PUT, &finish, &json!({ "sendType": "VPDF" })), (422, None));
}

#[test]
fn derived_documents_keep_the_currency_and_the_destination() {
    let company = empty_company();
    let mut body = company.sale_body(Kind::Order, vec![position("1", "100", 19)]);
    body["order"]["currency"] = "CHF".into();
    body["order"]["deliveryAddressCountry"] = "ch".into();
    let order = company.save(&body);
    let invoice = company.post(FROM_ORDER, &json!({ "order": reference_to(&order) }));
    company.finish(&path_of(&invoice));
    let source = json!({ "invoice": reference_to(&path_of(&invoice)) });
    let note = company.post("/CreditNote/Factory/createFromInvoice", &source)["creditNote"].take();
    company.accepted(Method::DELETE, &path_of(&note), NO_BODY);
    for document in [company.first(&order), invoice, note] {
        let shown = ["currency", "sumNetForeignCurrency", "sumNet", "deliveryAddressCountry"].map(|key| &document[key]);
        assert_eq!(shown, ["CHF", "100", "105", "ch"]);
    }
}
