//! Answers the browser's requests about one ticket, once a server has found that ticket.

use std::time::Duration;

use axum::Json;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use tokio::time::Instant;

pub use super::decision::Fields;
use super::decision::{Decision, field, left_out_steps};
use super::notices;
use super::view::ApprovalView;
pub use super::view::TicketPage;
use crate::files::draw_page;
use crate::guard::{Cause, ReceiptContent, Stage};
use crate::language::say;
use crate::pages::respond::render;

/// How long the reply to a click waits, so that it can show the outcome. A batch shows its Stop button instead.
const WAIT_FOR_ONE_STEP: Duration = Duration::from_secs(4);
const WAIT_FOR_BATCH: Duration = Duration::from_millis(400);

/// Marks a response that shows how a request has ended.
#[derive(Clone, Copy)]
pub struct ShowsEnd;

/// `late` in the query names a decision that may have come too late. It only chooses a notice.
pub fn show(found: &TicketPage, query: &Fields) -> Response {
    page(StatusCode::OK, &ApprovalView::of(found, field(query, "late").and_then(Decision::named)))
}

fn page(status: StatusCode, view: &ApprovalView) -> Response {
    let mut response = render(status, view);
    if view.stage.has_ended() {
        response.extensions_mut().insert(ShowsEnd);
    }
    response
}

/// Tells the page's script how the request stands. The query holds the steps that are ticked.
pub fn state(found: &TicketPage, query: &Fields) -> Response {
    let ticket = found.ticket;
    // News would make the script load the page just as the server ends, and leave the user with a browser's error page.
    if ticket.interruption() == Some(Cause::Closed) {
        return StatusCode::SERVICE_UNAVAILABLE.into_response();
    }
    let left_out = left_out_steps(query, ticket.question.steps.len()).unwrap_or_default();
    Json(ApprovalView::of(found, None).state(&left_out)).into_response()
}

pub fn is_approval(form: &Fields) -> bool {
    field(form, "decision").and_then(Decision::named) == Some(Decision::Approve)
}

pub async fn decide(found: &TicketPage<'_>, headers: &HeaderMap, form: &Fields) -> Response {
    let TicketPage { page_context, ticket, .. } = *found;
    let failed = |status, notice| page(status, &ApprovalView::of(found, None).with_notice(notice));
    let decision = field(form, "decision").and_then(Decision::named);
    let Some((decision, left_out)) = decision.zip(left_out_steps(form, ticket.question.steps.len())) else {
        return failed(StatusCode::UNPROCESSABLE_ENTITY, notices::bad_form(page_context.language));
    };
    // A no on an outdated page applies to the request as it stands now. A yes never does.
    let renewal = if decision == Decision::Approve { None } else { ticket.latest_renewal() };
    let ticket = renewal.as_deref().unwrap_or(ticket);
    let Ok(was_in_time) = decision.apply(ticket, left_out) else {
        return failed(StatusCode::INTERNAL_SERVER_ERROR, notices::log_failure(page_context.language));
    };
    let wait = if ticket.question.is_batch { WAIT_FOR_BATCH } else { WAIT_FOR_ONE_STEP };
    ticket.wait_until(Instant::now() + wait, Stage::has_ended).await;

    let view = ApprovalView::of(&TicketPage { ticket, ..*found }, (!was_in_time).then_some(decision));
    // A browser is sent on to the page, so that neither Back nor reloading submits the form again.
    let accepted = headers.get(header::ACCEPT).and_then(|types| types.to_str().ok());
    if accepted.is_some_and(|types| types.contains("text/html")) {
        return Redirect::to(&view.own_link()).into_response();
    }
    page(StatusCode::OK, &view)
}

/// Serves a picture of the `page` of a receipt that the query names, and never the file itself. `step` counts from 1,
/// and is 0 for a request that is not a batch. `place` is the receipt's index within its step.
pub async fn receipt(found: &TicketPage<'_>, step: usize, place: usize, query: &Fields) -> Response {
    let TicketPage { page_context, ticket, .. } = *found;
    let drawn = async {
        let preview = ticket.question.steps.get(step.saturating_sub(1))?;
        let receipt = preview.documents().filter_map(|document| document.receipt.as_ref()).nth(place)?;
        let ReceiptContent::Pages { loader, .. } = &receipt.content.0 else { return None };
        let page = field(query, "page").map_or(Some(1), |page| page.parse().ok())?;
        draw_page(loader.file().await.ok()?, page).await.ok()?.pictures.pop()
    };
    if let Some(picture) = drawn.await {
        return ([(header::CONTENT_TYPE, picture.media_type)], picture.bytes).into_response();
    }
    let text = say!(
        page_context.language,
        "No picture: the file has changed or cannot be read.",
        "Kein Bild: Die Datei wurde geändert oder ist nicht lesbar."
    );
    ([(header::CONTENT_TYPE, "image/svg+xml")], format!(include_str!("../templates/no_picture.svg"), text = text))
        .into_response()
}
