//! What every page's response has in common.

use std::sync::LazyLock;

use askama::Template;
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::context::PageContext;
use super::follow::SCRIPT;

/// The only script that may run is our own, which is named by its hash.
static CONTENT_POLICY: LazyLock<String> = LazyLock::new(|| {
    // A browser hashes the script after it has unified the line breaks, which a Windows checkout may have changed.
    let hash = BASE64_STANDARD.encode(Sha256::digest(SCRIPT.replace("\r\n", "\n")));
    format!(
        "default-src 'none'; style-src 'self'; img-src 'self'; script-src 'sha256-{hash}'; connect-src 'self'; \
         form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    )
});

const STYLE: &str = concat!(include_str!("templates/style.css"), include_str!("templates/approval/style.css"));

const HEADERS: [(HeaderName, &str); 4] = [
    (header::X_FRAME_OPTIONS, "DENY"),
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // With `no-referrer`, browsers would send our own form with the origin `null`.
    (header::REFERRER_POLICY, "same-origin"),
];

/// Adds the headers that a response has not set itself.
pub fn with_security_headers(mut response: Response) -> Response {
    for (name, value) in HEADERS.into_iter().chain([(header::CONTENT_SECURITY_POLICY, CONTENT_POLICY.as_str())]) {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// `page_context` serves the requests that carry none of their own.
pub fn with_style_and_fallback(routes: Router, page_context: PageContext) -> Router {
    let style = get(([(header::CONTENT_TYPE, "text/css; charset=utf-8")], STYLE));
    let fallback =
        move |own: Option<Extension<PageContext>>| async move { unknown_link(own.map_or(page_context, |own| own.0)) };
    routes.route("/style.css", style).fallback(fallback)
}

pub fn render(status: StatusCode, page: &impl Template) -> Response {
    page.render()
        .map_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response(), |html| (status, Html(html)).into_response())
}

#[derive(Template)]
#[template(path = "unknown.html", config = "src/pages/askama.toml")]
struct UnknownLink {
    page_context: PageContext,
}

pub fn unknown_link(page_context: PageContext) -> Response {
    render(StatusCode::NOT_FOUND, &UnknownLink { page_context })
}
