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

use super::token_check::SignedInUser;
use super::{Access, ServerState};
use crate::digest::digest;
use crate::error::Result;
use crate::guard::{ApprovalAnswer, Asker, Deadline, Ticket};
use crate::pages::PageContext;
use crate::pages::approval::ShownTickets;
use crate::pages::approval::handlers::{self, Fields};
use crate::pages::follow::{Follow, PageState};
use crate::pages::respond::{render, unknown_link};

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
    async fn requests_of(&self, user: &SignedInUser) -> Vec<InboxRow> {
        let mut rows = Vec::new();
        for tenant in self.tenants.all() {
            let grant_exists = || match &self.access {
                Access::Operator { .. } => true,
                Access::OAuth(authority) => authority.grant_exists(&tenant.grant.id),
            };
            if tenant.account().await.is_ok_and(|account| account == user.account) && grant_exists() {
                rows.extend(tenant.inbox.tickets.all().into_iter().map(|(ticket, _)| InboxRow {
                    client: tenant.client_name.clone(),
                    is_running: !ticket.stage().is_asked(),
                    ticket,
                }));
            }
        }
        rows
    }

    /// Returns the requests that have not ended, the most urgent first, and a version that changes with them.
    async fn inbox_of(&self, user: &SignedInUser) -> (Vec<InboxRow>, String) {
        let mut rows = self.requests_of(user).await;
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
        respond: impl AsyncFnOnce(&Ticket) -> Response,
    ) -> Response {
        match self.requests_of(user).await.into_iter().find(|row| row.ticket.secret == secret) {
            Some(row) => respond(&row.ticket).await,
            None => unknown_link(self.page_context),
        }
    }
}

type Server = State<Arc<ServerState>>;

async fn list(State(server): Server, user: SignedInUser) -> Response {
    let (page_context, (rows, version)) = (server.page_context, server.inbox_of(&user).await);
    let follow = Follow::watch(page_context, "/approvals", &version, 5).without_script_after(15);
    render(StatusCode::OK, &InboxView { page_context, company: user.company, rows, follow })
}

async fn list_state(State(server): Server, user: SignedInUser) -> Json<PageState> {
    Json(PageState { version: server.inbox_of(&user).await.1, texts: BTreeMap::new() })
}

async fn show(
    State(server): Server,
    user: SignedInUser,
    Path(secret): Path<String>,
    Query(query): Query<Fields>,
) -> Response {
    server.serve(&user, &secret, async |ticket| handlers::show(server.page_context, ticket, &query)).await
}

async fn state(
    State(server): Server,
    user: SignedInUser,
    Path(secret): Path<String>,
    Query(query): Query<Fields>,
) -> Response {
    server.serve(&user, &secret, async |ticket| handlers::state(server.page_context, ticket, &query)).await
}

async fn decide(
    State(server): Server,
    user: SignedInUser,
    Path(secret): Path<String>,
    headers: HeaderMap,
    Form(form): Form<Fields>,
) -> Response {
    let decide = async |ticket: &Ticket| handlers::decide(server.page_context, ticket, &headers, &form).await;
    server.serve(&user, &secret, decide).await
}

async fn show_receipt(
    State(server): Server,
    user: SignedInUser,
    Path((secret, step, place)): Path<(String, usize, usize)>,
    Query(query): Query<Fields>,
) -> Response {
    let draw = async |ticket: &Ticket| handlers::receipt(server.page_context, ticket, step, place, &query).await;
    server.serve(&user, &secret, draw).await
}
