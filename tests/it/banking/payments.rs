//! Booking payments: sevDesk accepts much that is wrong, so we check first.

use serde_json::json;
use sevdesk_mcp::practice::Company;

use crate::support::arguments::payment_arguments;
use crate::support::json::with;
use crate::support::rows::id_where;
use crate::support::sample_records::{sample_draft, sample_open_invoice};
use crate::support::{Setup, Sevdesk};

crate::on_both_companies! {
    fn partial_payments_add_up_and_nothing_is_overbooked(options) {
        let sevdesk = Sevdesk::serving(Company::empty(&options));
        let mut server = Setup::unattended(&sevdesk).start();
        let id = sample_open_invoice(&sevdesk);
        let online = id_where(&sevdesk, "/CheckAccount", "type", "online");
        for (arguments, cause) in [
            (payment_arguments(&sevdesk, &id, "119.01"), "more than the 119.00"),
            (payment_arguments(&sevdesk, &id, "-5"), "above zero"),
            (payment_arguments(&sevdesk, &id, "0.005"), "decimals"),
            (payment_arguments(&sevdesk, &sample_draft(&sevdesk), "1"), "sevdesk_invoice_finalize"),
            (with(payment_arguments(&sevdesk, &id, "1"), "checkAccountId", online), "`transactionId` is needed"),
            (with(payment_arguments(&sevdesk, &id, "1"), "date", "2199-01-01"), "future"),
        ] {
            server.call("invoice_book_payment", &arguments).error("validation", cause);
        }
        assert!(sevdesk.writes().is_empty());

        for (amount, status, open) in [("19", "partly_paid", "100.00"), ("", "paid", "0.00")] {
            let record = server
                .call("invoice_book_payment", &payment_arguments(&sevdesk, &id, amount))
                .with_status("done")["record"]
                .take();
            assert_eq!([&record["status"], &record["open"]], [status, open]);
        }
        server
            .call("invoice_book_payment", &payment_arguments(&sevdesk, &id, "1"))
            .error("validation", "Nothing is open");
        assert!(
            sevdesk
                .rows("/CheckAccountTransactionLog")
                .iter()
                .all(|entry| entry["bookingDate"].as_str().is_some_and(|day| day.starts_with("2026-06-30")))
        );
    }

    fn a_bank_transaction_is_shared_out_and_never_exceeded(options) {
        let sevdesk = Sevdesk::serving(Company::new(&options));
        let mut server = Setup::unattended(&sevdesk).start();
        let mut transaction = |filter| server.all("transactions_list", &filter).remove(0);
        let incoming = transaction(json!({"status": "unassigned", "direction": "in", "minAmount": 120}));
        let outgoing = transaction(json!({"status": "unassigned", "direction": "out"}));
        let booked =
            transaction(json!({"status": "booked", "direction": "in", "checkAccountId": incoming["checkAccountId"]}));
        let id = sample_open_invoice(&sevdesk);
        server
            .call("invoice_book_payment", &json!({"id": id, "transactionId": outgoing["id"]}))
            .error("validation", "needs money received");
        server
            .call("invoice_book_payment", &json!({"id": id, "transactionId": booked["id"]}))
            .error("validation", "booked already");

        let done = server
            .call("invoice_book_payment", &json!({"id": id, "transactionId": incoming["id"]}))
            .with_status("done");
        assert!(done["record"]["status"] == "paid" && done["affected"][1]["id"] == incoming["id"]);
        let after = server.call("transaction_get", &json!({"id": incoming["id"]})).ok();
        assert_eq!([&after["status"], &after["payments"][0]["amount"]], ["partly_assigned", "119.00"]);
    }
}
