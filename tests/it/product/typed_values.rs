//! Days, periods, amounts, units and choices as people type them.

use serde_json::json;

use crate::support::approving_user::ApprovingUser;
use crate::support::json::{ids, list, text};
use crate::support::records::create_invoice;

#[test]
fn each_spelling_of_a_filter_finds_the_one_invoice() {
    let mut user = ApprovingUser::new();
    let id = create_invoice(&user.sevdesk, &json!({"invoiceDate": "01.06.2026"}), &[(100, 19)]);
    create_invoice(&user.sevdesk, &json!({"invoiceDate": "01.07.2026"}), &[(1, 19)]);
    for arguments in [
        json!({"from": "1.6.26", "to": "30. Juni 2026"}),
        json!({"period": "Juni 2026"}),
        json!({"period": "2026Q2"}),
        json!({"minAmount": "12,50 Euro"}),
        json!({"minAmount": "119,– €", "status": "überfällig"}),
        json!({"period": ["Ju\u{ad}ni 2026"], "query": "\u{ad}"}),
    ] {
        assert_eq!(ids(list(&user.server.call("invoices_list", &arguments).ok()["items"])), [text(&id)], "{arguments}");
    }
    user.server.call("changed_since", &json!({"since": "1.6.26 14:30"})).ok();
    for (arguments, cause) in [
        (json!({"minAmount": "12 Euro 50"}), "is not a number"),
        (json!({"status": "Soll"}), "must be one of"),
        (json!({"query": ["a\u{200b}b"]}), "U+200B"),
    ] {
        user.server.call("invoices_list", &arguments).error("validation", cause);
    }
}

#[test]
fn soll_and_ist_name_the_basis() {
    let mut user = ApprovingUser::new();
    create_invoice(&user.sevdesk, &json!({}), &[(100, 19)]);
    let mut summary = |basis| user.server.call("vat_summary", &json!({"period": "2026-06", "basis": basis})).ok();
    let (accrual, cash) = (summary("accrual"), summary("cash"));
    assert_ne!(accrual["lines"], cash["lines"]);
    for (typed, expected) in [("Soll", &accrual), ("Ist-Versteuerung", &cash)] {
        let typed = summary(typed);
        assert_eq!([&typed["basis"], &typed["lines"]], [&expected["basis"], &expected["lines"]]);
    }
}

#[test]
fn a_draft_takes_an_abbreviated_unit_and_drops_soft_hyphens() {
    let mut user = ApprovingUser::new();
    let position = |unit| json!({"name": "Be\u{ad}ra\u{ad}tung", "price": "12,50 Euro", "unit": unit});
    let positions = json!(["psch.", "Stck.", "lfd. m"].map(position)).to_string();
    let draft = user.write("invoice_create_draft", json!({"contactId": user.customer, "positions": positions}));
    for (position, unit) in list(&draft["positions"]).iter().zip(["flat_rate", "piece", "running_metre"]) {
        assert_eq!([&position["name"], &position["price"], &position["unit"]], ["Beratung", "12.50", unit]);
    }
    assert_eq!(draft["net"], "37.50");
}
