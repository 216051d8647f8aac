//! Writing contacts and parts.

use axum::http::Method;
use serde_json::json;

use super::helpers::{NO_BODY, empty_company, path_of, reference, reference_to};

#[test]
fn an_organisation_gets_a_number_and_its_persons_are_deleted_with_it() {
    let company = empty_company();
    let tables = || ["/Contact?depth=1", "/ContactAddress?", "/CommunicationWay?"].map(|path| company.count(path));
    let before = tables();
    let next = company.get("/Contact/Factory/getNextCustomerNumber")["objects"].take();
    let customer = reference("Category", 3);
    let created = company.post("/Contact", &json!({ "name": "株式会社 <Neu>", "category": customer }));
    assert_eq!(created["customerNumber"], next);
    assert!(created["sevClient"]["bankIban"].is_string());
    let path = path_of(&created);
    let changed = company.put(&path, &json!({ "taxNumber": "1/2" }));
    assert_eq!([&changed["name"], &changed["taxNumber"]], ["株式会社 <Neu>", "1/2"]);

    let firm = reference_to(&path);
    let person = company.post("/Contact", &json!({ "familyname": "Neu", "category": customer, "parent": firm }));
    company
        .post("/ContactAddress", &json!({ "contact": firm, "city": "Ulm", "country": reference("StaticCountry", 1) }));
    let mut way = json!({
        "contact": reference_to(&path_of(&person)), "type": "EMAIL", "value": "neu@kunde.example",
        "key": reference("CommunicationWayKey", 2),
    });
    company.post("/CommunicationWay", &way);
    way["type"] = "FAX".into();
    assert_eq!(company.refused(Method::POST, "/CommunicationWay", &way).0, 422);
    assert_eq!(tables(), [before[0] + 2, before[1] + 1, before[2] + 1]);
    company.accepted(Method::DELETE, &path, NO_BODY);
    assert_eq!(tables(), before);
}

#[test]
fn deleting_a_contact_in_use_is_refused_inside_a_success() {
    let company = empty_company();
    let contact = path_of(&company.first(&company.open_invoice())["contact"]);
    assert_eq!(company.refused(Method::DELETE, &contact, NO_BODY), (200, Some(159)));
}

#[test]
fn the_price_of_a_part_is_net_or_gross_as_it_was_entered() {
    let company = empty_company();
    let body = json!({
        "name": "Tasse", "partNumber": "T", "unity": reference("Unity", 1), "taxRate": 19, "priceGross": 11.9,
    });
    let path = path_of(&company.post("/Part", &body));
    for (change, expected) in [
        (json!({ "text": "blau" }), ["11.9", "10", "11.9"]),
        (json!({ "price": 23.8 }), ["23.8", "20", "23.8"]),
        (json!({ "priceNet": 30 }), ["30", "30", "35.7"]),
        (json!({ "taxRate": 7 }), ["30", "30", "32.1"]),
    ] {
        let part = company.put(&path, &change);
        assert_eq!([&part["price"], &part["priceNet"], &part["priceGross"]], expected);
    }
}
