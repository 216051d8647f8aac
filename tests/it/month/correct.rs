//! `voucher_correct`: a finished voucher changes, and keeps its payments.

use serde_json::{Value, json};
use sevdesk_mcp::practice::{VatBasis, VatPeriod, VatReturn};

use super::helpers::{account, bank_line, findings, paid_voucher, postings, text_pdf};
use crate::support::approving_user::ApprovingUser;
use crate::support::json::{text, with};
use crate::support::records::{create_voucher, pay};
use crate::support::rows::statuses;

const TOOL: &str = "voucher_correct";

crate::on_both_companies! {
    fn the_account_changes_and_the_payment_stays(options) {
        let mut user = ApprovingUser::with_options(&options);
        let (voucher, line) = paid_voucher(&mut user);
        let (old, new) = (account(&user.sevdesk, "6815", "4930"), account(&user.sevdesk, "6600", "4600"));
        let arguments = json!({"id": voucher["id"], "account": new});
        let preview = user.preview(TOOL, arguments.clone()).to_string();
        assert!([old, new, "Taken back and booked again"].iter().all(|words| preview.contains(words)), "{preview}");
        assert!(!preview.contains("was filed"));

        let corrected = user.write(TOOL, arguments);
        assert_eq!([&corrected["id"], &corrected["status"]], [&voucher["id"], &json!("paid")]);
        assert_eq!(postings(&mut user, &voucher), [format!("{new} 119.00 19")]);
        assert_eq!(user.get("transaction", &json!({"id": line}))["status"], "booked");
        assert!(findings(&mut user, "voucher_without_file").is_empty());
        assert_eq!(statuses(&user.sevdesk, "/Voucher"), ["1000"]);
    }

    fn the_real_receipt_replaces_a_self_made_one_and_brings_its_vat(options) {
        let mut user = ApprovingUser::with_options(&options);
        let id = bank_line(&user.sevdesk, 10, "-119.00", "Papierhaus Beispiel GmbH", "Kartenzahlung");
        let part = json!({"account": account(&user.sevdesk, "6815", "4930")});
        let voucher = user.write("transaction_book_to_account", json!({"id": id, "parts": [part]}));
        let arguments = json!({"id": voucher["id"], "positions": [{"gross": "119.00", "taxRate": 19}]});
        user.assert_refused(TOOL, arguments.clone(), "Give the real one");
        user.assert_refused(TOOL, json!({"id": voucher["id"], "number": "Q-1"}), "marks its receipt as self-made");
        let file = user.sevdesk.put_file("echt.pdf", text_pdf(&["Papier"]));
        user.write(TOOL, with(arguments, "file", file));
        assert!(findings(&mut user, "self_made_receipt").is_empty());
        let vat = user.server.call("vat_summary", &json!({"period": "2026-06", "basis": "accrual"})).ok();
        assert_eq!(vat["inputTax"], "19.00");
    }
}

#[test]
fn it_refuses_where_a_reset_would_do_harm() {
    let mut user = ApprovingUser::new();
    let voucher = |head: Value| create_voucher(&user.sevdesk, &with(head, "voucherDate", "01.06.2026"), "100.00", 19);
    let [enshrined, offline, skonto] = ["A-1", "A-2", "A-3"].map(|number| voucher(json!({"description": number})));
    let dollars = voucher(json!({"currency": "USD", "propertyExchangeRate": 0.9}));
    let draft = voucher(json!({"description": "A-4", "status": 50}));
    user.sevdesk.direct("PUT", &format!("/Voucher/{}/enshrine", text(&enshrined)), &Value::Null);
    pay(&user.sevdesk, "Voucher", &offline, "-119.00", "05.06.2026");
    let allocation = json!({"kind": "voucher", "id": skonto, "amount": "116.62", "difference": "skonto"});
    let line = bank_line(&user.sevdesk, 5, "-116.62", "Beispiel", "A-3");
    user.write("transaction_book", json!({"id": line, "allocations": [allocation]}));
    for (id, words) in [
        (enshrined, "locked"),
        (offline, "offline"),
        (skonto, "Skonto"),
        (dollars, "foreign currency"),
        (draft, "sevdesk_voucher_update_draft"),
    ] {
        user.assert_refused(TOOL, json!({"id": id, "account": "6600"}), words);
    }
    let (paid, _) = paid_voucher(&mut user);
    let smaller = json!({"id": paid["id"], "positions": [{"gross": "100.00", "taxRate": 19}]});
    user.assert_refused(TOOL, smaller, "119.00 EUR was paid");
}

#[test]
fn it_warns_if_the_period_was_filed() {
    let mut user = ApprovingUser::new();
    let (voucher, _) = paid_voucher(&mut user);
    let (period, basis, values) = (VatPeriod::Month(6), VatBasis::Accrual, json!({"83": "-19.00"}));
    let filed = VatReturn { year: 2026, period, basis, test_case: false, corrected: false, values };
    user.sevdesk.company.file_vat_return(&filed);
    user.server = user.setup.start();
    let preview = user.preview(TOOL, json!({"id": voucher["id"], "account": "6600"}));
    assert!(preview["warnings"].to_string().contains("2026-06 was filed"), "{preview}");
}
