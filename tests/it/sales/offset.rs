//! Offsetting a credit note against its invoice.

use serde_json::{Value, json};
use sevdesk_mcp::practice::Options;

use super::money_moved::{balance, report};
use crate::banking::bookings_sent::bookings_sent;
use crate::on_both_companies;
use crate::support::approving_user::ApprovingUser;
use crate::support::dates::days_ago;
use crate::support::json::{list, preview_fact, text, with};
use crate::support::records::{create_credit_note, create_invoice, pay};
use crate::support::rows::{id_where, offline_account_id};
use crate::support::sample_records::{CUSTOMER, create_transaction};
use crate::support::{Fault, RecordedRequest, Setup};

const TOOL: &str = "credit_note_offset";

/// Returns an invoice over 1,190 EUR, of which `paid` is paid, and a finished credit note on it.
fn credited(options: &Options, paid: Option<&str>, net_credit: u32) -> (ApprovingUser, Value, Value) {
    let mut user = ApprovingUser::with_options(options);
    let invoice = user.issue("invoice", 1000, json!({}));
    if let Some(paid) = paid {
        user.pay("invoice", &invoice, paid);
    }
    let note = user.issue("credit_note", net_credit, json!({"invoiceId": invoice["id"]}));
    (user, invoice, note)
}

fn id(note: &Value) -> Value {
    json!({"id": note["id"]})
}

fn open_amounts(user: &mut ApprovingUser, note: &Value, invoice: &Value) -> [Value; 2] {
    [user.get("credit_note", note)["open"].take(), user.get("invoice", invoice)["open"].take()]
}

/// Returns the VAT payable on the accrual basis and on the cash basis, the net profit, and the balance.
fn figures(user: &mut ApprovingUser) -> [Value; 4] {
    let [accrual, cash] = ["accrual", "cash"].map(|basis| report(user, "vat_summary", json!({"basis": basis})));
    let profit = report(user, "profit_and_loss", json!({}));
    [accrual["payable"].clone(), cash["payable"].clone(), profit["profit"].clone(), balance(user)]
}

/// Returns the VAT payable for each month from June to September 2026.
fn vat_by_month(user: &mut ApprovingUser, basis: &str) -> [Value; 4] {
    ["2026-06", "2026-07", "2026-08", "2026-09"].map(|period| {
        user.server.call("vat_summary", &json!({"period": period, "basis": basis})).ok()["payable"].take()
    })
}

fn refusal(status: u16) -> Fault {
    Fault::reply(status, json!({"objects": null, "error": {"message": "No.", "code": 7, "responseCode": status}}))
}

fn fail_write(user: &ApprovingUser, place: usize, fault: Fault) {
    let mut writes = 0..;
    user.sevdesk.on(move |request: &RecordedRequest| {
        (request.is_write() && writes.next() == Some(place)).then(|| fault.clone())
    });
}

/// Fails each of the two requests in turn, and then follows the advice.
fn check_fault(options: &Options, fault: &Fault, is_applied: bool, is_refusal: bool) {
    for place in 0..2 {
        let (mut user, invoice, note) = credited(options, Some("900"), 1000);
        fail_write(&user, place, if is_applied { fault.clone().after_applying() } else { fault.clone() });
        let reply = user.call_and_approve(TOOL, id(&note));
        let (applied, context) = (place + usize::from(is_applied), format!("request {place}: {}", reply.body));
        assert_eq!(bookings_sent(&user.sevdesk).len(), place + 2, "{context}");
        assert_eq!(list(&reply["affected"]).len(), applied, "{context}");
        if applied == 2 {
            assert_eq!(reply["status"], "done", "{context}");
        } else {
            let outcome = match (is_refusal || is_applied, applied) {
                (false, _) => "unknown",
                (true, 0) => "not_applied",
                (true, _) => "partly_applied",
            };
            assert_eq!(reply["error"]["outcome"], outcome, "{context}");
            let message = text(&reply["error"]["message"]);
            assert_eq!(message.contains("Done so far: 290.00 EUR"), applied == 1, "{context}");
            if outcome != "not_applied" {
                user.assert_refused(TOOL, id(&note), "duplicate");
            }
            if applied == 0 {
                user.write(TOOL, with(id(&note), "allowDuplicate", true));
            } else {
                let advised = &message[message.find('{').expect("arguments")..=message.rfind('}').expect("arguments")];
                user.write("invoice_book_payment", serde_json::from_str(advised).expect("JSON"));
            }
        }
        assert_eq!(open_amounts(&mut user, &note, &invoice), ["900.00", "0.00"], "{context}");
        assert_eq!(balance(&mut user), "900.00", "{context}");
    }
}

on_both_companies! {
    fn a_smaller_credit_note_is_used_up_and_the_customer_pays_the_rest(options) {
        let (mut user, invoice, note) = credited(&options, None, 200);
        let rest = create_transaction(&user.sevdesk, "952.00", CUSTOMER, text(&invoice["number"]));
        let suggested = user.server.call("reconcile_suggest", &json!({})).ok();
        assert!(suggested.to_string().contains("sevdesk_credit_note_offset"), "{suggested}");
        let preview = user.preview(TOOL, id(&note));
        assert!(preview_fact(&preview, "Entries on the account").contains("the balance stays"), "{preview}");
        assert_eq!(preview["irreversible"], true);

        let done = user.write(TOOL, id(&note));
        assert_eq!([&done["status"], &done["offset"], &done["invoice"]["open"]], ["paid", "238.00", "952.00"]);
        assert_eq!(bookings_sent(&user.sevdesk), ["CreditNote N -238.00", "Invoice N 238.00"]);
        assert_eq!(user.receivables_total(), "952.00");
        assert_eq!(figures(&mut user), ["152.00", "0.00", "0.00", "952.00"]);
        user.assert_refused(TOOL, with(id(&note), "allowDuplicate", true), "Nothing is open");

        let suggested = user.server.all("reconcile_suggest", &json!({})).remove(0);
        assert_eq!(suggested["confidence"], "high");
        user.write("transaction_book", json!({"id": rest, "allocations": suggested["allocations"]}));
        assert_eq!(user.receivables_total(), "0.00");
        assert_eq!(figures(&mut user), ["152.00", "152.00", "800.00", "952.00"]);
    }

    fn a_larger_credit_note_closes_the_invoice_and_its_rest_is_refunded(options) {
        let (mut user, invoice, note) = credited(&options, Some("476"), 1000);
        user.write(TOOL, with(id(&note), "checkAccountId", offline_account_id(&user.sevdesk)));
        assert_eq!(open_amounts(&mut user, &note, &invoice), ["476.00", "0.00"]);
        assert_eq!(user.receivables_total(), "0.00");
        assert_eq!(figures(&mut user), ["76.00", "76.00", "400.00", "476.00"]);

        let refund = user.payment_arguments(&note, "");
        assert!(!user.preview("credit_note_book_payment", refund.clone()).to_string().contains("refunds more"));
        user.write("credit_note_book_payment", refund);
        assert_eq!(figures(&mut user), ["0.00"; 4]);
    }

    fn a_credit_at_one_of_two_rates_leaves_the_other_rate_whole(options) {
        let mut user = ApprovingUser::with_options(&options);
        let at = |price, rate| json!({"name": "Ware", "price": price, "taxRate": rate});
        let invoice = user.issue("invoice", 0, json!({"positions": [at(1000, 19), at(500, 7)]}));
        let note = user.issue("credit_note", 0, json!({"invoiceId": invoice["id"], "positions": [at(500, 7)]}));
        user.write(TOOL, id(&note));
        assert_eq!(figures(&mut user), ["190.00", "0.00", "0.00", "0.00"]);
        user.pay("invoice", &invoice, "");
        assert_eq!(figures(&mut user), ["190.00", "190.00", "1000.00", "1190.00"]);
    }

    fn an_offset_in_a_later_month_is_no_refund_and_moves_no_tax(options) {
        let mut user = ApprovingUser::with_options(&options);
        let invoice = create_invoice(&user.sevdesk, &json!({}), &[(1000, 19), (500, 7)]);
        pay(&user.sevdesk, "Invoice", &invoice, "1035", "10.06.2026");
        let note = create_credit_note(&user.sevdesk, Some(&invoice), "05.07.2026", 1000);
        let before = ["accrual", "cash"].map(|basis| vat_by_month(&mut user, basis));
        user.write(TOOL, json!({"id": note, "date": "2026-08-05"}));
        assert_eq!(["accrual", "cash"].map(|basis| vat_by_month(&mut user, basis)), before);
        let refund = with(user.payment_arguments(&json!({"id": note}), ""), "date", "2026-09-05");
        user.write("credit_note_book_payment", refund);
        // The 690 EUR that were open hold 110.17 EUR VAT at the credit note's rate, and 90 EUR at the invoice's two.
        assert_eq!(vat_by_month(&mut user, "accrual"), ["225.00", "-110.17", "0.00", "-79.83"]);
        assert_eq!(vat_by_month(&mut user, "cash"), ["135.00", "-20.17", "0.00", "-79.83"]);

        let mut user = ApprovingUser::with_options(&options);
        let invoice = create_invoice(&user.sevdesk, &json!({}), &[(1000, 19), (500, 7)]);
        let note = create_credit_note(&user.sevdesk, Some(&invoice), "05.07.2026", 1000);
        user.write(TOOL, json!({"id": note, "date": "2026-08-05"}));
        pay(&user.sevdesk, "Invoice", &invoice, "535", "05.09.2026");
        assert_eq!(vat_by_month(&mut user, "accrual"), ["225.00", "-190.00", "0.00", "0.00"]);
        assert_eq!(vat_by_month(&mut user, "cash"), ["0.00", "0.00", "0.00", "35.00"]);
        for (period, profit) in [("2026-08", "0.00"), ("2026-09", "500.00")] {
            let report = user.server.call("profit_and_loss", &json!({"period": period})).ok();
            assert_eq!([&report["profit"], &report["complete"]], [&json!(profit), &json!(true)], "{report}");
        }
    }

    fn offsetting_what_the_customer_deducted_changes_no_month(options) {
        let mut user = ApprovingUser::with_options(&options);
        let invoice = create_invoice(&user.sevdesk, &json!({}), &[(1000, 19), (1000, 7)]);
        let note = create_credit_note(&user.sevdesk, Some(&invoice), "15.06.2026", 200);
        pay(&user.sevdesk, "Invoice", &invoice, "2022", "20.07.2026");
        assert_eq!(vat_by_month(&mut user, "cash"), ["0.00", "222.00", "0.00", "0.00"]);
        user.write(TOOL, json!({"id": note, "date": "2026-09-04"}));
        assert_eq!(vat_by_month(&mut user, "cash"), ["0.00", "222.00", "0.00", "0.00"]);
        for (period, profit) in [("2026-07", "1800.00"), ("2026-09", "0.00")] {
            assert_eq!(user.server.call("profit_and_loss", &json!({"period": period})).ok()["profit"], profit);
        }
    }

    fn half_of_an_offset_cannot_be_reset(options) {
        let (mut user, _, note) = credited(&options, None, 200);
        user.write(TOOL, id(&note));
        user.assert_refused("credit_note_reset", with(id(&note), "to", "open"), "was offset against its invoice");
        let transactions = user.sevdesk.rows("/CheckAccountTransaction");
        let refund = transactions.iter().find(|row| text(&row["amount"]).starts_with('-')).expect("the refund");
        user.assert_refused("transaction_reset", id(refund), "was offset against its invoice");
    }

    fn a_refusal_at_each_request(options) {
        check_fault(&options, &refusal(422), false, true);
        check_fault(&options, &refusal(200), false, true);
    }

    fn a_500_at_each_request(options) {
        for is_applied in [false, true] {
            check_fault(&options, &refusal(500), is_applied, false);
        }
    }

    fn a_lost_reply_at_each_request(options) {
        for is_applied in [false, true] {
            check_fault(&options, &Fault::Drop, is_applied, false);
        }
    }
}

#[test]
fn a_half_done_offset_is_recognised_without_the_journal() {
    let (mut user, _, note) = credited(&Options::today(), Some("900"), 1000);
    fail_write(&user, 1, refusal(422));
    user.call_and_approve(TOOL, id(&note)).error("validation", "Done so far");
    let mut other = Setup::unattended(&user.sevdesk).start();
    other.call(TOOL, &id(&note)).error("validation", "stopped half-way");
    let preview = user.preview(TOOL, with(id(&note), "allowDuplicate", true));
    assert!(preview["warnings"].to_string().contains("use up the credit note twice"), "{preview}");
}

#[test]
fn what_cannot_be_offset_is_refused_with_the_next_step() {
    let (mut user, invoice, note) = credited(&Options::today(), None, 200);
    let bank = id_where(&user.sevdesk, "/CheckAccount", "type", "online");
    user.assert_refused(TOOL, with(id(&note), "checkAccountId", bank), "offline accounts in euros");
    user.assert_refused(TOOL, with(id(&note), "date", days_ago(1)), "The earliest `date`");
    user.assert_refused(TOOL, with(id(&note), "date", days_ago(-1)), "future");
    let draft = user.create_draft("credit_note", 100, json!({"invoiceId": invoice["id"]}));
    user.assert_refused(TOOL, id(&draft), "sevdesk_credit_note_finalize");
    let commission = user.issue("credit_note", 50, json!({"type": "commission"}));
    user.assert_refused(TOOL, id(&commission), "credits no invoice");

    let dollars = user.issue("invoice", 500, json!({"currency": "USD", "taxRule": 17}));
    let draft = user.write("credit_note_create_from_invoice", json!({"invoiceId": dollars["id"]}));
    let in_dollars = user.finalize("credit_note", &draft);
    user.assert_refused(TOOL, id(&in_dollars), "a payment of 460.00 EUR on a clearing account");

    let archive = Fault::rewrite(|reply| {
        let accounts = reply["objects"].as_array_mut().into_iter().flatten();
        accounts.filter(|account| account["type"] == "offline").for_each(|account| account["status"] = json!("0"));
    });
    user.sevdesk.on(move |request| (request.path == "/CheckAccount").then(|| archive.clone()));
    user.assert_refused(TOOL, id(&note), "add a clearing account");
    user.sevdesk.clear_faults();

    user.pay("invoice", &invoice, "");
    user.assert_refused(TOOL, id(&note), "sevdesk_credit_note_book_payment");
}

#[test]
fn it_needs_the_toolset_of_invoices_too() {
    let (user, _, note) = credited(&Options::today(), None, 200);
    let mut server = Setup::unattended(&user.sevdesk).set("TOOLSETS", "credit-notes").start();
    server.call(TOOL, &id(&note)).error("forbidden", "invoices");
    assert!(bookings_sent(&user.sevdesk).is_empty());
}

#[test]
fn skonto_may_be_taken_on_what_an_offset_leaves() {
    let (mut user, invoice, note) = credited(&Options::today(), None, 200);
    user.write(TOOL, id(&note));
    let payment = with(user.payment_arguments(&invoice, "932.96"), "difference", "skonto");
    assert!(!user.warnings_about("invoice_book_payment", payment.clone()).contains("will not count"));
    user.write("invoice_book_payment", payment);
    assert_eq!(figures(&mut user), ["148.96", "148.96", "784.00", "932.96"]);
}
