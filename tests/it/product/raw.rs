//! Reads sevDesk's rows without the product's code, so that expectations do not share its mistakes.

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use crate::support::{Setup, Sevdesk};

pub fn today() -> Date {
    Options::today().today
}

/// Empty for anything but a string.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

#[track_caller]
pub fn amount(value: &Value) -> Decimal {
    value.to_string().trim_matches('"').parse().unwrap_or_else(|_| panic!("{value} is no amount"))
}

pub fn money(amount: Decimal) -> String {
    format!("{amount:.2}")
}

/// sevDesk writes times with Berlin's offset, so the day is what they start with.
#[track_caller]
pub fn day(value: &Value) -> Date {
    text(value)[..10].parse().expect("a day")
}

pub fn due(row: &Value) -> Option<Date> {
    if row["objectName"] == "Voucher" {
        return row["paymentDeadline"].is_string().then(|| day(&row["paymentDeadline"]));
    }
    let days: i64 = text(&row["timeToPay"]).parse().unwrap_or(0);
    Some(day(&row["invoiceDate"]) + jiff::Span::new().days(days))
}

pub fn ids<'a>(rows: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    rows.into_iter().map(|row| text(&row["id"]).to_owned()).collect()
}

pub fn sorted_ids<'a>(rows: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    let mut ids = ids(rows);
    ids.sort();
    ids
}

/// `target` is a path, with or without a query.
#[track_caller]
pub fn rows(sevdesk: &Sevdesk, target: &str) -> Vec<Value> {
    let rows = sevdesk.rows(&format!("{target}{}limit=1000", if target.contains('?') { '&' } else { '?' }));
    assert!(rows.len() < 1000, "{target} does not fit one page");
    rows
}

#[track_caller]
pub fn first(sevdesk: &Sevdesk, target: &str, wanted: impl Fn(&Value) -> bool) -> Value {
    rows(sevdesk, target).into_iter().find(wanted).unwrap_or_else(|| panic!("no such row in {target}"))
}

#[track_caller]
pub fn record(sevdesk: &Sevdesk, model: &str, id: &Value) -> Value {
    sevdesk.rows(&format!("/{model}/{}", text(id))).remove(0)
}

/// By part of an organisation's name, or by a person's family name.
#[track_caller]
pub fn contact_id(sevdesk: &Sevdesk, name: &str) -> Value {
    first(sevdesk, "/Contact?depth=1", |row| text(&row["name"]).contains(name) || row["familyname"] == name)["id"]
        .take()
}

/// A request for the route that the seeded books can answer with something.
fn sample_request(sevdesk: &Sevdesk, route: &str) -> String {
    let model = route.split('/').nth(1).expect("a model");
    let id_in = |list: &str| text(&sevdesk.rows(list)[0]["id"]).to_owned();
    let discounted = |model| first(sevdesk, &format!("/{model}"), |row| row["sumDiscounts"] != "0")["id"].take();
    let id = match route {
        "/Invoice/{id}/getXml" => {
            first(sevdesk, "/Invoice", |row| text(&row["footText"]).contains("Leitweg-ID"))["id"].take()
        }
        "/Invoice/{id}/getDiscounts" | "/Order/{id}/getDiscounts" => discounted(model),
        "/Order/{id}/getRelatedObjects" => id_in("/Order?status=1000").into(),
        "/Document/{id}/download" => sevdesk.rows("/Voucher?hasDocument=true")[0]["document"]["id"].clone(),
        _ if route.contains("{id}") => id_in(&format!("/{model}")).into(),
        _ => Value::Null,
    };
    let query = match (route.rsplit('/').next().unwrap_or_default(), model.strip_suffix("Pos")) {
        ("getPdf", _) => "preventSendBy=true".into(),
        ("getBalanceAtDate", _) => format!("date={}", today()),
        ("forAccountNumber", _) => format!("accountNumber={}", if sevdesk.is_contrary() { 4930 } else { 6815 }),
        ("forTaxRule", _) => "taxRule=VORST_ABZUGSF_AUFW".into(),
        (_, Some(parent)) => {
            let key = parent[..1].to_lowercase() + &parent[1..];
            format!("{key}[id]={}&{key}[objectName]={parent}", id_in(&format!("/{parent}")))
        }
        _ => String::new(),
    };
    format!("{}?{query}", route.replace("{id}", text(&id)))
}

crate::on_both_companies! {
    fn the_practice_company_answers_every_route_that_api_get_offers(options) {
        let sevdesk = Sevdesk::of(Company::new(&options));
        let before = sevdesk.company.fingerprint();
        let mut server = Setup::new(&sevdesk).set("TOOLSETS", "all").start();
        let refusal = server.call("api_get", &json!({"path": "/"})).error("forbidden", "Known: ").to_string();
        let known = refusal.split_once("Known: ").and_then(|(_, rest)| rest.split_once('.')).expect("the routes").0;
        let routes: Vec<&str> = known.split(", ").collect();
        assert!(routes.len() > 45 && routes.contains(&"/VatReport"), "{routes:?}");
        for route in routes {
            let reply = server.call("api_get", &json!({"path": sample_request(&sevdesk, route)}));
            assert!(!reply.is_error, "{route}: {}", reply.body);
            let objects = &reply.body["objects"];
            let has_content = match route {
                "/Invoice/{id}/getXml" => reply.body["leftOut"] == json!(["content"]),
                // No credit note in the history has a discount.
                "/CreditNote/{id}/getDiscounts" => *objects == json!([]),
                _ => !objects.is_null() && *objects != json!([]),
            };
            assert!(has_content, "{route}: {}", reply.body);
        }
        assert_eq!(sevdesk.company.fingerprint(), before);
    }
}
