//! Checks the host, the origin and the rate limit of every request before it is routed.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};

use super::limits::too_many_requests;
use super::visitor::Visitor;
use super::{ServerState, cors};
use crate::language::{Language, say};
use crate::pages::{PageContext, respond};
use crate::settings::definitions::REMOTE_ORIGINS;

pub async fn admit(
    State(server): State<Arc<ServerState>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let visitor = Visitor::of(server.has_tls(), peer, request.headers());
    request.extensions_mut().insert(visitor);
    request.extensions_mut().insert(server.page_context_for(visitor));
    let path = request.uri().path();
    let client_origin = request.headers().get(header::ORIGIN).filter(|origin| server.is_client(path, origin)).cloned();
    let mut response = match refusal(&server, &request, visitor) {
        Some(refusal) => refusal,
        None if client_origin.is_some() && request.method() == Method::OPTIONS => cors::preflight(request.headers()),
        None => next.run(request).await,
    };
    if let Some(origin) = client_origin {
        cors::share_with(origin, response.headers_mut());
    }
    respond::with_security_headers(response)
}

/// These routes neither read nor set our cookie.
fn is_for_programs(path: &str) -> bool {
    path == "/mcp" || path.starts_with("/.well-known/") || (path.starts_with("/oauth/") && path != "/oauth/authorize")
}

fn refusal(server: &ServerState, request: &Request, visitor: Visitor) -> Option<Response> {
    let (headers, path) = (request.headers(), request.uri().path());
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default().to_ascii_lowercase();
    // Programs need send no origin, and browsers send one with every form. Only forms carry our cookie.
    let is_for_programs = is_for_programs(path);
    let lacks_origin = request.method() == Method::POST && !is_for_programs && !headers.contains_key(header::ORIGIN);
    let is_foreign = |origin: &HeaderValue| *origin != server.origin && !server.is_client(path, origin);
    let has_foreign_origin = headers.get_all(header::ORIGIN).iter().any(is_foreign);
    let language = if is_for_programs { Language::English } else { server.page_context_for(visitor).language };
    if !server.is_own_host(&host) {
        let problem = say!(
            language,
            "This server has another name. A proxy must pass the Host header on.\n",
            "Dieser Server hat einen anderen Namen. Ein Proxy muss den Host-Header weitergeben.\n"
        );
        Some((StatusCode::FORBIDDEN, problem).into_response())
    } else if has_foreign_origin && is_for_programs {
        let problem = format!("This origin is not allowed. The server's operator can add it to {REMOTE_ORIGINS}.\n");
        Some((StatusCode::FORBIDDEN, problem).into_response())
    } else if lacks_origin || has_foreign_origin {
        let origin = &server.origin;
        let problem =
            say!(language, "Only pages at {origin} may send this.\n", "Nur Seiten von {origin} dürfen das senden.\n");
        Some((StatusCode::FORBIDDEN, problem).into_response())
    } else if !server.has_tls()
        && !is_for_programs
        && request.method() == Method::GET
        && !server.origin.ends_with(&format!("//{host}"))
    {
        // The page was requested under the server's other local name, from which its forms would be refused.
        Some(Redirect::to(&format!("{}{}", server.origin, request.uri())).into_response())
    } else if server.shutdown.is_cancelled() {
        Some(StatusCode::SERVICE_UNAVAILABLE.into_response())
    } else {
        // All users of one client can share an address, so `/mcp` counts by grant.
        if path == "/mcp" || server.limits.by_visitor.take(&visitor.address) {
            None
        } else {
            Some(too_many_requests(language))
        }
    }
}

impl ServerState {
    pub fn has_tls(&self) -> bool {
        self.origin.starts_with("https:")
    }

    pub fn page_context_for(&self, visitor: Visitor) -> PageContext {
        let language = visitor.language.filter(|_| self.follows_browser).unwrap_or(self.page_context.language);
        PageContext { language, ..self.page_context }
    }

    fn is_client(&self, path: &str, origin: &HeaderValue) -> bool {
        is_for_programs(path) && self.client_origins.iter().any(|allowed| allowed == origin)
    }

    /// Checking the host stops a website that has pointed its own name at this computer (DNS rebinding).
    fn is_own_host(&self, host: &str) -> bool {
        let public = self.origin.split_once("://").map_or("", |(_, host)| host);
        let local = [self.address.to_string(), format!("localhost:{}", self.address.port())];
        host == public || host.strip_suffix(":443") == Some(public) || local.iter().any(|name| name == host)
    }
}
