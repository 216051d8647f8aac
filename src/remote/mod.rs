//! Serves the tools over HTTP. It adds a way of asking for approval and a way of moving files, and
//! changes no rule of the guard.
//!
//! Each grant is a `Tenant` with a toolbox, a guard and MCP sessions of its own, so that a request cannot reach the
//! state of another grant by mistake.

mod account;
mod cors;
mod errand;
mod file_pages;
mod file_store;
mod findings;
mod gate;
mod grant_end;
mod grants;
mod inbox;
mod limits;
mod mcp;
mod oauth;
mod sessions;
mod sign_in;
mod signed_in;
mod tenants;
mod token_check;
mod upload_body;
mod upload_check;
mod upload_store;
mod upload_view;
mod visitor;

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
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

const MAX_FORM_BYTES: usize = 16 << 10;
/// How often expired state is removed. This is also how soon a revocation stops a running batch.
const CLEANUP_INTERVAL: Duration = Duration::from_millis(500);
/// How long a shutdown waits for the replies to the last writes to be sent.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(2);

/// What every route shares.
struct ServerState {
    /// For a browser that names no language, or if `follows_browser` is off.
    page_context: PageContext,
    follows_browser: bool,
    /// The server's address as users reach it, without a trailing slash.
    origin: String,
    client_origins: Vec<String>,
    address: SocketAddr,
    audit_log: Option<PathBuf>,
    access: Access,
    tenants: tenants::Tenants,
    sessions: sessions::Sessions,
    seen_tokens: token_check::SeenTokens,
    uploads: file_pages::Uploads,
    file_store: Arc<file_store::FileStore>,
    limits: limits::RateLimits,
    /// The transport for checking the tokens of sign-ins, which may not belong to any known account.
    sign_in_transport: Arc<Transport>,
    shutdown: CancellationToken,
}

enum Access {
    /// The operator's own account. Without a secret, it is open to this computer.
    Operator {
        secret_hash: Option<String>,
        tenant: Arc<tenants::Tenant>,
    },
    OAuth(Arc<oauth::Authority>),
}

pub struct HttpServer {
    server: Arc<ServerState>,
    listener: TcpListener,
}

impl HttpServer {
    pub async fn bind(settings: Settings, own_token: Box<dyn TokenSupply>, address: &str) -> Result<Self> {
        let RemoteSettings { origin, authentication, client_origins, follows_browser } =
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

        AuditLog::new(settings.audit_log.clone(), None)
            .check_health()
            .await
            .context("the audit log cannot be written")?;
        let seen_tokens = token_check::SeenTokens::default();
        if !matches!(authentication, Authentication::OAuth { .. }) {
            seen_tokens.mark_allowed(&own_token.token().await?);
        }

        let listener = TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
        let address = listener.local_addr()?;
        let origin = origin.unwrap_or_else(|| format!("http://{address}"));
        let file_store = Arc::new(file_store::FileStore::new(&settings, &origin));
        let (page_context, sign_in_transport) =
            (PageContext::of(&settings), Arc::new(Transport::new(settings.connection.clone())));
        let audit_log = settings.audit_log.clone();
        let tenants = tenants::Tenants::new(settings, &origin, Arc::clone(&file_store));
        let access = match authentication {
            Authentication::None => Access::Operator { secret_hash: None, tenant: tenants.of_operator(own_token) },
            Authentication::Bearer { secret_hash } => {
                Access::Operator { secret_hash: Some(secret_hash), tenant: tenants.of_operator(own_token) }
            }
            Authentication::OAuth { accounts, state_dir, key_file } => {
                let authority = oauth::Authority::open(&origin, accounts, &state_dir, &key_file)?;
                for token in authority.sevdesk_tokens()? {
                    seen_tokens.mark_allowed(&token);
                }
                Access::OAuth(Arc::new(authority))
            }
        };
        let server = ServerState {
            page_context,
            follows_browser,
            origin,
            client_origins,
            address,
            audit_log,
            access,
            tenants,
            sessions: sessions::Sessions::default(),
            seen_tokens,
            uploads: file_pages::Uploads::default(),
            file_store,
            limits: limits::RateLimits::new(),
            sign_in_transport,
            shutdown: CancellationToken::new(),
        };
        Ok(Self { server: Arc::new(server), listener })
    }

    pub fn url(&self) -> String {
        format!("{}/mcp", self.server.origin)
    }

    /// Serves until `stop` completes. After that no request is accepted, and every write that was sent can finish.
    pub async fn run(self, stop: impl Future<Output = ()>) -> Result<()> {
        let Self { server, listener } = self;
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let service = routes(&server).into_make_service_with_connect_info::<SocketAddr>();
        let serving = axum::serve(listener, service).with_graceful_shutdown(server.shutdown.clone().cancelled_owned());
        let serving = tokio::spawn(serving.into_future());
        let clean_up = async {
            loop {
                tokio::time::sleep(CLEANUP_INTERVAL).await;
                server.clean_up();
            }
        };
        tokio::select! {
            () = stop => {}
            () = clean_up => {}
        }
        server.shutdown.cancel();
        server.tenants.shut_down().await;
        // A client's idle event stream would hold the server for ever.
        let _ = tokio::time::timeout(SHUTDOWN_GRACE, serving).await;
        Ok(())
    }
}

impl ServerState {
    fn clean_up(&self) {
        self.file_store.forget_expired();
        self.sessions.end_expired();
        if let Access::OAuth(authority) = &self.access {
            authority.forget_expired();
            if let Err(error) = self.end_grants_of_rejected_tokens(authority) {
                eprintln!("sevdesk-mcp: the grant of a rejected token cannot be removed: {error:#}");
            }
            self.tenants.shut_down_unless(|tenant| !tenant.is_idle() && authority.grant_exists(&tenant.grant.id));
        }
    }
}

fn routes(server: &Arc<ServerState>) -> Router {
    let mut routes = Router::new()
        .route("/", get(|| async { Redirect::to("/approvals") }))
        .route("/mcp", any(mcp::serve))
        .merge(sign_in::routes())
        .merge(inbox::routes())
        .merge(file_pages::routes());
    if let Access::OAuth(authority) = &server.access {
        routes = routes.merge(oauth::routes(Arc::clone(authority)));
    }
    respond::with_style_and_fallback(routes.with_state(Arc::clone(server)), server.page_context)
        .layer(DefaultBodyLimit::max(MAX_FORM_BYTES))
        .layer(middleware::from_fn_with_state(Arc::clone(server), gate::admit))
        // Health checks use any host name and address, so this route is added outside the gate.
        .route("/healthz", get("ok\n"))
}
