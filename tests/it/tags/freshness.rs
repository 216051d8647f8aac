//! Answers about tags are never stale, and say so when they are not complete.

use serde_json::{Value, json};

use super::helpers::{TOOL, change, put_tag, voucher_with_tags};
use crate::support::approving_user::ApprovingUser;
use crate::support::json::{list, reference, text};
use crate::support::sample_records::stationer_voucher;
use crate::support::{Fault, Server, Setup, Sevdesk};

/// The net sum by the filter and by the group, and the number of listed vouchers.
fn cost_of_fair(server: &mut Server) -> Value {
    let filtered = server.call("records_summarize", &json!({"of": "expenses", "tag": "Messe"})).ok();
    let grouped = server.call("records_summarize", &json!({"of": "expenses", "groupBy": "tag"})).ok();
    let group = list(&grouped["groups"]).iter().find(|group| group["name"] == "Messe").expect("the group");
    assert!(filtered["complete"] == true && grouped["complete"] == true);
    json!([filtered["net"], group["net"], server.all("vouchers_list", &json!({"tag": "Messe"})).len()])
}

fn edit_relations(sevdesk: &Sevdesk, edit: fn(&mut Value)) {
    sevdesk.clear_faults();
    sevdesk.on(move |request| (request.path == "/TagRelation").then(|| Fault::rewrite(edit)));
}

crate::on_both_companies! {
    fn a_colleagues_tags_show_at_once(options) {
        let ApprovingUser { sevdesk, mut server, .. } = ApprovingUser::with_options(&options);
        // A list of this length is checked by its time stamps, and not read again.
        let ids = [(); 210].map(|()| voucher_with_tags(&sevdesk, &[]));
        let first = put_tag(&sevdesk, "Voucher", &ids[0], "Messe");
        assert_eq!(cost_of_fair(&mut server), json!(["100.00", "100.00", 1]));
        for id in &ids[1..3] {
            put_tag(&sevdesk, "Voucher", id, "Messe");
        }
        assert_eq!(cost_of_fair(&mut server), json!(["300.00", "300.00", 3]));
        sevdesk.direct("DELETE", &format!("/TagRelation/{}", text(&first["id"])), &Value::Null);
        assert_eq!(cost_of_fair(&mut server), json!(["200.00", "200.00", 2]));

        let draft = stationer_voucher(&sevdesk, "E-1", "119.00", 50);
        put_tag(&sevdesk, "Voucher", &draft, "Messe");
        assert_eq!(cost_of_fair(&mut server), json!(["200.00", "200.00", 3]));
        sevdesk.direct("DELETE", &format!("/Voucher/{}", text(&draft)), &Value::Null);
        assert_eq!(cost_of_fair(&mut server), json!(["200.00", "200.00", 2]));
    }

    fn our_own_tags_show_before_the_next_check_is_due(options) {
        let ApprovingUser { sevdesk, setup, .. } = ApprovingUser::with_options(&options);
        let mut server = setup.set("RECHECK_MS", 5000).start();
        let (_, id) = (voucher_with_tags(&sevdesk, &["Messe"]), voucher_with_tags(&sevdesk, &[]));
        assert_eq!(cost_of_fair(&mut server), json!(["100.00", "100.00", 1]));
        server.call(TOOL, &change(&id, &["Messe"], &[])).with_status("done");
        assert_eq!(cost_of_fair(&mut server), json!(["200.00", "200.00", 2]));
    }
}

#[test]
fn relations_that_are_missing_or_unreadable_make_a_result_incomplete() {
    let sevdesk = Sevdesk::empty();
    let (id, _) = (voucher_with_tags(&sevdesk, &["Messe"]), voucher_with_tags(&sevdesk, &["Messe"]));
    let mut server = Setup::unattended(&sevdesk).start();
    let edits: [fn(&mut Value); 2] = [
        |reply| drop(reply["objects"].as_array_mut().map(Vec::pop)),
        |reply| reply["objects"][0]["object"] = Value::Null,
    ];
    for edit in edits {
        edit_relations(&sevdesk, edit);
        for (tool, arguments) in [
            ("vouchers_list", json!({"tag": "Messe"})),
            ("records_summarize", json!({"of": "expenses", "tag": "Messe"})),
            ("records_summarize", json!({"of": "expenses", "groupBy": "tag"})),
            ("postings_list", json!({"period": "2026", "tag": "Messe"})),
            ("profit_and_loss", json!({"period": "2026", "tag": "Messe"})),
            ("profit_and_loss", json!({"period": "2026", "groupBy": "tag"})),
        ] {
            let result = server.call(tool, &arguments).ok();
            assert!(result["complete"] == false && text(&result["notes"][0]).contains("TagRelation"), "{result}");
        }
        let voucher = server.call("voucher_get", &json!({"id": id})).ok();
        assert!(voucher["tags"].is_null() && voucher["tagsAreUnknown"].is_string(), "{voucher}");
        assert!(server.call(TOOL, &change(&id, &["Neu"], &[])).is_error && sevdesk.writes().is_empty());
    }
}

#[test]
fn a_relation_counts_only_for_its_own_tag_and_its_own_kind_of_record() {
    let sevdesk = Sevdesk::empty();
    let (fair, other) = (voucher_with_tags(&sevdesk, &["Messe"]), voucher_with_tags(&sevdesk, &["Reisen"]));
    // sevDesk ignores the filters here, and a contact and an invoice have the id of the other voucher.
    let mut relations = sevdesk.rows("/TagRelation");
    for (id, model) in [("1", "Contact"), ("2", "Invoice")] {
        relations.push(json!({"id": id, "tag": relations[0]["tag"], "object": reference(model, other.clone())}));
    }
    let all = Fault::reply(200, json!({"objects": relations, "total": 4}));
    sevdesk.on(move |request| (request.path == "/TagRelation").then(|| all.clone()));
    let mut server = Setup::new(&sevdesk).start();
    assert_eq!(cost_of_fair(&mut server), json!(["100.00", "100.00", 1]));
    for (id, name) in [(fair, "Messe"), (other, "Reisen")] {
        assert_eq!(server.call("voucher_get", &json!({"id": id})).ok()["tags"], json!([name]));
    }
}
