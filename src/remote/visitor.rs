//! What any request tells about its sender.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use axum::http::{HeaderMap, header};

use crate::language::Language;

#[derive(Clone, Copy)]
pub struct Visitor {
    /// The network address whose rate limit a request counts against.
    pub address: IpAddr,
    pub language: Option<Language>,
}

impl Visitor {
    /// This server has no TLS of its own. So an `https` origin means that there is a proxy, which puts the client's
    /// address last in `X-Forwarded-For`.
    pub fn of(has_tls: bool, peer: SocketAddr, headers: &HeaderMap) -> Self {
        let address = if has_tls { forwarded_address(headers).unwrap_or(peer.ip()) } else { peer.ip() };
        let address = match address.to_canonical() {
            // One internet connection has a whole /64 of IPv6 addresses, so they count as one visitor.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        };
        let accepted = headers.get(header::ACCEPT_LANGUAGE).and_then(|languages| languages.to_str().ok());
        Self { address, language: accepted.and_then(Language::of_browser) }
    }
}

fn forwarded_address(headers: &HeaderMap) -> Option<IpAddr> {
    let last_header = headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
    last_header.rsplit(',').next()?.trim().parse().ok()
}
