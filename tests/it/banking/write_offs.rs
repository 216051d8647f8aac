//! Closing a document with less than is open: Skonto, and fees on money paid out.

use serde_json::json;

use super::bookings_sent::bookings_sent;
use crate::support::approving_user::ApprovingUser;
use crate::support::json::{text, with};
use crate::support::rows::statuses;
use crate::support::sample_records::{CUSTOMER, create_transaction, stationer_voucher};

crate::on_both_companies! {
    fn skonto_closes_the_invoice_or_the_user_is_sent_to_sevdesk_with_nothing_booked(options) {
        let mut user = ApprovingUser::with_options(&options);
        let plain = user.issue("invoice", 100, json!({}));
        let agreed = user.issue("invoice", 1000, json!({"skontoPercent": 2, "skontoDays": 7}));
        let purpose = format!("{} {}", text(&plain["number"]), text(&agreed["number"]));
        let id = create_transaction(&user.sevdesk, "1285.20", CUSTOMER, &purpose);
        let item = user.server.all("reconcile_suggest", &json!({})).remove(0);
        let arguments = json!({"id": id, "allocations": item["allocations"]});
        assert_eq!(user.preview("transaction_book", arguments.clone())["warnings"], json!([]));

        if options.contrary {
            let before = user.sevdesk.company.fingerprint();
            let failed =
                user.call_and_approve("transaction_book", arguments).error("validation", "left to do in sevDesk");
            assert!(
                text(&failed["error"]["message"]).contains("1166.20 EUR, and settle the missing 23.80 EUR as Skonto")
            );
            assert!(failed["error"]["outcome"] == "not_applied" && user.sevdesk.company.fingerprint() == before);
        } else {
            assert_eq!(user.write("transaction_book", arguments)["status"], "booked");
            assert_eq!(bookings_sent(&user.sevdesk), ["Invoice CB 1166.20", "Invoice N 119.00"]);
            assert_eq!(statuses(&user.sevdesk, "/Invoice"), ["1000"; 2]);
        }
    }

    fn fees_on_a_bill_write_the_rest_off_and_make_no_voucher(options) {
        let mut user = ApprovingUser::with_options(&options);
        let bill = json!({"id": stationer_voucher(&user.sevdesk, "B-1", "119.00", 100)});
        let reply = user
            .call_and_approve("voucher_book_payment", with(user.payment_arguments(&bill, "115"), "difference", "fees"));
        assert_eq!(bookings_sent(&user.sevdesk), ["Voucher MTC -115.00"]);
        if options.contrary {
            let failed = reply.error("validation", "settle the missing 4.00 EUR as bank fees");
            assert_eq!(failed["error"]["outcome"], "not_applied");
        } else {
            reply.with_status("done");
        }
        assert_eq!(statuses(&user.sevdesk, "/Voucher"), [if options.contrary { "100" } else { "1000" }]);
    }
}

#[test]
fn the_preview_says_what_the_reports_will_make_of_a_write_off() {
    let mut user = ApprovingUser::new();
    let invoice = user.issue("invoice", 1000, json!({"skontoPercent": 5, "skontoDays": 7}));
    let bill = json!({"id": stationer_voucher(&user.sevdesk, "B-1", "119.00", 100)});
    for (kind, document, amount, difference, words) in [
        ("invoice", &invoice, "1130.50", "skonto", None),
        ("invoice", &invoice, "1166.20", "skonto", None),
        ("invoice", &invoice, "1150.00", "skonto", Some("leave the VAT as it is")),
        ("voucher", &bill, "115.43", "skonto", None),
        ("voucher", &bill, "115.00", "skonto", Some("lower the input VAT")),
        ("voucher", &bill, "115.00", "fees", Some("lower the input VAT")),
        ("voucher", &bill, "115.43", "fees", Some("3.57\u{a0}€ as Skonto and lower")),
    ] {
        let arguments = with(user.payment_arguments(document, amount), "difference", difference);
        let warnings = user.preview(&format!("{kind}_book_payment"), arguments)["warnings"].to_string();
        assert!(words.map_or(warnings == "[]", |words| warnings.contains(words)), "{amount} {difference}: {warnings}");
        assert_eq!(warnings.contains("records no expense"), difference == "fees", "{warnings}");
    }
}
