//! A period runs from Berlin midnight to the last second of its last day.

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::support::json::text;
use crate::support::records::{create_invoice, create_voucher, pay};
use crate::support::{Fault, Setup, Sevdesk};

const EDGES: [&str; 8] = [
    "2025-12-31T23:59:59+01:00",
    "2026-01-01T00:00:00+01:00",
    "2026-03-31T23:59:59+02:00",
    "2026-04-01T00:00:00+02:00",
    "2026-06-30T00:00:00+02:00",
    "2026-06-30T23:59:59+02:00",
    "2026-07-01T00:00:00+02:00",
    "2026-07-01T01:00:00+02:00",
];

fn instant(time: &str) -> Timestamp {
    time.parse().expect("a time")
}

fn in_utc(reply: &mut Value) {
    for row in reply["objects"].as_array_mut().into_iter().flatten() {
        for key in ["invoiceDate", "voucherDate", "valueDate"] {
            if let Some(time) = row.get_mut(key) {
                *time = instant(text(time)).to_string().into();
            }
        }
    }
}

#[test]
fn days_are_cut_in_berlin_whatever_zone_the_machine_or_the_reply_has() {
    let sevdesk = Sevdesk::empty();
    for second in EDGES.map(|time| instant(time).as_second()) {
        let id = create_invoice(&sevdesk, &json!({"invoiceDate": second}), &[(100, 19)]);
        pay(&sevdesk, "Invoice", &id, "119", second);
        create_voucher(&sevdesk, &json!({"voucherDate": second}), "100", 19);
    }
    let mut server = Setup::new(&sevdesk).variable("TZ", "America/Los_Angeles").start();
    for zone in ["Berlin", "UTC"] {
        for tool in ["invoices_list", "vouchers_list", "transactions_list"] {
            for (filter, inside) in [
                (json!({"period": "2025"}), 0..1),
                (json!({"period": "2026"}), 1..8),
                (json!({"period": "2026-Q1"}), 1..3),
                (json!({"period": "2026-Q2"}), 3..6),
                (json!({"period": "2026-06"}), 4..6),
                (json!({"from": "2026-06-30", "to": "2026-06-30"}), 4..6),
                (json!({"from": "2026-07-01"}), 6..8),
                (json!({"to": "2026-03-31"}), 0..3),
            ] {
                let days: Vec<Value> = server.all(tool, &filter).iter().map(|item| item["date"].clone()).collect();
                let newest_first: Vec<&str> = EDGES[inside].iter().rev().map(|time| &time[..10]).collect();
                assert_eq!(days, newest_first, "{tool} {filter}, replies in {zone} time");
            }
        }
        sevdesk.on(|_| Some(Fault::rewrite(in_utc)));
    }
}
