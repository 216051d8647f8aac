//! 200 connections over 20 accounts for 30 seconds, each with a grant of its own. It fails on any
//! error, on a figure of another account, and above 150 MB. Run it with `cargo bench --bench remote_load`.
#![allow(clippy::print_stdout, reason = "what it prints is the result")]
#![allow(dead_code, unused_imports, reason = "it needs only a part of the tests' support")]

mod process;
#[path = "../it/support/mod.rs"]
mod support;

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use support::Setup;
use support::hosted::{Accounts, Connection, OAuthClient};

const ACCOUNTS: usize = 20;
const CONNECTIONS: usize = 200;
const DURATION: Duration = Duration::from_secs(30);
/// The average pause between the calls of one connection. A real model is slower.
const PAUSE_MS: u64 = 1000;
const MAX_MEGABYTES: f64 = 150.0;
const VOUCHERS: usize = 25;

fn main() {
    let accounts = Accounts::new(ACCOUNTS);
    for (place, sevdesk) in accounts.all.iter().enumerate() {
        let voucher = json!({
            "voucher": {
                "objectName": "Voucher", "mapAll": true, "status": 100, "creditDebit": "C", "description": "B-1",
                "voucherDate": "01.06.2026",
                "supplierName": format!("Lieferant {}", Accounts::id(place)),
                "taxRule": {"id": 9, "objectName": "TaxRule"},
            },
            "voucherPosSave": [{
                "objectName": "VoucherPos", "mapAll": true, "net": true, "sumNet": place + 1, "taxRate": 19,
                "accountDatev": {"id": 4266, "objectName": "AccountDatev"},
            }],
        });
        (0..VOUCHERS).for_each(|_| drop(sevdesk.direct("POST", "/Voucher/Factory/saveVoucher", &voucher)));
    }
    let host = Setup::with_oauth(&accounts).set("RATE_LIMIT", "").host();
    let mut oauth_client = OAuthClient::register(&host);
    let open = |number: usize| {
        Connection::with_tokens(&host, &oauth_client.tokens(&Accounts::token(number % ACCOUNTS), &["write"]))
    };
    let connections: Vec<Connection> = (0..CONNECTIONS).map(open).collect();

    let (end, cpu_before) = (Instant::now() + DURATION, process::cpu_seconds(host.child.id()));
    let start = |(number, connection)| std::thread::spawn(move || work(number, connection, end));
    let workers: Vec<_> = connections.into_iter().enumerate().map(start).collect();
    let mut waits: Vec<Duration> = workers.into_iter().flat_map(|worker| worker.join().expect("no error")).collect();
    waits.sort();

    let (megabytes, cpu) =
        (process::peak_megabytes(host.child.id()), process::cpu_seconds(host.child.id()) - cpu_before);
    let (calls, median, slowest) = (waits.len(), waits[waits.len() / 2], waits[waits.len() * 99 / 100]);
    println!(
        "{calls} calls without an error: median {median:.0?}, 99th percentile {slowest:.0?}, \
         {cpu:.1} s of CPU, peak {megabytes:.0} MB."
    );
    assert!(megabytes < MAX_MEGABYTES);
}

/// Returns how long each call took.
fn work(number: usize, mut connection: Connection, end: Instant) -> Vec<Duration> {
    let (place, mut random) = (number % ACCOUNTS, fastrand::Rng::with_seed(number as u64));
    let id = Accounts::id(place);
    let calls: [(&str, Value, &str, String); 4] = [
        ("account_info", json!({}), "/company/name", format!("Firma {id}")),
        ("vouchers_list", json!({}), "/items/0/contact", format!("Lieferant {id}")),
        ("records_summarize", json!({"of": "expenses"}), "/net", format!("{}.00", (place + 1) * VOUCHERS)),
        (
            "contact_create",
            json!({"name": "Probe GmbH", "dryRun": true}),
            "/preview/facts/0/value",
            format!("Firma {id}"),
        ),
    ];
    let mut waits = Vec::new();
    loop {
        std::thread::sleep(Duration::from_millis(random.u64(..2 * PAUSE_MS)));
        let (started, (tool, arguments, field, expected)) = (Instant::now(), &calls[random.usize(..calls.len())]);
        if started >= end {
            return waits;
        }
        assert_eq!(connection.call(tool, arguments.clone()).ok().pointer(field), Some(&json!(expected)), "{tool}");
        waits.push(started.elapsed());
    }
}
