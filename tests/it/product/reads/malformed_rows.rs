//! Rows with values that they should not have.

use serde_json::{Value, json};

use crate::support::json::{ids, list, text};
use crate::support::records::create_invoice;
use crate::support::{Fault, Setup, Sevdesk};

fn replace_field(sevdesk: &Sevdesk, id: &Value, key: &'static str, value: Value) {
    let id = id.clone();
    let fault = Fault::rewrite(move |reply| {
        let rows = reply["objects"].as_array_mut().into_iter().flatten();
        rows.filter(|row| row["id"] == id).for_each(|row| row[key] = value.clone());
    });
    sevdesk.clear_faults();
    sevdesk.on(move |_| Some(fault.clone()));
}

#[test]
fn hidden_characters_are_stripped_and_do_not_hide_a_record() {
    let sevdesk = Sevdesk::empty();
    let head = json!({
        "header": "Re\u{200b}ch\u{202e}nung\u{e0041}\u{7} für Mai",
        "headText": "<p>Gu&#8203;ten&#x202e; Tag</p>",
    });
    let id = create_invoice(&sevdesk, &head, &[(100, 19)]);
    let mut server = Setup::new(&sevdesk).start();
    let shown = server.call("invoice_get", &json!({"id": id})).ok();
    assert_eq!([&shown["header"], &shown["headText"]], ["Rechnung für Mai", "Guten Tag"]);
    assert_eq!(ids(&server.all("invoices_list", &json!({"query": "Rechnung"}))), [text(&id)]);
}

#[test]
fn one_unreadable_row_is_named_and_the_rest_is_shown_as_incomplete() {
    let sevdesk = Sevdesk::empty();
    let [intact, malformed] = [100, 200].map(|net| create_invoice(&sevdesk, &json!({}), &[(net, 19)]));
    let mut server = Setup::new(&sevdesk).start();
    for (key, value) in [("sumGross", json!("viel")), ("invoiceDate", json!("gestern")), ("sumNet", json!({"a": 1}))] {
        replace_field(&sevdesk, &malformed, key, value);
        for (tool, arguments) in [
            ("invoices_list", json!({})),
            ("receivables_aging", json!({})),
            ("search", json!({"query": "RE-", "kind": "invoice"})),
        ] {
            let result = server.call(tool, &arguments).ok();
            assert_eq!(ids(list(&result["items"])), [text(&intact)], "{tool} {key}");
            assert_eq!(result["complete"], false, "{tool} {key}");
            assert!(text(&result["notes"][0]).contains(&format!("Invoice {}", text(&malformed))), "{result}");
        }
        server.call("invoice_get", &json!({"id": malformed})).error("output_invalid", "cannot read");
    }
}

#[test]
fn a_row_of_unknown_status_does_not_vanish_from_a_total_unmentioned() {
    let sevdesk = Sevdesk::empty();
    let id = create_invoice(&sevdesk, &json!({}), &[(100, 19)]);
    replace_field(&sevdesk, &id, "status", Value::Null);
    let report = Setup::new(&sevdesk).start().call("receivables_aging", &json!({})).ok();
    assert!(report["complete"] == false && text(&report["notes"][0]).contains(text(&id)), "{report}");
}
