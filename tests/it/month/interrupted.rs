//! Each request of each write of a month's close fails in turn, or the server is killed during it. Whatever changed
//! must be named, and following the advice must end with the books that an undisturbed write gives.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::helpers::{bank_line, paid_voucher, text_pdf};
use crate::support::approving_user::ApprovingUser;
use crate::support::json::{list, text, with};
use crate::support::records::create_invoice;
use crate::support::rows::{id_where, statuses};
use crate::support::{Fault, RecordedRequest, eventually};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Mishap {
    Refused,
    ErrorAfter,
    LostBefore,
    LostAfter,
    KilledBefore,
    KilledAfter,
}

struct Write {
    tool: &'static str,
    /// Makes the records that the write needs, and returns its arguments.
    prepare: fn(&mut ApprovingUser) -> Value,
    /// Does what the advice says.
    finish: fn(&mut ApprovingUser, &'static str, Value),
}

/// The records of the books, without what differs between two runs.
fn books(user: &ApprovingUser) -> Vec<String> {
    let describe = |path: &str| {
        let row = |row: &Value| {
            let fields = ["status", "sumGross", "paidAmount", "amount"].map(|field| row[field].to_string());
            format!("{path} {} {} {}", fields.join(" "), row["document"].is_object(), row["accountDatev"]["id"])
        };
        user.sevdesk.rows(path).iter().map(row).collect::<Vec<_>>()
    };
    let mut rows = ["/Voucher", "/VoucherPos", "/Invoice", "/CheckAccountTransaction"].map(describe).concat();
    rows.sort();
    rows
}

fn states(user: &ApprovingUser) -> BTreeSet<(String, String)> {
    let rows = ["/Voucher", "/Invoice", "/CheckAccountTransaction"].map(|path| user.sevdesk.rows(path)).concat();
    rows.iter().map(|row| (text(&row["id"]).to_owned(), format!("{} {}", row["status"], row["paidAmount"]))).collect()
}

fn disturb(user: &mut ApprovingUser, write: &Write, arguments: &Value, place: usize, mishap: Mishap) -> Value {
    let fault = match mishap {
        Mishap::Refused => Fault::reply(422, json!({"error": {"message": "No.", "code": 7}})),
        Mishap::ErrorAfter => Fault::reply(500, json!({"error": {"message": "No."}})).after_applying(),
        Mishap::LostBefore => Fault::Drop,
        Mishap::LostAfter => Fault::Drop.after_applying(),
        Mishap::KilledBefore => Fault::Stall,
        Mishap::KilledAfter => Fault::Stall.after_applying(),
    };
    let (mut writes, sent_before) = (0.., user.sevdesk.writes().len());
    user.sevdesk.on(move |request: &RecordedRequest| {
        (request.is_write() && writes.next() == Some(place)).then(|| fault.clone())
    });
    if !matches!(mishap, Mishap::KilledBefore | Mishap::KilledAfter) {
        return user.call_and_approve(write.tool, arguments.clone()).body;
    }
    let (page, reference) = user.server.ask(write.tool, arguments);
    page.approve();
    eventually("the request", || (user.sevdesk.writes().len() > sent_before + place).then_some(()));
    user.server = user.setup.start();
    assert_eq!(user.server.call("resume", &reference)["error"]["outcome"], "unknown");
    user.server.call("activity", &json!({"limit": 1})).ok()["items"][0].take()
}

fn check(write: &Write) {
    let mut undisturbed = ApprovingUser::new();
    let arguments = (write.prepare)(&mut undisturbed);
    let sent_before = undisturbed.sevdesk.writes().len();
    undisturbed.write(write.tool, arguments);
    let (requests, expected) = (undisturbed.sevdesk.writes().len() - sent_before, books(&undisturbed));

    use Mishap::*;
    for mishap in [Refused, ErrorAfter, LostBefore, LostAfter, KilledBefore, KilledAfter] {
        for place in 0..requests {
            let mut user = ApprovingUser::new();
            let arguments = (write.prepare)(&mut user);
            let before = states(&user);
            let told = disturb(&mut user, write, &arguments, place, mishap);
            let context = format!("{mishap:?} at request {place}: {told}");
            user.sevdesk.clear_faults();
            if matches!(mishap, KilledBefore | KilledAfter) {
                assert!(told["outcome"] == "interrupted" && told["warning"].is_string(), "{context}");
                assert!(requests == 1 || told["toFinish"].is_string(), "{context}");
            } else {
                let named: Vec<&str> = list(&told["affected"]).iter().map(|record| text(&record["id"])).collect();
                let after = states(&user);
                assert!(before.symmetric_difference(&after).all(|(id, _)| named.contains(&&**id)), "{context}");
                assert_eq!(told["status"] == "done", books(&user) == expected, "{context}");
            }
            if books(&user) != expected {
                (write.finish)(&mut user, write.tool, arguments);
            }
            assert_eq!(books(&user), expected, "{context}");
        }
    }
}

fn send_again(user: &mut ApprovingUser, tool: &'static str, arguments: Value) {
    user.write(tool, with(arguments, "allowDuplicate", true));
}

/// Books what the plan finds for the transaction.
fn book_the_rest(user: &mut ApprovingUser, id: &Value) {
    let allocations = user.server.call("reconcile_suggest", &json!({})).ok()["items"][0]["allocations"].take();
    user.write("transaction_book", json!({"id": id, "allocations": allocations, "allowDuplicate": true}));
}

#[test]
fn booking_to_accounts() {
    check(&Write {
        tool: "transaction_book_to_account",
        prepare: |user| {
            let id = bank_line(&user.sevdesk, 10, "-103.00", "Rücklastschrift", "Konto gedeckt");
            json!({"id": id, "parts": [{"account": "1370"}, {"account": "6855", "amount": "3.00"}]})
        },
        finish: |user, tool, arguments| match user.get("transaction", &arguments)["status"] == "unassigned" {
            true => send_again(user, tool, arguments),
            false => book_the_rest(user, &arguments["id"]),
        },
    });
}

#[test]
fn correcting_a_paid_voucher() {
    check(&Write {
        tool: "voucher_correct",
        prepare: |user| {
            let file = user.sevdesk.put_file("neu.pdf", text_pdf(&["Werbung"]));
            json!({"id": paid_voucher(user).0["id"], "account": "6600", "file": file})
        },
        finish: |user, tool, arguments| {
            let voucher = user.get("voucher", &arguments);
            if voucher["status"] == "draft" {
                user.write("voucher_update_draft", arguments.clone());
                user.write("voucher_finalize", json!({"id": arguments["id"]}));
            } else if !voucher["positions"].to_string().contains("6600") {
                user.write(tool, arguments);
            }
            if statuses(&user.sevdesk, "/Voucher") != ["1000"] {
                book_the_rest(user, &user.sevdesk.rows("/CheckAccountTransaction")[0]["id"].clone());
            }
        },
    });
}

#[test]
fn booking_a_payout_with_its_statement() {
    check(&Write {
        tool: "transaction_book",
        prepare: |user| {
            for (number, net) in [("RE-2210", 200), ("RE-2211", 100)] {
                create_invoice(&user.sevdesk, &json!({"invoiceNumber": number}), &[(net, 19)]);
            }
            let id = bank_line(&user.sevdesk, 10, "350.00", "Stripe Payments", "RE-2210 RE-2211");
            let allocations = user.server.call("reconcile_suggest", &json!({})).ok()["items"][0]["allocations"].take();
            json!({"id": id, "allocations": allocations, "file": user.sevdesk.put_file("a.pdf", text_pdf(&["Fees"]))})
        },
        finish: |user, tool, arguments| match statuses(&user.sevdesk, "/Voucher").is_empty() {
            true => send_again(user, tool, arguments),
            false => book_the_rest(user, &arguments["id"]),
        },
    });
}

#[test]
fn entering_a_transaction() {
    check(&Write {
        tool: "transaction_create",
        prepare: |user| {
            let account = id_where(&user.sevdesk, "/CheckAccount", "type", "online");
            json!({"checkAccountId": account, "date": "2026-06-10", "amount": "-9.90", "name": "Musterbank"})
        },
        finish: send_again,
    });
}

#[test]
fn deleting_a_transaction() {
    check(&Write {
        tool: "transaction_delete",
        prepare: |user| json!({"id": bank_line(&user.sevdesk, 10, "-9.90", "Musterbank", "doppelt")}),
        finish: |user, tool, arguments| drop(user.write(tool, arguments)),
    });
}
