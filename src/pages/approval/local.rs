//! Asks for approval on a page in this computer's browser.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use axum::extract::{Path, Query, State};
use axum::http::HeaderMap;
use axum::response::Response;
use axum::routing::get;
use axum::{Form, Router};
use tokio::sync::OnceCell;
use tokio::time::Instant;

use super::handlers::{self, Fields, ShowsEnd, TicketPage};
use super::shown_tickets::ShownTickets;
use crate::error::Result;
use crate::guard::{ApprovalAnswer, Asker, Deadline, Ticket};
use crate::pages::browser::{Opening, Tab};
use crate::pages::context::PageContext;
use crate::pages::local_server::LocalServer;
use crate::pages::respond::unknown_link;

/// We stop waiting this long before the call's deadline, so that the call still gets the outcome of a late approval.
const TIME_FOR_EXECUTION: Duration = Duration::from_secs(3);
/// An open page moves on to a renewed question by itself. If it has not done so in this time, it was closed.
const TIME_TO_FOLLOW: Duration = Duration::from_secs(6);
/// An open page asks for news every few seconds. If it has not fetched the outcome in this time, it was closed.
const TIME_TO_FETCH_OUTCOME: Duration = Duration::from_secs(10);

pub struct ApprovalPages {
    pages: Arc<OpenPages>,
    server: OnceCell<LocalServer>,
    open_browser: bool,
    /// Whether to wait even if the link was only printed, as in a terminal, where the page ends with the program.
    always_wait: bool,
}

struct OpenPages {
    page_context: PageContext,
    tickets: ShownTickets<Tab>,
}

impl ApprovalPages {
    pub fn new(page_context: PageContext, open_browser: bool, always_wait: bool) -> Self {
        Self {
            pages: Arc::new(OpenPages { page_context, tickets: ShownTickets::default() }),
            server: OnceCell::new(),
            open_browser,
            always_wait,
        }
    }

    /// Waits until each page that a browser has fetched shows how its request ended. Returns false if there is none.
    pub async fn wait_until_outcomes_are_shown(&self) -> bool {
        let limit = Instant::now() + TIME_TO_FETCH_OUTCOME;
        let mut tabs = self.pages.tickets.all();
        tabs.retain(|(ticket, tab)| tab.was_visited() && ticket.renewal().is_none());
        for (_, tab) in &tabs {
            tab.wait_for_end(limit).await;
        }
        !tabs.is_empty()
    }

    fn routes(&self) -> Router {
        Router::new()
            .route("/approve/{secret}", get(show).post(decide))
            .route("/approve/{secret}/state", get(state))
            .route("/approve/{secret}/{step}/{place}", get(show_receipt))
            .with_state(Arc::clone(&self.pages))
    }
}

#[async_trait]
impl Asker for ApprovalPages {
    async fn ask(&self, ticket: &Arc<Ticket>, deadline: &Deadline) -> Result<ApprovalAnswer> {
        let server = self.server.get_or_try_init(|| LocalServer::start(self.routes(), self.pages.page_context)).await?;
        let (tab, limit) = (self.pages.tickets.add(ticket), deadline.instant() - TIME_FOR_EXECUTION);
        if self.open_browser && !ticket.question.differences.is_empty() && tab.opening() == Opening::NotTried {
            tab.wait_for_visit(limit.min(Instant::now() + TIME_TO_FOLLOW)).await;
        }
        let link = format!("{}/approve/{}", server.origin, ticket.secret);
        tab.open(link, format!("Approve or reject request {}", ticket.reference), self.open_browser);
        tokio::select! {
            () = ticket.wait_for_decision(limit) => {}
            () = tab.not_opened(), if !self.always_wait => {}
        }
        Ok(ApprovalAnswer::Pending(tab.whereabouts("sevdesk_resume").into()))
    }
}

impl OpenPages {
    async fn serve(&self, secret: &str, respond: impl AsyncFnOnce(&TicketPage) -> Response) -> Response {
        let Some((ticket, tab)) = self.tickets.find(secret) else { return unknown_link(self.page_context) };
        tab.note_visit();
        // Claude Desktop gives itself technical names, which its users do not know.
        let client = if self.page_context.in_extension { "Claude" } else { ticket.client() };
        let response = respond(&TicketPage::new(self.page_context, client, &ticket)).await;
        if response.extensions().get::<ShowsEnd>().is_some() {
            tab.note_end();
        }
        response
    }
}

type Pages = State<Arc<OpenPages>>;

async fn show(State(pages): Pages, Path(secret): Path<String>, Query(query): Query<Fields>) -> Response {
    pages.serve(&secret, async |found| handlers::show(found, &query)).await
}

async fn state(State(pages): Pages, Path(secret): Path<String>, Query(query): Query<Fields>) -> Response {
    pages.serve(&secret, async |found| handlers::state(found, &query)).await
}

async fn show_receipt(
    State(pages): Pages,
    Path((secret, step, place)): Path<(String, usize, usize)>,
    Query(query): Query<Fields>,
) -> Response {
    pages.serve(&secret, async |found| handlers::receipt(found, step, place, &query).await).await
}

async fn decide(
    State(pages): Pages,
    Path(secret): Path<String>,
    headers: HeaderMap,
    Form(form): Form<Fields>,
) -> Response {
    pages.serve(&secret, async |found| handlers::decide(found, &headers, &form).await).await
}
