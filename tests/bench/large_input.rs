//! `activity` on a log of 500,000 lines, and calls that are too large. It prints the times, and fails if the memory
//! exceeds its goal. Run it with `cargo bench --bench large_input`.
#![allow(clippy::print_stdout, reason = "what it prints is the result")]
#![allow(dead_code, unused_imports, reason = "it needs only a part of the tests' support")]

mod process;
#[path = "../it/support/mod.rs"]
mod support;

use std::io::{BufWriter, Write};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use support::hosted::{Accounts, Connection, OAuthClient};
use support::json::with;
use support::{Setup, Sevdesk};

const LOG_LINES: usize = 500_000;
const MAX_MEGABYTES_WITH_LONG_LOG: f64 = 30.0;
const MAX_MEGABYTES_FOR_REFUSAL: f64 = 60.0;

fn main() {
    long_log();
    oversized_calls();
}

fn timed(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

fn create_contact(connection: &mut Connection, number: usize) {
    let contact = json!({"name": format!("Probe {number} GmbH"), "street": "Musterweg 1", "city": "Musterstadt"});
    connection.call("contact_create", with(contact.clone(), "dryRun", true)).with_status("dry_run");
    connection.call("contact_create", contact).with_status("done");
}

/// Repeats the lines that are in the log under new ids.
fn lengthen_log(setup: &Setup) -> u64 {
    let lines: Vec<String> = setup.audit().iter().map(Value::to_string).collect();
    let mut log = BufWriter::new(std::fs::File::create(setup.path("audit.jsonl")).expect("the log"));
    for (index, line) in lines.iter().cycle().take(LOG_LINES).enumerate() {
        let line = line.replace(r#""callId":""#, &format!(r#""callId":"{}-"#, index / lines.len()));
        writeln!(log, "{line}").expect("a line");
    }
    let file = log.into_inner().expect("the file");
    file.sync_all().and_then(|()| file.metadata()).expect("its size").len()
}

fn long_log() {
    let accounts = Accounts::new(2);
    let setup = Setup::with_oauth(&accounts);
    let host = setup.host();
    let mut client = OAuthClient::register(&host);
    let mut open = |place| Connection::with_tokens(&host, &client.tokens(&Accounts::token(place), &["write"]));
    let (mut own, mut other, searchers) = (open(0), open(1), [open(0), open(0)]);
    create_contact(&mut own, 0);
    create_contact(&mut other, 0);
    println!("The log has {LOG_LINES} lines of two accounts, in {} MB.", lengthen_log(&setup) / 1_000_000);

    let mut newest = || assert_eq!(own.call("activity", json!({})).ok()["items"][24]["tool"], "sevdesk_contact_create");
    let times: Vec<Duration> = (0..11).map(|_| timed(&mut newest)).collect();
    let (slowest, megabytes) = (times.iter().max().expect("a time"), process::peak_megabytes(host.child.id()));
    println!("The newest entries: first {:.0?}, slowest of 11 {slowest:.0?}, peak {megabytes:.0} MB.", times[0]);

    let alone = timed(|| create_contact(&mut own, 1));
    let search = |mut connection: Connection| {
        let read_whole_log = move || assert_eq!(connection.call("activity", json!({"recordId": "0"})).ok()["total"], 0);
        std::thread::spawn(|| timed(read_whole_log))
    };
    let searches = searchers.map(search);
    std::thread::sleep(Duration::from_millis(100));
    let write = timed(|| create_contact(&mut own, 2));
    let read = timed(|| drop(other.call("account_info", json!({})).ok()));
    assert!(searches.iter().all(|search| !search.is_finished()), "the other calls did not overtake the searches");
    let searches = searches.map(|search| search.join().expect("an answer"));
    let megabytes = process::peak_megabytes(host.child.id());
    println!(
        "Two searches of the whole log at once: {searches:.1?}, peak {megabytes:.0} MB. Meanwhile a dry run and a \
         write took {write:.0?} ({alone:.0?} alone), and a call of the other account {read:.0?}."
    );
    assert!(megabytes < MAX_MEGABYTES_WITH_LONG_LOG);
}

fn oversized_calls() {
    let sevdesk = Sevdesk::empty();
    for (name, item, count, words) in [
        ("An array of 10 MB", json!(1), 5_000_000, "too large"),
        ("An array of 100 MB", json!("x".repeat(97)), 1_000_000, "too large"),
        ("The most numbers that pass the limit", json!(1), 24_980, "at most 25"),
        ("The most objects that pass the limit", json!({"a": 1}), 12_490, "at most 25"),
    ] {
        let mut server = Setup::with_page(&sevdesk).start();
        let steps = vec![item.to_string(); count].join(",");
        let call = format!(r#"{{"name":"sevdesk_batch","arguments":{{"steps":[{steps}]}}}}"#);
        let line = format!(r#"{{"method":"tools/call","params":{call},"jsonrpc":"2.0","id":99}}"#);
        let time = timed(|| {
            server.write_line(line.as_bytes());
            server.finish(99).error("validation", words);
        });
        let megabytes = process::peak_megabytes(server.process_id());
        println!("{name}: refused in {time:.0?}, peak {megabytes:.0} MB.");
        assert!(megabytes < MAX_MEGABYTES_FOR_REFUSAL);
    }
}
