//! E-invoices, their Leitweg-ID, and what an e-mail carries.

use serde_json::{Value, json};
use sevdesk_mcp::practice::Attachment;

use super::desk::{Desk, fact};
use crate::guard::samples::{email, path, with};
use crate::support::{Fault, Seen};

/// A customer who has all that an e-invoice needs, apart from what `changes` take away.
fn authority(desk: &mut Desk, name: &str, changes: Value) -> Value {
    let complete = json!({
        "name": name, "buyerReference": format!("991-{name}-11"), "email": "post@amt.example",
        "street": "Weg 1", "zip": "12345", "city": "Musterstadt",
    });
    desk.done("contact_create", crate::product::entries::merged(complete, &changes))["id"].take()
}

fn leitweg_id_of(desk: &mut Desk, contact: &Value) -> Value {
    desk.get("contact", &json!({"id": contact}))["buyerReference"].take()
}

fn xml_of(desk: &Desk, invoice: &Value) -> String {
    desk.sevdesk.direct("GET", &path(&invoice["id"], "/getXml"), &Value::Null).to_string()
}

crate::on_both_companies! {
    fn an_e_invoice_takes_the_leitweg_id_from_the_contact_and_needs_no_vat_id(options) {
        let mut desk = Desk::with(&options);
        desk.sevdesk.company.set_vat_number(None);
        desk.refused("invoice_create_draft", desk.order_of(100, json!({"eInvoice": true})), "buyerReference");
        let customer = authority(&mut desk, "EINS", json!({}));
        let draft = desk.draft("invoice", 100, json!({"contactId": customer, "eInvoice": true}));
        assert_eq!(desk.server.call("invoice_einvoice_preflight", &json!({"id": draft["id"]})).ok()["ready"], true);
        let invoice = desk.finalize("invoice", &draft);
        assert_eq!(invoice["leitwegId"], "991-EINS-11");
        assert!(xml_of(&desk, &invoice).contains("991-EINS-11"));
    }

    fn a_named_leitweg_id_is_saved_on_the_contact(options) {
        let mut desk = Desk::with(&options);
        let (first, second) = (authority(&mut desk, "EINS", json!({})), authority(&mut desk, "ZWEI", json!({})));
        let same = desk.order_of(100, json!({"contactId": first, "leitwegId": "991-EINS-11"}));
        assert_eq!(desk.preview("invoice_create_draft", same.clone())["warnings"], json!([]));

        let another = with(same, "leitwegId", "991-ANDERE-67");
        let preview = desk.preview("invoice_create_draft", another.clone());
        assert!(preview["warnings"].to_string().contains("also changes the contact"));
        assert_eq!(fact(&preview, "Leitweg-ID of the contact before"), "991-EINS-11");
        assert_eq!(fact(&preview, "Leitweg-ID of the contact"), "991-ANDERE-67");
        let done = desk.attempt("invoice_create_draft", another).with_status("done");
        let draft = &done["record"];
        assert_eq!(done["affected"][1], json!({"objectName": "Contact", "id": first}));
        assert_eq!([&draft["leitwegId"], &leitweg_id_of(&mut desk, &first)], ["991-ANDERE-67"; 2]);

        desk.refused("invoice_update_draft", json!({"id": draft["id"], "contactId": desk.customer}), "buyerReference");
        let readdressed = desk.done("invoice_update_draft", json!({"id": draft["id"], "contactId": second}));
        assert_eq!(readdressed["leitwegId"], "991-ZWEI-11");
        desk.done("invoice_update_draft", json!({"id": draft["id"], "leitwegId": "991-NEU-33"}));
        let invoice = desk.finalize("invoice", draft);
        assert!(xml_of(&desk, &invoice).contains("991-NEU-33"));
        assert!(desk.sevdesk.writes().iter().all(|write| write.body["invoice"]["einvoiceReference"].is_null()));
    }

    fn an_incomplete_e_invoice_changes_no_contact(options) {
        let mut desk = Desk::with(&options);
        for (name, lacking, fix) in [("EINS", "email", "`email`"), ("ZWEI", "zip", "full billing address")] {
            let customer = authority(&mut desk, name, json!({lacking: null}));
            let arguments = desk.order_of(100, json!({"contactId": customer, "leitwegId": "991-NEU-33"}));
            desk.refused("invoice_create_draft", arguments, fix);
        }
    }
}

#[test]
fn a_leitweg_id_is_no_way_around_a_switched_off_contact_tool() {
    let mut desk = Desk::new();
    let customer = authority(&mut desk, "EINS", json!({}));
    let rules = desk.setup.path("rules.toml");
    std::fs::write(&rules, "deny_tools = ['sevdesk_contact_update']").expect("a file");
    let restricted = desk.setup.clone().arguments(&["--restrictions", rules.to_str().expect("a path")]);
    let before = desk.sevdesk.company.fingerprint();
    for (setup, cause) in [(restricted, "deny_tools"), (desk.setup.clone().set("TOOLSETS", "invoices"), "contacts")] {
        let arguments = desk.order_of(100, json!({"contactId": customer, "leitwegId": "991-NEU-33"}));
        setup.start().call("invoice_create_draft", &arguments).error("forbidden", cause);
    }
    assert_eq!(desk.sevdesk.company.fingerprint(), before);
}

#[test]
fn a_contact_that_changed_without_its_draft_is_named() {
    type Step = fn(&Seen) -> bool;
    let cases: [(Step, _, _); 2] = [
        (|seen| seen.path.ends_with("/saveInvoice"), Fault::reply(422, json!({"error": {}})), "partly_applied"),
        (|seen| seen.method == "PUT", Fault::Drop.after_applying(), "unknown"),
    ];
    for (step, fault, outcome) in cases {
        let mut desk = Desk::new();
        let customer = authority(&mut desk, "EINS", json!({}));
        let draft = desk.draft("invoice", 100, json!({"contactId": customer}));
        desk.sevdesk.once(step, fault);
        let reply = desk.attempt("invoice_update_draft", json!({"id": draft["id"], "leitwegId": "991-NEU-33"}));
        assert_eq!(reply["error"]["outcome"], outcome, "{}", reply.body);
        assert_eq!(reply["affected"], json!([{"objectName": "Contact", "id": customer}]));
    }
}

crate::on_both_companies! {
    fn xml_is_sent_only_for_an_e_invoice_and_only_on_request(options) {
        let mut desk = Desk::with(&options);
        let customer = authority(&mut desk, "EINS", json!({}));
        let ordinary = desk.draft("invoice", 100, json!({}));
        assert!(ordinary["leitwegId"].is_null(), "{ordinary}");
        let to_authority = desk.draft("invoice", 200, json!({"contactId": customer}));
        let electronic = desk.draft("invoice", 300, json!({"contactId": customer, "eInvoice": true}));
        for (invoice, xml, shown, attached) in [
            (&ordinary, None, "PDF", Attachment::Pdf),
            (&to_authority, None, "PDF", Attachment::Pdf),
            (&electronic, Some(true), "XRechnung (XML), without a PDF", Attachment::Xml),
            (&electronic, None, "PDF with embedded XML (ZUGFeRD)", Attachment::Pdf),
        ] {
            let mail = with(email(&invoice["id"]), "xml", xml);
            // The first round meets a draft, and the second what the e-mail has finalized.
            for subject in ["Rechnung", "Kopie"] {
                let mail = with(mail.clone(), "subject", subject);
                if shown == "PDF" {
                    desk.refused("invoice_send_email", with(mail.clone(), "xml", true), "only an e-invoice");
                }
                assert_eq!(fact(&desk.preview("invoice_send_email", mail.clone()), "Attachment"), shown);
                desk.done("invoice_send_email", mail);
                assert_eq!(desk.sevdesk.company.sent_emails().pop().expect("an e-mail").attachment, attached);
            }
        }
    }

    fn a_credit_note_can_be_an_e_invoice(options) {
        let mut desk = Desk::with(&options);
        let unreachable = authority(&mut desk, "ZWEI", json!({"email": null}));
        let invoice = desk.issue("invoice", 100, json!({"contactId": unreachable}));
        let credit = json!({"contactId": unreachable, "invoiceId": invoice["id"], "eInvoice": true});
        desk.refused("credit_note_create_draft", desk.order_of(10, credit), "`email`");

        let customer = authority(&mut desk, "EINS", json!({}));
        let invoice = desk.issue("invoice", 100, json!({"contactId": customer, "eInvoice": true}));
        let derived = desk.done("credit_note_create_from_invoice", json!({"invoiceId": invoice["id"]}));
        desk.done("credit_note_update_draft", json!({"id": derived["id"], "eInvoice": true}));
        let head = desk.sevdesk.writes().pop().expect("a write").body["creditNote"].take();
        assert!(head["propertyIsEInvoice"] == true && head["paymentMethod"]["objectName"] == "PaymentMethod", "{head}");
        assert_eq!(desk.finalize("credit_note", &derived)["status"], "open");
    }
}
