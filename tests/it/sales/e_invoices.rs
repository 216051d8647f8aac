//! E-invoices, their Leitweg-ID, and what an e-mail carries.

use serde_json::{Value, json};
use sevdesk_mcp::practice::Attachment;

use crate::support::approving_user::ApprovingUser;
use crate::support::arguments::email_arguments;
use crate::support::json::{merged, preview_fact, with};
use crate::support::rows::first_id;
use crate::support::sample_records::{authority_draft, invoice_path};
use crate::support::{Fault, RecordedRequest, Setup, Sevdesk};

/// Creates a customer who has all that an e-invoice needs, apart from what `changes` take away.
fn create_authority(user: &mut ApprovingUser, name: &str, changes: Value) -> Value {
    let complete = json!({
        "name": name, "buyerReference": format!("991-{name}-11"), "email": "post@amt.example",
        "street": "Weg 1", "zip": "12345", "city": "Musterstadt",
    });
    user.write("contact_create", merged(complete, &changes))["id"].take()
}

fn leitweg_id_of(user: &mut ApprovingUser, contact: &Value) -> Value {
    user.get("contact", &json!({"id": contact}))["buyerReference"].take()
}

fn xml_of(user: &ApprovingUser, invoice: &Value) -> String {
    user.sevdesk.direct("GET", &invoice_path(&invoice["id"], "/getXml"), &Value::Null).to_string()
}

crate::on_both_companies! {
    fn an_e_invoice_takes_the_leitweg_id_from_the_contact_and_needs_no_vat_id(options) {
        let mut user = ApprovingUser::with_options(&options);
        user.sevdesk.company.set_vat_number(None);
        user.assert_refused(
            "invoice_create_draft",
            user.draft_arguments(100, json!({"eInvoice": true})),
            "buyerReference",
        );
        let customer = create_authority(&mut user, "EINS", json!({}));
        let draft = user.create_draft("invoice", 100, json!({"contactId": customer, "eInvoice": true}));
        assert_eq!(user.server.call("invoice_einvoice_preflight", &json!({"id": draft["id"]})).ok()["ready"], true);
        let invoice = user.finalize("invoice", &draft);
        assert_eq!(invoice["leitwegId"], "991-EINS-11");
        assert!(xml_of(&user, &invoice).contains("991-EINS-11"));
    }

    fn a_named_leitweg_id_is_saved_on_the_contact(options) {
        let mut user = ApprovingUser::with_options(&options);
        let (first, second) =
            (create_authority(&mut user, "EINS", json!({})), create_authority(&mut user, "ZWEI", json!({})));
        let same = user.draft_arguments(100, json!({"contactId": first, "leitwegId": "991-EINS-11"}));
        assert_eq!(user.preview("invoice_create_draft", same.clone())["warnings"], json!([]));

        let another = with(same, "leitwegId", "991-ANDERE-67");
        let preview = user.preview("invoice_create_draft", another.clone());
        assert!(preview["warnings"].to_string().contains("also changes the contact"));
        assert_eq!(preview_fact(&preview, "Leitweg-ID of the contact before"), "991-EINS-11");
        assert_eq!(preview_fact(&preview, "Leitweg-ID of the contact"), "991-ANDERE-67");
        let done = user.call_and_approve("invoice_create_draft", another).with_status("done");
        let draft = &done["record"];
        assert_eq!(done["affected"][1], json!({"objectName": "Contact", "id": first}));
        assert_eq!([&draft["leitwegId"], &leitweg_id_of(&mut user, &first)], ["991-ANDERE-67"; 2]);

        user.assert_refused(
            "invoice_update_draft",
            json!({"id": draft["id"], "contactId": user.customer}),
            "buyerReference",
        );
        let readdressed = user.write("invoice_update_draft", json!({"id": draft["id"], "contactId": second}));
        assert_eq!(readdressed["leitwegId"], "991-ZWEI-11");
        user.write("invoice_update_draft", json!({"id": draft["id"], "leitwegId": "991-NEU-33"}));
        let invoice = user.finalize("invoice", draft);
        assert!(xml_of(&user, &invoice).contains("991-NEU-33"));
        assert!(user.sevdesk.writes().iter().all(|write| write.body["invoice"]["einvoiceReference"].is_null()));
    }

    fn an_incomplete_e_invoice_changes_no_contact(options) {
        let mut user = ApprovingUser::with_options(&options);
        for (name, lacking, fix) in [("EINS", "email", "`email`"), ("ZWEI", "zip", "full billing address")] {
            let customer = create_authority(&mut user, name, json!({lacking: null}));
            let arguments = user.draft_arguments(100, json!({"contactId": customer, "leitwegId": "991-NEU-33"}));
            user.assert_refused("invoice_create_draft", arguments, fix);
        }
    }
}

#[test]
fn a_leitweg_id_is_no_way_around_a_switched_off_contact_tool() {
    let mut user = ApprovingUser::new();
    let customer = create_authority(&mut user, "EINS", json!({}));
    let rules = user.setup.path("rules.toml");
    std::fs::write(&rules, "deny_tools = ['sevdesk_contact_update']").expect("a file");
    let restricted = user.setup.clone().arguments(&["--restrictions", rules.to_str().expect("a path")]);
    let before = user.sevdesk.company.fingerprint();
    for (setup, cause) in [(restricted, "deny_tools"), (user.setup.clone().set("TOOLSETS", "invoices"), "contacts")] {
        let arguments = user.draft_arguments(100, json!({"contactId": customer, "leitwegId": "991-NEU-33"}));
        setup.start().call("invoice_create_draft", &arguments).error("forbidden", cause);
    }
    assert_eq!(user.sevdesk.company.fingerprint(), before);
}

#[test]
fn a_contact_that_changed_without_its_draft_is_named() {
    type Step = fn(&RecordedRequest) -> bool;
    let cases: [(Step, _, _); 2] = [
        (|request| request.path.ends_with("/saveInvoice"), Fault::reply(422, json!({"error": {}})), "partly_applied"),
        (|request| request.method == "PUT", Fault::Drop.after_applying(), "unknown"),
    ];
    for (step, fault, outcome) in cases {
        let mut user = ApprovingUser::new();
        let customer = create_authority(&mut user, "EINS", json!({}));
        let draft = user.create_draft("invoice", 100, json!({"contactId": customer}));
        user.sevdesk.once(step, fault);
        let reply =
            user.call_and_approve("invoice_update_draft", json!({"id": draft["id"], "leitwegId": "991-NEU-33"}));
        assert_eq!(reply["error"]["outcome"], outcome, "{}", reply.body);
        assert_eq!(reply["affected"], json!([{"objectName": "Contact", "id": customer}]));
    }
}

crate::on_both_companies! {
    fn xml_is_sent_only_for_an_e_invoice_and_only_on_request(options) {
        let mut user = ApprovingUser::with_options(&options);
        let customer = create_authority(&mut user, "EINS", json!({}));
        let ordinary = user.create_draft("invoice", 100, json!({}));
        assert!(ordinary["leitwegId"].is_null(), "{ordinary}");
        let to_authority = user.create_draft("invoice", 200, json!({"contactId": customer}));
        let electronic = user.create_draft("invoice", 300, json!({"contactId": customer, "eInvoice": true}));
        for (invoice, xml, shown, attached) in [
            (&ordinary, None, "PDF", Attachment::Pdf),
            (&to_authority, None, "PDF", Attachment::Pdf),
            (&electronic, Some(true), "XRechnung (XML), without a PDF", Attachment::Xml),
            (&electronic, None, "PDF with embedded XML (ZUGFeRD)", Attachment::Pdf),
        ] {
            let mail = with(email_arguments(&invoice["id"]), "xml", xml);
            // The first e-mail is sent for a draft and finalizes it, so the second is sent for an open invoice.
            for subject in ["Rechnung", "Kopie"] {
                let mail = with(mail.clone(), "subject", subject);
                if shown == "PDF" {
                    user.assert_refused("invoice_send_email", with(mail.clone(), "xml", true), "only an e-invoice");
                }
                assert_eq!(preview_fact(&user.preview("invoice_send_email", mail.clone()), "Attachment"), shown);
                user.write("invoice_send_email", mail);
                assert_eq!(user.sevdesk.company.sent_emails().pop().expect("an e-mail").attachment, attached);
            }
        }
    }

    fn a_credit_note_can_be_an_e_invoice(options) {
        let mut user = ApprovingUser::with_options(&options);
        let unreachable = create_authority(&mut user, "ZWEI", json!({"email": null}));
        let invoice = user.issue("invoice", 100, json!({"contactId": unreachable}));
        let credit = json!({"contactId": unreachable, "invoiceId": invoice["id"], "eInvoice": true});
        user.assert_refused("credit_note_create_draft", user.draft_arguments(10, credit), "`email`");

        let customer = create_authority(&mut user, "EINS", json!({}));
        let invoice = user.issue("invoice", 100, json!({"contactId": customer, "eInvoice": true}));
        let derived = user.write("credit_note_create_from_invoice", json!({"invoiceId": invoice["id"]}));
        user.write("credit_note_update_draft", json!({"id": derived["id"], "eInvoice": true}));
        let head = user.sevdesk.writes().pop().expect("a write").body["creditNote"].take();
        assert!(head["propertyIsEInvoice"] == true && head["paymentMethod"]["objectName"] == "PaymentMethod", "{head}");
        assert_eq!(user.finalize("credit_note", &derived)["status"], "open");
    }
}

#[test]
fn the_preflight_names_each_missing_field_with_its_fix() {
    let sevdesk = Sevdesk::start();
    let mut server = Setup::new(&sevdesk).start();
    let complete = server.call("invoice_einvoice_preflight", &json!({"id": authority_draft(&sevdesk, 1, true)})).ok();
    assert_eq!((&complete["ready"], &complete["missing"]), (&json!(true), &json!([])));

    sevdesk.on(|request| match request.path.as_str() {
        "/SevClient" => Some(Fault::rewrite(|reply| {
            reply["objects"][0]["bankBic"] = " ".into();
            reply["objects"][0]["vatNumber"] = Value::Null;
        })),
        "/CommunicationWay" => Some(Fault::reply(200, json!({"objects": [], "total": 0}))),
        path if path.starts_with("/Contact/") => {
            Some(Fault::rewrite(|reply| reply["objects"][0]["buyerReference"] = "".into()))
        }
        _ => None,
    });
    let findings = server.call("invoice_einvoice_preflight", &json!({"id": authority_draft(&sevdesk, 1, false)})).ok();
    let expected = [
        ("company", "bic", "sevDesk's settings"),
        ("contact", "buyerReference", "sevdesk_contact_update"),
        ("contact", "email", "sevdesk_contact_update"),
        ("invoice", "street", "eInvoice: true"),
        ("invoice", "zip", "eInvoice: true"),
        ("invoice", "city", "eInvoice: true"),
        ("invoice", "paymentMethod", "eInvoice: true"),
    ];
    let missing = findings["missing"].as_array().expect("a list");
    assert!(findings["ready"] == false && missing.len() == expected.len(), "{findings}");
    for (item, (of, field, fix)) in missing.iter().zip(expected) {
        assert!(item["of"] == of && item["field"] == field && item["fix"].to_string().contains(fix), "{item}");
    }
    let issued =
        server.call("invoice_einvoice_preflight", &json!({"id": first_id(&sevdesk, "/Invoice?status=200")})).ok();
    assert!(issued["notes"].to_string().contains("finalized") && !issued.to_string().contains("update_draft"));
}
