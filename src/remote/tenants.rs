//! One whole server for each grant that is in use.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use axum::extract::Request;
use axum::http::Method;
use axum::response::{IntoResponse, Response};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{SessionManager, StreamableHttpServerConfig, StreamableHttpService};
use tokio_util::task::TaskTracker;

use super::exchange::{Exchange, Locker};
use super::grants::Grant;
use super::inbox::Tray;
use crate::books::ReferenceId;
use crate::files::FileAccess;
use crate::guard::Guard;
use crate::mcp::Server;
use crate::settings::Settings;
use crate::settings::remote::GrantLabel;
use crate::sevdesk::{Client, FixedToken, Token, TokenSupply, Transport};
use crate::sync::lock;
use crate::tier::Tier;
use crate::tools::{self, Toolbox};

const LARGEST_MESSAGE: usize = 1 << 20;
const MOST_SESSIONS: usize = 256;
const SESSION_IDLE: Duration = Duration::from_secs(30 * 60);
/// Longer than an outcome waits for the call that fetches it.
const TENANT_IDLE: Duration = Duration::from_secs(2 * 3600);
const OPERATOR: &str = "bearer";
const SESSION_HEADER: &str = "mcp-session-id";

pub struct Tenants {
    settings: Settings,
    origin: String,
    exchange: Arc<Exchange>,
    by_grant: Mutex<HashMap<String, Arc<Tenant>>>,
    /// sevDesk's pace is for the account, however many grants it has.
    transports: Mutex<HashMap<Option<ReferenceId>, Weak<Transport>>>,
    retiring: TaskTracker,
}

pub struct Tenant {
    pub grant: GrantLabel,
    pub client_name: String,
    pub tray: Arc<Tray>,
    guard: Arc<Guard>,
    service: StreamableHttpService<Server, LocalSessionManager>,
    sessions: Arc<LocalSessionManager>,
    last_used: Mutex<Instant>,
    sessions_used: Mutex<HashMap<String, Instant>>,
}

impl Tenants {
    pub fn new(settings: Settings, origin: &str, exchange: Arc<Exchange>) -> Self {
        let origin = origin.to_owned();
        Self {
            settings,
            origin,
            exchange,
            by_grant: Mutex::default(),
            transports: Mutex::default(),
            retiring: TaskTracker::new(),
        }
    }

    /// What a user may tick.
    pub fn ceiling(&self) -> BTreeSet<Tier> {
        let offer = self.settings.offer(false);
        Tier::ALL.into_iter().filter(|tier| offer.includes(*tier)).collect()
    }

    pub fn of_operator(&self, supply: Box<dyn TokenSupply>) -> Arc<Tenant> {
        let tenant = self.build(GrantLabel { id: OPERATOR.to_owned(), account: None }, "MCP", &self.ceiling(), supply);
        lock(&self.by_grant).insert(OPERATOR.to_owned(), Arc::clone(&tenant));
        tenant
    }

    pub fn of_grant(
        &self,
        grant: &Grant,
        token: impl FnOnce() -> anyhow::Result<Token>,
    ) -> anyhow::Result<Arc<Tenant>> {
        let mut tenants = lock(&self.by_grant);
        if let Some(tenant) = tenants.get(&grant.id) {
            return Ok(Arc::clone(tenant));
        }
        let remedy = "The user must disconnect this connector in their client, and connect again with a current token."
            .to_owned();
        let label = GrantLabel { id: grant.id.clone(), account: Some(grant.account) };
        let tenant =
            self.build(label, &grant.client_name, &grant.tiers, Box::new(FixedToken { token: token()?, remedy }));
        tenants.insert(grant.id.clone(), Arc::clone(&tenant));
        Ok(tenant)
    }

    pub fn all(&self) -> Vec<Arc<Tenant>> {
        lock(&self.by_grant).values().cloned().collect()
    }

    fn build(
        &self,
        grant: GrantLabel,
        client_name: &str,
        tiers: &BTreeSet<Tier>,
        supply: Box<dyn TokenSupply>,
    ) -> Arc<Tenant> {
        let client = Client::new(self.transport(grant.account), supply);
        let guard = Guard::new(self.settings.for_grant(grant.clone(), tiers), client, tools::restrictable_names());
        let locker = Arc::new(Locker {
            exchange: Arc::clone(&self.exchange),
            grant: grant.clone(),
            client: Arc::clone(&guard.client),
        });
        let places = FileAccess { receipts: Some(locker.clone()), output: Some(locker) };
        let tray = Arc::new(Tray::new(&self.origin));
        let server = Server::new(Toolbox::new(Arc::clone(&guard), places, None), tray.clone());

        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(SESSION_IDLE);
        let sessions = Arc::new(sessions);
        // `gate` has checked `Host` and `Origin`.
        let config =
            StreamableHttpServerConfig::default().disable_allowed_hosts().with_max_request_body_bytes(LARGEST_MESSAGE);
        Arc::new(Tenant {
            grant,
            client_name: client_name.to_owned(),
            tray,
            guard,
            service: StreamableHttpService::new(move || Ok(server.clone()), Arc::clone(&sessions), config),
            sessions,
            last_used: Mutex::new(Instant::now()),
            sessions_used: Mutex::default(),
        })
    }

    fn transport(&self, account: Option<ReferenceId>) -> Arc<Transport> {
        let mut transports = lock(&self.transports);
        let known = transports.get(&account).and_then(Weak::upgrade);
        let transport = known.unwrap_or_else(|| Arc::new(Transport::new(self.settings.connection.clone())));
        transports.insert(account, Arc::downgrade(&transport));
        transport
    }

    pub fn retire_unless(&self, stays: impl Fn(&Tenant) -> bool) {
        for (_, tenant) in lock(&self.by_grant).extract_if(|_, tenant| !stays(tenant)) {
            self.retiring.spawn(async move {
                tenant.service.config.cancellation_token.cancel();
                let sessions: Vec<_> = tenant.sessions.sessions.read().await.keys().cloned().collect();
                for session in sessions {
                    let _ = tenant.sessions.close_session(&session).await;
                }
                tenant.guard.shut_down().await;
            });
        }
    }

    pub async fn shut_down(&self) {
        for tenant in self.all() {
            self.retiring.spawn(async move { tenant.guard.shut_down().await });
        }
        self.retiring.close();
        self.retiring.wait().await;
    }
}

pub async fn account_of(grant: &GrantLabel, client: &Client) -> crate::error::Result<ReferenceId> {
    match grant.account {
        Some(account) => Ok(account),
        None => Ok(client.reader().await?.cached_company().await?.id),
    }
}

impl Tenant {
    pub async fn account(&self) -> crate::error::Result<ReferenceId> {
        account_of(&self.grant, &self.guard.client).await
    }

    pub fn is_idle(&self) -> bool {
        lock(&self.last_used).elapsed() > TENANT_IDLE
    }

    pub async fn serve(&self, request: Request) -> Response {
        *lock(&self.last_used) = Instant::now();
        let session_in = |headers: &axum::http::HeaderMap| Some(headers.get(SESSION_HEADER)?.to_str().ok()?.to_owned());
        let (session, is_post) = (session_in(request.headers()), request.method() == Method::POST);
        let response = self.service.handle(request).await;
        if let Some(session) =
            session.or_else(|| session_in(response.headers())).filter(|_| is_post && response.status().is_success())
        {
            self.note_use(session).await;
        }
        response.into_response()
    }

    /// Clients rarely close their sessions, so the one unused for longest makes room.
    async fn note_use(&self, session: String) {
        let surplus = {
            let mut used = lock(&self.sessions_used);
            used.insert(session, Instant::now());
            let oldest =
                (used.len() > MOST_SESSIONS).then(|| used.iter().min_by_key(|(_, at)| **at).map(|(id, _)| id.clone()));
            oldest.flatten().filter(|id| used.remove(id).is_some())
        };
        if let Some(session) = surplus {
            let _ = self.sessions.close_session(&session.into()).await;
        }
    }
}
