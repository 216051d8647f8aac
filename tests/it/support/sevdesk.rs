//! The practice company behind a proxy that records every request and can inject faults.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::middleware::{self, Next};
use axum::response::Response;
use serde_json::Value;
use sevdesk_mcp::practice::{Company, Options};

use super::runtime::{RUNTIME, http_client};

/// The API token that the tests use.
pub const TOKEN: &str = "0123456789abcdef0123456789abcdef";

/// A request that the product sent to sevDesk.
#[derive(Debug, Clone)]
pub struct RecordedRequest {
    pub method: String,
    /// The path without its `/api/v1` prefix.
    pub path: String,
    pub query: String,
    pub token: String,
    pub body: Value,
}

impl RecordedRequest {
    /// Rendering a document is a POST, but changes nothing.
    pub fn is_write(&self) -> bool {
        self.method != "GET" && !self.path.ends_with("/render")
    }

    /// An upload does not count, because the file belongs to no record until a later write names it.
    pub fn changes_records(&self) -> bool {
        self.is_write() && !self.path.ends_with("/uploadTempFile")
    }
}

/// What the proxy does with a request in place of passing it on unchanged.
#[derive(Clone)]
pub enum Fault {
    /// The proxy sends this reply in place of sevDesk's, and the request does not reach sevDesk.
    Reply {
        status: u16,
        headers: Vec<(&'static str, String)>,
        body: Vec<u8>,
    },
    /// The proxy never replies.
    Stall,
    /// The connection closes without a reply.
    Drop,
    /// The request reaches sevDesk first, and then the inner fault happens.
    AfterApplying(Box<Fault>),
    Delay(Duration),
    /// The proxy edits sevDesk's reply.
    Rewrite(Arc<dyn Fn(&mut Value) + Send + Sync>),
}

impl Fault {
    pub fn reply(status: u16, body: impl ToString) -> Self {
        Self::Reply { status, headers: Vec::new(), body: body.to_string().into() }
    }

    /// HTTP 429, with the pause that it asks for.
    pub fn retry_after(seconds: u64) -> Self {
        Self::Reply { status: 429, headers: vec![("Retry-After", seconds.to_string())], body: Vec::new() }
    }

    pub fn after_applying(self) -> Self {
        Self::AfterApplying(Box::new(self))
    }

    pub fn rewrite(edit: impl Fn(&mut Value) + Send + Sync + 'static) -> Self {
        Self::Rewrite(Arc::new(edit))
    }
}

type Rule = Box<dyn FnMut(&RecordedRequest) -> Option<Fault> + Send>;

#[derive(Default)]
struct Proxy {
    requests: Mutex<Vec<RecordedRequest>>,
    rules: Mutex<Vec<Rule>>,
}

/// A practice company that is being served on a loopback port.
pub struct Sevdesk {
    pub url: String,
    pub company: Company,
    /// This address bypasses the proxy. It stands for sevDesk's web app, so the limits of the contrary company's API do
    /// not apply to it.
    pub web_app_url: String,
    /// All servers that work with this company can share this folder for their files.
    pub folder: tempfile::TempDir,
    proxy: Arc<Proxy>,
}

impl Sevdesk {
    /// Starts the usual company with its full history.
    pub fn start() -> Self {
        Self::serving(Company::new(&Options::today()))
    }

    /// Starts a company that has contacts, parts and accounts, but no documents.
    pub fn empty() -> Self {
        Self::serving(Company::empty(&Options::today()))
    }

    pub fn serving(company: Company) -> Self {
        let proxy = Arc::new(Proxy::default());
        let routes = company.router().layer(middleware::from_fn_with_state(Arc::clone(&proxy), intercept));
        RUNTIME.block_on(async {
            let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.expect("a port");
            let url = format!("http://{}/api/v1", listener.local_addr().expect("an address"));
            tokio::spawn(axum::serve(listener, routes).into_future());
            let folder = tempfile::tempdir().expect("a folder");
            let web_app_url = company.web_app().listen(0).await.expect("a port");
            Self { url, web_app_url, company, folder, proxy }
        })
    }

    pub fn is_contrary(&self) -> bool {
        self.company.is_contrary()
    }

    /// Adds a rule that is asked about every request. The first rule that returns a fault decides.
    pub fn on(&self, rule: impl FnMut(&RecordedRequest) -> Option<Fault> + Send + 'static) {
        self.proxy.rules.lock().expect("the rules").push(Box::new(rule));
    }

    /// Injects the fault into the next request that matches, and into no other.
    pub fn once(&self, matches: impl Fn(&RecordedRequest) -> bool + Send + 'static, fault: Fault) {
        let mut fault = Some(fault);
        self.on(move |request| if matches(request) { fault.take() } else { None });
    }

    pub fn clear_faults(&self) {
        self.proxy.rules.lock().expect("the rules").clear();
    }

    pub fn requests(&self) -> Vec<RecordedRequest> {
        self.proxy.requests.lock().expect("the requests").clone()
    }

    pub fn writes(&self) -> Vec<RecordedRequest> {
        self.requests().into_iter().filter(RecordedRequest::is_write).collect()
    }

    /// Writes a file into the shared folder and returns `name`, by which tools refer to it.
    pub fn put_file<'a>(&self, name: &'a str, content: impl AsRef<[u8]>) -> &'a str {
        std::fs::write(self.folder.path().join(name), content).expect("a file");
        name
    }

    /// Sends a request as a person in sevDesk's web app would: it is not recorded and meets no faults. Returns the
    /// reply's `objects`.
    #[track_caller]
    pub fn direct(&self, method: &str, path: &str, body: &Value) -> Value {
        self.try_direct(method, path, body).unwrap_or_else(|refusal| panic!("{method} {path}: {refusal}"))
    }

    /// Like `direct`, for a request that sevDesk may refuse.
    pub fn try_direct(&self, method: &str, path: &str, body: &Value) -> Result<Value, Value> {
        thread_local!(static HTTP: reqwest::Client = http_client());
        let request =
            HTTP.with(|http| http.request(method.parse().expect("a method"), format!("{}{path}", self.web_app_url)));
        let request =
            request.header("Authorization", TOKEN).header("Content-Type", "application/json").body(body.to_string());
        let bytes = RUNTIME.block_on(async { request.send().await?.bytes().await }).expect("a reply");
        let mut reply: Value = serde_json::from_slice(&bytes).expect("JSON");
        if reply["error"].is_null() { Ok(reply["objects"].take()) } else { Err(reply) }
    }

    #[track_caller]
    pub fn rows(&self, path: &str) -> Vec<Value> {
        self.direct("GET", path, &Value::Null).as_array().expect("a list").clone()
    }
}

async fn intercept(State(proxy): State<Arc<Proxy>>, request: Request, next: Next) -> Response {
    let (head, body) = request.into_parts();
    let body = to_bytes(body, usize::MAX).await.expect("a body");
    let recorded = RecordedRequest {
        method: head.method.to_string(),
        path: head.uri.path().trim_start_matches("/api/v1").to_owned(),
        query: head.uri.query().unwrap_or_default().to_owned(),
        token: head.headers.get("Authorization").and_then(|token| token.to_str().ok()).unwrap_or_default().to_owned(),
        body: serde_json::from_slice(&body).unwrap_or_default(),
    };
    let fault = proxy.rules.lock().expect("the rules").iter_mut().find_map(|rule| rule(&recorded));
    proxy.requests.lock().expect("the requests").push(recorded);
    let forward = next.run(Request::from_parts(head, Body::from(body)));
    match fault {
        None => forward.await,
        Some(Fault::Delay(delay)) => {
            tokio::time::sleep(delay).await;
            forward.await
        }
        Some(Fault::Rewrite(edit)) => {
            let (head, body) = forward.await.into_parts();
            let mut reply = serde_json::from_slice(&to_bytes(body, usize::MAX).await.expect("a body")).expect("JSON");
            edit(&mut reply);
            response(head.status.as_u16(), Vec::new(), reply.to_string().into())
        }
        Some(Fault::AfterApplying(fault)) => {
            forward.await;
            inject(*fault).await
        }
        Some(fault) => inject(fault).await,
    }
}

async fn inject(fault: Fault) -> Response {
    match fault {
        Fault::Reply { status, headers, body } => response(status, headers, body),
        Fault::Stall => std::future::pending().await,
        // Unwinding ends the connection's task without printing a panic message.
        _ => std::panic::resume_unwind(Box::new(())),
    }
}

fn response(status: u16, headers: Vec<(&'static str, String)>, body: Vec<u8>) -> Response {
    let response = headers
        .into_iter()
        .fold(Response::builder().status(status), |response, (name, value)| response.header(name, value));
    response.body(Body::from(body)).expect("a response")
}
