//! `receivables_aging`, compared with sums over sevDesk's raw rows.

use jiff::ToSpan;
use rust_decimal::Decimal;
use serde_json::{Value, json};

use crate::support::dates::today;
use crate::support::json::{amount, day, list, money_text, sorted_ids, text};
use crate::support::records::create_invoice;
use crate::support::rows::{contact_id, due_day, rows};
use crate::support::{Setup, Sevdesk};

fn unpaid(sevdesk: &Sevdesk) -> Vec<Value> {
    let invoices = rows(sevdesk, "/Invoice").into_iter().filter(|row| matches!(text(&row["status"]), "200" | "750"));
    let vouchers = rows(sevdesk, "/Voucher").into_iter().filter(|row| {
        row["creditDebit"] == "D" && row["voucherType"] != "RV" && matches!(text(&row["status"]), "100" | "750")
    });
    invoices.chain(vouchers).collect()
}

fn owed<'a>(rows: impl IntoIterator<Item = &'a Value>) -> String {
    money_text(rows.into_iter().map(|row| amount(&row["sumGross"]) - amount(&row["paidAmount"])).sum())
}

fn days_late(row: &Value) -> i32 {
    (today() - due_day(row).unwrap_or_else(|| day(&row["voucherDate"]))).get_days()
}

#[test]
fn every_figure_equals_a_sum_over_the_raw_rows() {
    let sevdesk = Sevdesk::start();
    let (mut server, unpaid) = (Setup::new(&sevdesk).start(), unpaid(&sevdesk));
    let report = server.call("receivables_aging", &json!({"limit": 1})).ok();
    assert_eq!((&report["total"], &report["complete"]), (&json!(owed(&unpaid)), &json!(true)));
    assert_eq!(report["overdue"], owed(unpaid.iter().filter(|row| days_late(row) > 0)));
    assert_eq!(report["count"], unpaid.len());
    assert_eq!(sorted_ids(&server.all("receivables_aging", &json!({}))), sorted_ids(&unpaid));

    let buckets = [
        ("not_due", i32::MIN..=0),
        ("1-30", 1..=30),
        ("31-60", 31..=60),
        ("61-90", 61..=90),
        ("over_90", 91..=i32::MAX),
    ];
    let buckets = buckets.map(|(name, days)| {
        let inside = unpaid.iter().filter(|row| days.contains(&days_late(row)));
        json!({"bucket": name, "count": inside.clone().count(), "total": owed(inside)})
    });
    assert_eq!(report["buckets"], json!(buckets));

    let owed_by =
        |id: &Value| owed(unpaid.iter().filter(|row| row["contact"]["id"] == *id || row["supplier"]["id"] == *id));
    let hotel = contact_id(&sevdesk, "Hotel");
    assert_eq!(server.call("receivables_aging", &json!({"contactId": hotel})).ok()["total"], owed_by(&hotel));
    let debtors = list(&report["largestDebtors"]);
    assert!(!debtors.is_empty() && debtors.is_sorted_by_key(|debtor| -amount(&debtor["open"])));
    assert!(debtors.iter().all(|debtor| debtor["open"] == owed_by(&debtor["contactId"])), "{debtors:?}");
}

#[test]
fn credit_notes_and_unassigned_money_stand_beside_the_total() {
    let sevdesk = Sevdesk::start();
    let report = Setup::new(&sevdesk).start().call("receivables_aging", &json!({})).ok();
    let tally = |amounts: Vec<Decimal>| json!({"count": amounts.len(), "total": money_text(amounts.iter().sum())});

    let notes =
        rows(&sevdesk, "/CreditNote?status=200").into_iter().filter(|row| row["bookingCategory"] != "PROVISION");
    assert_eq!(report["openCreditNotes"], tally(notes.map(|row| amount(&row["sumGross"])).collect()));

    let log = rows(&sevdesk, "/CheckAccountTransactionLog");
    let left_of = |row: Value| {
        let own = log.iter().filter(|entry| entry["checkAccountTransaction"]["id"] == row["id"]);
        amount(&row["amount"]) - own.map(|entry| amount(&entry["amountPaid"])).sum::<Decimal>()
    };
    let open =
        [100, 200].into_iter().flat_map(|status| rows(&sevdesk, &format!("/CheckAccountTransaction?status={status}")));
    assert_eq!(report["unassignedIncoming"], tally(open.map(left_of).filter(|left| *left > Decimal::ZERO).collect()));
}

#[test]
fn the_due_day_is_not_late_and_each_bucket_ends_on_its_day() {
    let sevdesk = Sevdesk::empty();
    for late in [91, 90, 61, 60, 31, 30, 1, 0] {
        let date = (today() - (late + 14).days()).strftime("%d.%m.%Y").to_string();
        create_invoice(&sevdesk, &json!({"invoiceDate": date, "timeToPay": 14}), &[(100, 19)]);
    }
    let items = Setup::new(&sevdesk).start().all("receivables_aging", &json!({}));
    let buckets: Vec<&str> = items.iter().map(|item| text(&item["bucket"])).collect();
    assert_eq!(buckets, ["over_90", "61-90", "61-90", "31-60", "31-60", "1-30", "1-30", "not_due"]);
}

#[test]
fn a_final_invoice_without_its_order_is_counted_and_named() {
    let sevdesk = Sevdesk::empty();
    let id = create_invoice(&sevdesk, &json!({"invoiceType": "ER"}), &[(1000, 19)]);
    let report = Setup::new(&sevdesk).start().call("receivables_aging", &json!({})).ok();
    assert_eq!((text(&report["total"]), &report["complete"]), ("1190.00", &json!(false)));
    assert!(text(&report["notes"][0]).contains(text(&id)), "{report}");
}
