//! A week's billing without opening sevDesk.

use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use super::desk::{Desk, days_ago, fact};
use crate::guard::samples::{email, step};
use crate::support::Sevdesk;

/// The amounts are the offer's total, its 30 % advance, the rest, and the rest less 200.
fn from_offer_to_paid(mut desk: Desk, [total, advance, rest, reminded]: [&str; 4]) {
    let offer = desk.draft("order", 1000, json!({"paymentTerms": "30 % bei Auftrag"}));
    assert_eq!([&offer["type"], &offer["gross"]], ["offer", total]);
    desk.refused(
        "order_create_follow_up",
        json!({"id": offer["id"], "type": "confirmation"}),
        "sevdesk_order_finalize",
    );
    desk.refused("order_set_status", json!({"id": offer["id"], "status": "accepted"}), "sevdesk_order_finalize");
    assert_eq!(desk.done("order_send_email", email(&offer["id"]))["status"], "sent");

    let confirmation = desk.done("order_create_follow_up", json!({"id": offer["id"], "type": "confirmation"}));
    assert_eq!(desk.get("order", &offer)["status"], "accepted");
    desk.finalize("order", &confirmation);
    assert_eq!(
        desk.done("order_create_follow_up", json!({"id": confirmation["id"], "type": "delivery_note"}))["type"],
        "delivery_note"
    );

    let from_order = |more: Value| {
        let mut arguments = more;
        arguments["orderId"] = confirmation["id"].clone();
        arguments
    };
    let first = desk.done("invoice_create_from_order", from_order(json!({"type": "advance", "percent": 30})));
    assert_eq!([&first["type"], &first["gross"]], ["advance", advance]);
    desk.refused("invoice_create_from_order", from_order(json!({"type": "final"})), "still a draft");
    desk.done("invoice_update_draft", json!({"id": first["id"], "date": days_ago(40)}));
    desk.finalize("invoice", &first);
    desk.pay("invoice", &first, "");
    desk.refused("invoice_create_from_order", from_order(json!({})), "Use the type final");
    desk.refused(
        "invoice_create_from_order",
        from_order(json!({"type": "partial", "amount": total})),
        "not billed yet",
    );
    desk.refused("invoice_create_from_order", json!({"orderId": offer["id"]}), "bills the same job");

    let last = desk.done("invoice_create_from_order", from_order(json!({"type": "final"})));
    if desk.sevdesk.is_contrary() {
        assert_eq!([&last["type"], &last["gross"], &last["billedByAdvances"]], ["final", total, advance]);
        let preview = desk.preview("invoice_finalize", json!({"id": last["id"]}));
        assert!(fact(&preview, "Total less advances").contains(rest) && preview["warnings"] == json!([]), "{preview}");
    } else {
        assert_eq!([&last["type"], &last["gross"]], ["final", rest]);
    }
    desk.done("invoice_update_draft", json!({"id": last["id"], "date": days_ago(30), "timeToPay": 14}));
    assert_eq!(desk.done("invoice_send_email", email(&last["id"]))["status"], "open");
    assert_eq!(desk.receivables(), rest);

    assert_eq!(desk.pay("invoice", &last, "200")["open"], reminded);
    let drafted = desk.attempt("invoice_create_reminder", json!({"invoiceId": last["id"]})).with_status("done");
    let reminder = &drafted["record"];
    let before_sending = desk.preview("invoice_send_email", email(&reminder["id"]))["warnings"].to_string();
    // The contrary company's reminder ignores payments. The model hears of that at once, and the owner before sending.
    let is_too_high = desk.sevdesk.is_contrary();
    assert_eq!(reminder["reminderTotal"] != reminded, is_too_high);
    assert_eq!(drafted["warnings"].to_string().contains(&format!("not the {reminded} EUR")), is_too_high);
    assert_eq!(before_sending.contains("less than this reminder demands"), is_too_high);
    desk.done("invoice_send_email", email(&reminder["id"]));
    desk.refused("invoice_book_payment", desk.payment(reminder, "1"), "Book it on the invoice");
    assert_eq!(desk.pay("invoice", &last, "")["status"], "paid");
    if desk.sevdesk.is_contrary() {
        desk.refused("invoice_enshrine", json!({"id": last["id"]}), "enshrined already");
    } else {
        assert_eq!(desk.done("invoice_enshrine", json!({"id": last["id"]}))["enshrined"], true);
    }
    assert_eq!(desk.receivables(), "0.00");
    assert_eq!(desk.done("credit_note_create_from_invoice", json!({"invoiceId": last["id"]}))["gross"], rest);
}

crate::on_both_companies! {
    fn an_offer_becomes_money(options) {
        from_offer_to_paid(Desk::with(&options), ["1190.00", "357.00", "833.00", "633.00"]);
    }

    fn a_small_business_bills_the_same_way_without_vat(options) {
        from_offer_to_paid(
            Desk::with(&Options { small_business: true, ..options }),
            ["1000.00", "300.00", "700.00", "500.00"],
        );
    }

    fn eight_customers_are_reminded_with_one_approval(options) {
        let mut desk = Desk::with(&options);
        let customers = desk.server.all("contacts_search", &json!({"category": "customer", "type": "organisation"}));
        let overdue: Vec<Value> = customers[..8]
            .iter()
            .map(|customer| {
                desk.issue("invoice", 100, json!({"contactId": customer["id"], "date": days_ago(60), "timeToPay": 14}))
            })
            .collect();
        let not_due = desk.issue("invoice", 50, json!({}));
        desk.refused("invoice_create_reminder", json!({"invoiceId": not_due["id"]}), "not overdue");
        let questions =
            |desk: &Desk| desk.setup.events().iter().filter(|event| *event == "confirmation_requested").count();
        let asked_before = questions(&desk);

        let drafting: Vec<Value> = overdue
            .iter()
            .map(|invoice| step("invoice_create_reminder", json!({"invoiceId": invoice["id"]})))
            .collect();
        let drafted = desk.attempt("batch", json!({"steps": drafting})).with_status("done");
        let sending: Vec<Value> = drafted["items"]
            .as_array()
            .expect("items")
            .iter()
            .map(|item| step("invoice_send_email", email(&item["record"]["id"])))
            .collect();
        assert_eq!(desk.attempt("batch", json!({"steps": sending})).with_status("done")["succeeded"], 8);
        assert_eq!(questions(&desk), asked_before + 1);
        assert_eq!(desk.sevdesk.writes().iter().filter(|write| write.path.ends_with("/sendViaEmail")).count(), 8);
        desk.refused("invoice_create_reminder", json!({"invoiceId": overdue[0]["id"]}), "duplicate");
    }

    fn a_reminder_warns_of_money_that_may_have_arrived(options) {
        let mut desk = Desk::at(Sevdesk::of(Company::new(&options)));
        let money = desk.server.all("transactions_list", &json!({"status": "unassigned", "direction": "in"})).remove(0);
        let same_amount = json!({"date": days_ago(400), "prices": "gross", "positions": [{"name": "Druck", "price": money["amount"]}], "allowDuplicate": true});
        let (maybe_paid, unpaid) =
            (desk.issue("invoice", 0, same_amount), desk.issue("invoice", 7, json!({"date": days_ago(400)})));
        let mut warnings = |invoice: &Value| {
            desk.preview("invoice_create_reminder", json!({"invoiceId": invoice["id"]}))["warnings"].to_string()
        };
        assert!(warnings(&maybe_paid).contains(money["id"].as_str().expect("an id")));
        assert_eq!(warnings(&unpaid), "[]");
    }

    fn skonto_settles_an_invoice_and_nothing_larger_does(options) {
        let mut desk = Desk::with(&options);
        let short = |desk: &Desk, invoice: &Value, amount, difference: &str| {
            crate::guard::samples::with(desk.payment(invoice, amount), "difference", difference)
        };
        let agreed = desk.issue("invoice", 1000, json!({"skontoPercent": 2, "skontoDays": 7}));
        let preview = desk.preview("invoice_book_payment", short(&desk, &agreed, "", "skonto"));
        assert!(
            preview["action"].to_string().contains("1,166.20")
                && preview["facts"].to_string().contains("23.80")
                && preview["warnings"] == json!([])
        );
        let before = desk.sevdesk.company.fingerprint();
        let booked = desk.attempt("invoice_book_payment", short(&desk, &agreed, "", "skonto"));
        if options.contrary {
            assert_eq!(booked.error("validation", "Skonto")["error"]["outcome"], "not_applied");
            assert_eq!(desk.sevdesk.company.fingerprint(), before);
        } else {
            assert_eq!(booked.with_status("done")["record"]["status"], "paid");
        }
        let sent = desk.sevdesk.writes().pop().expect("a write").body;
        assert_eq!([&sent["type"], &sent["amount"]], ["CB", "1166.20"]);

        let plain = desk.issue("invoice", 100, json!({}));
        assert!(
            desk.preview("invoice_book_payment", short(&desk, &plain, "116", "skonto"))["warnings"]
                .to_string()
                .contains("grants no such")
        );
        desk.refused("invoice_book_payment", short(&desk, &plain, "11.90", "skonto"), "too much");
    }
}
