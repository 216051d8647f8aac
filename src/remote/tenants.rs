//! Builds and keeps a separate MCP server, called a tenant, for each grant that is in use.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use axum::extract::Request;
use axum::http::Method;
use axum::response::{IntoResponse, Response};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{SessionManager, StreamableHttpServerConfig, StreamableHttpService};
use tokio_util::task::TaskTracker;

use super::account::account_of;
use super::file_store::FileStore;
use super::grants::Grant;
use super::inbox::Inbox;
use super::upload_store::UploadStore;
use crate::books::ReferenceId;
use crate::copy::Copies;
use crate::files::FileAccess;
use crate::guard::Guard;
use crate::mcp::{Server, message};
use crate::settings::remote::{GrantChoices, GrantLabel};
use crate::settings::{ApprovalMethod, Settings};
use crate::sevdesk::{Client, FixedToken, Token, TokenSupply, Transport};
use crate::sync::lock;
use crate::tier::Tier;
use crate::tools::{self, Toolbox};

const MAX_SESSIONS: usize = 256;
const SESSION_IDLE_TIMEOUT: Duration = Duration::from_secs(30 * 60);
/// This is longer than the guard keeps a request's page.
const TENANT_IDLE_TIMEOUT: Duration = Duration::from_secs(2 * 3600);
/// How long the calls in which sevDesk rejected a token have to say so, and to say what they had done by then.
const TIME_FOR_LAST_REPLIES: Duration = Duration::from_secs(5);
const OPERATOR_GRANT_ID: &str = "bearer";
const SESSION_HEADER: &str = "mcp-session-id";

pub struct Tenants {
    settings: Settings,
    origin: String,
    file_store: Arc<FileStore>,
    by_grant: Mutex<HashMap<String, Arc<Tenant>>>,
    /// All grants of an account share one transport, because the rate limit applies to the account.
    transports: Mutex<HashMap<Option<ReferenceId>, Weak<Transport>>>,
    /// All grants of a token share one copy of its books.
    copies: Arc<Copies>,
    shutdowns: TaskTracker,
}

pub struct Tenant {
    pub grant: GrantLabel,
    /// The name that the user saw on the consent page, if there was one.
    pub client_name: Option<String>,
    pub inbox: Arc<Inbox>,
    pub toolbox: Toolbox,
    guard: Arc<Guard>,
    service: StreamableHttpService<Server, LocalSessionManager>,
    sessions: Arc<LocalSessionManager>,
    last_used: Mutex<Instant>,
    sessions_used: Mutex<HashMap<String, Instant>>,
}

impl Tenants {
    pub fn new(settings: Settings, origin: &str, file_store: Arc<FileStore>) -> Self {
        let origin = origin.to_owned();
        Self {
            copies: Copies::new(settings.copy_limits),
            settings,
            origin,
            file_store,
            by_grant: Mutex::default(),
            transports: Mutex::default(),
            shutdowns: TaskTracker::new(),
        }
    }

    /// Returns the tiers that the operator lets a user grant.
    pub fn grantable_tiers(&self) -> BTreeSet<Tier> {
        let permissions = self.settings.permissions(false);
        Tier::ALL.into_iter().filter(|tier| permissions.includes(*tier)).collect()
    }

    /// Whether the operator has ruled out the clients' own dialogs.
    pub fn always_ask_in_inbox(&self) -> bool {
        self.settings.permissions(true).approval_method() == ApprovalMethod::Browser
    }

    pub fn of_operator(&self, supply: Box<dyn TokenSupply>) -> Arc<Tenant> {
        let tenant = self.build(
            GrantLabel { id: OPERATOR_GRANT_ID.to_owned(), account: None },
            None,
            &GrantChoices { tiers: self.grantable_tiers(), ..GrantChoices::default() },
            supply,
        );
        lock(&self.by_grant).insert(OPERATOR_GRANT_ID.to_owned(), Arc::clone(&tenant));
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
        let how_to_fix =
            "The user must disconnect this connector in their client, and connect again with a current token."
                .to_owned();
        let supply = Box::new(FixedToken { token: token()?, how_to_fix });
        let tenant = self.build(grant.label(), Some(grant.client_name.clone()), &grant.choices, supply);
        tenants.insert(grant.id.clone(), Arc::clone(&tenant));
        Ok(tenant)
    }

    pub fn find(&self, grant: &str) -> Option<Arc<Tenant>> {
        lock(&self.by_grant).get(grant).cloned()
    }

    pub fn all(&self) -> Vec<Arc<Tenant>> {
        lock(&self.by_grant).values().cloned().collect()
    }

    fn build(
        &self,
        grant: GrantLabel,
        client_name: Option<String>,
        choices: &GrantChoices,
        supply: Box<dyn TokenSupply>,
    ) -> Arc<Tenant> {
        let client = Client::new(self.transport(grant.account), supply);
        let guard = Guard::new(self.settings.for_grant(grant.clone(), choices), client, tools::restrictable_names());
        let upload_store = Arc::new(UploadStore {
            file_store: Arc::clone(&self.file_store),
            grant: grant.clone(),
            client: Arc::clone(&guard.client),
        });
        let places = FileAccess { receipts: Some(upload_store.clone()), output: Some(upload_store) };
        let inbox = Arc::new(Inbox::new(&self.origin));
        let toolbox = Toolbox::new(Arc::clone(&guard), Arc::clone(&self.copies), places, None);
        let server = Server::new(toolbox.clone(), inbox.clone());

        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(SESSION_IDLE_TIMEOUT);
        let sessions = Arc::new(sessions);
        // `gate` has checked `Host` and `Origin`.
        let config = StreamableHttpServerConfig::default()
            .disable_allowed_hosts()
            .with_max_request_body_bytes(message::MAX_BYTES);
        Arc::new(Tenant {
            grant,
            client_name,
            inbox,
            toolbox,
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

    pub fn shut_down_unless(&self, stays: impl Fn(&Tenant) -> bool) {
        for (_, tenant) in lock(&self.by_grant).extract_if(|_, tenant| !stays(tenant)) {
            tenant.guard.close();
            self.shutdowns.spawn(async move {
                if tenant.token_was_rejected() {
                    tenant.guard.shut_down().await;
                    tokio::time::sleep(TIME_FOR_LAST_REPLIES).await;
                }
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
            self.shutdowns.spawn(async move { tenant.guard.shut_down().await });
        }
        self.shutdowns.close();
        self.shutdowns.wait().await;
    }
}

impl Tenant {
    pub async fn account(&self) -> crate::error::Result<ReferenceId> {
        account_of(&self.grant, &self.guard.client).await
    }

    pub fn token_was_rejected(&self) -> bool {
        self.guard.client.was_rejected()
    }

    pub fn is_idle(&self) -> bool {
        lock(&self.last_used).elapsed() > TENANT_IDLE_TIMEOUT
    }

    pub async fn serve(&self, request: Request) -> Response {
        *lock(&self.last_used) = Instant::now();
        let session_in = |headers: &axum::http::HeaderMap| Some(headers.get(SESSION_HEADER)?.to_str().ok()?.to_owned());
        let (session, is_post) = (session_in(request.headers()), request.method() == Method::POST);
        let response = self.service.handle(request).await;
        if is_post
            && response.status().is_success()
            && let Some(session) = session.or_else(|| session_in(response.headers()))
        {
            self.record_session_use(session).await;
        }
        response.into_response()
    }

    /// Records that the session was used. Clients rarely close their sessions, so the one unused for longest is
    /// closed when there are too many.
    async fn record_session_use(&self, session: String) {
        let surplus = {
            let mut used = lock(&self.sessions_used);
            used.insert(session, Instant::now());
            if used.len() > MAX_SESSIONS {
                let oldest = used.iter().min_by_key(|(_, at)| **at).map(|(id, _)| id.clone());
                if let Some(id) = &oldest {
                    used.remove(id);
                }
                oldest
            } else {
                None
            }
        };
        if let Some(session) = surplus {
            let _ = self.sessions.close_session(&session.into()).await;
        }
    }
}
