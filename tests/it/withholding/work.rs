//! The work still gets done with data that the model does not see.

use serde_json::{Value, json};

use crate::support::approving_user::ApprovingUser;
use crate::support::arguments::email_arguments;
use crate::support::einvoices::UBL;
use crate::support::json::{reference, text, with};
use crate::support::sample_records::create_transaction;
use crate::support::{Fault, Server, Setup, Sevdesk};

const IBAN: &str = "DE02120300000000202051";
const WORK: u8 = 2;
const BILLING: u8 = 8;

/// Each address comes with what it is for, and whether it is the main one.
fn email_to_a_contact_with(user: &mut ApprovingUser, addresses: &[(&str, u8, bool)]) -> Value {
    let contact = json!({"name": "Empfänger KG", "category": reference("Category", 3)});
    let id = user.sevdesk.direct("POST", "/Contact", &contact)["id"].take();
    for (address, key, main) in addresses {
        let channel = json!({
            "contact": reference("Contact", id.clone()), "type": "EMAIL", "value": address, "main": main,
            "key": reference("CommunicationWayKey", *key),
        });
        user.sevdesk.direct("POST", "/CommunicationWay", &channel);
    }
    let draft = user.create_draft("invoice", 100, json!({"contactId": id}));
    with(email_arguments(&draft["id"]), "to", Value::Null)
}

crate::on_both_companies! {
    fn an_email_goes_to_the_stored_address_which_only_the_owner_sees(options) {
        let mut user = ApprovingUser::with_options(&options).withholding_everything();
        let chosen = "ziel@kunde.example";
        for addresses in [
            &[("chef@kunde.example", WORK, true), (chosen, BILLING, false)][..],
            &[("alt@kunde.example", WORK, false), (chosen, WORK, true)],
            &[(" Kasse <ziel@kunde.example>", WORK, false)],
        ] {
            let arguments = email_to_a_contact_with(&mut user, addresses);
            let pending = user.server.call("invoice_send_email", &arguments).with_status("approval_pending");
            let page = user.server.page_about(text(&pending["reference"]));
            assert!(page.html().contains(chosen) && !page.html().contains("Not among"));
            assert!(!pending.to_string().contains("kunde.example"), "{pending}");
            page.approve();
            user.server.call("resume", &json!({"reference": pending["reference"]})).with_status("done");
            assert_eq!(user.sevdesk.writes().pop().expect("a write").body["toEmail"], chosen);
        }
    }

    fn the_iban_still_decides_a_match(options) {
        let mut user = ApprovingUser::with_options(&options).withholding_everything();
        user.write("contact_update", json!({"id": user.customer, "iban": IBAN}));
        let invoice = user.issue("invoice", 100, json!({}));
        let id = create_transaction(&user.sevdesk, "119.00", "Jemand Anderes", "Danke");
        user.sevdesk.on(move |request| {
            let id = id.clone();
            let add_iban = move |reply: &mut Value| {
                let rows = reply["objects"].as_array_mut().into_iter().flatten();
                rows.filter(|row| row["id"] == id).for_each(|row| row["payeePayerAcctNo"] = json!(IBAN));
            };
            (request.path == "/CheckAccountTransaction").then(|| Fault::rewrite(add_iban))
        });
        let suggestion = user.server.call("reconcile_suggest", &json!({})).ok()["items"][0].take();
        assert!(suggestion["allocations"][0]["id"] == invoice["id"] && suggestion.to_string().contains("IBAN fits"));
    }
}

#[test]
fn no_recipient_is_guessed_and_the_stored_one_must_be_in_an_allowed_domain() {
    let mut user = ApprovingUser::new();
    for (addresses, words) in [
        (&[][..], "has no e-mail address"),
        (&[("a@kunde.example", WORK, false), ("b@kunde.example", WORK, false)], "several"),
        (&[("a@kunde.example, b@anderswo.example", BILLING, true)], "not one valid address"),
    ] {
        let arguments = email_to_a_contact_with(&mut user, addresses);
        user.assert_refused("invoice_send_email", arguments, words);
    }
    let arguments = email_to_a_contact_with(&mut user, &[("a@anderswo.example", BILLING, true)]);
    let mut server = user.setup.restricted("email_domains = ['kunde.example']\nwithhold = ['contact_details']").start();
    let refusal = server.call("invoice_send_email", &arguments).error("forbidden", "email_domains");
    assert!(!refusal.to_string().contains("anderswo"), "{refusal}");
}

#[test]
fn a_placeholder_is_never_written_back_and_what_it_stands_for_stays() {
    let mut user = ApprovingUser::new().withholding_everything();
    let draft = user.create_draft("invoice", 100, json!({"footText": format!("Bitte auf {IBAN}.")}));
    assert_eq!(draft["footText"], "Bitte auf [withheld: bank_details]…2051.");
    let longer = json!({"id": draft["id"], "footText": format!("{} Danke!", text(&draft["footText"]))});
    user.assert_refused("invoice_update_draft", longer, "placeholder for withheld data");
    user.assert_refused("contact_update", json!({"id": user.customer, "street": draft["address"]}), "placeholder");
    user.write("invoice_update_draft", json!({"id": draft["id"], "headText": "Guten Tag"}));
    let stored = user.sevdesk.rows(&format!("/Invoice/{}", text(&draft["id"]))).remove(0);
    assert!(text(&stored["footText"]).contains(IBAN) && !stored.to_string().contains("withheld"), "{stored}");
}

#[test]
fn a_file_opens_by_the_name_that_the_model_saw() {
    let mut user = ApprovingUser::new().withholding_everything();
    user.sevdesk.put_file(&format!("{IBAN} von max@lieferant.example Juni.xml"), UBL);
    let file = user.server.all("receipts_list", &json!({}))[0]["file"].take();
    assert_eq!(file, "[withheld: bank_details]…2051 von [withheld: contact_details] Juni.xml");
    assert_eq!(user.write("voucher_import_einvoice", json!({"file": file}))["number"], "R-77");
    user.sevdesk.put_file(&format!("{IBAN} von eva@lieferant.example Juni.xml"), UBL);
    user.assert_refused("einvoice_parse", json!({"file": file}), "rename");
}

#[test]
fn a_file_for_the_owner_is_whole() {
    let mut user = ApprovingUser::new().withholding_everything();
    create_transaction(&user.sevdesk, "119.00", "Jemand", &format!("Zurück an {IBAN}"));
    let saved = user.server.call("csv_export", &json!({"of": "transactions"})).ok();
    assert!(std::fs::read_to_string(text(&saved["path"])).expect("the file").contains(IBAN));
}

#[test]
fn no_number_name_or_amount_of_the_practice_company_is_taken_for_personal_data() {
    let sevdesk = Sevdesk::start();
    let setup = Setup::new(&sevdesk);
    let (mut open, mut withholding) = (setup.start(), setup.set("WITHHOLD", 1).start());
    for tool in ["vouchers_list", "invoices_list", "orders_list", "credit_notes_list", "contacts_search", "parts_list"]
    {
        assert_eq!(withholding.all(tool, &json!({})), open.all(tool, &json!({})), "{tool}");
    }
    let purposes = |server: &mut Server| {
        let booked = server.all("transactions_list", &json!({"status": "booked"}));
        booked.into_iter().map(|mut row| row["purpose"].take()).collect::<Vec<_>>()
    };
    assert_eq!(purposes(&mut withholding), purposes(&mut open));
}
