//! A web server that only this computer's own browser tabs can use.

use std::net::Ipv4Addr;
use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use tokio::net::TcpListener;

use super::Frame;
use crate::error::{Error, Result};

const HEADERS: [(HeaderName, &str); 5] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    ),
    (header::X_FRAME_OPTIONS, "DENY"),
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // With `no-referrer`, browsers would send our own form with the origin `null`.
    (header::REFERRER_POLICY, "same-origin"),
];

pub struct Loopback {
    pub origin: String,
}

impl Loopback {
    pub async fn start(routes: Router, frame: Frame) -> Result<Self> {
        let listener = listen().await?;
        let host: Arc<str> = listener.local_addr().map_err(unavailable)?.to_string().into();
        let origin = format!("http://{host}");
        let routes = routes
            .route(
                "/style.css",
                get(([(header::CONTENT_TYPE, "text/css; charset=utf-8")], include_str!("templates/style.css"))),
            )
            .fallback(move || async move { unknown_link(frame) })
            .layer(DefaultBodyLimit::max(4096))
            .layer(middleware::from_fn_with_state(host, only_our_own_pages));
        tokio::spawn(axum::serve(listener, routes).into_future());
        Ok(Self { origin })
    }
}

/// On a free port, since several servers run at once.
pub async fn listen() -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(unavailable)
}

fn unavailable(error: std::io::Error) -> Error {
    Error::internal(format!(
        "Nothing can be served on 127.0.0.1 ({error}). The user must allow that in their firewall or security program."
    ))
}

async fn only_our_own_pages(State(host): State<Arc<str>>, request: Request, next: Next) -> Response {
    let mut response =
        if is_ours(request.headers(), &host) { next.run(request).await } else { StatusCode::FORBIDDEN.into_response() };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// `Host` stops a website that has pointed its own name at this computer, and `Origin` stops its
/// forms. A browser names the origin of every form that it sends.
fn is_ours(headers: &HeaderMap, host: &str) -> bool {
    headers.get(header::HOST).is_some_and(|given| given == host)
        && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
}

pub fn render(status: StatusCode, page: &impl Template) -> Response {
    page.render()
        .map_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response(), |html| (status, Html(html)).into_response())
}

#[derive(Template)]
#[template(path = "unknown.html", config = "src/pages/askama.toml")]
struct UnknownLink {
    frame: Frame,
}

pub fn unknown_link(frame: Frame) -> Response {
    render(StatusCode::NOT_FOUND, &UnknownLink { frame })
}
