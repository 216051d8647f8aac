//! Paging through a list tool with `limit` and `offset`.

use serde_json::json;

use crate::support::json::{ids, list, sorted_ids};
use crate::support::rows::rows;
use crate::support::{Fault, Setup, Sevdesk};

#[test]
fn pages_join_up_to_the_whole_list() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::new(&sevdesk).start();
    let all = ids(&server.all("contacts_search", &json!({})));
    let count = all.len();
    assert!(count > 25);
    for (arguments, range, next) in [
        (json!({}), 0..25, Some(25)),
        (json!({"limit": 10, "offset": 10}), 10..20, Some(20)),
        (json!({"limit": 3, "offset": count - 3}), count - 3..count, None),
        (json!({"offset": count + 50}), 0..0, None),
    ] {
        let page = server.call("contacts_search", &arguments).ok();
        assert_eq!(ids(list(&page["items"])), all[range], "{arguments}");
        assert_eq!((&page["total"], page["nextOffset"].as_u64()), (&json!(count), next), "{arguments}");
    }
    for (name, value) in [("limit", 0), ("limit", 101), ("offset", -1)] {
        server
            .call("contacts_search", &json!({name: value}))
            .error("validation", &format!("`{name}` must be a whole number"));
    }
}

#[test]
fn a_page_too_large_for_a_result_ends_early_and_loses_nothing() {
    let sevdesk = Sevdesk::empty();
    sevdesk.on(|_| {
        Some(Fault::rewrite(|reply| {
            reply["objects"].as_array_mut().into_iter().flatten().for_each(|row| row["name"] = "ü".repeat(1500).into());
        }))
    });
    let mut server = Setup::new(&sevdesk).start();
    assert!(server.call("contacts_search", &json!({"limit": 100})).ok()["nextOffset"].is_number());
    assert_eq!(sorted_ids(&server.all("contacts_search", &json!({}))), sorted_ids(&rows(&sevdesk, "/Contact?depth=1")));
}
