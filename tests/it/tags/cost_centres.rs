//! The argument `costCentre` of the tools that write a document's head.

use serde_json::{Value, json};

use super::helpers::cost_centre;
use crate::support::Fault;
use crate::support::approving_user::ApprovingUser;
use crate::support::arguments::voucher_arguments;
use crate::support::einvoices::UBL;
use crate::support::json::{merged, preview_fact, with};
use crate::support::rows::row_by_id;
use crate::support::sample_records::create_transaction;

/// Makes the write, and asserts that its preview, its result and sevDesk's row all have this cost centre.
#[track_caller]
fn write_with_centre(user: &mut ApprovingUser, model: &str, tool: &str, arguments: Value, label: &str) -> Value {
    let (number, name) = label.split_once(' ').expect("a number and a name");
    assert_eq!(preview_fact(&user.preview(tool, arguments.clone()), "Cost centre"), label);
    let (record, centre) = (user.write(tool, arguments), cost_centre(&user.sevdesk, name));
    assert_eq!(record["costCentre"], json!({"id": centre["id"], "name": name, "number": number}));
    assert_eq!(row_by_id(&user.sevdesk, model, &record["id"])["costCentre"], centre);
    record
}

fn account(user: &ApprovingUser, skr04: &'static str, skr03: &'static str) -> &'static str {
    if user.sevdesk.is_contrary() { skr03 } else { skr04 }
}

crate::on_both_companies! {
    fn a_sales_draft_gets_keeps_changes_and_loses_it(options) {
        let mut user = ApprovingUser::with_options(&options);
        for (kind, model, more) in
            [("invoice", "Invoice", json!({})), ("credit_note", "CreditNote", json!({"type": "commission"}))]
        {
            let (create, update) = (format!("{kind}_create_draft"), format!("{kind}_update_draft"));
            let arguments = user.draft_arguments(100, with(more, "costCentre", "web"));
            let id = write_with_centre(&mut user, model, &create, arguments, "100 Web")["id"].take();
            write_with_centre(&mut user, model, &update, json!({"id": id, "header": "Neu"}), "100 Web");
            user.assert_refused(&update, json!({"id": id, "costCentre": "100"}), "like this already");
            let draft = write_with_centre(&mut user, model, &update, json!({"id": id, "costCentre": 200}), "200 Druck");
            assert_eq!(user.get(kind, &draft)["costCentre"], draft["costCentre"]);

            let cleared = user.write(&update, json!({"id": id, "clear": ["costCentre"]}));
            assert!(cleared["costCentre"].is_null() && row_by_id(&user.sevdesk, model, &id)["costCentre"].is_null());
            user.finalize(kind, &draft);
            user.assert_refused(&update, json!({"id": id, "costCentre": "Web"}), "set that in sevDesk");
        }
    }

    fn a_voucher_draft_gets_keeps_and_changes_it(options) {
        let mut user = ApprovingUser::with_options(&options);
        let more = json!({"costCentre": "Druck", "account": account(&user, "6815", "4930")});
        let arguments = merged(voucher_arguments("A-1", "119.00"), &more);
        let id = write_with_centre(&mut user, "Voucher", "voucher_create_draft", arguments, "200 Druck")["id"].take();
        for (tool, arguments, label) in [
            ("voucher_update_draft", json!({"id": id, "number": "A-2"}), "200 Druck"),
            ("voucher_update_draft", json!({"id": id, "costCentre": "100 Web"}), "100 Web"),
            ("voucher_finalize", json!({"id": id}), "100 Web"),
        ] {
            write_with_centre(&mut user, "Voucher", tool, arguments, label);
        }
        user.write("voucher_enshrine", json!({"id": id}));
        user.assert_refused("voucher_correct", json!({"id": id, "costCentre": "Druck"}), "sevdesk_document_tag");
    }

    fn a_booked_bank_line_gets_it_and_a_correction_keeps_it(options) {
        let mut user = ApprovingUser::with_options(&options);
        let line = create_transaction(&user.sevdesk, "-59.00", "Papierhaus Beispiel GmbH", "Kartenzahlung");
        let booking = json!({"id": line, "parts": [{"account": account(&user, "6815", "4930")}], "costCentre": "Web"});
        let booked = write_with_centre(&mut user, "Voucher", "transaction_book_to_account", booking, "100 Web");
        let id = &booked["id"];
        user.write("document_tag", json!({"kind": "voucher", "id": id, "add": ["Messe"]}));
        for (arguments, label) in [
            (json!({"id": id, "account": account(&user, "6600", "4600")}), "100 Web"),
            (json!({"id": id, "costCentre": "Druck"}), "200 Druck"),
        ] {
            let corrected = write_with_centre(&mut user, "Voucher", "voucher_correct", arguments, label);
            assert_eq!([&corrected["status"], &corrected["paid"]], ["paid", "59.00"]);
            assert_eq!(user.get("voucher", &corrected)["tags"], json!(["Messe"]));
        }
    }

    fn an_unknown_or_ambiguous_one_gets_the_choices(options) {
        let mut user = ApprovingUser::with_options(&options);
        let second = json!({"objectName": "CostCentre", "name": "Druck", "number": "210"});
        let second = user.sevdesk.direct("POST", "/CostCentre", &second)["id"].take();
        for (typed, words) in [
            ("Dru", "The account has these cost centres: \"100 Web\", \"200 Druck\", \"210 Druck\"."),
            ("druck", "\"druck\" fits these cost centres: \"200 Druck\" (id "),
        ] {
            user.assert_refused("invoice_create_draft", user.draft_arguments(100, json!({"costCentre": typed})), words);
            let voucher = with(voucher_arguments("A-1", "119.00"), "costCentre", typed);
            user.assert_refused("voucher_create_draft", voucher, words);
            user.assert_refused("invoices_list", json!({"costCentre": typed}), words);
        }
        assert_eq!(user.create_draft("invoice", 100, json!({"costCentre": "210"}))["costCentre"]["id"], second);
    }
}

#[test]
fn an_imported_einvoice_gets_it() {
    let mut user = ApprovingUser::new();
    let arguments = json!({"file": user.sevdesk.put_file("rechnung.xml", UBL), "costCentre": "Web"});
    write_with_centre(&mut user, "Voucher", "voucher_import_einvoice", arguments, "100 Web");
}

#[test]
fn no_tool_for_orders_offers_it() {
    let mut user = ApprovingUser::new();
    let mut for_orders = user.server.tools();
    for_orders.retain(|tool| tool["name"].to_string().contains("sevdesk_order"));
    assert!(for_orders.len() > 3 && !json!(for_orders).to_string().contains("costCentre"));
    let arguments = user.draft_arguments(100, json!({"costCentre": "Web"}));
    user.assert_refused("order_create_draft", arguments, "Unknown parameter `costCentre`");
}

#[test]
fn the_read_back_warns_if_sevdesk_drops_it() {
    let mut user = ApprovingUser::new();
    let dropped = Fault::rewrite(|reply| reply["objects"][0]["costCentre"] = Value::Null);
    user.sevdesk.on(move |request| {
        let is_one_document = ["/Invoice/", "/Voucher/"].iter().any(|start| request.path.starts_with(start));
        (is_one_document && !request.is_write()).then(|| dropped.clone())
    });
    for (tool, arguments) in [
        ("invoice_create_draft", user.draft_arguments(100, json!({}))),
        ("voucher_create_draft", voucher_arguments("A-1", "119.00")),
    ] {
        let done = user.server.call(tool, &with(arguments, "costCentre", "Web")).with_status("done");
        assert!(done["warnings"].to_string().contains("for: cost centre. Tell the user."), "{done}");
    }
}
