//! Shows reports in this computer's browser. They have a server of their own, so that their script, which handles
//! outsiders' texts, does not share the origin of the approval page.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Map, Value};
use tokio::sync::OnceCell;
use tokio::time::Instant;

use super::browser::{Opening, Tab};
use super::context::PageContext;
use super::local_server::LocalServer;
use super::respond::unknown_link;
use crate::digest::{random_hex, sha256_hex};
use crate::error::{Error, Result};
use crate::guard::ToolReply;
use crate::sync::lock;
use crate::views::{FilledView, ViewCalls, content_policy};

const LIFETIME: Duration = Duration::from_secs(60 * 60);
const MAX_KEPT: usize = 10;
/// How long the call waits to learn whether the browser has started.
const LAUNCH_TIMEOUT: Duration = Duration::from_secs(10);

pub struct ReportPages {
    kept: Arc<KeptPages>,
    server: OnceCell<LocalServer>,
    open_browser: bool,
    /// It is off in a terminal, where the program ends once the page is loaded and could answer no call of it.
    takes_calls: bool,
}

struct KeptPages {
    page_context: PageContext,
    /// Oldest first.
    pages: Mutex<VecDeque<Arc<KeptPage>>>,
}

struct KeptPage {
    /// Hashes are compared, so the time taken tells nothing about the secret.
    secret_hash: String,
    /// This clock goes on while the computer sleeps.
    expires: SystemTime,
    html: String,
    calls: Option<Arc<dyn ViewCalls>>,
    tab: Arc<Tab>,
}

impl ReportPages {
    pub fn new(page_context: PageContext, open_browser: bool, takes_calls: bool) -> Self {
        let kept = Arc::new(KeptPages { page_context, pages: Mutex::default() });
        Self { kept, server: OnceCell::new(), open_browser, takes_calls }
    }

    /// Returns `None` if the browser has it by `limit`, and otherwise a sentence that says where the user finds it.
    pub async fn open(&self, report: FilledView, calls: Arc<dyn ViewCalls>, limit: Instant) -> Result<Option<String>> {
        let server = self.server.get_or_try_init(|| LocalServer::start(self.routes(), self.kept.page_context)).await?;
        let (secret, tab) = (random_hex::<16>(), Arc::new(Tab::default()));
        let call_url = self.takes_calls.then(|| format!("/report/{secret}/call"));
        self.kept.add(KeptPage {
            secret_hash: sha256_hex(&secret),
            expires: SystemTime::now() + LIFETIME,
            html: report.for_browser(call_url.as_deref()),
            calls: self.takes_calls.then_some(calls),
            tab: Arc::clone(&tab),
        });
        let kept = Arc::clone(&self.kept);
        tokio::spawn(async move {
            tokio::time::sleep(LIFETIME).await;
            kept.forget_expired();
        });
        tab.open(format!("{}/report/{secret}", server.origin), "See the report".to_owned(), self.open_browser);
        tab.wait_for_launch(limit.min(Instant::now() + LAUNCH_TIMEOUT)).await;
        Ok((tab.opening() != Opening::Opened).then(|| tab.whereabouts("sevdesk_report_open")))
    }

    /// Returns whether a browser has fetched the newest page by `limit`, or `None` if there is no page.
    pub async fn wait_for_visit(&self, limit: Instant) -> Option<bool> {
        let tab = Arc::clone(&lock(&self.kept.pages).back()?.tab);
        tab.wait_for_visit(limit).await;
        Some(tab.was_visited())
    }

    fn routes(&self) -> Router {
        Router::new()
            .route("/report/{secret}", get(show))
            .route("/report/{secret}/call", post(call))
            .with_state(Arc::clone(&self.kept))
    }
}

impl KeptPages {
    fn add(&self, page: KeptPage) {
        let mut pages = lock(&self.pages);
        if pages.len() == MAX_KEPT {
            pages.pop_front();
        }
        pages.push_back(Arc::new(page));
    }

    fn forget_expired(&self) {
        lock(&self.pages).retain(|page| page.expires > SystemTime::now());
    }

    fn find(&self, secret: &str) -> Option<Arc<KeptPage>> {
        self.forget_expired();
        let hash = sha256_hex(secret);
        lock(&self.pages).iter().find(|page| page.secret_hash == hash).cloned()
    }
}

async fn show(State(kept): State<Arc<KeptPages>>, Path(secret): Path<String>) -> Response {
    let Some(page) = kept.find(&secret) else { return unknown_link(kept.page_context) };
    page.tab.note_visit();
    let policy = format!("{}; connect-src 'self'; frame-ancestors 'none'", content_policy());
    ([(header::CONTENT_SECURITY_POLICY, policy)], Html(page.html.clone())).into_response()
}

#[derive(Deserialize)]
struct ToolCall {
    name: String,
    #[serde(default)]
    arguments: Map<String, Value>,
}

async fn call(State(kept): State<Arc<KeptPages>>, Path(secret): Path<String>, body: Bytes) -> Response {
    let refusal = |status: StatusCode, error: Error| (status, Json(ToolReply::error(&error).body)).into_response();
    let Some(calls) = kept.find(&secret).and_then(|page| page.calls.clone()) else {
        let message = kept.page_context.pick(
            "This page has expired. Ask Claude to open the report again.",
            "Diese Seite ist abgelaufen. Bitten Sie Claude, die Auswertung noch einmal zu öffnen.",
        );
        return refusal(StatusCode::NOT_FOUND, Error::not_found(message));
    };
    match serde_json::from_slice(&body) {
        Ok(ToolCall { name, arguments }) => Json(calls.call(&name, arguments.into()).await).into_response(),
        Err(_) => refusal(StatusCode::BAD_REQUEST, Error::validation("Send JSON with `name` and `arguments`.")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Language;

    #[test]
    fn an_expired_page_is_neither_found_nor_kept() {
        let page_context =
            PageContext { language: Language::English, practice: false, hosted: false, in_extension: false };
        let kept = KeptPages { page_context, pages: Mutex::default() };
        for (secret, expires) in [("old", SystemTime::now()), ("new", SystemTime::now() + LIFETIME)] {
            let (secret_hash, html) = (sha256_hex(secret), String::new());
            kept.add(KeptPage { secret_hash, expires, html, calls: None, tab: Arc::default() });
        }
        assert!(kept.find("old").is_none() && kept.find("new").is_some());
        assert_eq!(lock(&kept.pages).len(), 1);
    }
}
