//! Booking, resetting and locking transactions.

use serde_json::{Value, json};

use super::records::{STATIONER, transaction, voucher};
use crate::guard::samples::{step, with};
use crate::product::raw::list;
use crate::sales::desk::Desk;
use crate::support::Fault;

fn on(kind: &str, id: &Value, amount: &str) -> Value {
    json!({"kind": kind, "id": id, "amount": amount})
}

fn booking(id: &Value, allocations: &[Value]) -> Value {
    json!({"id": id, "allocations": allocations})
}

crate::on_both_companies! {
    fn one_transfer_pays_several_invoices_and_a_reset_opens_them_again(options) {
        let mut desk = Desk::with(&options);
        let [first, second] = [100, 200].map(|net| desk.issue("invoice", net, json!({}))["id"].take());
        let id = transaction(&desk.sevdesk, "300.00", "Müller", "");
        let booked = desk.done(
            "transaction_book",
            booking(&id, &[on("invoice", &first, "119.00"), on("invoice", &second, "181,00")]),
        );
        assert_eq!(
            [&booked["status"], &booked["documents"][0]["status"], &booked["documents"][1]["open"]],
            ["booked", "paid", "57.00"]
        );
        assert_eq!(desk.receivables(), "57.00");

        assert_eq!(desk.done("transaction_reset", json!({"id": id}))["status"], "unassigned");
        assert_eq!(desk.receivables(), "357.00");
    }

    fn nothing_is_overbooked_or_booked_twice(options) {
        let mut desk = Desk::with(&options);
        let [small, large] = [100, 1000].map(|net| desk.issue("invoice", net, json!({}))["id"].take());
        let bill = voucher(&desk.sevdesk, "B-1", "119.00", 100);
        let [id, other] = ["200.00", "119.00"].map(|amount| transaction(&desk.sevdesk, amount, "Müller", ""));
        for (allocations, words) in [
            (vec![on("invoice", &small, "119.01")], "that is open"),
            (vec![on("invoice", &large, "200.01")], "left of the transaction"),
            (vec![on("invoice", &small, "119.00"), on("invoice", &large, "81.01")], "left of the transaction"),
            (vec![on("invoice", &small, "60.00"), on("invoice", &small, "59.00")], "named twice"),
            (vec![on("invoice", &small, "-5.00")], "above zero"),
            (vec![on("voucher", &bill, "119.00")], "needs money paid out"),
            (vec![], "is empty"),
        ] {
            desk.refused("transaction_book", booking(&id, &allocations), words);
        }
        let steps = [&id, &other].map(|id| step("transaction_book", booking(id, &[on("invoice", &small, "119.00")])));
        desk.refused("batch", json!({"steps": steps}), "as step 1 does");

        let first = booking(&id, &[on("invoice", &large, "150.00")]);
        assert_eq!(desk.done("transaction_book", first.clone())["status"], "partly_assigned");
        desk.refused("transaction_book", with(first, "allowDuplicate", true), "50.00 EUR that is left");
        desk.done("transaction_book", booking(&id, &[on("invoice", &small, "50.00")]));
        desk.refused("transaction_book", booking(&id, &[on("invoice", &small, "1.00")]), "booked already");
        desk.refused("transaction_mark_private", json!({"id": id}), "booked on a document");
    }

    fn booking_a_voucher_draft_finalizes_it_and_the_preview_says_so(options) {
        let mut desk = Desk::with(&options);
        let draft = voucher(&desk.sevdesk, "B-1", "119.00", 50);
        let arguments =
            booking(&transaction(&desk.sevdesk, "-119.00", STATIONER, "B-1"), &[on("voucher", &draft, "119.00")]);
        let preview = desk.preview("transaction_book", arguments.clone());
        assert!(preview["action"].to_string().to_lowercase().contains("finalize"), "{preview}");
        assert_eq!(desk.done("transaction_book", arguments)["documents"][0]["status"], "paid");
        assert_eq!(
            desk.sevdesk.writes().pop().expect("a write").body["amount"].to_string().trim_matches('"'),
            "-119.00"
        );
    }

    fn a_booking_that_fails_half_way_names_what_it_changed(options) {
        let mut desk = Desk::with(&options);
        let [first, second] = ["B-1", "B-2"].map(|number| voucher(&desk.sevdesk, number, "119.00", 100));
        let id = transaction(&desk.sevdesk, "-238.00", STATIONER, "");
        let path = format!("/Voucher/{}/bookAmount", second.as_str().expect("an id"));
        desk.sevdesk.once(move |seen| seen.path == path, Fault::Drop);
        let arguments = booking(&id, &[on("voucher", &first, "119.00"), on("voucher", &second, "119.00")]);
        let failed = desk.attempt("transaction_book", arguments).error("network", "Do not repeat");
        let affected: Vec<&Value> = list(&failed["affected"]).iter().map(|record| &record["id"]).collect();
        assert!(affected.contains(&&first) && affected.contains(&&id) && !affected.contains(&&second), "{failed}");
    }

    fn private_can_be_undone_until_it_is_enshrined(options) {
        let mut desk = Desk::with(&options);
        let tax = json!({"id": transaction(&desk.sevdesk, "-900.00", "Finanzamt Musterstadt", "")});
        assert!(desk.preview("transaction_mark_private", tax)["warnings"].to_string().contains("belong in the books"));

        let id = json!({"id": transaction(&desk.sevdesk, "-20.00", "Kino Musterlicht", "")});
        desk.refused("transaction_enshrine", id.clone(), "Book it first");
        assert_eq!(desk.done("transaction_mark_private", id.clone())["status"], "private");
        assert_eq!(desk.done("transaction_reset", id.clone())["status"], "unassigned");
        desk.done("transaction_mark_private", id.clone());
        assert_eq!(desk.done("transaction_enshrine", id.clone())["enshrined"], true);
        desk.refused("transaction_reset", id, "enshrined");
    }
}
