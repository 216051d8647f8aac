//! A write of several steps that fails part-way names exactly what it had changed.

use serde_json::{Value, json};

use crate::support::approving_user::ApprovingUser;
use crate::support::{Fault, RecordedRequest};

type Step = fn(&RecordedRequest) -> bool;

fn is_reserving_a_number(request: &RecordedRequest) -> bool {
    request.query.contains("useNextNumber=true")
}

fn is_saving(request: &RecordedRequest) -> bool {
    request.path.contains("/save")
}

fn is_deriving(request: &RecordedRequest) -> bool {
    request.path.contains("/create")
}

/// Returns every document with its status, which is all that these writes change.
fn document_statuses(user: &ApprovingUser) -> Vec<(Value, Value)> {
    let rows = ["/Order", "/CreditNote", "/Invoice"].into_iter().flat_map(|path| user.sevdesk.rows(path));
    rows.map(|row| (json!({"objectName": row["objectName"], "id": row["id"]}), row["status"].clone())).collect()
}

crate::on_both_companies! {
    fn each_step_fails_in_turn(options) {
        let faults =
            [(Fault::reply(422, json!({"error": {"message": "No."}})), "not_applied"), (Fault::Drop, "unknown")];
        let (creating, deriving): (&[Step], &[Step]) =
            (&[is_reserving_a_number, is_saving], &[is_deriving, is_reserving_a_number, is_saving]);
        for (tool, steps) in [
            ("order_create_draft", creating),
            ("credit_note_create_draft", creating),
            ("order_create_follow_up", deriving),
            ("credit_note_create_from_invoice", deriving),
        ] {
            for (index, step) in steps.iter().enumerate() {
                for (fault, outcome) in &faults {
                    let mut user = ApprovingUser::with_options(&options);
                    let (offer, invoice) = (user.issue("order", 100, json!({})), user.issue("invoice", 100, json!({})));
                    let arguments = match tool {
                        "order_create_draft" => user.draft_arguments(5, json!({})),
                        "credit_note_create_draft" => user.draft_arguments(5, json!({"invoiceId": invoice["id"]})),
                        "order_create_follow_up" => json!({"id": offer["id"], "type": "confirmation"}),
                        _ => json!({"invoiceId": invoice["id"]}),
                    };
                    user.sevdesk.once(*step, fault.clone());
                    // Somebody else has taken the draft's number, so it must be saved with another.
                    user.sevdesk.once(is_reserving_a_number, Fault::rewrite(|reply| reply["objects"] = json!("NR-77")));
                    let before = document_statuses(&user);
                    let reply = user.call_and_approve(tool, arguments);

                    let mut changed: Vec<String> = document_statuses(&user)
                        .into_iter()
                        .filter(|state| !before.contains(state))
                        .map(|(record, _)| record.to_string())
                        .collect();
                    let mut named: Vec<String> =
                        reply["affected"].as_array().expect("a list").iter().map(Value::to_string).collect();
                    changed.sort();
                    named.sort();
                    // If only the reservation of a number is lost, it is certain that no document was created.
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
        let mut user = ApprovingUser::with_options(&options);
        let offer = user.issue("order", 100, json!({}));
        user.sevdesk.once(is_reserving_a_number, Fault::rewrite(|reply| reply["objects"] = json!("AB-77")));
        let confirmation = user.write("order_create_follow_up", json!({"id": offer["id"], "type": "confirmation"}));
        assert_eq!([&confirmation["number"], &confirmation["gross"]], ["AB-77", "119.00"]);
    }
}
