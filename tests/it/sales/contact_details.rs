//! A contact's VAT id, postcode, country and terms.

use serde_json::{Value, json};

use crate::support::approving_user::ApprovingUser;
use crate::support::json::{list, merged, reference, text};
use crate::support::records::create_invoice;
use crate::support::rows::row_by_id;

fn named(fields: Value) -> Value {
    merged(json!({"name": "Neukunde Beispiel KG"}), &fields)
}

fn store_vat_id(user: &ApprovingUser, id: &str) {
    user.sevdesk.direct("PUT", &format!("/Contact/{}", text(&user.customer)), &json!({"vatNumber": id}));
}

#[test]
fn a_wrong_vat_id_is_refused_with_its_cause() {
    let mut user = ApprovingUser::new();
    for (id, cause) in [
        ("12/345/67890", "Steuernummer, which belongs in `taxNumber`"),
        ("FR123", "after FR come 2 digits or letters and then 9 digits"),
        ("DE12345678", "after DE come 9 digits"),
        ("DE123456789", "check digit"),
        ("123456788", "must begin with the code of its country"),
        ("GR753826873", "begins with EL"),
    ] {
        user.assert_refused("contact_create", named(json!({"vatId": id})), cause);
        user.assert_refused("contact_update", json!({"id": user.customer, "vatId": id}), cause);
    }
}

#[test]
fn a_vat_id_is_cleaned_and_the_preview_says_how_far_it_was_checked() {
    let mut user = ApprovingUser::new();
    for (typed, stored, checked) in [
        ("de\u{a0}123.456.788", "DE123456788", "Nobody asked the tax office (BZSt/VIES)"),
        ("CHE-123.456.788", "CHE-123.456.788", "not an EU VAT id"),
    ] {
        let change = json!({"id": user.customer, "vatId": typed});
        assert!(user.preview("contact_update", change.clone())["facts"].to_string().contains(checked), "{typed}");
        assert!(user.preview("contact_create", named(json!({"vatId": typed}))).to_string().contains(checked));
        user.write("contact_update", change);
        assert_eq!(row_by_id(&user.sevdesk, "Contact", &user.customer)["vatNumber"], stored);
    }
    let other_change = user.preview("contact_update", json!({"id": user.customer, "note": "Neu"}));
    assert!(!other_change.to_string().contains("VAT id"), "{other_change}");
}

#[test]
fn a_stored_wrong_vat_id_blocks_nothing_and_is_reported() {
    let mut user = ApprovingUser::new();
    create_invoice(&user.sevdesk, &json!({}), &[(100, 19)]);
    store_vat_id(&user, "DE 123456789");
    for more in [json!({"note": "Eins"}), json!({"note": "Zwei", "vatId": "DE123456789"})] {
        let change = merged(json!({"id": user.customer}), &more);
        assert!(user.preview("contact_update", change.clone())["warnings"].to_string().contains("check digit"));
        let saved = user.write("contact_update", change);
        assert_eq!([&saved["note"], &saved["vatId"]], [&more["note"], &json!("DE 123456789")]);
    }
    let check = user.server.call("books_check", &json!({"period": "2026-06", "check": "invalid_vat_id"})).ok();
    assert!(check.to_string().contains("wrong form or check digit"), "{check}");
}

#[test]
fn only_an_id_from_another_eu_state_serves_a_sale_to_the_eu() {
    let mut user = ApprovingUser::new();
    let head = json!({"taxRule": reference("TaxRule", 3), "addressCountry": reference("StaticCountry", 3)});
    create_invoice(&user.sevdesk, &head, &[(100, 0)]);
    for (id, is_queried) in [("ATU12345675", false), ("CHE-123.456.788", true), ("DE123456788", true)] {
        store_vat_id(&user, id);
        let check = user.server.call("books_check", &json!({"period": "2026-06", "refresh": true})).ok();
        let vat = user.server.call("vat_summary", &json!({"period": "2026-06", "basis": "Soll"})).ok();
        for result in [check, vat] {
            assert_eq!(result.to_string().contains("from another EU state"), is_queried, "{id}: {result}");
        }
    }
}

#[test]
fn a_postcode_that_does_not_fit_its_country_is_saved_with_a_warning() {
    let mut user = ApprovingUser::new();
    for (place, warns) in [
        (json!({"zip": "1067"}), true),
        (json!({"zip": "01067"}), false),
        (json!({"zip": "1067", "country": "AT"}), false),
        (json!({"zip": "01067", "country": "AT"}), true),
    ] {
        let preview = user.preview("contact_create", named(place));
        assert_eq!(preview["warnings"].to_string().contains("postcode"), warns, "{preview}");
    }
    let done = user.call_and_approve("contact_create", named(json!({"zip": 1067}))).with_status("done");
    assert!(done["warnings"].to_string().contains("look like 01067"), "{done}");
    assert_eq!(done["record"]["addresses"][0]["zip"], "1067");
    for (change, warns) in [(json!({"city": "Dresden"}), false), (json!({"country": "Polen"}), true)] {
        let preview = user.preview("contact_update", merged(json!({"id": done["record"]["id"]}), &change));
        assert_eq!(preview["warnings"].to_string().contains("postcode"), warns, "{preview}");
    }
}

#[test]
fn a_country_is_found_by_what_people_call_it() {
    let mut user = ApprovingUser::new();
    for (typed, name) in
        [("USA", "Vereinigte Staaten von Amerika"), ("UK", "Großbritannien"), ("Holland", "Niederlande")]
    {
        assert!(user.preview("contact_create", named(json!({"country": typed})))["facts"].to_string().contains(name));
        let found = user.server.call("reference_lookup", &json!({"kind": "countries", "query": typed})).ok();
        assert!(list(&found["items"]).iter().any(|country| country["name"] == name), "{found}");
    }
    let refusal = user.server.call("contact_create", &named(json!({"country": "Östereich"})));
    assert!(refusal.body.to_string().contains("Österreich"), "{}", refusal.body);
    refusal.error("validation", "two-letter ISO code");
}

crate::on_both_companies! {
    fn skonto_and_government_agency_are_saved_changed_and_removed(options) {
        let mut user = ApprovingUser::with_options(&options);
        let new = named(json!({"skontoPercent": "2,5 %", "skontoDays": 10, "timeToPay": 30, "governmentAgency": true}));
        let facts = user.preview("contact_create", new.clone())["facts"].to_string();
        assert!(facts.contains("within 10 days") && facts.contains("Government agency"), "{facts}");
        let contact = user.write("contact_create", new);
        assert_eq!(contact["skonto"], json!({"percent": "2.5", "days": 10}));
        let row = row_by_id(&user.sevdesk, "Contact", &contact["id"]);
        assert_eq!([&row["defaultCashbackPercent"], &row["defaultCashbackTime"]], ["2.5", "10"]);

        let change = |fields| merged(json!({"id": contact["id"]}), &fields);
        let longer = user.write("contact_update", change(json!({"skontoDays": 14})));
        assert_eq!(longer["skonto"], json!({"percent": "2.5", "days": 14}));
        assert_eq!(longer["governmentAgency"], true);
        user.assert_refused("contact_update", change(json!({"skontoDays": 31})), "longer than");
        user.assert_refused("contact_update", change(json!({"skontoPercent": 101})), "from 0 to 100");
        assert_eq!(user.write("contact_update", change(json!({"governmentAgency": false})))["governmentAgency"], false);

        assert!(user.write("contact_update", change(json!({"skontoPercent": 0})))["skonto"].is_null());
        user.assert_refused("contact_update", change(json!({"skontoPercent": 2})), "needs both");
        user.write("contact_update", change(json!({"skontoPercent": 3, "skontoDays": 7})));
        assert!(user.write("contact_update", change(json!({"clear": ["skonto"]})))["skonto"].is_null());
    }
}
