//! Time from spawn to the `tools/list` reply, and resident memory at that moment.
//!
//! Run it with `cargo bench --bench startup`. The host starts several copies of the server, and
//! starts them often. `BINARY_UNDER_TEST` names another executable, such as the shipped one.

#![allow(clippy::print_stdout, reason = "the printed table is the result")]

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const WARM_UP_RUNS: usize = 5;
const RUNS: usize = 101;

struct Sample {
    elapsed: Duration,
    resident_kib: Option<u32>,
    tools: usize,
}

fn main() {
    let home = tempfile::tempdir().expect("a scratch folder");
    // Start-up sends no request; holding the port makes sure that a stray one reaches nobody else.
    let unanswered = TcpListener::bind("127.0.0.1:0").expect("a free port");
    let base_url = format!("http://{}/api/v1", unanswered.local_addr().expect("its address"));
    let binary = std::env::var_os("BINARY_UNDER_TEST").unwrap_or_else(|| env!("CARGO_BIN_EXE_sevdesk-mcp").into());
    let server = || {
        let mut command = Command::new(&binary);
        command.arg("serve").env_clear().env("HOME", home.path()).env("SEVDESK_ALLOW", "all");
        // Windows cannot open sockets without this variable.
        command.envs(std::env::var_os("SYSTEMROOT").map(|folder| ("SYSTEMROOT", folder)));
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command
    };

    println!("Spawn to the tools/list reply, {RUNS} runs each. Goal: under 10 ms and 15 MB.");
    report("all tiers", server().env("SEVDESK_BASE_URL", base_url).env("SEVDESK_API_TOKEN", "0".repeat(32)));
    report("practice", server().arg("--practice"));
}

fn report(name: &str, server: &mut Command) {
    let mut samples: Vec<Sample> = (0..WARM_UP_RUNS + RUNS).map(|_| measure(server)).collect();
    samples.drain(..WARM_UP_RUNS);
    samples.sort_by_key(|sample| sample.elapsed);

    let milliseconds = |percentile: usize| samples[RUNS * percentile / 100].elapsed.as_secs_f64() * 1e3;
    let resident = match samples.iter().filter_map(|sample| sample.resident_kib).max() {
        Some(kib) => format!("at most {:.1} MB resident", f64::from(kib) * 1024.0 / 1e6),
        None => "memory not measured".to_owned(),
    };
    println!(
        "{name:<10} median {:.2} ms, 90th percentile {:.2} ms, {resident}, {} tools",
        milliseconds(50),
        milliseconds(90),
        samples[0].tools
    );
}

fn measure(server: &mut Command) -> Sample {
    let started = Instant::now();
    let mut child = server.spawn().expect("the server starts");
    let mut input = child.stdin.take().expect("stdin is piped");
    let mut output = BufReader::new(child.stdout.take().expect("stdout is piped")).lines();
    let mut send = |message: Value| input.write_all(format!("{message}\n").as_bytes()).expect("the server reads");
    let mut receive = || output.next().expect("a reply").expect("a line of text");

    let client = json!({ "name": "startup-bench", "version": "1" });
    let params = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client });
    send(json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params }));
    receive();
    send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
    send(json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/list" }));
    let reply = receive();
    let elapsed = started.elapsed();
    let resident_kib = resident_kib(child.id());

    drop(input);
    child.wait().expect("the server ends with its input");

    let reply: Value = serde_json::from_str(&reply).expect("the reply is JSON");
    let tools = reply["result"]["tools"].as_array().map_or(0, Vec::len);
    // With bad settings the server offers a single tool, which would flatter the figures.
    assert!(tools > 1, "expected the full list of tools, got {reply}");
    Sample { elapsed, resident_kib, tools }
}

/// Only Linux has this file.
fn resident_kib(process: u32) -> Option<u32> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let size = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    size.split_whitespace().next()?.parse().ok()
}
