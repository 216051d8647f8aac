//! The page of one request for approval, for both the local and the remote server. A click only records the decision;
//! a tool call carries it out.

use std::time::Duration;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use tokio::time::Instant;

use super::approval_view::ApprovalView;
use super::context::PageContext;
use super::respond::render;
use crate::files::draw_page;
use crate::guard::{Stage, Ticket};

/// How long the reply to a click waits, so that it can show the outcome.
const MAX_WAIT_FOR_OUTCOME: Duration = Duration::from_secs(8);

#[derive(Deserialize)]
pub struct DecisionForm {
    decision: Decision,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Approve,
    Reject,
}

pub fn show(page_context: PageContext, ticket: &Ticket) -> Response {
    render(StatusCode::OK, &ApprovalView::of(page_context, ticket))
}

pub async fn decide(page_context: PageContext, ticket: &Ticket, form: DecisionForm) -> Response {
    if ticket.record_decision(form.decision == Decision::Approve).is_err() {
        return render(StatusCode::INTERNAL_SERVER_ERROR, &ApprovalView::with_log_failure(page_context, ticket));
    }
    if ticket.has_waiting_call() {
        ticket.wait_until(Instant::now() + MAX_WAIT_FOR_OUTCOME, Stage::has_ended).await;
    }
    show(page_context, ticket)
}

/// Serves a picture of a receipt's first page, and never the file itself. `step` counts from 1, and is 0 for a
/// request that is not a batch.
pub async fn receipt(ticket: &Ticket, step: usize, receipt_index: usize) -> Response {
    let preview = if step == 0 { Some(&ticket.preview) } else { ticket.preview.steps.get(step - 1) };
    let drawn = async { draw_page(preview?.receipts.get(receipt_index)?.file().await.ok()?, 1).await.ok() };
    match drawn.await {
        Some(page) => ([(header::CONTENT_TYPE, page.picture.media_type)], page.picture.bytes).into_response(),
        None => ([(header::CONTENT_TYPE, "image/svg+xml")], include_str!("templates/no_picture.svg")).into_response(),
    }
}
