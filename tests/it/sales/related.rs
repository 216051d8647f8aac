//! Steps that depend on another document: credits and advances.

use serde_json::{Value, json};

use super::desk::{Desk, days_ago};
use crate::guard::samples::with;
use crate::support::Fault;

fn warnings(desk: &mut Desk, tool: &str, arguments: Value) -> String {
    desk.preview(tool, arguments)["warnings"].to_string()
}

crate::on_both_companies! {
    fn a_credited_invoice_is_neither_reminded_of_nor_refunded_in_silence(options) {
        let mut desk = Desk::with(&options);
        let invoice = desk.issue("invoice", 1000, json!({"date": days_ago(60)}));
        let reminder = desk.done("invoice_create_reminder", json!({"invoiceId": invoice["id"]}));
        desk.pay("invoice", &invoice, "190");
        let email =
            json!({"id": reminder["id"], "to": "kasse@kunde.example", "subject": "Mahnung", "text": "Bitte zahlen."});

        let credit = desk.issue("credit_note", 400, json!({"invoiceId": invoice["id"]}));
        assert!(warnings(&mut desk, "invoice_send_email", email.clone()).contains("Credit notes over 476.00"));
        let (all, paid) = (desk.payment(&credit, ""), desk.payment(&credit, "190"));
        assert!(warnings(&mut desk, "credit_note_book_payment", all).contains("more than the 190.00"));
        assert_eq!(warnings(&mut desk, "credit_note_book_payment", paid), "[]");

        desk.issue("credit_note", 600, json!({"invoiceId": invoice["id"]}));
        desk.refused("invoice_send_email", email, "cover all that is open");
    }

    fn a_credit_follows_the_prices_and_rates_of_its_invoice(options) {
        let mut desk = Desk::with(&options);
        let positions = json!([{"name": "Beratung", "price": 1190}, {"name": "Buch", "price": 107, "taxRate": 7}]);
        let invoice = desk.issue("invoice", 0, json!({"prices": "gross", "positions": positions}));
        assert_eq!(desk.draft("credit_note", 119, json!({"invoiceId": invoice["id"]}))["gross"], "119.00");
        let too_much = json!({"invoiceId": invoice["id"], "positions": [{"name": "Buch", "price": 280, "taxRate": 7}]});
        desk.refused("credit_note_create_draft", desk.order_of(0, too_much), "only 107.00 EUR at 7 %");
    }

    fn an_advance_stays_in_step_with_its_order_and_final_invoice(options) {
        let mut desk = Desk::with(&options);
        let order = desk.issue("order", 1000, json!({}));
        let advance =
            desk.done("invoice_create_from_order", json!({"orderId": order["id"], "type": "advance", "percent": 30}));
        let raised = json!({"id": advance["id"], "changePositions": [{"number": 1, "price": 5000}]});
        assert!(warnings(&mut desk, "invoice_update_draft", raised).contains("and the order to 1,190.00"));
        desk.finalize("invoice", &advance);
        let refusal = Fault::reply(422, json!({"error": {"message": "Not supported."}}));
        desk.sevdesk.once(|seen| seen.path.ends_with("/createInvoiceFromOrder"), refusal);
        desk.attempt("invoice_create_from_order", json!({"orderId": order["id"], "type": "final"}))
            .error("validation", "write it in sevDesk, from the order");
        desk.done("invoice_create_from_order", json!({"orderId": order["id"], "type": "final"}));
        desk.refused("invoice_cancel", json!({"id": advance["id"]}), "deducts it");
        let obstacle = if options.contrary { "enshrined" } else { "deducts it" };
        desk.refused("invoice_reset", json!({"id": advance["id"], "to": "draft"}), obstacle);
        desk.refused(
            "credit_note_create_from_invoice",
            json!({"invoiceId": advance["id"]}),
            "no credit note for an advance",
        );
    }

    fn a_fully_credited_invoice_takes_no_further_step(options) {
        for is_derived in [false, true] {
            let mut desk = Desk::with(&options);
            let invoice = desk.issue("invoice", 100, json!({"date": days_ago(60)}));
            let of_invoice = json!({"invoiceId": invoice["id"]});
            let credit = if is_derived {
                desk.done("credit_note_create_from_invoice", of_invoice.clone())
            } else {
                desk.draft("credit_note", 100, of_invoice.clone())
            };
            assert_eq!(
                desk.finalize("credit_note", &credit)["origin"],
                json!({"kind": "invoice", "id": invoice["id"]})
            );
            let again = with(of_invoice.clone(), "allowDuplicate", true);
            desk.refused("credit_note_create_from_invoice", again.clone(), "only 0.00 EUR");
            desk.refused("credit_note_create_draft", desk.order_of(100, again), "only 0.00 EUR");
            desk.refused("invoice_cancel", json!({"id": invoice["id"]}), "refers to it");
            desk.refused("invoice_create_reminder", of_invoice.clone(), "cover all that is open");
            desk.pay("credit_note", &credit, "");
            desk.refused("invoice_create_reminder", of_invoice, "cover all that is open");

            let other = desk.issue("invoice", 100, json!({"date": days_ago(50)}));
            assert_eq!(warnings(&mut desk, "invoice_create_reminder", json!({"invoiceId": other["id"]})), "[]");
        }
    }

    fn an_update_cannot_slip_past_the_checks_of_a_new_draft(options) {
        let mut desk = Desk::with(&options);
        let draft = desk.draft("invoice", 100, json!({"timeToPay": 30, "skontoPercent": 2, "skontoDays": 20}));
        desk.refused("invoice_update_draft", json!({"id": draft["id"], "timeToPay": 7}), "longer than `timeToPay`");
        assert!(
            warnings(&mut desk, "invoice_update_draft", json!({"id": draft["id"], "taxRule": 3}))
                .contains("free of VAT")
        );
    }
}
