//! Payments on documents in a foreign currency. The usual company compares them with a document's euros, and the
//! contrary one with its foreign total. A dollar is 0.92 EUR there, and a pound 1.17 EUR.

use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use super::money_moved::{balance, report};
use crate::banking::bookings_sent::bookings_sent;
use crate::on_both_companies;
use crate::support::approving_user::ApprovingUser;
use crate::support::dates::{days_ago, today};
use crate::support::json::{amount, list, preview_fact, reference, text, with};
use crate::support::records::create_voucher;
use crate::support::rows::{offline_account_id, row_by_id};
use crate::support::sample_records::{CUSTOMER, create_transaction};
use crate::support::{Fault, RecordedRequest, Sevdesk};

const PAY: &str = "invoice_book_payment";
const STAYS_PARTLY_PAID: &str = "stays partly paid in sevDesk";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Via {
    Bank,
    Offline,
}

/// The invoice is over 1,000 units, without VAT.
fn with_invoice(options: &Options, currency: &str) -> (ApprovingUser, Value) {
    let mut user = ApprovingUser::with_options(options);
    let invoice = user.issue("invoice", 1000, json!({"currency": currency, "taxRule": 17}));
    (user, invoice)
}

fn payment(user: &ApprovingUser, via: Via, invoice: &Value, euros: &str) -> Value {
    match via {
        Via::Offline => user.payment_arguments(invoice, euros),
        Via::Bank => {
            let transaction = create_transaction(&user.sevdesk, euros, CUSTOMER, text(&invoice["number"]));
            json!({"id": invoice["id"], "transactionId": transaction})
        }
    }
}

fn at_new_rate(arguments: Value) -> Value {
    with(arguments, "difference", "exchange_rate")
}

fn mentions(value: &Value, words: &str) -> bool {
    value.to_string().contains(words)
}

/// Asserts that nothing is open, and that the result tells the truth about the status.
#[track_caller]
fn assert_covered(done: &Value, stays_partly_paid: bool) {
    assert_eq!(done["record"]["status"], if stays_partly_paid { "partly_paid" } else { "paid" }, "{done}");
    assert_eq!(done["record"]["open"], "0.00", "{done}");
    assert_eq!(mentions(&done["warnings"], STAYS_PARTLY_PAID), stays_partly_paid, "{done}");
    assert_eq!(done["warnings"].to_string().matches("Tell the user").count(), usize::from(stays_partly_paid), "{done}");
}

/// Asserts that the accounts and the profit hold exactly these euros.
#[track_caller]
fn assert_received(user: &mut ApprovingUser, euros: &str, is_certain: bool) {
    assert_eq!(balance(user), euros);
    let profit = user.server.call("profit_and_loss", &json!({"period": today().year().to_string()})).ok();
    assert_eq!([&profit["profit"], &profit["complete"]], [&json!(euros), &json!(is_certain)], "{profit}");
}

fn dollar_bill(sevdesk: &Sevdesk, status: u8) -> Value {
    let head = json!({
        "currency": "USD", "propertyExchangeRate": "0.9", "taxRule": reference("TaxRule", 12), "status": status,
        "voucherDate": days_ago(0), "supplierName": "Example Hosting Inc.",
    });
    json!({"id": create_voucher(sevdesk, &head, "100", 0)})
}

on_both_companies! {
    fn a_dollar_invoice_in_english_goes_from_draft_to_paid(options) {
        let mut user = ApprovingUser::with_options(&options);
        let draft = user.create_draft("invoice", 1000, json!({"currency": "USD", "language": "en", "taxRule": 17}));
        assert_eq!(draft["language"], "en");
        user.assert_refused(PAY, user.payment_arguments(&draft, ""), "Finalize it first");
        let invoice = user.finalize("invoice", &draft);
        assert_eq!([&invoice["foreign"]["gross"], &user.receivables_total()], ["1000.00", "920.00"]);

        let transaction = create_transaction(&user.sevdesk, "931.40", CUSTOMER, text(&invoice["number"]));
        let suggested = user.server.all("reconcile_suggest", &json!({})).remove(0);
        let allocation = json!({"kind": "invoice", "id": invoice["id"], "amount": "931.40"});
        assert_eq!(suggested["allocations"], json!([at_new_rate(allocation)]), "{suggested}");
        let arguments = json!({"id": transaction, "allocations": suggested["allocations"]});
        let done = user.call_and_approve("transaction_book", arguments).with_status("done");

        assert_eq!(mentions(&done["warnings"], STAYS_PARTLY_PAID), options.contrary, "{done}");
        assert_eq!(user.get("invoice", &invoice)["status"], if options.contrary { "partly_paid" } else { "paid" });
        assert_eq!(row_by_id(&user.sevdesk, "CheckAccountTransaction", &transaction)["status"], "400");
        assert_eq!(user.server.call("receivables_aging", &json!({})).ok()["total"], "0.00");
        assert_received(&mut user, "931.40", !options.contrary);
        user.assert_refused("invoice_reset", json!({"id": invoice["id"], "to": "open"}), "foreign currency");
    }

    fn the_euros_of_the_invoice_pay_it_in_full(options) {
        for via in [Via::Bank, Via::Offline] {
            let (mut user, invoice) = with_invoice(&options, "USD");
            let arguments = payment(&user, via, &invoice, "920.00");
            let preview = user.preview(PAY, arguments.clone());
            let open = preview_fact(&preview, "Open before");
            assert_eq!(open, "920.00\u{a0}€ (1,000.00\u{a0}USD at the document's rate)");
            assert!(mentions(&preview, "stays partly paid") && mentions(&preview, "cannot be taken back"), "{preview}");

            assert_covered(&user.call_and_approve(PAY, arguments).with_status("done"), options.contrary);
            assert_eq!(bookings_sent(&user.sevdesk), ["Invoice N 920.00"]);
            assert_eq!(user.receivables_total(), "0.00");
            assert_received(&mut user, "920.00", true);
            let words = if options.contrary { "close it in sevDesk" } else { "Nothing is open" };
            user.assert_refused(PAY, user.payment_arguments(&invoice, "80"), words);
        }
    }

    fn a_part_and_then_the_rest(options) {
        for via in [Via::Bank, Via::Offline] {
            let (mut user, invoice) = with_invoice(&options, "USD");
            let part = user.write(PAY, payment(&user, via, &invoice, "400.00"));
            assert_eq!([&part["status"], &part["open"]], ["partly_paid", "520.00"]);
            assert_received(&mut user, "400.00", false);

            let rest = payment(&user, via, &invoice, "520.00");
            assert!(mentions(&user.preview(PAY, rest.clone()), "earlier payments are taken as 400.00"));
            assert_covered(&user.call_and_approve(PAY, rest).with_status("done"), options.contrary);
            assert_received(&mut user, "920.00", true);
        }
    }

    fn a_gain_counts_with_all_its_euros_even_near_the_dollar_total(options) {
        for (via, euros) in
            [(Via::Bank, "940.00"), (Via::Offline, "940.00"), (Via::Bank, "985.00"), (Via::Offline, "1010.00")]
        {
            let (mut user, invoice) = with_invoice(&options, "USD");
            let arguments = at_new_rate(payment(&user, via, &invoice, euros));
            let stays_partly_paid = options.contrary && euros != "1010.00";
            assert_covered(&user.call_and_approve(PAY, arguments).with_status("done"), stays_partly_paid);
            assert_eq!(bookings_sent(&user.sevdesk), [format!("Invoice N {euros}")]);
            assert_received(&mut user, euros, !stays_partly_paid);
        }
    }

    fn a_loss_is_written_off_or_left_to_the_user(options) {
        for (via, currency, euros) in
            [(Via::Bank, "USD", "901.60"), (Via::Offline, "USD", "900.00"), (Via::Bank, "GBP", "1060.00")]
        {
            let (mut user, invoice) = with_invoice(&options, currency);
            let arguments = at_new_rate(payment(&user, via, &invoice, euros));
            let preview = user.preview(PAY, arguments.clone());
            assert!(mentions(&preview, "Written off as exchange rate") && !mentions(&preview, "Skonto"), "{preview}");
            let before = user.sevdesk.company.fingerprint();
            let reply = user.call_and_approve(PAY, arguments);
            assert_eq!(bookings_sent(&user.sevdesk), [format!("Invoice O {euros}")]);
            if options.contrary {
                assert_eq!(reply["error"]["outcome"], "not_applied");
                reply.error("validation", "as an exchange rate difference");
                assert_eq!(user.sevdesk.company.fingerprint(), before);
            } else {
                assert_covered(&reply.with_status("done"), false);
                assert_eq!(user.receivables_total(), "0.00");
                assert_received(&mut user, euros, true);
            }
        }
    }

    fn a_part_that_reaches_the_pound_total_may_close_the_invoice(options) {
        let (mut user, invoice) = with_invoice(&options, "GBP");
        let arguments = user.payment_arguments(&invoice, "1050");
        assert!(mentions(&user.preview(PAY, arguments.clone()), "although a part is unpaid"));
        let done = user.call_and_approve(PAY, arguments).with_status("done");
        assert_eq!(done["record"]["status"], if options.contrary { "paid" } else { "partly_paid" });
        assert_eq!(mentions(&done["warnings"], "although 120.00 EUR of it is unpaid"), options.contrary, "{done}");
        assert_received(&mut user, "1050.00", options.contrary);
    }

    fn a_bill_and_a_draft_of_one_are_paid(options) {
        for status in [100, 50] {
            let mut user = ApprovingUser::with_options(&options);
            let bill = dollar_bill(&user.sevdesk, status);
            let transaction = create_transaction(&user.sevdesk, "-91.50", "Example Hosting Inc.", "Kartenzahlung");
            let suggested = user.server.all("reconcile_suggest", &json!({})).remove(0);
            assert_eq!(suggested["confidence"], "low");
            assert_eq!(suggested["allocations"][0]["difference"], "exchange_rate");
            let arguments = at_new_rate(json!({"id": bill["id"], "transactionId": transaction}));
            let done = user.call_and_approve("voucher_book_payment", arguments).with_status("done");
            assert_covered(&done, options.contrary);
            assert_eq!([&done["record"]["gross"], &done["record"]["foreign"]["gross"]], ["90.00", "100.00"]);
            assert_received(&mut user, "-91.50", !options.contrary);
        }
    }

    fn a_credit_note_is_refunded(options) {
        for (euros, difference) in [("920.00", Value::Null), ("930.00", json!("exchange_rate"))] {
            let (mut user, invoice) = with_invoice(&options, "USD");
            user.call_and_approve(PAY, user.payment_arguments(&invoice, "")).with_status("done");
            let draft = user.write("credit_note_create_from_invoice", json!({"invoiceId": invoice["id"]}));
            let note = user.finalize("credit_note", &draft);
            let refund = user.payment_arguments(&note, euros);
            user.assert_refused("credit_note_book_payment", with(refund.clone(), "difference", "skonto"), "difference");
            let is_plain = difference.is_null();
            let done = user.call_and_approve("credit_note_book_payment", with(refund, "difference", difference));
            assert_covered(&done.with_status("done"), options.contrary);
            assert_received(&mut user, if is_plain { "0.00" } else { "-10.00" }, is_plain || !options.contrary);
        }
    }

    fn a_lost_reply_is_read_back(options) {
        let (mut user, invoice) = with_invoice(&options, "USD");
        user.sevdesk.once(RecordedRequest::is_write, Fault::Drop.after_applying());
        let done = user.call_and_approve(PAY, at_new_rate(user.payment_arguments(&invoice, "940"))).with_status("done");
        assert_covered(&done, options.contrary);
        assert_eq!(balance(&mut user), "940.00");
    }

    fn the_month_plan_books_an_exact_payment_and_asks_about_another_rate(options) {
        for (euros, place) in [("920.00", "steps"), ("905.00", "questions")] {
            let (mut user, invoice) = with_invoice(&options, "USD");
            payment(&user, Via::Bank, &invoice, euros);
            let plan = user.server.call("month_plan", &json!({"period": today().strftime("%Y-%m").to_string()})).ok();
            assert!(mentions(&plan[place], "sevdesk_transaction_book"), "{plan}");
            assert_eq!(mentions(&plan[place], "exchange_rate"), place == "questions", "{plan}");
        }
    }

    fn the_practice_companys_own_dollar_invoice_can_be_paid(options) {
        let mut user = ApprovingUser::on(Sevdesk::serving(Company::new(&options)));
        let open = user.server.all("invoices_list", &json!({"status": "open"}));
        let invoice = open.iter().find(|invoice| invoice["foreign"]["currency"] == "USD").expect("a dollar invoice");
        let before = amount(&balance(&mut user));
        let arguments = json!({"id": invoice["id"], "checkAccountId": offline_account_id(&user.sevdesk)});
        assert_covered(&user.call_and_approve(PAY, arguments).with_status("done"), options.contrary);
        assert_eq!(amount(&balance(&mut user)) - before, amount(&invoice["open"]));
    }
}

#[test]
fn dollars_given_as_euros_and_impossible_rates_are_refused() {
    let (mut user, invoice) = with_invoice(&Options::today(), "USD");
    user.assert_refused(PAY, user.payment_arguments(&invoice, "1000"), "the euros that moved, not USD");
    for (euros, words) in [("1000", "total in USD"), ("700", "20 %"), ("1200", "20 %"), ("", "leave `difference` out")]
    {
        user.assert_refused(PAY, at_new_rate(user.payment_arguments(&invoice, euros)), words);
    }
    let in_euros = user.issue("invoice", 100, json!({}));
    user.assert_refused(PAY, at_new_rate(user.payment_arguments(&in_euros, "120")), "no exchange rate");
}

#[test]
fn only_a_small_unexplained_difference_is_proposed_as_a_rate() {
    for (euros, remark, is_rate) in
        [("901.60", "", true), ("1010.00", "", true), ("900.00", "Teilzahlung", false), ("800.00", "", false)]
    {
        let (mut user, invoice) = with_invoice(&Options::today(), "USD");
        create_transaction(&user.sevdesk, euros, CUSTOMER, &format!("{} {remark}", text(&invoice["number"])));
        let suggested = user.server.all("reconcile_suggest", &json!({})).remove(0);
        let allocation = &list(&suggested["allocations"])[0];
        assert_eq!(allocation["amount"], euros);
        assert_eq!(allocation["difference"], json!(is_rate.then_some("exchange_rate")), "{suggested}");
    }
}

#[test]
fn a_gain_leaves_the_reverse_charge_on_a_bill_as_it_was_billed() {
    let mut user = ApprovingUser::new();
    let bill = dollar_bill(&user.sevdesk, 100);
    user.write("voucher_book_payment", at_new_rate(user.payment_arguments(&bill, "97")));
    let lines = report(&mut user, "vat_summary", json!({"basis": "cash"}))["lines"].take();
    assert_eq!([&lines["84"]["base"], &lines["84"]["tax"], &lines["67"]["tax"]], ["90.00", "17.10", "17.10"]);
    assert_received(&mut user, "-97.00", true);
}

#[test]
fn an_exchange_gain_is_not_left_on_the_transaction_by_default() {
    let (mut user, invoice) = with_invoice(&Options::today(), "USD");
    let transaction = create_transaction(&user.sevdesk, "939.34", CUSTOMER, "Thank you");
    user.assert_refused(PAY, json!({"id": invoice["id"], "transactionId": transaction}), "19.34 EUR more");
    user.write(PAY, json!({"id": invoice["id"], "transactionId": transaction, "amount": "920"}));
}
