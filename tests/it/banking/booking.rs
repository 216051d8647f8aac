//! Booking, resetting and locking transactions.

use serde_json::{Value, json};

use crate::support::Fault;
use crate::support::approving_user::ApprovingUser;
use crate::support::arguments::batch_step;
use crate::support::json::{list, with};
use crate::support::sample_records::{STATIONER, create_transaction, stationer_voucher};

fn allocation(kind: &str, id: &Value, amount: &str) -> Value {
    json!({"kind": kind, "id": id, "amount": amount})
}

fn booking_arguments(id: &Value, allocations: &[Value]) -> Value {
    json!({"id": id, "allocations": allocations})
}

crate::on_both_companies! {
    fn one_transfer_pays_several_invoices_and_a_reset_opens_them_again(options) {
        let mut user = ApprovingUser::with_options(&options);
        let [first, second] = [100, 200].map(|net| user.issue("invoice", net, json!({}))["id"].take());
        let id = create_transaction(&user.sevdesk, "300.00", "Müller", "");
        let booked = user.write(
            "transaction_book",
            booking_arguments(
                &id,
                &[allocation("invoice", &first, "119.00"), allocation("invoice", &second, "181,00")],
            ),
        );
        assert_eq!(
            [&booked["status"], &booked["documents"][0]["status"], &booked["documents"][1]["open"]],
            ["booked", "paid", "57.00"]
        );
        assert_eq!(user.receivables_total(), "57.00");

        assert_eq!(user.write("transaction_reset", json!({"id": id}))["status"], "unassigned");
        assert_eq!(user.receivables_total(), "357.00");
    }

    fn nothing_is_overbooked_or_booked_twice(options) {
        let mut user = ApprovingUser::with_options(&options);
        let [small, large] = [100, 1000].map(|net| user.issue("invoice", net, json!({}))["id"].take());
        let bill = stationer_voucher(&user.sevdesk, "B-1", "119.00", 100);
        let [id, other] = ["200.00", "119.00"].map(|amount| create_transaction(&user.sevdesk, amount, "Müller", ""));
        for (allocations, words) in [
            (vec![allocation("invoice", &small, "119.01")], "that is open"),
            (vec![allocation("invoice", &large, "200.01")], "left of the transaction"),
            (
                vec![allocation("invoice", &small, "119.00"), allocation("invoice", &large, "81.01")],
                "left of the transaction",
            ),
            (vec![allocation("invoice", &small, "60.00"), allocation("invoice", &small, "59.00")], "named twice"),
            (vec![allocation("invoice", &small, "-5.00")], "above zero"),
            (vec![allocation("voucher", &bill, "119.00")], "needs money paid out"),
            (vec![], "is empty"),
        ] {
            user.assert_refused("transaction_book", booking_arguments(&id, &allocations), words);
        }
        let steps = [&id, &other].map(|id| {
            batch_step("transaction_book", booking_arguments(id, &[allocation("invoice", &small, "119.00")]))
        });
        user.assert_refused("batch", json!({"steps": steps}), "as step 1 does");

        let first = booking_arguments(&id, &[allocation("invoice", &large, "150.00")]);
        assert_eq!(user.write("transaction_book", first.clone())["status"], "partly_assigned");
        user.assert_refused("transaction_book", with(first, "allowDuplicate", true), "50.00 EUR that is left");
        user.write("transaction_book", booking_arguments(&id, &[allocation("invoice", &small, "50.00")]));
        user.assert_refused(
            "transaction_book",
            booking_arguments(&id, &[allocation("invoice", &small, "1.00")]),
            "booked already",
        );
        user.assert_refused("transaction_mark_private", json!({"id": id}), "booked on a document");
    }

    fn booking_a_voucher_draft_finalizes_it_and_the_preview_says_so(options) {
        let mut user = ApprovingUser::with_options(&options);
        let draft = stationer_voucher(&user.sevdesk, "B-1", "119.00", 50);
        let arguments = booking_arguments(
            &create_transaction(&user.sevdesk, "-119.00", STATIONER, "B-1"),
            &[allocation("voucher", &draft, "119.00")],
        );
        let preview = user.preview("transaction_book", arguments.clone());
        assert!(preview["action"].to_string().to_lowercase().contains("finalize"), "{preview}");
        assert_eq!(user.write("transaction_book", arguments)["documents"][0]["status"], "paid");
        assert_eq!(
            user.sevdesk.writes().pop().expect("a write").body["amount"].to_string().trim_matches('"'),
            "-119.00"
        );
    }

    fn a_booking_that_fails_half_way_names_what_it_changed(options) {
        let mut user = ApprovingUser::with_options(&options);
        let [first, second] = ["B-1", "B-2"].map(|number| stationer_voucher(&user.sevdesk, number, "119.00", 100));
        let id = create_transaction(&user.sevdesk, "-238.00", STATIONER, "");
        let path = format!("/Voucher/{}/bookAmount", second.as_str().expect("an id"));
        user.sevdesk.once(move |request| request.path == path, Fault::Drop);
        let arguments = booking_arguments(
            &id,
            &[allocation("voucher", &first, "119.00"), allocation("voucher", &second, "119.00")],
        );
        let failed = user.call_and_approve("transaction_book", arguments).error("network", "Do not repeat");
        let affected: Vec<&Value> = list(&failed["affected"]).iter().map(|record| &record["id"]).collect();
        assert!(affected.contains(&&first) && affected.contains(&&id) && !affected.contains(&&second), "{failed}");
    }

    fn private_can_be_undone_until_it_is_enshrined(options) {
        let mut user = ApprovingUser::with_options(&options);
        let tax = json!({"id": create_transaction(&user.sevdesk, "-900.00", "Finanzamt Musterstadt", "")});
        assert!(user.preview("transaction_mark_private", tax)["warnings"].to_string().contains("belong in the books"));

        let id = json!({"id": create_transaction(&user.sevdesk, "-20.00", "Kino Musterlicht", "")});
        user.assert_refused("transaction_enshrine", id.clone(), "Book it first");
        assert_eq!(user.write("transaction_mark_private", id.clone())["status"], "private");
        assert_eq!(user.write("transaction_reset", id.clone())["status"], "unassigned");
        user.write("transaction_mark_private", id.clone());
        assert_eq!(user.write("transaction_enshrine", id.clone())["enshrined"], true);
        user.assert_refused("transaction_reset", id, "enshrined");
    }
}
