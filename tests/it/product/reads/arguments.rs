//! Arguments as hosts and people send them.

use serde_json::json;

use crate::support::json::{ids, list, text};
use crate::support::records::create_invoice;
use crate::support::rows::contact_id;
use crate::support::{Setup, Sevdesk};

#[test]
fn every_spelling_finds_the_same_invoice() {
    let sevdesk = Sevdesk::empty();
    let id = create_invoice(&sevdesk, &json!({"invoiceDate": "30.06.2026"}), &[(1234, 7)]);
    create_invoice(&sevdesk, &json!({"invoiceDate": "01.07.2025"}), &[(1, 7)]);
    let as_number = |id| text(id).parse::<u64>().expect("digits");
    let contact = contact_id(&sevdesk, "Müller");
    let mut server = Setup::new(&sevdesk).start();
    for arguments in [
        json!({"from": "30.06.2026", "to": "30.6.2026"}),
        json!({"from": "2026-06-29T22:00:00Z"}),
        json!({"period": 2026}),
        json!({"period": " q2/2026 "}),
        json!({"minAmount": "1.320,38", "maxAmount": "1,320.38"}),
        json!({"minAmount": 1320.38, "maxAmount": "1320,38 €"}),
        json!({"limit": "1", "offset": "0", "status": "Open"}),
        json!({"limit": 1.0, "contactId": as_number(&contact)}),
        json!({"limit": 1, "query": "", "status": null, "contactId": " "}),
    ] {
        assert_eq!(ids(list(&server.call("invoices_list", &arguments).ok()["items"])), [text(&id)], "{arguments}");
    }
    assert_eq!(server.call("invoice_get", &json!({"id": as_number(&id)})).ok()["id"], id);
}

#[test]
fn lists_objects_and_switches_may_arrive_as_strings() {
    let sevdesk = Sevdesk::empty();
    let (mut server, contact) = (Setup::new(&sevdesk).set("ALLOW", "write").start(), contact_id(&sevdesk, "Müller"));
    let mut preview = |positions, dry_run| {
        let arguments = json!({"contactId": contact, "positions": positions, "dryRun": dry_run});
        server.call("invoice_create_draft", &arguments).with_status("dry_run")["preview"].take()
    };
    let expected = preview(json!([{"name": "Beratung", "quantity": 1.5, "price": 1234.56, "taxRate": 7}]), json!(true));
    assert!(expected.to_string().contains("1,981.47"), "{expected}");
    let typed = json!({"name": "Beratung", "quantity": "1,5", "price": "1.234,56", "taxRate": "7 %"});
    for positions in [json!([typed]), json!(json!([typed]).to_string()), json!([typed.to_string()]), typed.clone()] {
        assert_eq!(preview(positions, json!("true")), expected);
    }
    assert!(sevdesk.writes().is_empty());
}

#[test]
fn doubtful_arguments_are_refused_with_the_cause_before_anything_is_sent() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::new(&sevdesk).start();
    for (arguments, cause) in [
        (json!({"minAmount": "1.234"}), "`minAmount`: \"1.234\" is ambiguous"),
        (json!({"maxAmount": "1,234"}), "`maxAmount`: \"1,234\" is ambiguous"),
        (json!({"minAmount": 5, "maxAmount": 4}), "above `maxAmount`"),
        (json!({"minAmount": -5}), "negative"),
        (json!({"from": "06/07/2026"}), "`from`: \"06/07/2026\" is not a day"),
        (json!({"to": "31.06.2026"}), "is not a day"),
        (json!({"from": "2026-07-01", "to": "2026-06-30"}), "is after"),
        (json!({"period": "2026", "to": "2026-06-30"}), "not both"),
        (json!({"period": "2026-Q5"}), "is not a period"),
        (json!({"status": "unpaid"}), "must be one of draft, open"),
        (json!({"contactId": "RE-1042"}), "is not an id"),
        (json!({"customer": "Müller"}), "Unknown parameter `customer`. Known: "),
        (json!({"query": "a\u{200b}b"}), "U+200B"),
    ] {
        server.call("invoices_list", &arguments).error("validation", cause);
    }
    server.call("invoice_get", &json!({})).error("validation", "`id` is required");
    assert!(sevdesk.requests().is_empty());
    server.call("invoice_get", &json!({"id": 1042})).error("not_found", "A document number is not an id");
}
