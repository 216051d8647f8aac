//! The practice company in a process of its own, behind a proxy that makes it as slow as we take sevDesk to be.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use axum::body::{Bytes, to_bytes};
use axum::extract::Request;
use axum::http::StatusCode;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use tokio::time::Instant;

use crate::support::runtime::{RUNTIME, http_client};
use crate::support::{Setup, TOKEN};

const TIME_OF_A_REQUEST: Duration = Duration::from_millis(275);
pub const TIME_OF_A_FULL_PAGE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Traffic {
    pub requests: AtomicUsize,
    /// The proxy does not compress, so these are the bytes of the JSON.
    pub bytes: AtomicUsize,
    pub refuses_position_lists: AtomicBool,
}

pub struct SlowSevdesk {
    child: Child,
    direct_url: String,
}

impl SlowSevdesk {
    pub fn start(setup: &Setup, arguments: &[String]) -> Self {
        let mut child = setup.command().arg("practice-api").args(arguments).spawn().expect("the executable");
        let mut url = String::new();
        BufReader::new(child.stdout.take().expect("stdout")).read_line(&mut url).expect("its URL");
        Self { child, direct_url: url.trim().to_owned() }
    }

    /// Reads without delay, and without being counted.
    pub fn get(&self, target: &str) -> Value {
        let request = http_client().get(format!("{}{target}", self.direct_url)).header("Authorization", TOKEN);
        let body = RUNTIME.block_on(async { request.send().await?.bytes().await }).expect("a reply");
        serde_json::from_slice(&body).expect("JSON")
    }

    pub fn count(&self, path: &str, filter: &str) -> u64 {
        self.get(&format!("{path}?countAll=true&limit=1&{filter}"))["total"].as_u64().expect("a total")
    }

    /// Returns the URL of a new proxy, and what passes through it.
    pub fn proxy(&self) -> (String, Arc<Traffic>) {
        let (traffic, upstream, http) = (Arc::new(Traffic::default()), self.direct_url.clone(), http_client());
        let counted = Arc::clone(&traffic);
        let forward = move |request: Request| {
            let (traffic, upstream, http) = (Arc::clone(&counted), upstream.clone(), http.clone());
            async move {
                let (arrived, (head, body)) = (Instant::now(), request.into_parts());
                traffic.requests.fetch_add(1, Ordering::SeqCst);
                let query = head.uri.query().unwrap_or_default().to_owned();
                let is_position_list = head.uri.path().ends_with("Pos") && !query.contains("objectName");
                let (status, body) = if is_position_list && traffic.refuses_position_lists.load(Ordering::SeqCst) {
                    (StatusCode::BAD_REQUEST, r#"{"objects":null,"error":{"message":"A parent is required"}}"#.into())
                } else {
                    let outgoing = http.request(head.method, format!("{upstream}{}", head.uri)).headers(head.headers);
                    let body = to_bytes(body, usize::MAX).await.expect("a body");
                    let reply = outgoing.body(body).send().await.expect("a reply");
                    (reply.status(), reply.bytes().await.expect("its body"))
                };
                let per_row = (TIME_OF_A_FULL_PAGE - TIME_OF_A_REQUEST) / 1000;
                tokio::time::sleep_until(arrived + TIME_OF_A_REQUEST + per_row * rows_in(&query, &body)).await;
                traffic.bytes.fetch_add(body.len(), Ordering::SeqCst);
                (status, body)
            }
        };
        RUNTIME.block_on(async {
            let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.expect("a port");
            let url = format!("http://{}", listener.local_addr().expect("an address"));
            tokio::spawn(axum::serve(listener, axum::Router::new().fallback(forward)).into_future());
            (url, traffic)
        })
    }
}

/// A page's rows follow from its total, which spares the proxy from parsing megabytes on the server's two cores.
fn rows_in(query: &str, body: &Bytes) -> u32 {
    #[derive(Deserialize)]
    struct List {
        objects: Vec<IgnoredAny>,
    }
    let parameter = |name: &str| query.split('&').find_map(|pair| pair.strip_prefix(name)?.parse::<u32>().ok());
    let start = String::from_utf8_lossy(&body[..body.len().min(30)]);
    let total = start.strip_prefix(r#"{"total":"#).and_then(|rest| rest.split(',').next()?.parse::<u32>().ok());
    match total.zip(parameter("limit=")) {
        Some((total, limit)) => total.saturating_sub(parameter("offset=").unwrap_or(0)).min(limit),
        None => serde_json::from_slice::<List>(body).map_or(0, |list| list.objects.len() as u32),
    }
}

impl Drop for SlowSevdesk {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
