//! The picture of a receipt on an approval page.

use axum::http::header;
use axum::response::{IntoResponse, Response};

use crate::files::draw_page;
use crate::guard::Preview;

/// `step` counts from 1, and is 0 for a request that is no batch. Only our own drawing is served, never the file.
pub async fn picture(preview: &Preview, step: usize, place: usize) -> Response {
    let preview = step.checked_sub(1).map_or(Some(preview), |index| preview.steps.get(index));
    let drawn = async { draw_page(preview?.receipts.get(place)?.file().await.ok()?, 1).await.ok() };
    match drawn.await {
        Some(page) => ([(header::CONTENT_TYPE, page.picture.media_type)], page.picture.bytes).into_response(),
        None => ([(header::CONTENT_TYPE, "image/svg+xml")], include_str!("templates/no_picture.svg")).into_response(),
    }
}
