//! `document_tag` when a request fails, a reply gets lost, or a colleague gets in between.

use serde_json::{Value, json};

use super::helpers::{TOOL, change, stored_tags, voucher_with_tags};
use crate::support::approving_user::ApprovingUser;
use crate::support::json::text;
use crate::support::{Fault, Setup, Sevdesk};

fn fail_write(sevdesk: &Sevdesk, index: usize, fault: Fault) {
    let mut writes = 0..;
    sevdesk.on(move |request| (request.is_write() && writes.next() == Some(index)).then(|| fault.clone()));
}

fn refusal() -> Fault {
    Fault::reply(422, json!({"objects": null, "error": {"message": "No", "code": null}}))
}

/// The arguments that the error gives for finishing the write.
fn arguments_to_finish(failed: &Value) -> Value {
    let (_, advice) = text(&failed["error"]["message"]).split_once("sevdesk_document_tag with ").expect("advice");
    serde_json::from_str(advice.trim_end_matches('.')).expect("arguments")
}

crate::on_both_companies! {
    fn a_write_that_stops_half_way_says_how_to_finish(options) {
        // The request that fails and how; then the outcome, and the tags at that point.
        for (index, fault, outcome, meanwhile) in [
            (1, refusal(), "partly_applied", &["Alt", "A"][..]),
            (2, refusal(), "partly_applied", &["Alt", "A", "B"]),
            (0, Fault::Drop.after_applying(), "partly_applied", &["Alt", "A"]),
            (1, Fault::reply(500, "").after_applying(), "partly_applied", &["Alt", "A", "B"]),
            (1, Fault::Drop, "unknown", &["Alt", "A"]),
        ] {
            let mut user = ApprovingUser::with_options(&options);
            let id = voucher_with_tags(&user.sevdesk, &["Alt"]);
            fail_write(&user.sevdesk, index, fault);
            let failed = user.server.call(TOOL, &change(&id, &["A", "B"], &["Alt"]));
            assert!(failed["error"]["outcome"] == outcome && failed["affected"][0]["id"] == id, "{}", *failed);
            assert_eq!(stored_tags(&user.sevdesk, &id), meanwhile);
            assert_eq!(user.sevdesk.writes().len(), index + 1);
            assert_eq!(user.write(TOOL, arguments_to_finish(&failed))["tags"], json!(["A", "B"]));
        }
    }

    fn the_read_back_decides_what_became_of_a_single_request(options) {
        for (fault, outcome) in [
            (refusal(), Some("not_applied")),
            (Fault::Drop, Some("unknown")),
            (Fault::reply(200, json!({"objects": [null]})), Some("unknown")),
            (Fault::Drop.after_applying(), None),
        ] {
            for (add, remove, changed) in [(&["A"][..], &[][..], &["Alt", "A"][..]), (&[], &["Alt"], &[])] {
                let mut user = ApprovingUser::with_options(&options);
                let id = voucher_with_tags(&user.sevdesk, &["Alt"]);
                fail_write(&user.sevdesk, 0, fault.clone());
                let reply = user.server.call(TOOL, &change(&id, add, remove));
                assert_eq!(reply["error"]["outcome"].as_str(), outcome, "{}", *reply);
                assert_eq!(reply["status"] == "done", outcome.is_none());
                assert_eq!(stored_tags(&user.sevdesk, &id), if outcome.is_none() { changed } else { &["Alt"] });
                assert_eq!(user.sevdesk.writes().len(), 1);
            }
        }
    }

    fn an_outcome_is_no_answer_once_a_colleague_has_changed_the_tags(options) {
        let ApprovingUser { sevdesk, setup, .. } = ApprovingUser::with_options(&options);
        let mut server = setup.set("CONFIRM_WRITES", 1).start();
        let arguments = change(&voucher_with_tags(&sevdesk, &[]), &["Messe"], &[]);
        server.ask(TOOL, &arguments).0.carry_out();
        let tag = sevdesk.rows("/Tag")[0]["id"].take();
        sevdesk.direct("DELETE", &format!("/Tag/{}", text(&tag)), &Value::Null);
        server.call(TOOL, &arguments).with_status("approval_pending");
    }
}

#[test]
fn a_use_that_became_the_last_one_is_asked_about_again() {
    let sevdesk = Sevdesk::empty();
    let (id, _) = (voucher_with_tags(&sevdesk, &["Messe"]), voucher_with_tags(&sevdesk, &["Messe"]));
    let mut server = Setup::with_page(&sevdesk).set("CONFIRM_WRITES", 1).start();
    let (page, reference) = server.ask(TOOL, &change(&id, &[], &["Messe"]));
    let other = sevdesk.rows("/TagRelation")[1]["id"].take();
    sevdesk.direct("DELETE", &format!("/TagRelation/{}", text(&other)), &Value::Null);
    page.approve();
    let again = server.call("resume", &reference).with_status("approval_pending");
    assert!(again.to_string().contains("last use") && sevdesk.writes().is_empty(), "{again}");
}
