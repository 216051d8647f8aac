//! Steps that depend on another document: credits and advances.

use serde_json::{Value, json};

use crate::support::Fault;
use crate::support::approving_user::ApprovingUser;
use crate::support::dates::days_ago;
use crate::support::json::with;

fn warnings(user: &mut ApprovingUser, tool: &str, arguments: Value) -> String {
    user.preview(tool, arguments)["warnings"].to_string()
}

crate::on_both_companies! {
    fn a_credited_invoice_is_neither_reminded_of_nor_refunded_in_silence(options) {
        let mut user = ApprovingUser::with_options(&options);
        let invoice = user.issue("invoice", 1000, json!({"date": days_ago(60)}));
        let reminder = user.write("invoice_create_reminder", json!({"invoiceId": invoice["id"]}));
        user.pay("invoice", &invoice, "190");
        let email =
            json!({"id": reminder["id"], "to": "kasse@kunde.example", "subject": "Mahnung", "text": "Bitte zahlen."});

        let credit = user.issue("credit_note", 400, json!({"invoiceId": invoice["id"]}));
        assert!(warnings(&mut user, "invoice_send_email", email.clone()).contains("Credit notes over 476.00"));
        let (all, paid) = (user.payment_arguments(&credit, ""), user.payment_arguments(&credit, "190"));
        assert!(warnings(&mut user, "credit_note_book_payment", all).contains("more than the 190.00"));
        assert_eq!(warnings(&mut user, "credit_note_book_payment", paid), "[]");

        user.issue("credit_note", 600, json!({"invoiceId": invoice["id"]}));
        user.assert_refused("invoice_send_email", email, "cover all that is open");
    }

    fn a_credit_follows_the_prices_and_rates_of_its_invoice(options) {
        let mut user = ApprovingUser::with_options(&options);
        let positions = json!([{"name": "Beratung", "price": 1190}, {"name": "Buch", "price": 107, "taxRate": 7}]);
        let invoice = user.issue("invoice", 0, json!({"prices": "gross", "positions": positions}));
        assert_eq!(user.create_draft("credit_note", 119, json!({"invoiceId": invoice["id"]}))["gross"], "119.00");
        let too_much = json!({"invoiceId": invoice["id"], "positions": [{"name": "Buch", "price": 280, "taxRate": 7}]});
        user.assert_refused("credit_note_create_draft", user.draft_arguments(0, too_much), "only 107.00 EUR at 7 %");
    }

    fn an_advance_stays_in_step_with_its_order_and_final_invoice(options) {
        let mut user = ApprovingUser::with_options(&options);
        let order = user.issue("order", 1000, json!({}));
        let advance =
            user.write("invoice_create_from_order", json!({"orderId": order["id"], "type": "advance", "percent": 30}));
        let raised = json!({"id": advance["id"], "changePositions": [{"number": 1, "price": 5000}]});
        assert!(warnings(&mut user, "invoice_update_draft", raised).contains("and the order to 1,190.00"));
        user.finalize("invoice", &advance);
        let refusal = Fault::reply(422, json!({"error": {"message": "Not supported."}}));
        user.sevdesk.once(|request| request.path.ends_with("/createInvoiceFromOrder"), refusal);
        user.call_and_approve("invoice_create_from_order", json!({"orderId": order["id"], "type": "final"}))
            .error("validation", "write it in sevDesk, from the order");
        user.write("invoice_create_from_order", json!({"orderId": order["id"], "type": "final"}));
        user.assert_refused("invoice_cancel", json!({"id": advance["id"]}), "deducts it");
        let obstacle = if options.contrary { "enshrined" } else { "deducts it" };
        user.assert_refused("invoice_reset", json!({"id": advance["id"], "to": "draft"}), obstacle);
        user.assert_refused(
            "credit_note_create_from_invoice",
            json!({"invoiceId": advance["id"]}),
            "no credit note for an advance",
        );
    }

    fn a_fully_credited_invoice_takes_no_further_step(options) {
        for is_derived in [false, true] {
            let mut user = ApprovingUser::with_options(&options);
            let invoice = user.issue("invoice", 100, json!({"date": days_ago(60)}));
            let of_invoice = json!({"invoiceId": invoice["id"]});
            let credit = if is_derived {
                user.write("credit_note_create_from_invoice", of_invoice.clone())
            } else {
                user.create_draft("credit_note", 100, of_invoice.clone())
            };
            assert_eq!(
                user.finalize("credit_note", &credit)["origin"],
                json!({"kind": "invoice", "id": invoice["id"]})
            );
            let again = with(of_invoice.clone(), "allowDuplicate", true);
            user.assert_refused("credit_note_create_from_invoice", again.clone(), "only 0.00 EUR");
            user.assert_refused("credit_note_create_draft", user.draft_arguments(100, again), "only 0.00 EUR");
            user.assert_refused("invoice_cancel", json!({"id": invoice["id"]}), "refers to it");
            user.assert_refused("invoice_create_reminder", of_invoice.clone(), "cover all that is open");
            user.pay("credit_note", &credit, "");
            user.assert_refused("invoice_create_reminder", of_invoice, "cover all that is open");

            let other = user.issue("invoice", 100, json!({"date": days_ago(50)}));
            assert_eq!(warnings(&mut user, "invoice_create_reminder", json!({"invoiceId": other["id"]})), "[]");
        }
    }

    fn an_update_cannot_slip_past_the_checks_of_a_new_draft(options) {
        let mut user = ApprovingUser::with_options(&options);
        let draft = user.create_draft("invoice", 100, json!({"timeToPay": 30, "skontoPercent": 2, "skontoDays": 20}));
        user.assert_refused(
            "invoice_update_draft",
            json!({"id": draft["id"], "timeToPay": 7}),
            "longer than `timeToPay`",
        );
        assert!(
            warnings(&mut user, "invoice_update_draft", json!({"id": draft["id"], "taxRule": 3}))
                .contains("free of VAT")
        );
    }
}
