//! The way of asking somebody who is not at this computer.

use std::sync::{Arc, Mutex, Weak};

use askama::Template;
use async_trait::async_trait;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::get;
use axum::{Form, Router};

use super::sign_in::SignedIn;
use super::{Access, Hub};
use crate::error::Result;
use crate::guard::{ApprovalAnswer, Asker, Deadline, Stage, Ticket};
use crate::pages::PageContext;
use crate::pages::respond::{render, unknown_link};
use crate::pages::ticket::{self, Click};
use crate::sync::lock;

/// The requests of one grant.
pub struct Tray {
    whereabouts: String,
    tickets: Mutex<Vec<Weak<Ticket>>>,
}

impl Tray {
    pub fn new(origin: &str) -> Self {
        let whereabouts =
            format!("The user decides at {origin}/approvals, after signing in there. Give them that link.");
        Self { whereabouts, tickets: Mutex::default() }
    }
}

/// It does not wait: the user learns of the request only from the result.
#[async_trait]
impl Asker for Tray {
    async fn ask(&self, ticket: &Arc<Ticket>, _: &Deadline) -> Result<ApprovalAnswer> {
        let (mut tickets, new) = (lock(&self.tickets), Arc::downgrade(ticket));
        tickets.retain(|known| known.strong_count() > 0 && !known.ptr_eq(&new));
        tickets.push(new);
        Ok(ApprovalAnswer::Pending(self.whereabouts.clone().into()))
    }
}

struct Row {
    ticket: Arc<Ticket>,
    client: String,
    amount: Option<String>,
    is_approved: bool,
}

#[derive(Template)]
#[template(path = "remote/inbox.html", config = "src/pages/askama.toml")]
struct View {
    frame: PageContext,
    company: String,
    rows: Vec<Row>,
}

pub fn routes() -> Router<Arc<Hub>> {
    Router::new()
        .route("/approvals", get(list))
        .route("/approvals/{secret}", get(show).post(decide))
        .route("/approvals/{secret}/{step}/{place}", get(show_receipt))
}

impl Hub {
    /// The one place that decides whose requests a browser sees.
    async fn requests_of(&self, user: &SignedIn) -> Vec<Row> {
        let mut rows = Vec::new();
        for tenant in self.tenants.all() {
            let stands = || !matches!(&self.access, Access::OAuth(authority) if !authority.stands(&tenant.grant.id));
            if tenant.account().await.is_ok_and(|account| account == user.account) && stands() {
                rows.extend(lock(&tenant.tray.tickets).iter().filter_map(Weak::upgrade).map(|ticket| Row {
                    client: tenant.client_name.clone(),
                    amount: ticket.preview.headline.amount.map(|amount| self.frame.language.euros(amount)),
                    is_approved: matches!(ticket.stage(), Stage::Approved(_)),
                    ticket,
                }));
            }
        }
        rows
    }

    async fn request_of(&self, user: &SignedIn, secret: &str) -> Option<Arc<Ticket>> {
        self.requests_of(user).await.into_iter().map(|row| row.ticket).find(|ticket| ticket.secret == secret)
    }
}

async fn list(State(hub): State<Arc<Hub>>, user: SignedIn) -> Response {
    let mut rows = hub.requests_of(&user).await;
    rows.retain(|row| row.ticket.stage().is_waiting());
    rows.sort_by_cached_key(|row| row.ticket.time_left());
    render(StatusCode::OK, &View { frame: hub.frame, company: user.company, rows })
}

async fn show(State(hub): State<Arc<Hub>>, user: SignedIn, Path(secret): Path<String>) -> Response {
    hub.request_of(&user, &secret).await.map_or_else(|| unknown_link(hub.frame), |own| ticket::show(hub.frame, &own))
}

async fn decide(
    State(hub): State<Arc<Hub>>,
    user: SignedIn,
    Path(secret): Path<String>,
    Form(click): Form<Click>,
) -> Response {
    let Some(own) = hub.request_of(&user, &secret).await else { return unknown_link(hub.frame) };
    ticket::decide(hub.frame, &own, click).await
}

async fn show_receipt(
    State(hub): State<Arc<Hub>>,
    user: SignedIn,
    Path((secret, step, place)): Path<(String, usize, usize)>,
) -> Response {
    let Some(own) = hub.request_of(&user, &secret).await else { return unknown_link(hub.frame) };
    ticket::receipt(&own, step, place).await
}
