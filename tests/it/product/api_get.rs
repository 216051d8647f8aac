//! `api_get`, which passes sevDesk's own JSON through.

use serde_json::{Value, json};
use sevdesk_mcp::practice::Company;

use crate::support::dates::today;
use crate::support::json::text;
use crate::support::rows::{first_id, first_row};
use crate::support::sample_records::authority_draft;
use crate::support::{Fault, Setup, Sevdesk};

/// Returns a request for the route to which the company's history gives an answer that is not empty.
fn sample_request(sevdesk: &Sevdesk, route: &str) -> String {
    let model = route.split('/').nth(1).expect("a model");
    let id_in = |list: &str| text(&sevdesk.rows(list)[0]["id"]).to_owned();
    let discounted = |model| first_row(sevdesk, &format!("/{model}"), |row| row["sumDiscounts"] != "0")["id"].take();
    let id = match route {
        "/Invoice/{id}/getXml" => {
            first_row(sevdesk, "/Invoice", |row| text(&row["footText"]).contains("Leitweg-ID"))["id"].take()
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
        let sevdesk = Sevdesk::serving(Company::new(&options));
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

#[test]
fn a_raw_read_takes_filters_in_either_form() {
    let sevdesk = Sevdesk::start();
    Setup::new(&sevdesk).start().call("api_get", &json!({"path": "/Invoice"})).error("forbidden", "advanced");
    let mut server = Setup::new(&sevdesk).set("TOOLSETS", "all").start();
    let positions = server.call("api_get", &json!({"path": "/InvoicePos"})).ok();
    assert!(positions["objects"].as_array().expect("rows").len() <= 25 && positions["total"].as_u64() > Some(25));

    let contact = sevdesk.rows("/Invoice")[0]["contact"].clone();
    let id = contact["id"].as_str().expect("an id");
    let inline = format!("/api/v1/Invoice?contact[id]={id}&contact[objectName]=Contact&embed=contact&limit=2");
    let nested = json!({"path": "Invoice", "query": {"contact": contact, "embed": ["contact"], "limit": 2}});
    let found = server.call("api_get", &nested).ok();
    assert!(found["objects"][0]["contact"]["id"] == id && found["objects"][0]["contact"]["create"].is_string());
    assert_eq!(server.call("api_get", &json!({"path": inline})).ok(), found);
}

#[test]
fn a_raw_read_sends_nothing_that_has_an_effect() {
    let sevdesk = Sevdesk::start();
    let mut server = Setup::unattended(&sevdesk).set("TOOLSETS", "all").start();
    let invoice = format!("/Invoice/{}", authority_draft(&sevdesk, 1, false).as_str().expect("an id"));
    for (path, kind, words) in [
        (format!("{invoice}/getPdf"), "validation", "`preventSendBy` must be true"),
        (format!("{invoice}/getPdf?preventSendBy=false"), "validation", "must be true"),
        (format!("{invoice}/getPdf?preventSendBy=true&preventSendBy=0"), "validation", "must be true"),
        (format!("{invoice}/getPdf#?preventSendBy=true"), "forbidden", "Known"),
        (format!("{invoice}%2FgetPdf"), "forbidden", "Known"),
        (format!("{invoice}/enshrine"), "forbidden", "Known"),
        (format!("{invoice}?embed=contact,pdf"), "validation", "`embed` takes"),
        ("/Invoice?staus=200".to_owned(), "validation", "status"),
        ("/CreditNote/1/sendByWithRender".to_owned(), "forbidden", "Known"),
        ("/Order/Factory/getNextOrderNumber?useNextNumber=true".to_owned(), "forbidden", "Known"),
        ("/Export/datevCSV?enshrine=true".to_owned(), "forbidden", "Known"),
        ("/".to_owned(), "forbidden", "/Invoice/{id}"),
    ] {
        server.call("api_get", &json!({"path": path})).error(kind, words);
    }
    assert!(sevdesk.requests().is_empty());
}

#[test]
fn a_raw_read_leaves_out_logins_passwords_and_files() {
    let sevdesk = Sevdesk::start();
    let mut server = Setup::new(&sevdesk).set("TOOLSETS", "all").start();
    let mut get = |path: &str| server.call("api_get", &json!({"path": path})).ok();
    let add_password = Fault::rewrite(|reply| reply["objects"][0]["smtpPassword"] = "hunter2".into());
    sevdesk.once(|request| request.path == "/SevUser", add_password);
    let invoice = format!("/Invoice/{}", first_id(&sevdesk, "/Invoice?status=200").as_str().expect("an id"));
    for path in ["/SevUser".to_owned(), format!("{invoice}?embed=contactPerson")] {
        let result = get(&path);
        let rows = result["objects"].to_string();
        assert!(rows.contains("Mustermann") && result["leftOut"].to_string().contains("lastLoginIp"), "{result}");
        assert!(["192.0.2.10", "hunter2", "buero@"].iter().all(|secret| !rows.contains(secret)), "{rows}");
    }
    sevdesk.once(|request| request.path.ends_with("/getXml"), Fault::reply(200, json!({"objects": "<Invoice/>"})));
    assert_eq!(get(&format!("{invoice}/getXml")), json!({"leftOut": ["content"]}));
    let pdf = get(&format!("{invoice}/getPdf?preventSendBy=true"));
    assert!(pdf["leftOut"] == json!(["content"]) && pdf.to_string().len() < 300, "{pdf}");
}
