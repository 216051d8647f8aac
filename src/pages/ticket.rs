//! The page of one request, wherever it is served. A click only records a decision; a call carries it out.

use std::time::Duration;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use tokio::time::Instant;

use super::PageContext;
use super::approval_view::ApprovalView;
use super::respond::render;
use crate::files::draw_page;
use crate::guard::{Stage, Ticket};

/// How long the reply to a click waits, so that it can show the outcome.
const WAIT_FOR_OUTCOME: Duration = Duration::from_secs(8);

#[derive(Deserialize)]
pub struct Click {
    decision: Decision,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Approve,
    Reject,
}

pub fn show(frame: PageContext, ticket: &Ticket) -> Response {
    render(StatusCode::OK, &ApprovalView::of(frame, ticket))
}

pub async fn decide(frame: PageContext, ticket: &Ticket, click: Click) -> Response {
    if ticket.press(click.decision == Decision::Approve).is_err() {
        return render(StatusCode::INTERNAL_SERVER_ERROR, &ApprovalView::unlogged(frame, ticket));
    }
    if ticket.is_attended() {
        ticket.wait_until(Instant::now() + WAIT_FOR_OUTCOME, Stage::has_ended).await;
    }
    show(frame, ticket)
}

/// `step` counts from 1, and is 0 for a request that is no batch. Only our own drawing is served, never the file.
pub async fn receipt(ticket: &Ticket, step: usize, place: usize) -> Response {
    let preview = step.checked_sub(1).map_or(Some(&ticket.preview), |index| ticket.preview.steps.get(index));
    let drawn = async { draw_page(preview?.receipts.get(place)?.file().await.ok()?, 1).await.ok() };
    match drawn.await {
        Some(page) => ([(header::CONTENT_TYPE, page.picture.media_type)], page.picture.bytes).into_response(),
        None => ([(header::CONTENT_TYPE, "image/svg+xml")], include_str!("templates/no_picture.svg")).into_response(),
    }
}
