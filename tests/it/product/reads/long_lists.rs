//! Long lists, whose rows sevDesk's paging loses and repeats where they share a day.
//!
//! Paging through a tool would read the whole list for each page. So every voucher here has an
//! amount of its own, and the receivables' total serves as a checksum over the ids.

use rust_decimal::Decimal;
use serde_json::{Value, json};

use crate::support::json::{amount, ids, list, merged, money_text, text};
use crate::support::records::create_voucher;
use crate::support::{Fault, Setup, Sevdesk};

/// Creates open revenue vouchers on these days in turn. Returns their ids and their sum.
fn create_vouchers(sevdesk: &Sevdesk, count: usize, days: &[&str]) -> (Vec<Value>, String) {
    let mut random = fastrand::Rng::with_seed(1);
    let euros: Vec<u32> = (0..count).map(|_| random.u32(1..5_000_000)).collect();
    let ids = euros.iter().zip(days.iter().cycle()).map(|(net, day)| {
        let head = json!({"voucherDate": day, "paymentDeadline": day, "creditDebit": "D"});
        create_voucher(sevdesk, &head, &net.to_string(), 19)
    });
    (ids.collect(), money_text(euros.iter().map(|net| Decimal::from(*net) * Decimal::new(119, 2)).sum()))
}

#[test]
fn each_of_2500_vouchers_on_four_dates_is_read_exactly_once() {
    let sevdesk = Sevdesk::empty();
    let (entered, sum) = create_vouchers(&sevdesk, 2500, &["15.01.2026", "31.03.2026", "01.04.2026", "30.06.2026"]);
    // 1000 rows end inside the second-newest day, where plain paging goes wrong.
    let report = Setup::new(&sevdesk).start().call("receivables_aging", &json!({"offset": 1450, "limit": 100})).ok();
    assert_eq!((&report["count"], text(&report["total"]), &report["complete"]), (&json!(2500), &*sum, &json!(true)));
    let oldest_first: Vec<&str> = (0..4).flat_map(|day| entered.iter().skip(day).step_by(4).map(text)).collect();
    assert_eq!(ids(list(&report["items"])), oldest_first[1450..1550]);
}

#[test]
fn over_1000_on_one_day_are_complete_or_say_how_many_are_missing() {
    let sevdesk = Sevdesk::empty();
    let (_, sum) = create_vouchers(&sevdesk, 1020, &["30.06.2026"]);
    let report = Setup::new(&sevdesk).start().call("receivables_aging", &json!({})).ok();
    let missing = 1020 - report["count"].as_u64().expect("a count");
    assert_eq!(report["complete"], missing == 0);
    if missing == 0 {
        assert_eq!(report["total"], sum);
    } else {
        assert!(text(&report["notes"][0]).starts_with(&format!("{missing} rows of Voucher are missing")));
        assert!(amount(&report["total"]) < amount(&json!(sum)));
    }
}

#[test]
fn rows_that_no_page_brings_are_reported_with_or_without_a_total() {
    let row = json!({
        "objectName": "Voucher", "voucherDate": "2026-06-30T00:00:00+02:00", "creditDebit": "C", "status": "100",
        "sumNet": "1", "sumTax": "0", "sumGross": "1",
    });
    let page: Vec<Value> = (1..=1000).map(|id| merged(json!({"id": id.to_string()}), &row)).collect();
    for (total, note) in [(json!(1200), "200 rows of Voucher are missing"), (Value::Null, "may be missing")] {
        let (sevdesk, same_page) = (Sevdesk::empty(), json!({"total": total, "objects": page}).to_string());
        sevdesk.on(move |_| Some(Fault::reply(200, &same_page)));
        let one_day = json!({"from": "2026-06-30", "to": "2026-06-30", "limit": 1});
        let result = Setup::new(&sevdesk).start().call("vouchers_list", &one_day).ok();
        assert_eq!((&result["total"], &result["complete"]), (&json!(1000), &json!(false)));
        assert!(text(&result["notes"][0]).contains(note), "{result}");
    }
}
