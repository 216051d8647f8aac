//! Whole sequences of billing, from the offer to the payment, with nothing done in sevDesk itself.

use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use crate::support::Sevdesk;
use crate::support::approving_user::ApprovingUser;
use crate::support::arguments::{batch_step, email_arguments};
use crate::support::dates::days_ago;
use crate::support::json::{preview_fact, with};

/// The amounts are the offer's total, its 30 % advance, the rest, and the rest less 200.
fn from_offer_to_paid(mut user: ApprovingUser, [total, advance, rest, reminded]: [&str; 4]) {
    let offer = user.create_draft("order", 1000, json!({"paymentTerms": "30 % bei Auftrag"}));
    assert_eq!([&offer["type"], &offer["gross"]], ["offer", total]);
    user.assert_refused(
        "order_create_follow_up",
        json!({"id": offer["id"], "type": "confirmation"}),
        "sevdesk_order_finalize",
    );
    user.assert_refused("order_set_status", json!({"id": offer["id"], "status": "accepted"}), "sevdesk_order_finalize");
    assert_eq!(user.write("order_send_email", email_arguments(&offer["id"]))["status"], "sent");

    let confirmation = user.write("order_create_follow_up", json!({"id": offer["id"], "type": "confirmation"}));
    assert_eq!(user.get("order", &offer)["status"], "accepted");
    user.finalize("order", &confirmation);
    assert_eq!(
        user.write("order_create_follow_up", json!({"id": confirmation["id"], "type": "delivery_note"}))["type"],
        "delivery_note"
    );

    let from_order = |more: Value| {
        let mut arguments = more;
        arguments["orderId"] = confirmation["id"].clone();
        arguments
    };
    let first = user.write("invoice_create_from_order", from_order(json!({"type": "advance", "percent": 30})));
    assert_eq!([&first["type"], &first["gross"]], ["advance", advance]);
    user.assert_refused("invoice_create_from_order", from_order(json!({"type": "final"})), "still a draft");
    user.write("invoice_update_draft", json!({"id": first["id"], "date": days_ago(40)}));
    user.finalize("invoice", &first);
    user.pay("invoice", &first, "");
    user.assert_refused("invoice_create_from_order", from_order(json!({})), "Use the type final");
    user.assert_refused(
        "invoice_create_from_order",
        from_order(json!({"type": "partial", "amount": total})),
        "not billed yet",
    );
    user.assert_refused("invoice_create_from_order", json!({"orderId": offer["id"]}), "bills the same job");

    let last = user.write("invoice_create_from_order", from_order(json!({"type": "final"})));
    if user.sevdesk.is_contrary() {
        assert_eq!([&last["type"], &last["gross"], &last["billedByAdvances"]], ["final", total, advance]);
        // Work that was done in 2026 needs no e-invoice, so that is no reason for a warning in any later year.
        user.write("invoice_update_draft", json!({"id": last["id"], "deliveryDate": "2026-06-15"}));
        let preview = user.preview("invoice_finalize", json!({"id": last["id"]}));
        assert!(
            preview_fact(&preview, "Total less advances").contains(rest) && preview["warnings"] == json!([]),
            "{preview}"
        );
    } else {
        assert_eq!([&last["type"], &last["gross"]], ["final", rest]);
    }
    user.write("invoice_update_draft", json!({"id": last["id"], "date": days_ago(30), "timeToPay": 14}));
    assert_eq!(user.write("invoice_send_email", email_arguments(&last["id"]))["status"], "open");
    assert_eq!(user.receivables_total(), rest);

    assert_eq!(user.pay("invoice", &last, "200")["open"], reminded);
    let drafted =
        user.call_and_approve("invoice_create_reminder", json!({"invoiceId": last["id"]})).with_status("done");
    let reminder = &drafted["record"];
    let before_sending = user.preview("invoice_send_email", email_arguments(&reminder["id"]))["warnings"].to_string();
    // The contrary company's reminder ignores payments. The model hears of that at once, and the owner before sending.
    let is_too_high = user.sevdesk.is_contrary();
    assert_eq!(reminder["reminderTotal"] != reminded, is_too_high);
    assert_eq!(drafted["warnings"].to_string().contains(&format!("not the {reminded} EUR")), is_too_high);
    assert_eq!(before_sending.contains("less than this reminder demands"), is_too_high);
    user.write("invoice_send_email", email_arguments(&reminder["id"]));
    user.assert_refused("invoice_book_payment", user.payment_arguments(reminder, "1"), "Book it on the invoice");
    assert_eq!(user.pay("invoice", &last, "")["status"], "paid");
    if user.sevdesk.is_contrary() {
        user.assert_refused("invoice_enshrine", json!({"id": last["id"]}), "enshrined already");
    } else {
        assert_eq!(user.write("invoice_enshrine", json!({"id": last["id"]}))["enshrined"], true);
    }
    assert_eq!(user.receivables_total(), "0.00");
    assert_eq!(user.write("credit_note_create_from_invoice", json!({"invoiceId": last["id"]}))["gross"], rest);
}

crate::on_both_companies! {
    fn an_offer_is_confirmed_billed_and_paid(options) {
        from_offer_to_paid(ApprovingUser::with_options(&options), ["1190.00", "357.00", "833.00", "633.00"]);
    }

    fn billing_works_with_everything_withheld(options) {
        let user = ApprovingUser::with_options(&options).withholding_everything();
        from_offer_to_paid(user, ["1190.00", "357.00", "833.00", "633.00"]);
    }

    fn a_small_business_bills_the_same_way_without_vat(options) {
        from_offer_to_paid(
            ApprovingUser::with_options(&Options { small_business: true, ..options }),
            ["1000.00", "300.00", "700.00", "500.00"],
        );
    }

    fn eight_customers_are_reminded_with_one_approval(options) {
        let mut user = ApprovingUser::with_options(&options);
        let customers = user.server.all("contacts_search", &json!({"category": "customer", "type": "organisation"}));
        let overdue: Vec<Value> = customers[..8]
            .iter()
            .map(|customer| {
                user.issue("invoice", 100, json!({"contactId": customer["id"], "date": days_ago(60), "timeToPay": 14}))
            })
            .collect();
        let not_due = user.issue("invoice", 50, json!({}));
        user.assert_refused("invoice_create_reminder", json!({"invoiceId": not_due["id"]}), "not overdue");
        let questions = |user: &ApprovingUser| {
            user.setup.events().iter().filter(|event| *event == "confirmation_requested").count()
        };
        let asked_before = questions(&user);

        let drafting: Vec<Value> = overdue
            .iter()
            .map(|invoice| batch_step("invoice_create_reminder", json!({"invoiceId": invoice["id"]})))
            .collect();
        let drafted = user.call_and_approve("batch", json!({"steps": drafting})).with_status("done");
        let sending: Vec<Value> = drafted["items"]
            .as_array()
            .expect("items")
            .iter()
            .map(|item| batch_step("invoice_send_email", email_arguments(&item["record"]["id"])))
            .collect();
        assert_eq!(user.call_and_approve("batch", json!({"steps": sending})).with_status("done")["succeeded"], 8);
        assert_eq!(questions(&user), asked_before + 1);
        assert_eq!(user.sevdesk.writes().iter().filter(|write| write.path.ends_with("/sendViaEmail")).count(), 8);
        user.assert_refused("invoice_create_reminder", json!({"invoiceId": overdue[0]["id"]}), "duplicate");
    }

    fn a_reminder_warns_of_money_that_may_have_arrived(options) {
        let mut user = ApprovingUser::on(Sevdesk::serving(Company::new(&options)));
        let money = user.server.all("transactions_list", &json!({"status": "unassigned", "direction": "in"})).remove(0);
        let same_amount = json!({
            "date": days_ago(400), "prices": "gross", "positions": [{"name": "Druck", "price": money["amount"]}],
            "allowDuplicate": true,
        });
        let (maybe_paid, unpaid) =
            (user.issue("invoice", 0, same_amount), user.issue("invoice", 7, json!({"date": days_ago(400)})));
        let mut warnings = |invoice: &Value| {
            user.preview("invoice_create_reminder", json!({"invoiceId": invoice["id"]}))["warnings"].to_string()
        };
        assert!(warnings(&maybe_paid).contains(money["id"].as_str().expect("an id")));
        assert_eq!(warnings(&unpaid), "[]");
    }

    fn skonto_settles_an_invoice_and_nothing_larger_does(options) {
        let mut user = ApprovingUser::with_options(&options);
        let short = |user: &ApprovingUser, invoice: &Value, amount, difference: &str| {
            with(user.payment_arguments(invoice, amount), "difference", difference)
        };
        let agreed = user.issue("invoice", 1000, json!({"skontoPercent": 2, "skontoDays": 7}));
        let preview = user.preview("invoice_book_payment", short(&user, &agreed, "", "skonto"));
        assert!(
            preview["action"].to_string().contains("1,166.20")
                && preview["facts"].to_string().contains("23.80")
                && preview["warnings"] == json!([])
        );
        let before = user.sevdesk.company.fingerprint();
        let booked = user.call_and_approve("invoice_book_payment", short(&user, &agreed, "", "skonto"));
        if options.contrary {
            assert_eq!(booked.error("validation", "Skonto")["error"]["outcome"], "not_applied");
            assert_eq!(user.sevdesk.company.fingerprint(), before);
        } else {
            assert_eq!(booked.with_status("done")["record"]["status"], "paid");
        }
        let sent = user.sevdesk.writes().pop().expect("a write").body;
        assert_eq!([&sent["type"], &sent["amount"]], ["CB", "1166.20"]);

        let plain = user.issue("invoice", 100, json!({}));
        assert!(
            user.preview("invoice_book_payment", short(&user, &plain, "116", "skonto"))["warnings"]
                .to_string()
                .contains("grants no such")
        );
        user.assert_refused("invoice_book_payment", short(&user, &plain, "11.90", "skonto"), "too much");
    }
}
