//! Several practice companies behind one address, told apart by their tokens as in sevDesk.

use std::sync::Arc;

use axum::body::to_bytes;
use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode};
use serde_json::{Value, json};

use crate::support::Sevdesk;
use crate::support::runtime::{RUNTIME, http_client};

pub struct Accounts {
    pub url: String,
    pub all: Vec<Sevdesk>,
}

impl Accounts {
    pub fn id(place: usize) -> String {
        (7001 + place).to_string()
    }

    pub fn token(place: usize) -> String {
        format!("{}{place:04x}", "feed".repeat(7))
    }

    pub fn new(count: usize) -> Self {
        let all: Vec<Sevdesk> = (0..count).map(|_| Sevdesk::empty()).collect();
        let (urls, http) = (Arc::new(all.iter().map(|own| own.url.clone()).collect::<Vec<_>>()), http_client());
        let forward = move |request: Request| {
            let (urls, http) = (Arc::clone(&urls), http.clone());
            async move {
                let (head, body) = request.into_parts();
                let is_own = |place: &usize| {
                    head.headers.get("Authorization").is_some_and(|token| *token == Self::token(*place))
                };
                let Some(place) = (0..urls.len()).find(is_own) else {
                    return (StatusCode::UNAUTHORIZED, HeaderMap::new(), String::new());
                };
                let outgoing = http.request(head.method, format!("{}{}", urls[place], head.uri)).headers(head.headers);
                let reply =
                    outgoing.body(to_bytes(body, usize::MAX).await.expect("a body")).send().await.expect("a reply");
                let (status, mut headers) = (reply.status(), reply.headers().clone());
                headers.remove("content-length");
                let mut text = reply.text().await.expect("its text");
                // All practice companies have the same id and name, so each gets its own here.
                if head.uri.path() == "/SevClient" && status.is_success() {
                    let mut company: Value = serde_json::from_str(&text).expect("JSON");
                    company["objects"][0]["id"] = json!(Self::id(place));
                    company["objects"][0]["name"] = json!(format!("Firma {}", Self::id(place)));
                    text = company.to_string();
                }
                (status, headers, text)
            }
        };
        RUNTIME.block_on(async {
            let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.expect("a port");
            let url = format!("http://{}", listener.local_addr().expect("an address"));
            tokio::spawn(axum::serve(listener, axum::Router::new().fallback(forward)).into_future());
            Self { url, all }
        })
    }
}
