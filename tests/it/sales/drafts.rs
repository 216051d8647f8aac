//! Drafts of every kind, and changing them.

use serde_json::{Value, json};

use crate::support::approving_user::ApprovingUser;
use crate::support::arguments::email_arguments;
use crate::support::dates::days_ago;
use crate::support::json::with;
use crate::support::{Fault, Sevdesk};

fn invoice_with_many_fields(user: &mut ApprovingUser) -> Value {
    let part = user.server.all("parts_list", &json!({"status": "active"})).remove(0);
    let positions = json!([
        {
            "name": "Beratung", "text": "Vor Ort\nund am Telefon", "quantity": "2,5", "unit": "Stunden",
            "price": "95,00", "discountPercent": 10,
        },
        {"name": "Buch", "price": 20, "taxRate": 7},
        {"partId": part["id"], "quantity": 3},
    ]);
    user.create_draft(
        "invoice",
        0,
        json!({
            "positions": positions, "discountPercent": 5, "skontoPercent": 2, "skontoDays": 7, "timeToPay": 30,
            "reference": "Bestellung 7",
            "deliveryDate": days_ago(20), "deliveryDateUntil": days_ago(10), "headText": "Guten Tag,\n\ndanke.",
            "footText": "Bis bald",
        }),
    )
}

/// Returns the top-level keys in which two records differ. The number is left out, because saving again may give an
/// invoice one.
fn differences(before: &Value, after: &Value) -> Vec<String> {
    let keys: std::collections::BTreeSet<&String> =
        [before, after].into_iter().flat_map(|record| record.as_object().expect("a record").keys()).collect();
    keys.into_iter().filter(|key| *key != "number" && before[*key] != after[*key]).cloned().collect()
}

crate::on_both_companies! {
    fn an_update_changes_what_was_named_and_nothing_else(options) {
        let mut user = ApprovingUser::with_options(&options);
        let mut before = invoice_with_many_fields(&mut user);
        for (change, expected) in [
            (json!({"header": "Schlussrechnung"}), &["header"][..]),
            (json!({"date": days_ago(3)}), &["date", "due"]),
            (json!({"timeToPay": 21}), &["due"]),
            (json!({"skontoPercent": 3}), &["skonto"]),
            (json!({"clear": ["footText", "deliveryDateUntil"]}), &["deliveryDateUntil", "footText"]),
            (json!({"discountAmount": "12,50"}), &["discounts", "gross", "net", "tax"]),
            (json!({"changePositions": [{"number": 2, "name": "Handbuch"}]}), &["positions"]),
            (json!({"discountPercent": 0, "skontoPercent": 0}), &["discounts", "gross", "net", "skonto", "tax"]),
        ] {
            let after = user.write("invoice_update_draft", with(change.clone(), "id", before["id"].clone()));
            assert_eq!(differences(&before, &after), expected, "{change}");
            before = after;
        }

        let after = user.write(
            "invoice_update_draft",
            json!({
                "id": before["id"], "removePositions": [2],
                "changePositions": [{"number": 1, "price": 100}, {"name": "Anfahrt", "price": 30}],
            }),
        );
        assert_eq!(differences(&before["positions"][0], &after["positions"][0]), ["gross", "net", "price", "tax"]);
        assert_eq!(
            (differences(&before["positions"][2], &after["positions"][1]).len(), &after["positions"][2]["name"]),
            (0, &json!("Anfahrt"))
        );
        for (change, cause) in [
            (json!({}), "like this already"),
            (json!({"prices": "gross"}), "Give all `positions`"),
            (json!({"removePositions": [4]}), "does not exist"),
            (json!({"removePositions": [1, 2, 3]}), "at least one"),
            (json!({"taxRule": 21}), "allows the rates"),
            (json!({"skontoPercent": 2}), "together"),
        ] {
            user.assert_refused("invoice_update_draft", with(change, "id", after["id"].clone()), cause);
        }
    }

    fn a_text_that_is_not_named_keeps_its_formatting(options) {
        let mut user = ApprovingUser::with_options(&options);
        let draft = user.create_draft("order", 100, json!({"headText": "Fett"}));
        user.write("order_update_draft", json!({"id": draft["id"], "reference": "Anfrage 5"}));
        let sent = user.sevdesk.writes().pop().expect("a write").body;
        assert_eq!(
            sent["order"].as_object().expect("a head").keys().collect::<Vec<_>>(),
            ["id", "objectName", "mapAll", "status", "customerInternalNote"]
        );
        assert!(sent["orderPosSave"].is_null() && sent["orderPosDelete"].is_null());
    }

    fn numbers_are_reserved_when_executing_and_never_shared(options) {
        let mut user = ApprovingUser::with_options(&options);
        let before = user.sevdesk.company.fingerprint();
        user.preview("order_create_draft", user.draft_arguments(100, json!({})));
        assert_eq!(user.sevdesk.company.fingerprint(), before);

        let mut numbers = std::collections::BTreeSet::new();
        for net in [100, 200] {
            let offer = user.issue("order", net, json!({}));
            let derived = user.write("order_create_follow_up", json!({"id": offer["id"], "type": "confirmation"}));
            let direct = user.create_draft("order", net + 1, json!({"type": "confirmation"}));
            let commission = user.create_draft("credit_note", net, json!({"type": "commission"}));
            numbers.extend(
                [offer, derived, direct, commission]
                    .map(|record| record["number"].as_str().expect("a number").to_owned()),
            );
        }
        assert_eq!(numbers.len(), 8);
    }

    fn a_likely_duplicate_is_caught_unless_it_is_meant(options) {
        let mut user = ApprovingUser::with_options(&options);
        let first = user.issue("invoice", 100, json!({"reference": "Bestellung 1"}));
        let similar = user.draft_arguments(100, json!({"header": "Ihre Rechnung", "date": days_ago(2)}));
        user.assert_refused("invoice_create_draft", similar.clone(), first["number"].as_str().expect("a number"));
        user.create_draft("invoice", 100, json!({"reference": "Bestellung 2"}));
        user.create_draft("invoice", 100, json!({"date": days_ago(7)}));
        let meant =
            user.call_and_approve("invoice_create_draft", with(similar, "allowDuplicate", true)).with_status("done");
        assert!(meant["warnings"].to_string().contains("very like this"));
    }
}

#[test]
fn odd_text_survives_unchanged_and_stays_text() {
    let mut user = ApprovingUser::new();
    for (net, text) in
        (1..).zip(["Müller & Söhne <GmbH>", "=1+1", "Danke 🙂❤️", "株式会社 Ελλάδα شركة", "<b>&amp;</b>\"'"])
    {
        let fields = json!({
            "header": text, "reference": text, "headText": format!("{text}\n\n{text}"),
            "positions": [{"name": text, "text": text, "price": net}],
        });
        for kind in ["invoice", "order"] {
            let record = user.create_draft(kind, 0, fields.clone());
            assert_eq!(
                [
                    &record["header"],
                    &record["reference"],
                    &record["positions"][0]["name"],
                    &record["positions"][0]["text"]
                ],
                [text; 4]
            );
            assert_eq!(record["headText"], fields["headText"]);
            let mail = with(with(email_arguments(&record["id"]), "text", format!("{text}\nZeile 2")), "subject", text);
            let (page, reference) = user.server.ask(&format!("{kind}_send_email"), &mail);
            assert!(["<GmbH>", "<b>"].iter().all(|markup| !page.html().contains(markup)));
            page.approve();
            user.server.call("resume", &reference).with_status("done");
            let sent = user.sevdesk.writes().pop().expect("a write").body;
            let html = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            assert_eq!([&sent["subject"], &sent["text"]], [text, &format!("{html}<br>Zeile 2")]);
        }
    }
}

#[test]
fn on_the_old_bookkeeping_system_reads_work_and_drafts_are_refused() {
    let mut user = ApprovingUser::on(Sevdesk::start());
    user.sevdesk.on(|request| {
        request.path.starts_with("/Tools/").then(|| Fault::reply(200, json!({"objects": {"version": "1.0"}})))
    });
    let draft = user.server.all("invoices_list", &json!({"status": "draft"})).remove(0);
    let overdue = user.server.all("invoices_list", &json!({"status": "overdue"})).remove(0);
    user.assert_refused("order_create_draft", user.draft_arguments(100, json!({})), "bookkeeping system 2.0");
    user.assert_refused("invoice_update_draft", json!({"id": draft["id"], "header": "Neu"}), "bookkeeping system 2.0");
    user.assert_refused(
        "credit_note_create_from_invoice",
        json!({"invoiceId": overdue["id"]}),
        "bookkeeping system 2.0",
    );
}
