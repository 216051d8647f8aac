//! PDFs and e-invoices.

use axum::http::Method;
use serde_json::json;

use super::helpers::{
    NO_BODY, empty_company, path_of, position, printed_text, reference, reference_to, text, voucher_body,
};
use crate::practice::database::kind::Kind;
use crate::practice::print::letter;

#[test]
fn a_long_draft_is_printed_over_several_pages() {
    let company = empty_company();
    let mut body = company.sale_body(Kind::Invoice, vec![position("1", "100", 19); 60]);
    body["invoice"]["address"] = "Müller & Söhne <GmbH>\n東京".into();
    body["invoice"]["headText"] = "<p>Guten Tag,<br>1 &lt; 2</p>".into();
    let path = company.save(&body);
    let print = || printed_text(text(&company.get(&format!("{path}/getPdf?preventSendBy=true&download=true"))));
    let draft = print();
    for expected in
        ["Müller & Söhne <GmbH>\n", "\n??\n", "Guten Tag,\n1 < 2\n", "\n60.\n", "7.140,00 \u{80}", "Seite 2 von 2"]
    {
        assert!(draft.contains(expected), "{expected} in {draft}");
    }
    assert_eq!((draft.matches("ENTWURF").count(), draft.matches("Einzelpreis").count()), (2, 2));
    company.finish(&path);
    assert!(print().contains("RE-1000") && !print().contains("ENTWURF"));
}

#[test]
fn a_receipt_names_its_supplier_and_its_sum() {
    let company = empty_company();
    company.save(&voucher_body(100));
    let pdf = letter::receipt("Beleg B-1", company.database().documents(Kind::Voucher).values().next());
    let receipt = printed_text(&String::from_utf8(pdf).expect("ASCII"));
    assert!(receipt.starts_with("Laden\n") && receipt.contains("119,00"), "{receipt}");
}

#[test]
fn an_e_invoice_needs_its_data_and_has_no_files_as_a_draft() {
    let company = empty_company();
    assert_eq!(company.refused(Method::GET, &format!("{}/getXml", company.open_invoice()), NO_BODY), (400, None));
    let mut body = company.invoice_body();
    body["invoice"]["propertyIsEInvoice"] = true.into();
    let path = company.save(&body);
    assert!(company.first(&path).get("propertyIsEInvoice").is_none());
    for file in ["getXml", "getPdf?preventSendBy=true"] {
        assert_eq!(company.refused(Method::GET, &format!("{path}/{file}"), NO_BODY), (400, Some(832)));
    }
    let (status, reply) = company.call(Method::PUT, &format!("{path}/sendBy"), &json!({ "sendType": "VPDF" }));
    assert_eq!((status, &reply["error"]["code"]), (400, &json!(830)));
    assert_eq!(reply["error"]["data"]["missing information"][0], "contact.buyerReference");

    company.put(&path_of(&body["invoice"]["contact"]), &json!({ "buyerReference": "991-1" }));
    company.save(&json!({ "invoice": {
        "id": reference_to(&path)["id"], "objectName": "Invoice", "mapAll": true,
        "paymentMethod": reference("PaymentMethod", 21919), "addressName": "A & B <GmbH>\u{1} 東京",
        "addressStreet": "Weg 1", "addressZip": "12345", "addressCity": "Ulm",
    }}));
    company.set_vat_number(None);
    company.finish(&path);
    let reply = company.get(&format!("{path}/getXml"));
    for expected in [">A &amp; B &lt;GmbH&gt; 東京<", "BuyerReference>991-1<", "DuePayableAmount>119.00<"] {
        assert!(text(&reply["objects"]).contains(expected), "{expected} in {reply}");
    }
    assert!(company.first("/SevClient")["vatNumber"].is_null() && !text(&reply["objects"]).contains("DE999999106"));
    let pdf = company.get(&format!("{path}/getPdf?download=true"));
    assert!(text(&pdf).contains(&hex::encode(text(&reply["objects"]))), "the PDF embeds the XML");
    assert!(printed_text(text(&pdf)).contains("991-1"));
}
