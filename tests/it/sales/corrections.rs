//! Correcting a wrong invoice, in each state that it can be in.

use serde_json::json;
use sevdesk_mcp::practice::Options;

use crate::support::approving_user::ApprovingUser;

crate::on_both_companies! {
    fn a_draft_is_edited(options) {
        let mut user = ApprovingUser::with_options(&options);
        let draft = user.create_draft("invoice", 100, json!({}));
        user.assert_refused("invoice_cancel", json!({"id": draft["id"]}), "sevdesk_invoice_update_draft");
        user.assert_refused(
            "credit_note_create_from_invoice",
            json!({"invoiceId": draft["id"]}),
            "sevdesk_invoice_update_draft",
        );
        let change = json!({"id": draft["id"], "changePositions": [{"number": 1, "price": 200}]});
        assert!(
            user.preview("invoice_update_draft", change.clone())["warnings"]
                .to_string()
                .contains("use up an invoice number")
        );
        assert_eq!(user.write("invoice_update_draft", change)["gross"], "238.00");
    }

    fn an_open_invoice_is_cancelled(options) {
        let mut user = ApprovingUser::with_options(&Options { locks_on_completion: true, ..options });
        let invoice = user.issue("invoice", 100, json!({}));
        let id = json!({"id": invoice["id"]});
        user.assert_refused(
            "invoice_update_draft",
            json!({"id": invoice["id"], "header": "Neu"}),
            "sevdesk_invoice_cancel",
        );
        user.assert_refused("invoice_delete_draft", id.clone(), "sevdesk_invoice_cancel");
        user.assert_refused("invoice_reset", json!({"id": invoice["id"], "to": "draft"}), "enshrined");

        let cancelled = user.write("invoice_cancel", id.clone());
        assert_eq!([&cancelled["status"], &cancelled["cancellation"]["gross"]], ["cancelled", "-119.00"]);
        user.assert_refused("invoice_cancel", id, "is cancelled");
        user.assert_refused("invoice_reset", json!({"id": invoice["id"], "to": "open"}), "no payments");
        user.issue("invoice", 200, json!({}));
        assert_eq!(user.receivables_total(), "238.00");
    }

    fn a_paid_invoice_is_credited_and_never_beyond_its_total(options) {
        let mut user = ApprovingUser::with_options(&options);
        let invoice = user.issue("invoice", 100, json!({}));
        user.pay("invoice", &invoice, "");
        user.assert_refused("invoice_cancel", json!({"id": invoice["id"]}), "sevdesk_credit_note_create_from_invoice");

        let credit = user.write("credit_note_create_from_invoice", json!({"invoiceId": invoice["id"]}));
        user.assert_refused(
            "credit_note_create_draft",
            user.draft_arguments(1, json!({"invoiceId": invoice["id"]})),
            "only 0.00 EUR",
        );
        user.assert_refused(
            "credit_note_update_draft",
            json!({"id": credit["id"], "changePositions": [{"number": 1, "taxRate": 7}]}),
            "no position at 7 %",
        );
        assert_eq!(
            user.write(
                "credit_note_update_draft",
                json!({"id": credit["id"], "changePositions": [{"number": 1, "price": 60}]})
            )["gross"],
            "71.40"
        );
        let second = user.create_draft("credit_note", 40, json!({"invoiceId": invoice["id"]}));
        assert!(second["number"].is_string() && second["number"] != credit["number"]);
        user.assert_refused("invoice_reset", json!({"id": invoice["id"], "to": "open"}), "refers to it");

        user.finalize("credit_note", &credit);
        assert_eq!(user.pay("credit_note", &credit, "21.40")["open"], "50.00");
        assert_eq!(user.pay("credit_note", &credit, "")["status"], "paid");
        assert_eq!(user.sevdesk.writes().pop().expect("a write").body["amount"], "-50.00");
    }

    fn a_wrong_payment_is_taken_back_step_by_step(options) {
        let mut user = ApprovingUser::with_options(&options);
        let invoice = user.issue("invoice", 100, json!({}));
        user.pay("invoice", &invoice, "19");
        let obstacle = if options.contrary { "enshrined" } else { "taken back first" };
        user.assert_refused("invoice_reset", json!({"id": invoice["id"], "to": "draft"}), obstacle);
        let to_open = json!({"id": invoice["id"], "to": "open"});
        assert!(user.preview("invoice_reset", to_open.clone())["facts"].to_string().contains("19.00"));
        assert_eq!(user.write("invoice_reset", to_open)["open"], "119.00");
        let to_draft = json!({"id": invoice["id"], "to": "draft"});
        if options.contrary {
            return user.assert_refused(
                "invoice_reset",
                to_draft,
                "never be a draft again. Cancel it with sevdesk_invoice_cancel",
            );
        }
        assert_eq!(user.write("invoice_reset", to_draft)["status"], "draft");
        assert!(
            user.preview("invoice_delete_draft", json!({"id": invoice["id"]}))["warnings"].to_string().contains("gap")
        );
    }
}
