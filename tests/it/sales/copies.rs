//! An invoice like an earlier one.

use serde_json::{Value, json};

use crate::on_both_companies;
use crate::support::approving_user::ApprovingUser;
use crate::support::dates::{days_ago, today};
use crate::support::records::cancel_invoice;

const TOOL: &str = "invoice_create_from_invoice";

fn for_january(user: &mut ApprovingUser) -> Value {
    let details = json!({
        "date": "2026-02-02", "deliveryDate": "2026-01-01", "deliveryDateUntil": "2026-01-31", "timeToPay": 30,
        "skontoPercent": 2, "skontoDays": 10, "discountPercent": 10, "header": "Wartung",
        "headText": "Guten Tag,\nwie vereinbart:", "footText": "Vielen Dank.",
        "positions": [
            {"name": "Wartung Januar", "price": 400, "text": "Server & Netz"},
            {"name": "Handbuch", "price": 20, "quantity": 3, "taxRate": 7},
        ],
    });
    user.issue("invoice", 0, details)
}

on_both_companies! {
    fn a_copy_keeps_texts_terms_and_discounts_and_moves_the_period_on(options) {
        let mut user = ApprovingUser::with_options(&options);
        let original = for_january(&mut user);
        let original = user.get("invoice", &original);
        assert!(user.warnings_about(TOOL, json!({"invoiceId": original["id"]})).contains("still names the month"));

        let renamed =
            json!({"invoiceId": original["id"], "changePositions": [{"number": 1, "name": "Wartung Februar"}]});
        assert!(!user.warnings_about(TOOL, renamed.clone()).contains("still names"));
        let copy = user.write(TOOL, renamed);
        for kept in ["contactId", "header", "headText", "footText", "skonto", "taxRule", "address"] {
            assert!(!copy[kept].is_null(), "{kept}");
            let without_days = |mut value: Value| value.get_mut("percent").map(Value::take).unwrap_or(value);
            assert_eq!(without_days(copy[kept].clone()), without_days(original[kept].clone()), "{kept}");
        }
        let fields =
            ["status", "net", "gross", "date", "due", "deliveryDate", "deliveryDateUntil"].map(|key| &copy[key]);
        let (date, due) = (today().to_string(), days_ago(-30));
        assert_eq!(json!(fields), json!(["draft", "414.00", "486.18", date, due, "2026-02-01", "2026-02-28"]));
        assert_eq!(copy["positions"][0]["text"], "Server & Netz");
        assert_eq!(user.get("invoice", &original), original);
    }

    fn a_copy_stays_in_dollars_and_english(options) {
        let mut user = ApprovingUser::with_options(&options);
        user.turn_to("US", json!({"name": "Example Widgets Inc."}));
        let more = json!({"currency": "USD", "language": "en", "taxRule": 17, "date": days_ago(40)});
        let original = user.issue("invoice", 500, more);
        let copy = user.write(TOOL, json!({"invoiceId": original["id"]}));
        let fields = [&copy["foreign"]["currency"], &copy["foreign"]["gross"], &copy["language"], &copy["header"]];
        assert_eq!(json!(fields), json!(["USD", "500.00", "en", "Invoice"]));
    }

    fn a_copy_is_taxed_in_the_state_of_its_original(options) {
        let mut user = ApprovingUser::with_options(&options);
        user.turn_to_consumer_in("FR");
        let to_denmark = json!({"taxRule": 18, "deliveryCountry": "DK", "date": days_ago(40)});
        let original = user.issue("invoice", 100, to_denmark);
        let copy = user.write(TOOL, json!({"invoiceId": original["id"]}));
        assert_eq!((&copy["deliveryCountry"], &copy["tax"]), (&json!("DK"), &json!("25.00")));
    }
}

#[test]
fn a_period_is_not_copied_twice_and_a_cancelled_invoice_keeps_its_own() {
    let mut user = ApprovingUser::new();
    let original = for_january(&mut user);
    user.write(TOOL, json!({"invoiceId": original["id"], "date": "2026-03-02"}));
    let again = user.server.call(TOOL, &json!({"invoiceId": original["id"]}));
    assert!(again.is_error && again.body.to_string().contains("bills 2026-02-01 already"), "{}", again.body);

    let cancellation = cancel_invoice(&user.sevdesk, &original["id"]);
    assert_eq!(user.write(TOOL, json!({"invoiceId": original["id"]}))["deliveryDateUntil"], "2026-01-31");
    user.assert_refused(TOOL, json!({"invoiceId": cancellation}), "only an ordinary invoice");
}

#[test]
fn a_cancelled_invoice_is_replaced_once() {
    let mut user = ApprovingUser::new();
    let original = user.issue("invoice", 100, json!({"date": days_ago(50)}));
    cancel_invoice(&user.sevdesk, &original["id"]);
    user.write(TOOL, json!({"invoiceId": original["id"], "date": days_ago(30)}));
    user.assert_refused(TOOL, json!({"invoiceId": original["id"]}), &format!("bills {} already", days_ago(50)));
}
