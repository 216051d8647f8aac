//! Asks a remote user for approval, on a page that lists the waiting requests of their account.

use std::sync::{Arc, Mutex, Weak};

use askama::Template;
use async_trait::async_trait;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::get;
use axum::{Form, Router};

use super::token_check::SignedInUser;
use super::{Access, ServerState};
use crate::error::Result;
use crate::guard::{ApprovalAnswer, Asker, Deadline, Stage, Ticket};
use crate::pages::PageContext;
use crate::pages::respond::{render, unknown_link};
use crate::pages::ticket::{self, DecisionForm};
use crate::sync::lock;

/// The requests for approval of one grant.
pub struct Inbox {
    where_to_decide: String,
    tickets: Mutex<Vec<Weak<Ticket>>>,
}

impl Inbox {
    pub fn new(origin: &str) -> Self {
        let where_to_decide =
            format!("The user decides at {origin}/approvals, after signing in there. Give them that link.");
        Self { where_to_decide, tickets: Mutex::default() }
    }
}

/// Asking returns at once, because the user learns of the request only from the call's result.
#[async_trait]
impl Asker for Inbox {
    async fn ask(&self, ticket: &Arc<Ticket>, _: &Deadline) -> Result<ApprovalAnswer> {
        let (mut tickets, new) = (lock(&self.tickets), Arc::downgrade(ticket));
        tickets.retain(|known| known.strong_count() > 0 && !known.ptr_eq(&new));
        tickets.push(new);
        Ok(ApprovalAnswer::Pending(self.where_to_decide.clone().into()))
    }
}

struct InboxRow {
    ticket: Arc<Ticket>,
    client: String,
    amount: Option<String>,
    is_approved: bool,
}

#[derive(Template)]
#[template(path = "remote/inbox.html", config = "src/pages/askama.toml")]
struct InboxView {
    page_context: PageContext,
    company: String,
    rows: Vec<InboxRow>,
}

pub fn routes() -> Router<Arc<ServerState>> {
    Router::new()
        .route("/approvals", get(list))
        .route("/approvals/{secret}", get(show).post(decide))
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
                rows.extend(lock(&tenant.inbox.tickets).iter().filter_map(Weak::upgrade).map(|ticket| InboxRow {
                    client: tenant.client_name.clone(),
                    amount: ticket.preview.headline.amount.map(|amount| self.page_context.language.euros(amount)),
                    is_approved: matches!(ticket.stage(), Stage::Approved(_)),
                    ticket,
                }));
            }
        }
        rows
    }

    async fn request_of(&self, user: &SignedInUser, secret: &str) -> Option<Arc<Ticket>> {
        self.requests_of(user).await.into_iter().map(|row| row.ticket).find(|ticket| ticket.secret == secret)
    }
}

async fn list(State(server): State<Arc<ServerState>>, user: SignedInUser) -> Response {
    let mut rows = server.requests_of(&user).await;
    rows.retain(|row| row.ticket.stage().is_waiting());
    rows.sort_by_cached_key(|row| row.ticket.time_left());
    render(StatusCode::OK, &InboxView { page_context: server.page_context, company: user.company, rows })
}

async fn show(State(server): State<Arc<ServerState>>, user: SignedInUser, Path(secret): Path<String>) -> Response {
    server
        .request_of(&user, &secret)
        .await
        .map_or_else(|| unknown_link(server.page_context), |ticket| ticket::show(server.page_context, &ticket))
}

async fn decide(
    State(server): State<Arc<ServerState>>,
    user: SignedInUser,
    Path(secret): Path<String>,
    Form(form): Form<DecisionForm>,
) -> Response {
    let Some(ticket) = server.request_of(&user, &secret).await else { return unknown_link(server.page_context) };
    ticket::decide(server.page_context, &ticket, form).await
}

async fn show_receipt(
    State(server): State<Arc<ServerState>>,
    user: SignedInUser,
    Path((secret, step, receipt_index)): Path<(String, usize, usize)>,
) -> Response {
    let Some(ticket) = server.request_of(&user, &secret).await else { return unknown_link(server.page_context) };
    ticket::receipt(&ticket, step, receipt_index).await
}
