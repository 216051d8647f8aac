//! Asks a remote user for approval, on a page that lists the waiting requests of their account.

use std::collections::BTreeMap;
use std::sync::Arc;

use askama::Template;
use async_trait::async_trait;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use axum::routing::get;
use axum::{Form, Json, Router};

use super::ServerState;
use super::signed_in::SignedInUser;
use crate::digest::digest;
use crate::error::Result;
use crate::guard::{ApprovalAnswer, Asker, Deadline, Ticket};
use crate::pages::PageContext;
use crate::pages::approval::ShownTickets;
use crate::pages::approval::handlers::{self, Fields, TicketPage};
use crate::pages::follow::{Follow, PageState};
use crate::pages::respond::render;

/// The requests for approval of one grant.
pub struct Inbox {
    where_to_decide: String,
    tickets: ShownTickets<()>,
}

impl Inbox {
    pub fn new(origin: &str) -> Self {
        let where_to_decide =
            format!("The user decides at {origin}/approvals, after signing in there. Give them that link.");
        Self { where_to_decide, tickets: ShownTickets::default() }
    }
}

/// Asking returns at once, because the user learns of the request only from the call's result.
#[async_trait]
impl Asker for Inbox {
    async fn ask(&self, ticket: &Arc<Ticket>, _: &Deadline) -> Result<ApprovalAnswer> {
        self.tickets.add(ticket);
        Ok(ApprovalAnswer::Pending(self.where_to_decide.clone().into()))
    }
}

struct InboxRow {
    ticket: Arc<Ticket>,
    client: String,
    is_running: bool,
}

#[derive(Template)]
#[template(path = "remote/inbox.html", config = "src/pages/askama.toml")]
struct InboxView {
    page_context: PageContext,
    company: String,
    can_switch: bool,
    rows: Vec<InboxRow>,
    follow: Follow,
}

pub fn routes() -> Router<Arc<ServerState>> {
    Router::new()
        .route("/approvals", get(list))
        .route("/approvals/state", get(list_state))
        .route("/approvals/{secret}", get(show).post(decide))
        .route("/approvals/{secret}/state", get(state))
        .route("/approvals/{secret}/{step}/{place}", get(show_receipt))
}

impl ServerState {
    /// The one place that decides whose requests a browser sees.
    fn requests_of(&self, user: &SignedInUser) -> Vec<InboxRow> {
        let mut rows = Vec::new();
        for tenant in self.tenants.all() {
            let mut tickets = tenant.inbox.tickets.all();
            tickets.retain(|(ticket, _)| ticket.account() == user.account);
            if !tickets.is_empty() && self.grant_exists(&tenant.grant.id) {
                rows.extend(tickets.into_iter().map(|(ticket, _)| InboxRow {
                    client: tenant.client_name.clone().unwrap_or_else(|| ticket.client().to_owned()),
                    is_running: !ticket.stage().is_asked(),
                    ticket,
                }));
            }
        }
        rows
    }

    /// Returns the requests that have not ended, the most urgent first, and a version that changes with them.
    fn inbox_of(&self, user: &SignedInUser) -> (Vec<InboxRow>, String) {
        let mut rows = self.requests_of(user);
        rows.retain(|row| !row.ticket.stage().has_ended());
        let version =
            digest(&rows.iter().map(|row| (&row.ticket.reference, row.is_running)).collect::<BTreeMap<_, _>>());
        rows.sort_by_cached_key(|row| row.ticket.time_left());
        (rows, version)
    }

    async fn serve(
        &self,
        user: &SignedInUser,
        secret: &str,
        respond: impl AsyncFnOnce(&TicketPage) -> Response,
    ) -> Response {
        match self.requests_of(user).into_iter().find(|row| row.ticket.secret == secret) {
            Some(row) => respond(&TicketPage::new(user.page_context, &row.client, &row.ticket)).await,
            None => user.unknown_link(),
        }
    }
}

type Server = State<Arc<ServerState>>;

async fn list(State(server): Server, user: SignedInUser) -> Response {
    let (page_context, (rows, version)) = (user.page_context, server.inbox_of(&user));
    let follow = Follow::watch(page_context, "/approvals", &version, 5).without_script_after(15);
    render(
        StatusCode::OK,
        &InboxView { page_context, company: user.company, can_switch: user.can_switch, rows, follow },
    )
}

async fn list_state(State(server): Server, user: SignedInUser) -> Json<PageState> {
    Json(PageState { version: server.inbox_of(&user).1, texts: BTreeMap::new() })
}

async fn show(
    State(server): Server,
    user: SignedInUser,
    Path(secret): Path<String>,
    Query(query): Query<Fields>,
) -> Response {
    server.serve(&user, &secret, async |found| handlers::show(found, &query)).await
}

async fn state(
    State(server): Server,
    user: SignedInUser,
    Path(secret): Path<String>,
    Query(query): Query<Fields>,
) -> Response {
    server.serve(&user, &secret, async |found| handlers::state(found, &query)).await
}

async fn decide(
    State(server): Server,
    user: SignedInUser,
    Path(secret): Path<String>,
    headers: HeaderMap,
    Form(form): Form<Fields>,
) -> Response {
    // A no can do no harm, so it does not wait for sevDesk.
    if handlers::is_approval(&form)
        && let Err(refusal) = user.confirm().await
    {
        return refusal;
    }
    server.serve(&user, &secret, async |found| handlers::decide(found, &headers, &form).await).await
}

async fn show_receipt(
    State(server): Server,
    user: SignedInUser,
    Path((secret, step, place)): Path<(String, usize, usize)>,
    Query(query): Query<Fields>,
) -> Response {
    server.serve(&user, &secret, async |found| handlers::receipt(found, step, place, &query).await).await
}
