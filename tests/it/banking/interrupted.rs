//! A payment with a fee takes three requests. Each fails in turn, and the outcome must be what the books show.

use serde_json::{Value, json};

use super::fees::Payout;
use super::records::{bookings_sent, statuses};
use crate::guard::samples::with;
use crate::product::raw::{list, text};
use crate::sales::desk::Desk;
use crate::support::{Fault, Seen};

const REQUESTS: usize = 3;

fn refusal(status: u16) -> Fault {
    Fault::reply(status, json!({"objects": null, "error": {"message": "No.", "code": 7, "responseCode": status}}))
}

fn fail_write(desk: &Desk, place: usize, fault: Fault) {
    let mut writes = 0..;
    desk.sevdesk.on(move |seen: &Seen| (seen.is_write() && writes.next() == Some(place)).then(|| fault.clone()));
}

/// The invoice's and the vouchers' statuses, and the records changed, after this many requests have landed.
fn expected(is_netted: bool, landed: usize) -> (&'static str, &'static [&'static str], &'static [&'static str]) {
    match (landed, is_netted) {
        (0, _) => ("200", &[], &[]),
        (1, _) => ("200", &["100"], &["Voucher"]),
        (2, true) => ("200", &["1000"], &["CheckAccountTransaction", "Voucher"]),
        (2, false) => ("1000", &["100"], &["Invoice", "Voucher"]),
        (_, true) => ("1000", &["1000"], &["CheckAccountTransaction", "Invoice", "Voucher"]),
        (_, false) => ("1000", &["1000"], &["Invoice", "Voucher"]),
    }
}

/// Words that the advice holds once each, for the requests that are left.
fn to_do(is_netted: bool) -> [&'static str; REQUESTS] {
    if is_netted {
        ["create the fee voucher GEB-", "assign the fee voucher GEB-", "assign the invoice RE-"]
    } else {
        ["create the fee voucher GEB-", "mark the invoice RE-", "mark the fee voucher GEB-"]
    }
}

fn check(is_netted: bool, fault: &Fault, lands: bool, is_refusal: bool) {
    for place in 0..REQUESTS {
        let mut desk = Desk::new();
        let payout = Payout::at(&mut desk);
        let (tool, arguments) = match is_netted {
            true => ("transaction_book", payout.less_fees()),
            false => ("invoice_book_payment", with(desk.payment(&payout.invoice, "1150"), "difference", "fees")),
        };
        let writes_before = desk.sevdesk.writes().len();
        fail_write(&desk, place, if lands { fault.clone().after_applying() } else { fault.clone() });
        let reply = desk.attempt(tool, arguments.clone());
        let context = format!("{tool}, request {place}, lands: {lands}: {}", reply.body);

        let landed = place + usize::from(lands);
        let (invoice, vouchers, changed) = expected(is_netted, landed);
        assert_eq!(desk.sevdesk.writes().len(), writes_before + place + 1, "{context}");
        assert_eq!(statuses(&desk.sevdesk, "/Invoice"), [invoice], "{context}");
        assert_eq!(statuses(&desk.sevdesk, "/Voucher"), vouchers, "{context}");
        let mut named: Vec<&str> = list(&reply["affected"]).iter().map(|record| text(&record["objectName"])).collect();
        named.sort_unstable();
        assert_eq!(named, changed, "{context}");
        if landed == REQUESTS {
            assert_eq!(reply["status"], "done", "{context}");
            continue;
        }

        let outcome = match (is_refusal, lands, landed) {
            (false, false, _) => "unknown",
            (_, _, 0) => "not_applied",
            _ => "partly_applied",
        };
        let logged = desk.setup.audit().pop().expect("a line");
        assert_eq!([&reply["error"]["outcome"], &logged["outcome"]], [outcome; 2], "{context}");
        let message = text(&reply["error"]["message"]);
        let found = to_do(is_netted).map(|words| message.find(words));
        assert!(found[..landed].iter().all(Option::is_none), "{context}");
        assert!(found[landed].is_some() && found[landed..].is_sorted(), "{context}");
        assert_eq!(message.contains("Teil einer Sammelbuchung"), is_netted, "{context}");

        if outcome != "not_applied" {
            desk.refused(tool, arguments.clone(), &format!("ended `{outcome}`"));
        }
        if invoice == "1000" {
            let voucher = desk.sevdesk.rows("/Voucher").remove(0);
            desk.refused(tool, with(arguments, "allowDuplicate", true), "Nothing is open");
            desk.pay("voucher", &voucher, "");
        } else {
            desk.done(tool, with(arguments, "allowDuplicate", true));
        }
        let paid = |path| desk.sevdesk.rows(path).iter().map(|row| row["paidAmount"].as_f64()).collect::<Vec<_>>();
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
    for (is_netted, lands) in [(true, false), (true, true), (false, false), (false, true)] {
        check(is_netted, &refusal(500), lands, false);
    }
}

#[test]
fn a_lost_reply_at_each_request() {
    for (is_netted, lands) in [(true, false), (true, true), (false, false), (false, true)] {
        check(is_netted, &Fault::Drop, lands, false);
    }
}

#[test]
fn the_invoice_is_left_alone_unless_the_fee_is_seen_to_add_to_the_payout() {
    let taken_off = Fault::rewrite(|reply: &mut Value| reply["objects"][0]["amountPaid"] = json!(40));
    for (fault, kind, words) in
        [(taken_off, "server", "shows 1110.00 EUR"), (refusal(403), "forbidden", "not be checked")]
    {
        let mut desk = Desk::new();
        let payout = Payout::at(&mut desk);
        desk.sevdesk.once(|seen| seen.path == "/CheckAccountTransactionLog", fault);
        let failed = desk.attempt("transaction_book", payout.less_fees()).error(kind, words);
        assert_eq!(failed["error"]["outcome"], "partly_applied");
        assert_eq!(bookings_sent(&desk.sevdesk), ["Voucher N -40.00"]);
    }
}
