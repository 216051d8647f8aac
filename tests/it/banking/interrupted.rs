//! A payment with a fee takes three requests. Each fails in turn, and the outcome must match what sevDesk then holds.

use serde_json::{Value, json};

use super::bookings_sent::bookings_sent;
use super::payout::Payout;
use crate::support::approving_user::ApprovingUser;
use crate::support::json::{list, text, with};
use crate::support::rows::statuses;
use crate::support::{Fault, RecordedRequest};

const REQUESTS: usize = 3;

fn refusal(status: u16) -> Fault {
    Fault::reply(status, json!({"objects": null, "error": {"message": "No.", "code": 7, "responseCode": status}}))
}

fn fail_write(user: &ApprovingUser, place: usize, fault: Fault) {
    let mut writes = 0..;
    user.sevdesk.on(move |request: &RecordedRequest| {
        (request.is_write() && writes.next() == Some(place)).then(|| fault.clone())
    });
}

/// Returns the statuses of the invoice and the vouchers, and the kinds of record changed, once this many requests have
/// been applied.
fn expected(is_netted: bool, applied: usize) -> (&'static str, &'static [&'static str], &'static [&'static str]) {
    match (applied, is_netted) {
        (0, _) => ("200", &[], &[]),
        (1, _) => ("200", &["100"], &["Voucher"]),
        (2, true) => ("200", &["1000"], &["CheckAccountTransaction", "Voucher"]),
        (2, false) => ("1000", &["100"], &["Invoice", "Voucher"]),
        (_, true) => ("1000", &["1000"], &["CheckAccountTransaction", "Invoice", "Voucher"]),
        (_, false) => ("1000", &["1000"], &["Invoice", "Voucher"]),
    }
}

/// For each request, returns words that the advice contains once if that request is still left to do.
fn advice_words(is_netted: bool) -> [&'static str; REQUESTS] {
    if is_netted {
        ["create the fee voucher GEB-", "assign the fee voucher GEB-", "assign the invoice RE-"]
    } else {
        ["create the fee voucher GEB-", "mark the invoice RE-", "mark the fee voucher GEB-"]
    }
}

fn check(is_netted: bool, fault: &Fault, is_applied: bool, is_refusal: bool) {
    for place in 0..REQUESTS {
        let mut user = ApprovingUser::new();
        let payout = Payout::create(&mut user);
        let (tool, arguments) = match is_netted {
            true => ("transaction_book", payout.arguments_with_fees()),
            false => {
                ("invoice_book_payment", with(user.payment_arguments(&payout.invoice, "1150"), "difference", "fees"))
            }
        };
        let writes_before = user.sevdesk.writes().len();
        fail_write(&user, place, if is_applied { fault.clone().after_applying() } else { fault.clone() });
        let reply = user.call_and_approve(tool, arguments.clone());
        let context = format!("{tool}, request {place}, lands: {is_applied}: {}", reply.body);

        let applied = place + usize::from(is_applied);
        let (invoice, vouchers, changed) = expected(is_netted, applied);
        assert_eq!(user.sevdesk.writes().len(), writes_before + place + 1, "{context}");
        assert_eq!(statuses(&user.sevdesk, "/Invoice"), [invoice], "{context}");
        assert_eq!(statuses(&user.sevdesk, "/Voucher"), vouchers, "{context}");
        let mut named: Vec<&str> = list(&reply["affected"]).iter().map(|record| text(&record["objectName"])).collect();
        named.sort_unstable();
        assert_eq!(named, changed, "{context}");
        if applied == REQUESTS {
            assert_eq!(reply["status"], "done", "{context}");
            continue;
        }

        let outcome = match (is_refusal, is_applied, applied) {
            (false, false, _) => "unknown",
            (_, _, 0) => "not_applied",
            _ => "partly_applied",
        };
        let logged = user.setup.audit().pop().expect("a line");
        assert_eq!([&reply["error"]["outcome"], &logged["outcome"]], [outcome; 2], "{context}");
        let message = text(&reply["error"]["message"]);
        let found = advice_words(is_netted).map(|words| message.find(words));
        assert!(found[..applied].iter().all(Option::is_none), "{context}");
        assert!(found[applied].is_some() && found[applied..].is_sorted(), "{context}");
        assert_eq!(message.contains("Teil einer Sammelbuchung"), is_netted, "{context}");

        if outcome != "not_applied" {
            user.assert_refused(tool, arguments.clone(), &format!("ended `{outcome}`"));
        }
        if invoice == "1000" {
            let voucher = user.sevdesk.rows("/Voucher").remove(0);
            user.assert_refused(tool, with(arguments, "allowDuplicate", true), "Nothing is open");
            user.pay("voucher", &voucher, "");
        } else {
            user.write(tool, with(arguments, "allowDuplicate", true));
        }
        let paid = |path| user.sevdesk.rows(path).iter().map(|row| row["paidAmount"].as_f64()).collect::<Vec<_>>();
        assert_eq!([paid("/Invoice"), paid("/Voucher")], [[Some(1190.0)], [Some(40.0)]], "{context}");
    }
}

#[test]
fn a_refusal_at_each_request() {
    for is_netted in [true, false] {
        check(is_netted, &refusal(422), false, true);
    }
}

#[test]
fn a_refusal_inside_a_200_at_each_request() {
    check(true, &refusal(200), false, true);
}

#[test]
fn a_500_at_each_request() {
    for (is_netted, is_applied) in [(true, false), (true, true), (false, false), (false, true)] {
        check(is_netted, &refusal(500), is_applied, false);
    }
}

#[test]
fn a_lost_reply_at_each_request() {
    for (is_netted, is_applied) in [(true, false), (true, true), (false, false), (false, true)] {
        check(is_netted, &Fault::Drop, is_applied, false);
    }
}

#[test]
fn the_invoice_is_left_alone_unless_the_fee_is_seen_to_add_to_the_payout() {
    let taken_off = Fault::rewrite(|reply: &mut Value| reply["objects"][0]["amountPaid"] = json!(40));
    for (fault, kind, words) in
        [(taken_off, "server", "shows 1110.00 EUR"), (refusal(403), "forbidden", "not be checked")]
    {
        let mut user = ApprovingUser::new();
        let payout = Payout::create(&mut user);
        user.sevdesk.once(|request| request.path == "/CheckAccountTransactionLog", fault);
        let failed = user.call_and_approve("transaction_book", payout.arguments_with_fees()).error(kind, words);
        assert_eq!(failed["error"]["outcome"], "partly_applied");
        assert_eq!(bookings_sent(&user.sevdesk), ["Voucher N -40.00"]);
    }
}
