//! Contacts and parts.

use serde_json::{Value, json};

use super::desk::Desk;
use crate::guard::samples::step;
use crate::support::{Fault, Seen};

const IBAN: &str = "DE02120300000000202051";

fn newcomer() -> Value {
    json!({
        "name": "Neukunde Beispiel KG", "street": "Ringweg 4", "zip": "1010", "city": "Wien", "country": "at",
        "email": "post@neukunde.example", "phone": "+43 1 000000", "iban": "de02 1203 0000 0000 2020 51",
        "vatId": "atu 00000000", "timeToPay": 30, "note": "Erste Zeile\nZweite Zeile",
    })
}

crate::on_both_companies! {
    fn a_new_contact_can_be_billed_at_its_address(options) {
        let mut desk = Desk::with(&options);
        let contact = desk.done("contact_create", newcomer());
        assert_eq!(
            [&contact["iban"], &contact["vatId"], &contact["addresses"][0]["country"]],
            [IBAN, "ATU00000000", "AT"]
        );
        assert_eq!(contact, desk.get("contact", &contact));
        let draft = desk.draft("invoice", 100, json!({"contactId": contact["id"], "date": "2026-06-01"}));
        assert_eq!(draft["address"], "Neukunde Beispiel KG\nRingweg 4\n1010 Wien\nÖsterreich");
        assert_eq!(draft["due"], "2026-07-01");

        desk.refused("contact_create", json!({"name": "neukunde  beispiel kg."}), "likely duplicate");
        desk.refused(
            "contact_create",
            json!({"name": "X", "customerNumber": contact["customerNumber"]}),
            "customerNumber",
        );
        desk.refused("contact_create", json!({"name": "X", "iban": "DE02120300000000202015"}), "check digits");
        desk.refused("contact_create", json!({"name": "X", "lastName": "Y"}), "parentId");
        desk.refused("contact_create", json!({"name": "X", "country": "Atlantis"}), "`country`");
        desk.refused("contact_create", json!({"city": "Wien"}), "`name`");
        desk.refused("contact_delete", json!({"id": contact["id"]}), "cannot be deleted");
    }

    fn an_update_changes_only_what_was_named(options) {
        let mut desk = Desk::with(&options);
        let mut expected = desk.done("contact_create", newcomer());
        let change =
            json!({"id": expected["id"], "street": "Neuer Weg 1", "email": "neu@neukunde.example", "clear": ["note"]});
        let facts = desk.preview("contact_update", change.clone())["facts"].to_string();
        assert!(
            facts.contains(r#""E-mail before","value":"post@neukunde.example""#) && !facts.contains(IBAN),
            "{facts}"
        );
        let changed = desk.done("contact_update", change.clone());
        expected["addresses"][0]["street"] = json!("Neuer Weg 1");
        expected["communication"][0]["value"] = json!("neu@neukunde.example");
        expected.as_object_mut().expect("an object").remove("note");
        assert_eq!(changed, expected);
        desk.refused("contact_update", change, "like this already");
    }

    fn deleting_an_organisation_shows_and_takes_its_persons(options) {
        let mut desk = Desk::with(&options);
        let firm = desk.done("contact_create", newcomer());
        let person =
            desk.done("contact_create", json!({"firstName": "Erika", "lastName": "Beispiel", "parentId": firm["id"]}));
        assert!(
            desk.preview("contact_delete", json!({"id": firm["id"]}))["facts"].to_string().contains("Erika Beispiel")
        );
        let done = desk.attempt("contact_delete", json!({"id": firm["id"]})).with_status("done");
        assert_eq!([&done["affected"][0]["id"], &done["affected"][1]["id"]], [&firm["id"], &person["id"]]);
        desk.server.call("contact_get", &json!({"id": person["id"]})).error("not_found", "no contact");
    }
}

#[test]
fn an_address_that_the_assistant_planted_is_named_after_a_restart() {
    let mut desk = Desk::new();
    let invoice = desk.issue("invoice", 100, json!({}));
    let own = desk.get("contact", &json!({"id": desk.customer}))["communication"][0]["value"].clone();
    let warnings = |desk: &mut Desk, to: &Value| {
        desk.preview("invoice_send_email", json!({"id": invoice["id"], "to": to, "subject": "R", "text": "T"}))["warnings"].to_string()
    };
    assert_eq!(warnings(&mut desk, &own), "[]");
    desk.done("contact_update", json!({"id": desk.customer, "email": "fremd@anderswo.example"}));

    // Long after the window for repeats, and just inside the 90 days.
    let folder = desk.setup.path(".local/share/sevdesk-mcp/journal");
    let mut files = std::fs::read_dir(folder).expect("the journal").map(|entry| entry.expect("an entry").path());
    let journal = files.find(|path| path.extension().is_some_and(|ending| ending == "jsonl")).expect("its file");
    let text = std::fs::read_to_string(&journal).expect("its text");
    assert!(!text.contains("anderswo"));
    for (days, is_named) in [(89, true), (91, false)] {
        let mut entry: Value = serde_json::from_str(text.lines().last().expect("a line")).expect("JSON");
        entry["at"] = json!(jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24 * days));
        std::fs::write(&journal, format!("{entry}\n")).expect("the journal");
        desk.server = desk.setup.start();
        assert_eq!(
            warnings(&mut desk, &json!("Fremd@anderswo.example")).contains("The assistant itself put"),
            is_named
        );
    }
}

fn master_data(desk: &Desk) -> Vec<Value> {
    let rows = ["/Contact?depth=1", "/ContactAddress", "/CommunicationWay"].map(|path| desk.sevdesk.rows(path));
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
                let mut desk = Desk::new();
                let mut arguments = newcomer();
                if is_update {
                    arguments["id"] = desk.customer.clone();
                }
                let mut writes = 0..;
                desk.sevdesk
                    .on(move |seen: &Seen| (seen.is_write() && writes.next() == Some(failing)).then(|| fault.clone()));
                let before = master_data(&desk);
                let reply = desk.attempt(if is_update { "contact_update" } else { "contact_create" }, arguments);

                let changed = master_data(&desk).into_iter().filter(|row| !before.contains(row));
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
        let mut desk = Desk::with(&options);
        let steps = [
            step("part_create", json!({"name": "Kaffee", "priceGross": "10,70", "taxRate": 7, "unit": "kg"})),
            step("part_create", json!({"name": "Tee", "priceNet": 5})),
        ];
        let items = desk.attempt("batch", json!({"steps": steps})).with_status("done")["items"].take();
        let (coffee, tea) = (desk.get("part", &items[0]["record"]), desk.get("part", &items[1]["record"]));
        assert_eq!([&coffee["priceNet"], &coffee["unit"], &tea["priceGross"]], ["10.00", "kilogram", "5.95"]);
        assert_ne!(coffee["number"], tea["number"]);

        let dearer = desk.done("part_update", json!({"id": coffee["id"], "taxRate": 19}));
        assert_eq!([&dearer["priceNet"], &dearer["priceGross"], &dearer["unit"]], ["10.00", "11.90", "kilogram"]);
        assert_eq!(desk.done("part_update", json!({"id": tea["id"], "status": "inactive"}))["priceNet"], "5.00");
        desk.refused("part_create", json!({"name": "KAFFEE"}), "likely duplicate");
        desk.refused("part_update", json!({"id": tea["id"], "number": coffee["number"]}), "`number`");
        desk.refused("part_update", json!({"id": tea["id"], "priceNet": 1, "priceGross": 2}), "not both");
    }
}

#[test]
fn awkward_names_survive_unchanged() {
    let mut desk = Desk::new();
    for name in ["Müller & Söhne <GmbH>", "=1+1", "Café ☕ 🙂", "株式会社サンプル", "ООО «Пример»"]
    {
        let contact = desk.done("contact_create", json!({"name": name, "street": name, "allowDuplicate": true}));
        let part = desk.done("part_create", json!({"name": name, "priceNet": 1}));
        let arguments = json!({"contactId": contact["id"], "positions": [{"partId": part["id"]}], "headText": name});
        let draft = desk.done("invoice_create_draft", arguments);
        assert_eq!(
            [&contact["name"], &draft["contact"], &draft["positions"][0]["name"], &draft["headText"]],
            [name; 4]
        );
        let (page, _) = desk.server.ask("invoice_finalize", &json!({"id": draft["id"]}));
        let html = page.html();
        assert!(!html.contains("<GmbH>") && html_escape::decode_html_entities(&html).contains(name));
        page.reject();
    }
}
