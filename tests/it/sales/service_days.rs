//! Service days that sevDesk would refuse are refused or corrected before anything is sent or reserved.

use serde_json::json;

use crate::support::approving_user::ApprovingUser;
use crate::support::dates::days_ago;

crate::on_both_companies! {
    fn only_an_advance_bills_a_service_that_has_not_begun(options) {
        let mut user = ApprovingUser::with_options(&options);
        let tomorrow = days_ago(-1);
        user.assert_refused(
            "invoice_create_draft",
            user.draft_arguments(100, json!({"deliveryDate": tomorrow})),
            "only on an advance",
        );
        let running =
            user.create_draft("invoice", 100, json!({"deliveryDate": days_ago(5), "deliveryDateUntil": tomorrow}));
        user.assert_refused(
            "invoice_update_draft",
            json!({"id": running["id"], "deliveryDate": tomorrow}),
            "only on an advance",
        );
        user.assert_refused(
            "invoice_update_draft",
            json!({"id": running["id"], "date": days_ago(6)}),
            "only on an advance",
        );

        let plain = user.create_draft("invoice", 200, json!({}));
        let earlier = json!({"id": plain["id"], "date": days_ago(6)});
        assert!(user.preview("invoice_update_draft", earlier.clone())["facts"].to_string().contains("service dates"));
        assert_eq!(user.write("invoice_update_draft", earlier)["deliveryDate"], days_ago(6));

        let order = user.issue("order", 1000, json!({}));
        let advance =
            user.write("invoice_create_from_order", json!({"orderId": order["id"], "type": "advance", "percent": 30}));
        let ahead = user.write("invoice_update_draft", json!({"id": advance["id"], "deliveryDate": tomorrow}));
        assert_eq!(ahead["deliveryDate"], tomorrow);
    }

    fn a_credit_note_has_a_period_exactly_if_its_invoice_has(options) {
        let mut user = ApprovingUser::with_options(&options);
        let period = json!({"deliveryDate": days_ago(20), "deliveryDateUntil": days_ago(10)});
        let (of_one_day, of_period) = (user.issue("invoice", 100, json!({})), user.issue("invoice", 200, period));

        let with_period = json!({"invoiceId": of_one_day["id"], "deliveryDateUntil": days_ago(0)});
        user.assert_refused("credit_note_create_draft", user.draft_arguments(10, with_period), "no service period");
        let credit = user.create_draft("credit_note", 10, json!({"invoiceId": of_one_day["id"]}));
        let with_period = json!({"id": credit["id"], "deliveryDateUntil": days_ago(0)});
        user.assert_refused("credit_note_update_draft", with_period, "no service period");

        let credit = user.create_draft("credit_note", 20, json!({"invoiceId": of_period["id"]}));
        assert_eq!(
            [&credit["deliveryDate"], &credit["deliveryDateUntil"]],
            [&json!(days_ago(20)), &json!(days_ago(10))]
        );
        for change in [
            json!({"id": credit["id"], "deliveryDateUntil": days_ago(11)}),
            json!({"id": credit["id"], "clear": ["deliveryDateUntil"]}),
        ] {
            user.assert_refused("credit_note_update_draft", change, "that is not earlier");
        }
        user.write("credit_note_delete_draft", json!({"id": credit["id"]}));
        let whole = user.write("credit_note_create_from_invoice", json!({"invoiceId": of_period["id"]}));
        assert_eq!(user.finalize("credit_note", &whole)["deliveryDateUntil"], days_ago(10));
    }

    fn a_final_invoice_is_not_dated_before_its_advances(options) {
        let mut user = ApprovingUser::with_options(&options);
        let advance_on = |user: &mut ApprovingUser, net, day: String| {
            let order = user.issue("order", net, json!({}));
            let advance = user
                .write("invoice_create_from_order", json!({"orderId": order["id"], "type": "advance", "percent": 30}));
            user.write("invoice_update_draft", json!({"id": advance["id"], "date": day}));
            user.finalize("invoice", &advance);
            json!({"orderId": order["id"], "type": "final"})
        };
        let too_early = advance_on(&mut user, 1000, days_ago(-1));
        user.assert_refused("invoice_create_from_order", too_early, "before its advances");

        let in_time = advance_on(&mut user, 2000, days_ago(5));
        let last = user.write("invoice_create_from_order", in_time);
        user.assert_refused(
            "invoice_update_draft",
            json!({"id": last["id"], "date": days_ago(6)}),
            "before its advances",
        );
        user.write("invoice_update_draft", json!({"id": last["id"], "date": days_ago(5)}));
    }
}
