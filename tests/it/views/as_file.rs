//! `report_open` with `save`, and what holds for a report wherever it is shown.

use serde_json::json;

use super::helpers::{WITH_VIEW, arguments_for, call_from, call_url, open, policy_for, save, setup_in, timeless};
use crate::support::json::text;
use crate::support::sample_records::{create_transaction, sample_open_invoice};
use crate::support::{Fault, Setup, Sevdesk, TOKEN};

#[test]
fn each_file_stands_alone_and_says_in_its_name_that_it_is_practice() {
    let setup = Setup::new(&Sevdesk::empty()).with_home_as_output_folder().arguments(&["serve", "--practice"]);
    let mut server = setup.start();
    for tool in WITH_VIEW {
        let (result, html) = save(&mut server, tool, &arguments_for(tool));
        let start = setup.path(&format!("PRACTICE-{}-", tool.replace('_', "-"))).display().to_string();
        assert!(text(&result["path"]).starts_with(&start) && text(&result["path"]).ends_with(".html"), "{result}");
        let policy = format!(r#"<meta http-equiv="Content-Security-Policy" content="{}">"#, policy_for(&html));
        assert!(html.split_once("<style>").expect("a style").0.contains(&policy));
        let (mut found, expected) = (setup_in(&html), server.call(tool, &arguments_for(tool)).ok());
        assert_eq!(timeless(found["report"]["pages"][0].take()), timeless(expected));
        assert!(found["callUrl"].is_null());
    }
    assert!(!server.stderr().contains("/report/"));
}

#[test]
fn without_an_output_folder_nothing_is_read() {
    let sevdesk = Sevdesk::empty();
    let arguments = json!({"tool": "cash_position", "save": true});
    Setup::new(&sevdesk).start().call("report_open", &arguments).error("forbidden", "output folder");
    assert!(sevdesk.requests().is_empty());
}

#[test]
fn an_incomplete_report_says_so_in_the_result_and_in_the_name() {
    let sevdesk = Sevdesk::empty();
    sample_open_invoice(&sevdesk);
    let spoil = Fault::rewrite(|reply| {
        if let Some(sum) = reply.pointer_mut("/objects/0/sumGross") {
            *sum = json!("viel");
        }
    });
    sevdesk.on(move |request| (request.path == "/Invoice").then(|| spoil.clone()));
    let mut server = Setup::new(&sevdesk).with_home_as_output_folder().start();
    let (result, _) = save(&mut server, "receivables_aging", &json!({}));
    assert!(result["complete"] == false && text(&result["path"]).contains("INCOMPLETE-receivables-aging"), "{result}");
    assert_eq!(result["notes"], server.call("receivables_aging", &json!({})).ok()["notes"]);
}

#[test]
fn markup_in_a_name_stays_text() {
    let (sevdesk, name) = (Sevdesk::empty(), "</ScRiPt><!--<script><b id=fremd>Müller</b>");
    create_transaction(&sevdesk, "-9.90", name, "Miete");
    let mut server = Setup::new(&sevdesk).with_home_as_output_folder().start();
    let by_payee = json!({"of": "transactions", "groupBy": "contact"});
    let page = open(&mut server, "records_summarize", &by_payee).1;
    for html in [save(&mut server, "records_summarize", &by_payee).1, page.html()] {
        assert!(setup_in(&html)["report"]["pages"].to_string().contains(name));
        assert!(!html.contains("<b id=fremd") && !html.contains("<!--"));
        assert_eq!(html.to_lowercase().matches("</script").count(), 2);
    }
}

#[test]
fn withheld_data_and_the_token_reach_neither_the_page_nor_the_file_nor_a_call() {
    let (sevdesk, iban) = (Sevdesk::empty(), "DE02120300000000202051");
    create_transaction(&sevdesk, "-9.90", &format!("Konto {iban} {TOKEN}"), "Miete");
    let by_payee = json!({"of": "transactions", "groupBy": "contact"});
    for withholds in [false, true] {
        let mut server = Setup::new(&sevdesk).with_home_as_output_folder().set("WITHHOLD", withholds).start();
        let (result, page) = open(&mut server, "records_summarize", &by_payee);
        let listed = call_from(&call_url(&page), "transactions_list", &json!({}));
        let file = save(&mut server, "records_summarize", &by_payee).1;
        for shown in [result.to_string(), page.html(), file, listed.to_string()] {
            assert!(shown.contains("[token]") && !shown.contains(TOKEN));
            assert_eq!(shown.contains(iban), !withholds);
        }
    }
}
