//! Contacts and parts.

use serde_json::{Value, json};

use crate::support::approving_user::ApprovingUser;
use crate::support::arguments::batch_step;
use crate::support::{Fault, RecordedRequest};

const IBAN: &str = "DE02120300000000202051";

fn new_contact_arguments() -> Value {
    json!({
        "name": "Neukunde Beispiel KG", "street": "Ringweg 4", "zip": "1010", "city": "Wien", "country": "at",
        "email": "post@neukunde.example", "phone": "+43 1 000000", "iban": "de02 1203 0000 0000 2020 51",
        "vatId": "atu 00000006", "timeToPay": 30, "note": "Erste Zeile\nZweite Zeile",
    })
}

crate::on_both_companies! {
    fn a_new_contact_can_be_billed_at_its_address(options) {
        let mut user = ApprovingUser::with_options(&options);
        let contact = user.write("contact_create", new_contact_arguments());
        assert_eq!(
            [&contact["iban"], &contact["vatId"], &contact["addresses"][0]["country"]],
            [IBAN, "ATU00000006", "AT"]
        );
        assert_eq!(contact, user.get("contact", &contact));
        let draft = user.create_draft("invoice", 100, json!({"contactId": contact["id"], "date": "2026-06-01"}));
        assert_eq!(draft["address"], "Neukunde Beispiel KG\nRingweg 4\n1010 Wien\nÖsterreich");
        assert_eq!(draft["due"], "2026-07-01");

        user.assert_refused("contact_create", json!({"name": "neukunde  beispiel kg."}), "likely duplicate");
        user.assert_refused(
            "contact_create",
            json!({"name": "X", "customerNumber": contact["customerNumber"]}),
            "customerNumber",
        );
        user.assert_refused("contact_create", json!({"name": "X", "iban": "DE02120300000000202015"}), "check digits");
        user.assert_refused("contact_create", json!({"name": "X", "lastName": "Y"}), "parentId");
        user.assert_refused("contact_create", json!({"name": "X", "country": "Atlantis"}), "`country`");
        user.assert_refused("contact_create", json!({"city": "Wien"}), "`name`");
        user.assert_refused("contact_delete", json!({"id": contact["id"]}), "cannot be deleted");
    }

    fn an_update_changes_only_what_was_named(options) {
        let mut user = ApprovingUser::with_options(&options);
        let mut expected = user.write("contact_create", new_contact_arguments());
        let change =
            json!({"id": expected["id"], "street": "Neuer Weg 1", "email": "neu@neukunde.example", "clear": ["note"]});
        let facts = user.preview("contact_update", change.clone())["facts"].to_string();
        assert!(
            facts.contains(r#""E-mail before","value":"post@neukunde.example""#) && !facts.contains(IBAN),
            "{facts}"
        );
        let changed = user.write("contact_update", change.clone());
        expected["addresses"][0]["street"] = json!("Neuer Weg 1");
        expected["communication"][0]["value"] = json!("neu@neukunde.example");
        expected.as_object_mut().expect("an object").remove("note");
        assert_eq!(changed, expected);
        user.assert_refused("contact_update", change, "like this already");
    }

    fn deleting_an_organisation_shows_and_takes_its_persons(options) {
        let mut user = ApprovingUser::with_options(&options);
        let firm = user.write("contact_create", new_contact_arguments());
        let person =
            user.write("contact_create", json!({"firstName": "Erika", "lastName": "Beispiel", "parentId": firm["id"]}));
        assert!(
            user.preview("contact_delete", json!({"id": firm["id"]}))["facts"].to_string().contains("Erika Beispiel")
        );
        let done = user.call_and_approve("contact_delete", json!({"id": firm["id"]})).with_status("done");
        assert_eq!([&done["affected"][0]["id"], &done["affected"][1]["id"]], [&firm["id"], &person["id"]]);
        user.server.call("contact_get", &json!({"id": person["id"]})).error("not_found", "no contact");
    }
}

#[test]
fn an_address_that_the_assistant_entered_is_named_after_a_restart() {
    let mut user = ApprovingUser::new();
    let invoice = user.issue("invoice", 100, json!({}));
    let own = user.get("contact", &json!({"id": user.customer}))["communication"][0]["value"].clone();
    let warnings = |user: &mut ApprovingUser, to: &Value| {
        user.preview(
            "invoice_send_email",
            json!({
                "id": invoice["id"], "to": to, "subject": "R", "text": "T",
            }),
        )["warnings"]
            .to_string()
    };
    assert_eq!(warnings(&mut user, &own), "[]");
    user.write("contact_update", json!({"id": user.customer, "email": "fremd@anderswo.example"}));

    // The entry is aged far beyond the window for repeats, to just inside and just outside the 90 days.
    let folder = user.setup.path(".local/share/sevdesk-mcp/journal");
    let mut files = std::fs::read_dir(folder).expect("the journal").map(|entry| entry.expect("an entry").path());
    let recent_writes = files.find(|path| path.extension().is_some_and(|ending| ending == "jsonl")).expect("its file");
    let text = std::fs::read_to_string(&recent_writes).expect("its text");
    assert!(!text.contains("anderswo"));
    for (days, is_named) in [(89, true), (91, false)] {
        let mut entry: Value = serde_json::from_str(text.lines().last().expect("a line")).expect("JSON");
        entry["at"] = json!(jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24 * days));
        std::fs::write(&recent_writes, format!("{entry}\n")).expect("the journal");
        user.server = user.setup.start();
        assert_eq!(
            warnings(&mut user, &json!("Fremd@anderswo.example")).contains("The assistant itself put"),
            is_named
        );
    }
}

fn master_data(user: &ApprovingUser) -> Vec<Value> {
    let rows = ["/Contact?depth=1", "/ContactAddress", "/CommunicationWay"].map(|path| user.sevdesk.rows(path));
    rows.concat()
}

#[test]
fn each_step_of_saving_a_contact_fails_in_turn() {
    let refusal = Fault::reply(422, json!({"error": {"message": "No."}}));
    let inside_success = Fault::reply(200, json!({"error": {"message": "No.", "code": 159}}));
    let faults =
        [(refusal, 0), (Fault::Drop, 0), (Fault::Drop.after_applying(), 1), (inside_success.after_applying(), 1)];
    for is_update in [false, true] {
        for failing in 0..4 {
            for (fault, applies) in faults.clone() {
                let mut user = ApprovingUser::new();
                let mut arguments = new_contact_arguments();
                if is_update {
                    arguments["id"] = user.customer.clone();
                }
                let mut writes = 0..;
                user.sevdesk.on(move |request: &RecordedRequest| {
                    (request.is_write() && writes.next() == Some(failing)).then(|| fault.clone())
                });
                let before = master_data(&user);
                let reply =
                    user.call_and_approve(if is_update { "contact_update" } else { "contact_create" }, arguments);

                let changed = master_data(&user).into_iter().filter(|row| !before.contains(row));
                let changed: Vec<Value> =
                    changed.map(|row| json!({"objectName": row["objectName"], "id": row["id"]})).collect();
                let named = reply["affected"].as_array().expect("a list");
                assert!(
                    named.len() == changed.len() && changed.iter().all(|record| named.contains(record)),
                    "{}",
                    reply.body
                );
                assert_eq!(
                    (changed.len(), reply.is_error),
                    (failing + applies, failing + applies < 4),
                    "{}",
                    reply.body
                );
            }
        }
    }
}

crate::on_both_companies! {
    fn parts_keep_net_and_gross_in_step_and_take_the_next_numbers(options) {
        let mut user = ApprovingUser::with_options(&options);
        let steps = [
            batch_step("part_create", json!({"name": "Kaffee", "priceGross": "10,70", "taxRate": 7, "unit": "kg"})),
            batch_step("part_create", json!({"name": "Tee", "priceNet": 5})),
        ];
        let items = user.call_and_approve("batch", json!({"steps": steps})).with_status("done")["items"].take();
        let (coffee, tea) = (user.get("part", &items[0]["record"]), user.get("part", &items[1]["record"]));
        assert_eq!([&coffee["priceNet"], &coffee["unit"], &tea["priceGross"]], ["10.00", "kilogram", "5.95"]);
        assert_ne!(coffee["number"], tea["number"]);

        let dearer = user.write("part_update", json!({"id": coffee["id"], "taxRate": 19}));
        assert_eq!([&dearer["priceNet"], &dearer["priceGross"], &dearer["unit"]], ["10.00", "11.90", "kilogram"]);
        assert_eq!(user.write("part_update", json!({"id": tea["id"], "status": "inactive"}))["priceNet"], "5.00");
        user.assert_refused("part_create", json!({"name": "KAFFEE"}), "likely duplicate");
        user.assert_refused("part_update", json!({"id": tea["id"], "number": coffee["number"]}), "`number`");
        user.assert_refused("part_update", json!({"id": tea["id"], "priceNet": 1, "priceGross": 2}), "not both");
    }
}

#[test]
fn awkward_names_survive_unchanged() {
    let mut user = ApprovingUser::new();
    for name in ["Müller & Söhne <GmbH>", "=1+1", "Café ☕ 🙂", "株式会社サンプル", "ООО «Пример»"]
    {
        let contact = user.write("contact_create", json!({"name": name, "street": name, "allowDuplicate": true}));
        let part = user.write("part_create", json!({"name": name, "priceNet": 1}));
        let arguments = json!({"contactId": contact["id"], "positions": [{"partId": part["id"]}], "headText": name});
        let draft = user.write("invoice_create_draft", arguments);
        assert_eq!(
            [&contact["name"], &draft["contact"], &draft["positions"][0]["name"], &draft["headText"]],
            [name; 4]
        );
        let (page, _) = user.server.ask("invoice_finalize", &json!({"id": draft["id"]}));
        let html = page.html();
        assert!(!html.contains("<GmbH>") && html_escape::decode_html_entities(&html).contains(name));
        page.reject();
    }
}
