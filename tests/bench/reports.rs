//! A year's VAT summary and profit and loss, each by a new server, with 100 ms added to every reply
//! and the default rate limit. Run it with `cargo bench --bench reports`; a number after `--` picks one size.
#![allow(clippy::print_stdout, reason = "what it prints is the result")]
#![allow(dead_code, unused_imports, reason = "it needs only a part of the tests' support")]

mod process;
#[path = "../it/support/mod.rs"]
mod support;

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use axum::extract::Request;
use axum::http::StatusCode;
use serde_json::{Value, json};
use support::runtime::{RUNTIME, http_client};
use support::{Setup, Sevdesk, TOKEN};

const LATENCY: Duration = Duration::from_millis(100);
const DEFAULT_RATE: f64 = 8.0;
/// A run with more requests is counted at full speed, and its time follows from the rate limit.
const MAX_REQUESTS_TO_TIME: usize = 600;

/// The practice company in a process of its own.
struct PracticeProcess {
    child: Child,
    url: String,
}

impl Drop for PracticeProcess {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[derive(Clone, Copy)]
struct Conditions {
    refuses_bulk: bool,
    is_paced: bool,
}

struct Measurement {
    requests: usize,
    seconds: f64,
    megabytes: f64,
    cpu: f64,
    figure: Value,
}

fn main() {
    let setup = Setup::new(&Sevdesk::empty()).set("AUDIT_LOG", "");
    let to = sevdesk_mcp::practice::Options::today().today;
    let year = json!({"from": (to - jiff::Span::new().days(364)).to_string(), "to": to.to_string()});
    let with = |key: &str, value: &str| {
        let mut arguments = year.clone();
        arguments[key] = json!(value);
        arguments
    };
    let sizes =
        std::env::args().find_map(|argument| argument.parse().ok()).map_or(vec![5000, 50_000], |size: u32| vec![size]);

    println!(
        "| Documents a year | Report | Positions | Requests | Seconds | Peak MB | CPU seconds |\n\
         |---|---|---|---|---|---|---|"
    );
    for size in sizes {
        let mut child =
            setup.command().args(["practice-api", "--documents", &size.to_string()]).spawn().expect("the executable");
        let mut url = String::new();
        BufReader::new(child.stdout.take().expect("stdout")).read_line(&mut url).expect("its URL");
        let practice = PracticeProcess { child, url: url.trim().to_owned() };

        let reports = [
            ("VAT, accrual", "vat_summary", with("basis", "accrual")),
            ("VAT, cash", "vat_summary", with("basis", "cash")),
            ("Profit and loss", "profit_and_loss", year.clone()),
            ("Expenses", "records_summarize", with("of", "expenses")),
        ];
        for (name, tool, arguments) in reports {
            let run = |refuses_bulk, is_paced| {
                measure(&setup, &practice, Conditions { refuses_bulk, is_paced }, tool, &arguments)
            };
            let (usual, mut refused) = (run(false, true), run(true, false));
            assert_eq!(usual.figure, refused.figure);
            let mut seconds = format!("{:.0} (computed)", refused.requests as f64 / DEFAULT_RATE);
            if refused.requests <= MAX_REQUESTS_TO_TIME {
                refused = run(true, true);
                seconds = format!("{:.1}", refused.seconds);
            }
            for (way, run, seconds) in
                [("In bulk", &usual, format!("{:.1}", usual.seconds)), ("Bulk refused", &refused, seconds)]
            {
                println!(
                    "| {size} | {name} | {way} | {} | {seconds} | {:.0} | {:.1} |",
                    run.requests, run.megabytes, run.cpu
                );
            }
        }
        let unpaced = Conditions { refuses_bulk: false, is_paced: false };
        let count = |of| {
            measure(&setup, &practice, unpaced, "records_summarize", &with("of", of)).figure.as_f64().expect("a count")
        };
        let documents = count("revenue") + count("expenses");
        println!(
            "| {size} | Baseline | One request a document | {documents} | {:.0} (computed) | | |",
            documents / DEFAULT_RATE
        );
    }
}

fn measure(
    setup: &Setup,
    practice: &PracticeProcess,
    conditions: Conditions,
    tool: &str,
    arguments: &Value,
) -> Measurement {
    let requests = Arc::new(AtomicUsize::new(0));
    let setup = setup.clone().set("BASE_URL", proxy(practice.url.clone(), conditions, Arc::clone(&requests)));
    let mut server = if conditions.is_paced { setup.set("RATE_LIMIT", "") } else { setup }.start();
    let started = Instant::now();
    let report = std::iter::repeat_with(|| server.call(tool, arguments).ok())
        .find(|report| report["status"] != "running")
        .expect("a report");
    let seconds = started.elapsed().as_secs_f64();
    assert_eq!(report["complete"], true, "{}", report["notes"]);
    Measurement {
        requests: requests.load(Ordering::SeqCst),
        seconds,
        megabytes: process::peak_megabytes(server.process_id()),
        cpu: process::cpu_seconds(server.process_id()),
        figure: ["payable", "profit", "count"].iter().find_map(|name| report.get(name)).cloned().expect("a figure"),
    }
}

fn proxy(upstream: String, conditions: Conditions, requests: Arc<AtomicUsize>) -> String {
    let http = http_client();
    let forward = move |request: Request| {
        requests.fetch_add(1, Ordering::SeqCst);
        let is_bulk = request.uri().path().ends_with("Pos") && !request.uri().to_string().contains("objectName");
        let outgoing = http.get(format!("{upstream}{}", request.uri())).header("Authorization", TOKEN);
        async move {
            if conditions.is_paced {
                tokio::time::sleep(LATENCY).await;
            }
            if is_bulk && conditions.refuses_bulk {
                return (
                    StatusCode::BAD_REQUEST,
                    r#"{"objects":null,"error":{"message":"A parent is required"}}"#.into(),
                );
            }
            let reply = outgoing.send().await.expect("a reply");
            (reply.status(), reply.bytes().await.expect("its body"))
        }
    };
    RUNTIME.block_on(async {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.expect("a port");
        let url = format!("http://{}", listener.local_addr().expect("an address"));
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(forward)).into_future());
        url
    })
}
