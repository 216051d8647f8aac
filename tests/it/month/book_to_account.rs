//! `transaction_book_to_account`: one step from a bank line to its paid voucher.

use serde_json::json;

use super::helpers::{account, bank_line, einvoice, findings, postings, text_pdf};
use crate::support::approving_user::ApprovingUser;
use crate::support::arguments::batch_step;
use crate::support::json::{reference, text, with};
use crate::support::records::create_voucher;
use crate::support::rows::statuses;

const TOOL: &str = "transaction_book_to_account";

crate::on_both_companies! {
    fn without_a_file_it_attaches_a_self_made_receipt_and_claims_no_vat(options) {
        let mut user = ApprovingUser::with_options(&options);
        let id = bank_line(&user.sevdesk, 10, "-11.90", "Parkhaus <b>Müller</b> (Süd)", "Kartenzahlung");
        let travel = account(&user.sevdesk, "6673", "4673");
        let arguments = json!({"id": id, "parts": [{"account": travel}], "reason": "Der Automat gab keinen aus."});
        let with_vat = with(arguments.clone(), "parts", json!([{"account": travel, "taxRate": 19}]));
        user.assert_refused(TOOL, with_vat, "no input VAT can be claimed");
        let preview = user.preview(TOOL, arguments.clone()).to_string();
        let expected = ["self-made", travel, "written by Claude", "11.90"];
        assert!(expected.iter().all(|words| preview.contains(words)), "{preview}");

        let voucher = user.write(TOOL, arguments.clone());
        assert_eq!([&voucher["status"], &voucher["transactionStatus"]], ["paid", "booked"]);
        assert_eq!(postings(&mut user, &voucher), [format!("{travel} 11.90 0")]);
        user.assert_refused(TOOL, with(arguments, "allowDuplicate", true), "");
        assert_eq!(findings(&mut user, "self_made_receipt").len(), 1);

        let saved = user.server.call("document_save", &json!({"kind": "voucher", "id": voucher["id"]})).ok();
        let read = user.server.call("receipt_read", &json!({"files": [saved["path"]]})).ok();
        let written = text(&read["items"][0]["text"]);
        for words in ["Eigenbeleg", "Parkhaus <b>Müller</b> (Süd)", "11,90", "Automat", "Claude", "Unterschrift"] {
            assert!(written.contains(words), "{words}: {written}");
        }
    }

    fn a_line_is_split_over_accounts_and_rules(options) {
        let mut user = ApprovingUser::with_options(&options);
        let id = bank_line(&user.sevdesk, 10, "-200.00", "Kaufhaus Beispiel", "Kartenzahlung");
        let [supplies, books, private] =
            [("6815", "4930"), ("6820", "4940"), ("2100", "1800")].map(|(new, old)| account(&user.sevdesk, new, old));
        let parts = json!([
            {"account": supplies, "amount": "119.00", "taxRate": 19},
            {"account": books, "amount": "21.40", "taxRate": 7},
            {"account": private, "taxRate": 0},
        ]);
        let arguments = json!({"id": id, "parts": parts, "file": user.sevdesk.put_file("bon.pdf", text_pdf(&["Bon"]))});
        let batch = json!({"steps": [batch_step(TOOL, arguments)]});
        let result = user.call_and_approve("batch", batch).with_status("done");
        let shown = result["items"][0].to_string();
        assert!([supplies, books, private].iter().all(|number| shown.contains(number)), "{shown}");
        assert_eq!(statuses(&user.sevdesk, "/Voucher"), ["1000"; 2]);
        let profit = user.server.call("profit_and_loss", &json!({"period": "2026-06"})).ok();
        assert_eq!([&profit["expenses"], &profit["vat"]["paid"]], ["120.00", "20.40"]);
        assert_eq!(profit["unassignedOutgoing"]["total"], "0.00");
    }

    fn an_account_outside_the_guidance_needs_a_voucher_that_has_it(options) {
        let mut user = ApprovingUser::with_options(&options);
        let id = bank_line(&user.sevdesk, 10, "-700.00", "Finanzamt Musterstadt", "UMS.ST 05/2026");
        let arguments = json!({"id": id, "parts": [{"account": account(&user.sevdesk, "3820", "1780")}]});
        user.assert_refused(TOOL, arguments.clone(), "");
        let head = json!({"account": 3492, "taxRule": reference("TaxRule", 15), "voucherDate": "10.05.2026"});
        create_voucher(&user.sevdesk, &head, "650.00", 0);
        user.write(TOOL, arguments);
        let profit = user.server.call("profit_and_loss", &json!({"period": "2026-06"})).ok();
        assert_eq!([&profit["expenses"], &profit["euer"]["expenses"]], ["0.00", "700.00"]);
    }
}

#[test]
fn a_bill_in_dollars_is_entered_at_the_euros_that_the_bank_took() {
    let mut user = ApprovingUser::new();
    let id = bank_line(&user.sevdesk, 4, "-109.48", "Prüfwerk Beispiel GmbH", "119,00 USD");
    let file = user.sevdesk.put_file("a.xml", einvoice("PW-1", "Prüfwerk Beispiel GmbH").replace("EUR", "USD"));
    let other = bank_line(&user.sevdesk, 4, "-1050.00", "Prüfwerk Beispiel GmbH", "Kartenzahlung");
    user.assert_refused(TOOL, json!({"id": other, "parts": [{"account": "6837"}], "file": file}), "119.00 USD");
    let voucher = user.write(TOOL, json!({"id": id, "parts": [{"account": "6837"}], "file": file}));
    assert_eq!(
        (postings(&mut user, &voucher), &voucher["status"]),
        (vec!["6837 109.48 19".to_owned()], &json!("paid"))
    );
}

#[test]
fn a_transfer_as_a_cost_is_warned_of_and_a_part_is_not_booked_twice() {
    let mut user = ApprovingUser::new();
    let cash = bank_line(&user.sevdesk, 4, "-200.00", "Musterbank", "Geldautomat");
    let warnings = user.preview(TOOL, json!({"id": cash, "parts": [{"account": "6815"}]}))["warnings"].to_string();
    assert!(warnings.contains("looks like a transfer"), "{warnings}");

    let loan = bank_line(&user.sevdesk, 4, "-540.00", "Musterbank", "Darlehen");
    let interest = json!({"id": loan, "parts": [{"account": "7300", "amount": "74.50"}]});
    user.write(TOOL, interest.clone());
    user.assert_refused(TOOL, with(interest, "reason", "Zinsen"), "booked already");

    let shared = bank_line(&user.sevdesk, 5, "-200.00", "Kaufhaus Beispiel", "Kartenzahlung");
    user.write(TOOL, json!({"id": shared, "parts": [{"account": "6815", "amount": 100}, {"account": "2100"}]}));
    assert!(findings(&mut user, "duplicate").is_empty());
}

#[test]
fn what_does_not_add_up_or_exists_already_is_refused() {
    let mut user = ApprovingUser::new();
    let id = bank_line(&user.sevdesk, 4, "-100.00", "Prüfwerk Beispiel GmbH", "PW-1");
    let with_parts = |parts| json!({"id": id, "parts": parts});
    let file = user.sevdesk.put_file("a.xml", einvoice("PW-1", "Prüfwerk Beispiel GmbH"));
    for (arguments, words) in [
        (with_parts(json!([])), "`parts` is empty"),
        (with_parts(json!([{"account": "6300", "amount": "100.01"}])), "Only 100.00 EUR"),
        (with_parts(json!([{"account": "6300", "amount": "-5"}])), "above zero"),
        (with_parts(json!([{"account": "6300"}, {"account": "6815"}])), "Only one part"),
        (with_parts(json!([{"account": "4400"}])), "make a credit note"),
        (with_parts(json!([{"account": "9999"}])), "books this transaction in sevDesk"),
        (with(with_parts(json!([{"account": "6300"}])), "file", file), "This e-invoice is over 119.00"),
    ] {
        user.assert_refused(TOOL, arguments, words);
    }
    let head = json!({"supplierName": "Prüfwerk Beispiel GmbH", "voucherDate": "20.05.2026"});
    create_voucher(&user.sevdesk, &head, "100.00", 0);
    user.assert_refused(TOOL, with_parts(json!([{"account": "6300"}])), "has this supplier and amount");
}
