//! A write of several steps that fails part-way names exactly what it had changed.

use serde_json::{Value, json};

use super::desk::Desk;
use crate::support::{Fault, Seen};

type Step = fn(&Seen) -> bool;

fn reserves(seen: &Seen) -> bool {
    seen.query.contains("useNextNumber=true")
}

fn saves(seen: &Seen) -> bool {
    seen.path.contains("/save")
}

fn derives(seen: &Seen) -> bool {
    seen.path.contains("/create")
}

/// Every document with its status, which is all that these writes change.
fn documents(desk: &Desk) -> Vec<(Value, Value)> {
    let rows = ["/Order", "/CreditNote", "/Invoice"].into_iter().flat_map(|path| desk.sevdesk.rows(path));
    rows.map(|row| (json!({"objectName": row["objectName"], "id": row["id"]}), row["status"].clone())).collect()
}

crate::on_both_companies! {
    fn each_step_fails_in_turn(options) {
        let faults =
            [(Fault::reply(422, json!({"error": {"message": "No."}})), "not_applied"), (Fault::Drop, "unknown")];
        let (creating, deriving): (&[Step], &[Step]) = (&[reserves, saves], &[derives, reserves, saves]);
        for (tool, steps) in [
            ("order_create_draft", creating),
            ("credit_note_create_draft", creating),
            ("order_create_follow_up", deriving),
            ("credit_note_create_from_invoice", deriving),
        ] {
            for (index, step) in steps.iter().enumerate() {
                for (fault, outcome) in &faults {
                    let mut desk = Desk::with(&options);
                    let (offer, invoice) = (desk.issue("order", 100, json!({})), desk.issue("invoice", 100, json!({})));
                    let arguments = match tool {
                        "order_create_draft" => desk.order_of(5, json!({})),
                        "credit_note_create_draft" => desk.order_of(5, json!({"invoiceId": invoice["id"]})),
                        "order_create_follow_up" => json!({"id": offer["id"], "type": "confirmation"}),
                        _ => json!({"invoiceId": invoice["id"]}),
                    };
                    desk.sevdesk.once(*step, fault.clone());
                    // Somebody else has taken the draft's number, so it must be saved with another.
                    desk.sevdesk.once(reserves, Fault::rewrite(|reply| reply["objects"] = json!("NR-77")));
                    let before = documents(&desk);
                    let reply = desk.attempt(tool, arguments);

                    let mut changed: Vec<String> = documents(&desk)
                        .into_iter()
                        .filter(|state| !before.contains(state))
                        .map(|(record, _)| record.to_string())
                        .collect();
                    let mut named: Vec<String> =
                        reply["affected"].as_array().expect("a list").iter().map(Value::to_string).collect();
                    changed.sort();
                    named.sort();
                    // A lost reservation is known to have created nothing.
                    let outcome = match *outcome {
                        _ if index == 0 && steps.len() == 2 => "not_applied",
                        "not_applied" if !changed.is_empty() => "partly_applied",
                        outcome => outcome,
                    };
                    assert!(
                        reply.is_error && named == changed && reply["error"]["outcome"] == outcome,
                        "{tool}, step {index}: {changed:?} {}",
                        reply.body
                    );
                    assert_eq!(changed.is_empty(), index == 0 || steps.len() == 2);
                }
            }
        }
    }

    fn a_derived_draft_whose_number_was_taken_gets_the_reserved_one(options) {
        let mut desk = Desk::with(&options);
        let offer = desk.issue("order", 100, json!({}));
        desk.sevdesk.once(reserves, Fault::rewrite(|reply| reply["objects"] = json!("AB-77")));
        let confirmation = desk.done("order_create_follow_up", json!({"id": offer["id"], "type": "confirmation"}));
        assert_eq!([&confirmation["number"], &confirmation["gross"]], ["AB-77", "119.00"]);
    }
}
