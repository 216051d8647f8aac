//! Asks for approval on a page in this computer's browser.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use async_trait::async_trait;
use axum::extract::{Path, State};
use axum::response::Response;
use axum::routing::get;
use axum::{Form, Router};
use tokio::sync::OnceCell;

use super::browser;
use super::context::PageContext;
use super::local_server::LocalServer;
use super::respond::unknown_link;
use super::ticket::{self, DecisionForm};
use crate::error::Result;
use crate::guard::{ApprovalAnswer, Asker, Deadline, Ticket};
use crate::sync::lock;

/// We stop waiting this long before the call's deadline, so that a late approval can still be carried out.
const TIME_FOR_EXECUTION: Duration = Duration::from_secs(3);

pub struct ApprovalPages {
    pages: Arc<OpenPages>,
    server: OnceCell<LocalServer>,
    open_browser: bool,
    /// Whether to wait even if the link was only printed. In a terminal, no later call could pick the decision up.
    always_wait: bool,
}

struct OpenPages {
    page_context: PageContext,
    by_secret: Mutex<HashMap<String, OpenPage>>,
}

#[derive(Clone)]
struct OpenPage {
    ticket: Weak<Ticket>,
    opened: Arc<OnceCell<bool>>,
}

impl ApprovalPages {
    pub fn new(page_context: PageContext, open_browser: bool, always_wait: bool) -> Self {
        Self {
            pages: Arc::new(OpenPages { page_context, by_secret: Mutex::default() }),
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
            .with_state(Arc::clone(&self.pages))
    }
}

#[async_trait]
impl Asker for ApprovalPages {
    async fn ask(&self, ticket: &Arc<Ticket>, deadline: &Deadline) -> Result<ApprovalAnswer> {
        let server = self.server.get_or_try_init(|| LocalServer::start(self.routes(), self.pages.page_context)).await?;
        let link = format!("{}/approve/{}", server.origin, ticket.secret);
        let purpose = format!("Approve or reject request {}", ticket.reference);
        let opened =
            *self.pages.page_for(ticket).opened.get_or_init(|| browser::show(&link, &purpose, self.open_browser)).await;
        if opened || self.always_wait {
            ticket.wait_for_decision(deadline.instant() - TIME_FOR_EXECUTION).await;
        }
        Ok(ApprovalAnswer::Pending(std::borrow::Cow::Borrowed(if opened {
            "A page in the user's browser asks for their approval."
        } else {
            "No browser was opened. The link to the approval page is in this server's log (stderr), where the user \
             must open it."
        })))
    }
}

impl OpenPages {
    fn page_for(&self, ticket: &Arc<Ticket>) -> OpenPage {
        let mut pages = lock(&self.by_secret);
        pages.retain(|_, page| page.ticket.strong_count() > 0);
        pages
            .entry(ticket.secret.clone())
            .or_insert_with(|| OpenPage { ticket: Arc::downgrade(ticket), opened: Arc::default() })
            .clone()
    }

    fn ticket(&self, secret: &str) -> Option<Arc<Ticket>> {
        lock(&self.by_secret).get(secret)?.ticket.upgrade()
    }
}

async fn show(State(pages): State<Arc<OpenPages>>, Path(secret): Path<String>) -> Response {
    pages
        .ticket(&secret)
        .map_or_else(|| unknown_link(pages.page_context), |ticket| ticket::show(pages.page_context, &ticket))
}

async fn show_receipt(
    State(pages): State<Arc<OpenPages>>,
    Path((secret, step, receipt_index)): Path<(String, usize, usize)>,
) -> Response {
    let Some(ticket) = pages.ticket(&secret) else { return unknown_link(pages.page_context) };
    ticket::receipt(&ticket, step, receipt_index).await
}

async fn decide(
    State(pages): State<Arc<OpenPages>>,
    Path(secret): Path<String>,
    Form(form): Form<DecisionForm>,
) -> Response {
    let Some(ticket) = pages.ticket(&secret) else { return unknown_link(pages.page_context) };
    ticket::decide(pages.page_context, &ticket, form).await
}
