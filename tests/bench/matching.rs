//! CPU time of one `reconcile_suggest` over at least 5,000 transactions and as many documents,
//! with reading and parsing them. Run it with `cargo bench --bench matching`.
#![allow(clippy::print_stdout, reason = "what it prints is the result")]
#![allow(dead_code, unused_imports, reason = "it needs only a part of the tests' support")]

mod process;
#[path = "../it/support/mod.rs"]
mod support;

use serde_json::json;
use sevdesk_mcp::practice::Options;
use support::{Setup, Sevdesk, bank_statement};

const SIZE: usize = 5000;
const RUNS: usize = 5;

fn main() {
    let mut statements = (SIZE..).step_by(100).map(|count| bank_statement::generate(6, count, Options::today().today));
    let statement = statements.find(|statement| statement.documents.len() >= SIZE).expect("enough documents");
    let sevdesk = Sevdesk::empty();
    bank_statement::enter(&sevdesk, &statement);

    let mut seconds: Vec<f64> = (0..RUNS)
        .map(|_| {
            let mut server = Setup::new(&sevdesk).start();
            let result = server.call("reconcile_suggest", &json!({})).ok();
            assert!(
                result["complete"] == true && result["total"].as_u64() > Some(SIZE as u64 / 2),
                "{}",
                result["notes"]
            );
            process::cpu_seconds(server.process_id())
        })
        .collect();
    seconds.sort_by(f64::total_cmp);
    let (transactions, documents) = (statement.transactions.len(), statement.documents.len());
    println!(
        "{transactions} transactions, {documents} documents: median {:.2} s of CPU in {RUNS} runs. Goal: under 1 s.",
        seconds[RUNS / 2]
    );
}
