//! Asking in this computer's browser.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use async_trait::async_trait;
use axum::extract::{Path, State};
use axum::response::Response;
use axum::routing::get;
use axum::{Form, Router};
use tokio::sync::OnceCell;

use super::loopback::Loopback;
use super::respond::unknown_link;
use super::ticket::{self, Click};
use super::{PageContext, browser};
use crate::error::Result;
use crate::guard::{ApprovalAnswer, Asker, Deadline, Ticket};
use crate::sync::lock;

/// The end of a call's time is kept for carrying out a late click.
const KEPT_FOR_EXECUTION: Duration = Duration::from_secs(3);

pub struct ApprovalPages {
    shown: Arc<Shown>,
    server: OnceCell<Loopback>,
    open_browser: bool,
    /// A terminal has no later call to pick a decision up, so it waits even for a printed link.
    always_wait: bool,
}

struct Shown {
    frame: PageContext,
    by_secret: Mutex<HashMap<String, Page>>,
}

#[derive(Clone)]
struct Page {
    ticket: Weak<Ticket>,
    opened: Arc<OnceCell<bool>>,
}

impl ApprovalPages {
    pub fn new(frame: PageContext, open_browser: bool, always_wait: bool) -> Self {
        Self {
            shown: Arc::new(Shown { frame, by_secret: Mutex::default() }),
            server: OnceCell::new(),
            open_browser,
            always_wait,
        }
    }

    pub fn has_shown_any(&self) -> bool {
        self.server.initialized()
    }

    fn routes(&self) -> Router {
        Router::new()
            .route("/approve/{secret}", get(show).post(decide))
            .route("/approve/{secret}/{step}/{place}", get(show_receipt))
            .with_state(Arc::clone(&self.shown))
    }
}

#[async_trait]
impl Asker for ApprovalPages {
    async fn ask(&self, ticket: &Arc<Ticket>, deadline: &Deadline) -> Result<ApprovalAnswer> {
        let server = self.server.get_or_try_init(|| Loopback::start(self.routes(), self.shown.frame)).await?;
        let link = format!("{}/approve/{}", server.origin, ticket.secret);
        let purpose = format!("Approve or reject request {}", ticket.reference);
        let opened =
            *self.shown.page_for(ticket).opened.get_or_init(|| browser::show(&link, &purpose, self.open_browser)).await;
        if opened || self.always_wait {
            ticket.wait_for_decision(deadline.instant() - KEPT_FOR_EXECUTION).await;
        }
        Ok(ApprovalAnswer::Pending(std::borrow::Cow::Borrowed(if opened {
            "A page in the user's browser asks for their approval."
        } else {
            "No browser was opened. The link to the approval page is in this server's log (stderr), where the user \
             must open it."
        })))
    }
}

impl Shown {
    fn page_for(&self, ticket: &Arc<Ticket>) -> Page {
        let mut pages = lock(&self.by_secret);
        pages.retain(|_, page| page.ticket.strong_count() > 0);
        pages
            .entry(ticket.secret.clone())
            .or_insert_with(|| Page { ticket: Arc::downgrade(ticket), opened: Arc::default() })
            .clone()
    }

    fn ticket(&self, secret: &str) -> Option<Arc<Ticket>> {
        lock(&self.by_secret).get(secret)?.ticket.upgrade()
    }
}

async fn show(State(shown): State<Arc<Shown>>, Path(secret): Path<String>) -> Response {
    shown.ticket(&secret).map_or_else(|| unknown_link(shown.frame), |own| ticket::show(shown.frame, &own))
}

async fn show_receipt(
    State(shown): State<Arc<Shown>>,
    Path((secret, step, place)): Path<(String, usize, usize)>,
) -> Response {
    let Some(own) = shown.ticket(&secret) else { return unknown_link(shown.frame) };
    ticket::receipt(&own, step, place).await
}

async fn decide(State(shown): State<Arc<Shown>>, Path(secret): Path<String>, Form(click): Form<Click>) -> Response {
    let Some(own) = shown.ticket(&secret) else { return unknown_link(shown.frame) };
    ticket::decide(shown.frame, &own, click).await
}
