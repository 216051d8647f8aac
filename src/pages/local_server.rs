//! A web server that only this computer's own browser tabs can use.

use std::net::Ipv4Addr;
use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use tokio::net::TcpListener;

use super::context::PageContext;
use super::respond;
use crate::error::{Error, Result};

pub struct LocalServer {
    pub origin: String,
}

impl LocalServer {
    pub async fn start(routes: Router, page_context: PageContext) -> Result<Self> {
        let listener = listen().await?;
        let host: Arc<str> = listener.local_addr().map_err(unavailable)?.to_string().into();
        let origin = format!("http://{host}");
        let routes = respond::with_style_and_fallback(routes, page_context)
            .layer(DefaultBodyLimit::max(4096))
            .layer(middleware::from_fn_with_state(host, only_our_own_pages));
        tokio::spawn(axum::serve(listener, routes).into_future());
        Ok(Self { origin })
    }
}

/// Listens on any free port, because several servers can run at once.
pub async fn listen() -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(unavailable)
}

fn unavailable(error: std::io::Error) -> Error {
    Error::internal(format!(
        "Nothing can be served on 127.0.0.1 ({error}). The user must allow that in their firewall or security program."
    ))
}

async fn only_our_own_pages(State(host): State<Arc<str>>, request: Request, next: Next) -> Response {
    respond::with_security_headers(if is_ours(request.headers(), &host) {
        next.run(request).await
    } else {
        StatusCode::FORBIDDEN.into_response()
    })
}

/// `Host` stops a website that has pointed its own name at this computer, and `Origin` stops its
/// forms. A browser names the origin of every form that it sends.
fn is_ours(headers: &HeaderMap, host: &str) -> bool {
    headers.get(header::HOST).is_some_and(|given| given == host)
        && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
}
