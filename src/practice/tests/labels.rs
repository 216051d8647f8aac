//! Tags and cost centres.

use axum::http::Method;
use serde_json::{Value, json};

use super::helpers::{NO_BODY, both_companies, empty_company, path_of, reference_to, text};
use crate::practice::Company;

const CREATE: &str = "/Tag/Factory/create";

fn tag(company: &Company, document: &str, name: &str) -> Value {
    company.post(CREATE, &json!({ "name": name, "object": reference_to(document) }))
}

#[test]
fn a_tag_is_found_by_its_name_and_goes_with_its_last_use() {
    let company = empty_company();
    let (invoice, other) = (company.open_invoice(), company.open_invoice());
    let first = tag(&company, &invoice, "Große Bühne");
    assert_eq!(tag(&company, &invoice, "GROSSE BUHNE"), first);
    let second = tag(&company, &other, "grosse bühne");
    let unlike = tag(&company, &other, "Große Buehne");
    assert!(second["tag"] == first["tag"] && unlike["tag"] != first["tag"]);
    let by_id = json!({ "tag": first["tag"], "object": reference_to(&other) });
    assert_eq!(company.refused(Method::POST, CREATE, &by_id).0, 400);

    let filter = |index, relation: &Value| {
        format!("tags[{index}][id]={}&tags[{index}][objectName]=Tag", text(&relation["tag"]["id"]))
    };
    assert_eq!(company.count(&format!("/Invoice?{}", filter(0, &first))), 2);
    assert_eq!(company.count(&format!("/Invoice?{}&{}", filter(0, &first), filter(1, &unlike))), 1);
    let half = format!("/TagRelation?object[id]={}", text(&first["object"]["id"]));
    assert_eq!([company.count(&half), company.count(&format!("{half}&object[objectName]=Invoice"))], [3, 1]);

    for (relation, tags_left) in [(first, 2), (second, 1)] {
        company.accepted(Method::DELETE, &path_of(&relation), NO_BODY);
        assert_eq!(company.rows("/Tag").len(), tags_left);
    }
    company.accepted(Method::DELETE, &path_of(&unlike["tag"]), NO_BODY);
    assert!(company.rows("/TagRelation").is_empty());
}

#[test]
fn the_companies_differ_in_what_tags_and_cost_centres_touch() {
    for (company, is_contrary) in both_companies().into_iter().zip([false, true]) {
        let draft = company.save(&company.invoice_body());
        let stamp = company.first(&draft)["update"].take();
        company.set_today(jiff::civil::date(2026, 3, 19));
        tag(&company, &draft, "Messe");
        assert_eq!(company.first(&draft)["update"] != stamp, is_contrary);
        company.accepted(Method::DELETE, &draft, NO_BODY);
        assert_eq!(company.rows("/TagRelation").len(), usize::from(is_contrary));

        let mut body = company.invoice_body();
        body["invoice"]["costCentre"] = reference_to(&path_of(&company.first("/CostCentre")));
        let invoice = company.save(&body);
        company.finish(&invoice);
        let cancellation = company.post(&format!("{invoice}/cancelInvoice"), NO_BODY);
        assert_eq!(cancellation["costCentre"].is_null(), is_contrary);
    }
}

#[test]
fn a_cost_centre_has_a_short_number_and_stays_while_it_is_used() {
    let company = empty_company();
    let centre = |number| json!({ "objectName": "CostCentre", "name": "Lager", "number": number });
    for number in ["123456789", "K-1"] {
        assert_eq!(company.refused(Method::POST, "/CostCentre", &centre(number)).0, 422);
    }
    let centre = path_of(&company.post("/CostCentre", &centre("K 1")));
    let mut body = company.invoice_body();
    body["invoice"]["costCentre"] = reference_to(&centre);
    let draft = company.save(&body);
    assert_eq!(company.refused(Method::DELETE, &centre, NO_BODY), (200, Some(159)));
    for path in [draft, centre] {
        company.accepted(Method::DELETE, &path, NO_BODY);
    }
}
