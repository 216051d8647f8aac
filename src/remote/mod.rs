//! The catalogue over HTTP. It adds a way of asking and a way of moving files, and no rule of the guard.
//!
//! Each grant is a `Tenant` with a toolbox, a guard and MCP sessions of its own, so that there is
//! nothing shared for a request to get wrong.

mod exchange;
mod gate;
mod grants;
mod inbox;
mod limits;
mod mcp;
mod oauth;
mod sign_in;
mod tenants;
mod token_check;
mod transfer;

use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::extract::DefaultBodyLimit;
use axum::response::Redirect;
use axum::routing::{any, get};
use axum::serve::ListenerExt;
use axum::{Router, middleware};
pub use grants::Grants;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::guard::audit::AuditLog;
use crate::pages::{PageContext, respond};
use crate::settings::Settings;
use crate::settings::definitions::{REMOTE_SECRET, REMOTE_URL};
use crate::settings::remote::{Authentication, RemoteSettings};
use crate::sevdesk::{TokenSupply, Transport};

const LARGEST_FORM: usize = 16 << 10;
/// Also how soon a revocation stops a running batch.
const TIDY_EVERY: Duration = Duration::from_millis(500);
/// For the replies to the last writes to leave.
const LAST_WORDS: Duration = Duration::from_secs(2);

/// What every route shares.
struct Hub {
    frame: PageContext,
    /// As users reach us, without a closing slash.
    origin: String,
    address: SocketAddr,
    access: Access,
    tenants: tenants::Tenants,
    sessions: sign_in::Sessions,
    seen_tokens: token_check::SeenTokens,
    uploading: transfer::Uploading,
    exchange: Arc<exchange::Exchange>,
    limits: limits::Limits,
    /// For tokens that belong to no known account yet.
    strangers: Arc<Transport>,
    closing: CancellationToken,
}

enum Access {
    /// The operator's own account. Without a secret, it is open to this computer.
    Own {
        secret_hash: Option<String>,
        tenant: Arc<tenants::Tenant>,
    },
    OAuth(Arc<oauth::Authority>),
}

pub struct HttpServer {
    hub: Arc<Hub>,
    listener: TcpListener,
}

impl HttpServer {
    pub async fn bind(settings: Settings, own_token: Box<dyn TokenSupply>, address: &str) -> Result<Self> {
        let RemoteSettings { origin, authentication } =
            settings.remote.clone().context("the settings are not for HTTP")?;
        let address = address.to_socket_addrs().ok().and_then(|mut all| all.next());
        let address = address.context("--http needs an address and a port, such as 127.0.0.1:8080")?;
        let has_tls = origin.as_ref().is_some_and(|origin| origin.starts_with("https:"));
        ensure!(
            !matches!(authentication, Authentication::None) || (address.ip().is_loopback() && !has_tls),
            "others could reach this server, so it needs authentication: set {REMOTE_SECRET}, or the settings for OAuth"
        );
        ensure!(
            address.ip().is_loopback() || has_tls,
            "others could reach this server, so it needs a TLS proxy: set {REMOTE_URL} to the proxy's https address"
        );

        AuditLog::new(settings.audit_log.clone(), None).check_health().context("the audit log cannot be written")?;
        let seen_tokens = token_check::SeenTokens::default();
        if !matches!(authentication, Authentication::OAuth { .. }) {
            seen_tokens.welcome(&own_token.token().await?);
        }

        let listener = TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
        let address = listener.local_addr()?;
        let origin = origin.unwrap_or_else(|| format!("http://{address}"));
        let exchange = Arc::new(exchange::Exchange::new(&settings, &origin));
        let (frame, strangers) = (PageContext::of(&settings), Arc::new(Transport::new(settings.connection.clone())));
        let tenants = tenants::Tenants::new(settings, &origin, Arc::clone(&exchange));
        let access = match authentication {
            Authentication::None => Access::Own { secret_hash: None, tenant: tenants.of_operator(own_token) },
            Authentication::Bearer { secret_hash } => {
                Access::Own { secret_hash: Some(secret_hash), tenant: tenants.of_operator(own_token) }
            }
            Authentication::OAuth { accounts, state_dir, key_file } => {
                let authority = oauth::Authority::open(&origin, accounts, &state_dir, &key_file)?;
                authority.sevdesk_tokens()?.iter().for_each(|token| seen_tokens.welcome(token));
                Access::OAuth(Arc::new(authority))
            }
        };
        let hub = Hub {
            frame,
            origin,
            address,
            access,
            tenants,
            sessions: sign_in::Sessions::default(),
            seen_tokens,
            uploading: transfer::Uploading::default(),
            exchange,
            limits: limits::Limits::new(),
            strangers,
            closing: CancellationToken::new(),
        };
        Ok(Self { hub: Arc::new(hub), listener })
    }

    pub fn url(&self) -> String {
        format!("{}/mcp", self.hub.origin)
    }

    /// After `stop`, no request is taken, and every write that has left finishes.
    pub async fn run(self, stop: impl Future<Output = ()>) -> Result<()> {
        let Self { hub, listener } = self;
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let service = routes(&hub).into_make_service_with_connect_info::<SocketAddr>();
        let serving = axum::serve(listener, service).with_graceful_shutdown(hub.closing.clone().cancelled_owned());
        let serving = tokio::spawn(serving.into_future());
        let tidy = async {
            loop {
                tokio::time::sleep(TIDY_EVERY).await;
                hub.tidy();
            }
        };
        tokio::select! {
            () = stop => {}
            () = tidy => {}
        }
        hub.closing.cancel();
        hub.tenants.shut_down().await;
        // A client's idle event stream would hold the server for ever.
        let _ = tokio::time::timeout(LAST_WORDS, serving).await;
        Ok(())
    }
}

impl Hub {
    fn tidy(&self) {
        self.exchange.forget_expired();
        self.sessions.forget_expired();
        self.seen_tokens.forget_expired();
        if let Access::OAuth(authority) = &self.access {
            authority.forget_expired();
            self.tenants.retire_unless(|tenant| !tenant.is_idle() && authority.stands(&tenant.grant.id));
        }
    }
}

fn routes(hub: &Arc<Hub>) -> Router {
    let mut routes = Router::new()
        .route("/", get(|| async { Redirect::to("/approvals") }))
        .route("/mcp", any(mcp::serve))
        .merge(sign_in::routes())
        .merge(inbox::routes())
        .merge(transfer::routes());
    if let Access::OAuth(authority) = &hub.access {
        routes = routes.merge(oauth::routes(Arc::clone(authority)));
    }
    respond::with_style_and_fallback(routes.with_state(Arc::clone(hub)), hub.frame)
        .layer(DefaultBodyLimit::max(LARGEST_FORM))
        .layer(middleware::from_fn_with_state(Arc::clone(hub), gate::admit))
        // Probes come by any name and address.
        .route("/healthz", get("ok\n"))
}
