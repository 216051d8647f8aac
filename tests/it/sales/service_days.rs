//! Days that sevDesk refuses are refused, or put right, before anything is sent or reserved.

use serde_json::json;

use super::desk::{Desk, days_ago};

crate::on_both_companies! {
    fn only_an_advance_bills_a_service_that_has_not_begun(options) {
        let mut desk = Desk::with(&options);
        let tomorrow = days_ago(-1);
        desk.refused(
            "invoice_create_draft",
            desk.order_of(100, json!({"deliveryDate": tomorrow})),
            "only on an advance",
        );
        let running = desk.draft("invoice", 100, json!({"deliveryDate": days_ago(5), "deliveryDateUntil": tomorrow}));
        desk.refused(
            "invoice_update_draft",
            json!({"id": running["id"], "deliveryDate": tomorrow}),
            "only on an advance",
        );
        desk.refused("invoice_update_draft", json!({"id": running["id"], "date": days_ago(6)}), "only on an advance");

        let plain = desk.draft("invoice", 200, json!({}));
        let earlier = json!({"id": plain["id"], "date": days_ago(6)});
        assert!(desk.preview("invoice_update_draft", earlier.clone())["facts"].to_string().contains("service dates"));
        assert_eq!(desk.done("invoice_update_draft", earlier)["deliveryDate"], days_ago(6));

        let order = desk.issue("order", 1000, json!({}));
        let advance =
            desk.done("invoice_create_from_order", json!({"orderId": order["id"], "type": "advance", "percent": 30}));
        let ahead = desk.done("invoice_update_draft", json!({"id": advance["id"], "deliveryDate": tomorrow}));
        assert_eq!(ahead["deliveryDate"], tomorrow);
    }

    fn a_credit_note_has_a_period_exactly_if_its_invoice_has(options) {
        let mut desk = Desk::with(&options);
        let period = json!({"deliveryDate": days_ago(20), "deliveryDateUntil": days_ago(10)});
        let (of_one_day, of_period) = (desk.issue("invoice", 100, json!({})), desk.issue("invoice", 200, period));

        let with_period = json!({"invoiceId": of_one_day["id"], "deliveryDateUntil": days_ago(0)});
        desk.refused("credit_note_create_draft", desk.order_of(10, with_period), "no service period");
        let credit = desk.draft("credit_note", 10, json!({"invoiceId": of_one_day["id"]}));
        let with_period = json!({"id": credit["id"], "deliveryDateUntil": days_ago(0)});
        desk.refused("credit_note_update_draft", with_period, "no service period");

        let credit = desk.draft("credit_note", 20, json!({"invoiceId": of_period["id"]}));
        assert_eq!(
            [&credit["deliveryDate"], &credit["deliveryDateUntil"]],
            [&json!(days_ago(20)), &json!(days_ago(10))]
        );
        for change in [
            json!({"id": credit["id"], "deliveryDateUntil": days_ago(11)}),
            json!({"id": credit["id"], "clear": ["deliveryDateUntil"]}),
        ] {
            desk.refused("credit_note_update_draft", change, "that is not earlier");
        }
        desk.done("credit_note_delete_draft", json!({"id": credit["id"]}));
        let whole = desk.done("credit_note_create_from_invoice", json!({"invoiceId": of_period["id"]}));
        assert_eq!(desk.finalize("credit_note", &whole)["deliveryDateUntil"], days_ago(10));
    }

    fn a_final_invoice_is_not_dated_before_its_advances(options) {
        let mut desk = Desk::with(&options);
        let advance_on = |desk: &mut Desk, net, day: String| {
            let order = desk.issue("order", net, json!({}));
            let advance = desk
                .done("invoice_create_from_order", json!({"orderId": order["id"], "type": "advance", "percent": 30}));
            desk.done("invoice_update_draft", json!({"id": advance["id"], "date": day}));
            desk.finalize("invoice", &advance);
            json!({"orderId": order["id"], "type": "final"})
        };
        let too_early = advance_on(&mut desk, 1000, days_ago(-1));
        desk.refused("invoice_create_from_order", too_early, "before its advances");

        let in_time = advance_on(&mut desk, 2000, days_ago(5));
        let last = desk.done("invoice_create_from_order", in_time);
        desk.refused("invoice_update_draft", json!({"id": last["id"], "date": days_ago(6)}), "before its advances");
        desk.done("invoice_update_draft", json!({"id": last["id"], "date": days_ago(5)}));
    }
}
