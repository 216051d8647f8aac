//! "That invoice was wrong, fix it", in each state that it can be in.

use serde_json::json;
use sevdesk_mcp::practice::Options;

use super::desk::Desk;

crate::on_both_companies! {
    fn a_draft_is_edited(options) {
        let mut desk = Desk::with(&options);
        let draft = desk.draft("invoice", 100, json!({}));
        desk.refused("invoice_cancel", json!({"id": draft["id"]}), "sevdesk_invoice_update_draft");
        desk.refused(
            "credit_note_create_from_invoice",
            json!({"invoiceId": draft["id"]}),
            "sevdesk_invoice_update_draft",
        );
        let change = json!({"id": draft["id"], "changePositions": [{"number": 1, "price": 200}]});
        assert!(
            desk.preview("invoice_update_draft", change.clone())["warnings"]
                .to_string()
                .contains("use up an invoice number")
        );
        assert_eq!(desk.done("invoice_update_draft", change)["gross"], "238.00");
    }

    fn an_open_invoice_is_cancelled(options) {
        let mut desk = Desk::with(&Options { locks_on_completion: true, ..options });
        let invoice = desk.issue("invoice", 100, json!({}));
        let id = json!({"id": invoice["id"]});
        desk.refused("invoice_update_draft", json!({"id": invoice["id"], "header": "Neu"}), "sevdesk_invoice_cancel");
        desk.refused("invoice_delete_draft", id.clone(), "sevdesk_invoice_cancel");
        desk.refused("invoice_reset", json!({"id": invoice["id"], "to": "draft"}), "enshrined");

        let cancelled = desk.done("invoice_cancel", id.clone());
        assert_eq!([&cancelled["status"], &cancelled["cancellation"]["gross"]], ["cancelled", "-119.00"]);
        desk.refused("invoice_cancel", id, "is cancelled");
        desk.refused("invoice_reset", json!({"id": invoice["id"], "to": "open"}), "no payments");
        desk.issue("invoice", 200, json!({}));
        assert_eq!(desk.receivables(), "238.00");
    }

    fn a_paid_invoice_is_credited_and_never_beyond_its_total(options) {
        let mut desk = Desk::with(&options);
        let invoice = desk.issue("invoice", 100, json!({}));
        desk.pay("invoice", &invoice, "");
        desk.refused("invoice_cancel", json!({"id": invoice["id"]}), "sevdesk_credit_note_create_from_invoice");

        let credit = desk.done("credit_note_create_from_invoice", json!({"invoiceId": invoice["id"]}));
        desk.refused(
            "credit_note_create_draft",
            desk.order_of(1, json!({"invoiceId": invoice["id"]})),
            "only 0.00 EUR",
        );
        desk.refused(
            "credit_note_update_draft",
            json!({"id": credit["id"], "changePositions": [{"number": 1, "taxRate": 7}]}),
            "no position at 7 %",
        );
        assert_eq!(
            desk.done(
                "credit_note_update_draft",
                json!({"id": credit["id"], "changePositions": [{"number": 1, "price": 60}]})
            )["gross"],
            "71.40"
        );
        let second = desk.draft("credit_note", 40, json!({"invoiceId": invoice["id"]}));
        assert!(second["number"].is_string() && second["number"] != credit["number"]);
        desk.refused("invoice_reset", json!({"id": invoice["id"], "to": "open"}), "refers to it");

        desk.finalize("credit_note", &credit);
        assert_eq!(desk.pay("credit_note", &credit, "21.40")["open"], "50.00");
        assert_eq!(desk.pay("credit_note", &credit, "")["status"], "paid");
        assert_eq!(desk.sevdesk.writes().pop().expect("a write").body["amount"], "-50.00");
    }

    fn a_wrong_payment_is_taken_back_step_by_step(options) {
        let mut desk = Desk::with(&options);
        let invoice = desk.issue("invoice", 100, json!({}));
        desk.pay("invoice", &invoice, "19");
        let obstacle = if options.contrary { "enshrined" } else { "taken back first" };
        desk.refused("invoice_reset", json!({"id": invoice["id"], "to": "draft"}), obstacle);
        let to_open = json!({"id": invoice["id"], "to": "open"});
        assert!(desk.preview("invoice_reset", to_open.clone())["facts"].to_string().contains("19.00"));
        assert_eq!(desk.done("invoice_reset", to_open)["open"], "119.00");
        let to_draft = json!({"id": invoice["id"], "to": "draft"});
        if options.contrary {
            return desk.refused(
                "invoice_reset",
                to_draft,
                "never be a draft again. Cancel it with sevdesk_invoice_cancel",
            );
        }
        assert_eq!(desk.done("invoice_reset", to_draft)["status"], "draft");
        assert!(
            desk.preview("invoice_delete_draft", json!({"id": invoice["id"]}))["warnings"].to_string().contains("gap")
        );
    }
}
