//! Recurring invoices.

use axum::http::Method;
use jiff::civil::date;
use serde_json::{Value, json};

use super::helpers::{
    NO_BODY, both_companies, company_with_history, empty_company, path_of, reference, reference_to, text, update_of,
};
use crate::practice::Company;

const GENERATION: &str = "propertyAutoGenerateRecurringInvoice";
const SWITCHES: [&str; 3] = [GENERATION, "autoSendConfiguration", "propertyIsDeferred"];

fn with_head(mut body: Value, fields: &Value) -> Value {
    for (key, value) in fields.as_object().expect("fields") {
        body["invoice"][key] = value.clone();
    }
    body
}

fn monthly(company: &Company, start: &str) -> String {
    let head = json!({
        "invoiceType": "WKR", "accountIntervall": "P0Y1M0W", "accountStartDate": start, GENERATION: true,
        "header": "Rechnung [%Rechnungsnummer%]", "accountNextInvoice": "01.01.2030",
    });
    company.save(&with_head(company.invoice_body(), &head))
}

fn change(company: &Company, template: &str, fields: &Value) {
    company.save(&with_head(update_of(template), fields));
}

/// Returns the month and the day.
fn day(moment: &Value) -> &str {
    moment.as_str().map_or("none", |moment| &moment[5..10])
}

fn next_run(company: &Company, template: &str) -> String {
    day(&company.first(template)["accountNextInvoice"]).into()
}

fn periods(company: &Company) -> Vec<String> {
    let rows = company.rows("/Invoice");
    rows.iter().rev().map(|row| format!("{} {}", day(&row["deliveryDate"]), day(&row["deliveryDateUntil"]))).collect()
}

#[test]
fn a_due_run_makes_a_draft_whose_number_is_provisional() {
    let company = empty_company();
    let template = monthly(&company, "01.04.2026");
    assert_eq!((periods(&company).len(), next_run(&company, &template)), (0, "04-01".into()));
    company.set_today(date(2026, 4, 1));
    let draft = company.first("/Invoice");
    assert_eq!([&draft["invoiceType"], &draft["status"], &draft["sumGross"]], ["RE", "100", "119"]);
    assert_eq!(draft["origin"], reference_to(&template));
    assert_eq!(draft["header"], format!("Rechnung {}", text(&draft["invoiceNumber"])));
    assert_eq!((periods(&company), next_run(&company, &template)), (vec!["04-01 04-30".into()], "05-01".into()));
    assert_eq!(company.first(&company.open_invoice())["invoiceNumber"], draft["invoiceNumber"]);
    assert_ne!(company.finish(&path_of(&draft))["invoiceNumber"], draft["invoiceNumber"]);
}

#[test]
fn a_past_start_is_caught_up_and_a_new_start_bills_a_period_twice() {
    for company in both_companies() {
        let template = monthly(&company, "01.02.2026");
        assert_eq!(periods(&company), ["02-01 02-28", "03-01 03-31"]);
        let last = if company.is_contrary() { "03-01" } else { "03-18" };
        assert_eq!(day(&company.first(&template)["accountLastInvoice"]), last);
        change(&company, &template, &json!({ "accountStartDate": "20.03.2026" }));
        assert_eq!(company.first(&template)["accountLastInvoice"], Value::Null);
        company.set_today(date(2026, 3, 20));
        assert_eq!(periods(&company)[2..], ["03-20 04-19"]);
        change(&company, &template, &json!({ "accountStartDate": "20.03.2026" }));
        assert_eq!(periods(&company).len(), if company.is_contrary() { 4 } else { 3 });
    }
}

#[test]
fn nothing_runs_without_the_switch_or_with_a_senseless_interval() {
    let company = empty_company();
    for fields in
        [json!({ GENERATION: false }), json!({ "accountIntervall": "oft" }), json!({ "accountIntervall": "P0M" })]
    {
        change(&company, &monthly(&company, "01.04.2026"), &fields);
    }
    company.set_today(date(2026, 6, 1));
    assert!(periods(&company).is_empty());

    let seeded = company_with_history();
    let before = seeded.fingerprint();
    seeded.set_today(date(2027, 6, 1));
    assert_eq!(seeded.fingerprint(), before);
    assert_eq!(
        seeded.refused(Method::DELETE, &path_of(&seeded.first("/Invoice?showWkr=all&status=200")), NO_BODY).0,
        409
    );
}

#[test]
fn a_pause_is_caught_up_on_resuming() {
    for company in both_companies() {
        let template = monthly(&company, "01.03.2026");
        change(&company, &template, &json!({ "status": "50" }));
        change(&company, &template, &json!({ "header": "Pflege" }));
        company.set_today(date(2026, 5, 2));
        assert_eq!((text(&company.first(&template)["status"]), periods(&company).len()), ("50", 1));
        assert_eq!(next_run(&company, &template), if company.is_contrary() { "none" } else { "04-01" });
        change(&company, &template, &json!({ "status": "100" }));
        assert_eq!(periods(&company)[1..], ["04-01 04-30", "05-01 05-31"]);
        change(&company, &template, &json!({ "status": "50" }));
        company.accepted(Method::DELETE, &template, NO_BODY);
    }
}

#[test]
fn the_companies_differ_in_how_they_count_runs() {
    let expected = [["03-28", "05-01"], ["03-31", "04-01"]];
    for (company, expected) in both_companies().into_iter().zip(expected) {
        let (month_end, changed) = (monthly(&company, "31.01.2026"), monthly(&company, "01.04.2026"));
        change(&company, &changed, &json!({ "accountIntervall": "P0Y3M0W", "accountStartDate": "01.02.2026" }));
        change(&company, &changed, &json!({ "accountIntervall": "P0Y1M" }));
        assert_eq!([&month_end, &changed].map(|template| next_run(&company, template)), expected);
    }
}

#[test]
fn an_end_stops_the_runs_and_only_null_removes_it() {
    for company in both_companies() {
        let template = monthly(&company, "01.04.2026");
        change(&company, &template, &json!({ "accountEndDate": "01.05.2026" }));
        company.set_today(date(2026, 6, 2));
        assert_eq!(periods(&company).len(), if company.is_contrary() { 1 } else { 2 });
        assert_eq!(company.refused_to_save(&with_head(update_of(&template), &json!({ "accountEndDate": "" }))).0, 500);
        change(&company, &template, &json!({ "accountEndDate": null }));
        assert_eq!(periods(&company).len(), 3);
    }
}

#[test]
fn with_both_switches_on_a_run_is_sent_and_enshrined() {
    for company in both_companies() {
        let template = monthly(&company, "01.04.2026");
        let contact = company.first("/CommunicationWay?type=EMAIL")["contact"].take();
        change(&company, &template, &json!({ "contact": contact }));
        let switches = |path: &str| SWITCHES.map(|key| company.first(path).get(key).cloned());
        let embed = format!("embed={}", SWITCHES.join(","));
        assert_eq!(switches(&template), [None, None, None]);
        assert_eq!(switches(&format!("{template}?{embed}")), [json!("1"), Value::Null, Value::Null].map(Some));

        let sending = json!({ "sendType": "VM", "timeValue": "P0D", "textTemplate": reference("TextTemplate", 1) });
        company.post(&format!("{template}/activateAutoSending"), &sending);
        assert!(company.bill_in_arrears(text(&reference_to(&template)["id"])));
        let listed = company.first(&format!("/Invoice?invoiceType=WKR&{embed}"));
        assert_eq!(listed["autoSendConfiguration"] == "1", company.is_contrary());
        assert!(!listed["autoSendConfiguration"].is_null() && listed["propertyIsDeferred"] == "1");
        company.set_today(date(2026, 4, 1));
        let sent = company.first("/Invoice");
        assert!(sent["status"] == "200" && sent["enshrined"].is_string(), "{sent}");

        company.post(&format!("{template}/deactivateAutoSending"), NO_BODY);
        company.set_today(date(2026, 5, 1));
        assert_eq!((text(&company.first("/Invoice")["status"]), company.sent_emails().len()), ("100", 1));
        assert_eq!(periods(&company), ["03-01 03-31", "04-01 04-30"]);
    }
}
