//! What every request passes first.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};

use super::Hub;
use super::limits::too_many;
use crate::pages::respond;

/// Who a request counts against.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Visitor(IpAddr);

pub async fn admit(
    State(hub): State<Arc<Hub>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let visitor = Visitor::of(&hub, peer, request.headers());
    request.extensions_mut().insert(visitor);
    let refusal = refusal(&hub, &request, visitor);
    respond::protected(match refusal {
        Some(refusal) => refusal,
        None => next.run(request).await,
    })
}

fn refusal(hub: &Hub, request: &Request, visitor: Visitor) -> Option<Response> {
    let (headers, path) = (request.headers(), request.uri().path());
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default().to_ascii_lowercase();
    // Programs send no origin, and browsers send one with every form. Only forms carry our cookie.
    let is_for_programs = path == "/mcp" || (path.starts_with("/oauth/") && path != "/oauth/authorize");
    let lacks_origin = request.method() == Method::POST && !is_for_programs && !headers.contains_key(header::ORIGIN);
    if !hub.is_own_host(&host) {
        Some(
            (StatusCode::FORBIDDEN, "This server has another name. A proxy must pass the Host header on.\n")
                .into_response(),
        )
    } else if lacks_origin || headers.get_all(header::ORIGIN).iter().any(|origin| *origin != hub.origin) {
        Some((StatusCode::FORBIDDEN, format!("Only pages at {} may send this.\n", hub.origin)).into_response())
    } else if !hub.has_tls()
        && !is_for_programs
        && request.method() == Method::GET
        && !hub.origin.ends_with(&format!("//{host}"))
    {
        // Under its other local name, a page's forms would be refused.
        Some(Redirect::to(&format!("{}{}", hub.origin, request.uri())).into_response())
    } else if hub.closing.is_cancelled() {
        Some(StatusCode::SERVICE_UNAVAILABLE.into_response())
    } else {
        // All users of one client can share an address, so `/mcp` counts by grant.
        (path != "/mcp" && !hub.limits.by_visitor.take(&visitor)).then(too_many)
    }
}

impl Hub {
    pub fn has_tls(&self) -> bool {
        self.origin.starts_with("https:")
    }

    /// Stops a website that has pointed its own name at this computer.
    fn is_own_host(&self, host: &str) -> bool {
        let public = self.origin.split_once("://").map_or("", |(_, host)| host);
        let local = [self.address.to_string(), format!("localhost:{}", self.address.port())];
        host == public || host.strip_suffix(":443") == Some(public) || local.iter().any(|own| own == host)
    }
}

impl Visitor {
    /// We speak no TLS ourselves, so with it there is a proxy, which names the client last.
    fn of(hub: &Hub, peer: SocketAddr, headers: &HeaderMap) -> Self {
        let forwarded = || {
            headers
                .get_all("x-forwarded-for")
                .iter()
                .next_back()?
                .to_str()
                .ok()?
                .rsplit(',')
                .next()?
                .trim()
                .parse()
                .ok()
        };
        let address: IpAddr = hub.has_tls().then(forwarded).flatten().unwrap_or(peer.ip());
        Self(match address.to_canonical() {
            // One subscriber has a whole /64.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }
}
