//! The practice company behind a proxy that records every request and can spoil some.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::middleware::{self, Next};
use axum::response::Response;
use serde_json::Value;
use sevdesk_mcp::practice::{Company, Options};

use super::{RUNTIME, TOKEN, http};

#[derive(Debug, Clone)]
pub struct Seen {
    pub method: String,
    /// Without `/api/v1`.
    pub path: String,
    pub query: String,
    pub token: String,
    pub body: Value,
}

impl Seen {
    pub fn is_write(&self) -> bool {
        self.method != "GET"
    }

    /// An uploaded file is in nobody's books until a later write names it.
    pub fn changes_the_books(&self) -> bool {
        self.is_write() && !self.path.ends_with("/uploadTempFile")
    }
}

#[derive(Clone)]
pub enum Fault {
    /// This reply, in place of sevDesk's. The request does not reach it.
    Reply {
        status: u16,
        headers: Vec<(&'static str, String)>,
        body: String,
    },
    /// No reply, ever.
    Stall,
    /// The connection closes without a reply.
    Drop,
    /// The request reaches sevDesk first, and then the inner fault happens.
    AfterApplying(Box<Fault>),
    Delay(Duration),
    /// Edits sevDesk's reply.
    Rewrite(Arc<dyn Fn(&mut Value) + Send + Sync>),
}

impl Fault {
    pub fn reply(status: u16, body: impl ToString) -> Self {
        Self::Reply { status, headers: Vec::new(), body: body.to_string() }
    }

    pub fn after_applying(self) -> Self {
        Self::AfterApplying(Box::new(self))
    }

    pub fn rewrite(edit: impl Fn(&mut Value) + Send + Sync + 'static) -> Self {
        Self::Rewrite(Arc::new(edit))
    }
}

type Rule = Box<dyn FnMut(&Seen) -> Option<Fault> + Send>;

#[derive(Default)]
struct Proxy {
    seen: Mutex<Vec<Seen>>,
    rules: Mutex<Vec<Rule>>,
}

pub struct Sevdesk {
    pub url: String,
    pub company: Company,
    /// Stands for sevDesk's web app, so the contrary company does not limit it.
    pub behind_the_proxy: String,
    /// For the files of all servers that work in these books.
    pub folder: tempfile::TempDir,
    proxy: Arc<Proxy>,
}

impl Sevdesk {
    pub fn start() -> Self {
        Self::of(Company::new(&Options::today()))
    }

    /// Contacts, parts and accounts, but no documents.
    pub fn empty() -> Self {
        Self::of(Company::empty(&Options::today()))
    }

    pub fn of(company: Company) -> Self {
        let proxy = Arc::new(Proxy::default());
        let routes = company.router().layer(middleware::from_fn_with_state(Arc::clone(&proxy), intercept));
        RUNTIME.block_on(async {
            let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.expect("a port");
            let url = format!("http://{}/api/v1", listener.local_addr().expect("an address"));
            tokio::spawn(axum::serve(listener, routes).into_future());
            let folder = tempfile::tempdir().expect("a folder");
            let behind_the_proxy = company.web_app().listen(0).await.expect("a port");
            Self { url, behind_the_proxy, company, folder, proxy }
        })
    }

    pub fn is_contrary(&self) -> bool {
        self.company.is_contrary()
    }

    /// The first rule that returns a fault decides.
    pub fn on(&self, rule: impl FnMut(&Seen) -> Option<Fault> + Send + 'static) {
        self.proxy.rules.lock().expect("the rules").push(Box::new(rule));
    }

    pub fn once(&self, matches: impl Fn(&Seen) -> bool + Send + 'static, fault: Fault) {
        let mut fault = Some(fault);
        self.on(move |seen| fault.take_if(|_| matches(seen)));
    }

    pub fn clear_faults(&self) {
        self.proxy.rules.lock().expect("the rules").clear();
    }

    pub fn requests(&self) -> Vec<Seen> {
        self.proxy.seen.lock().expect("the requests").clone()
    }

    pub fn writes(&self) -> Vec<Seen> {
        self.requests().into_iter().filter(Seen::is_write).collect()
    }

    /// Returns `name`, which is how tools call the file.
    pub fn put_file<'a>(&self, name: &'a str, content: impl AsRef<[u8]>) -> &'a str {
        std::fs::write(self.folder.path().join(name), content).expect("a file");
        name
    }

    /// What somebody does in sevDesk itself: unrecorded, and without faults. Returns `objects`.
    #[track_caller]
    pub fn direct(&self, method: &str, path: &str, body: &Value) -> Value {
        thread_local!(static HTTP: reqwest::Client = http());
        let request = HTTP
            .with(|http| http.request(method.parse().expect("a method"), format!("{}{path}", self.behind_the_proxy)));
        let request =
            request.header("Authorization", TOKEN).header("Content-Type", "application/json").body(body.to_string());
        let bytes = RUNTIME.block_on(async { request.send().await?.bytes().await }).expect("a reply");
        let mut reply: Value = serde_json::from_slice(&bytes).expect("JSON");
        assert!(reply["error"].is_null(), "{method} {path}: {reply}");
        reply["objects"].take()
    }

    #[track_caller]
    pub fn rows(&self, path: &str) -> Vec<Value> {
        self.direct("GET", path, &Value::Null).as_array().expect("a list").clone()
    }
}

async fn intercept(State(proxy): State<Arc<Proxy>>, request: Request, next: Next) -> Response {
    let (head, body) = request.into_parts();
    let body = to_bytes(body, usize::MAX).await.expect("a body");
    let seen = Seen {
        method: head.method.to_string(),
        path: head.uri.path().trim_start_matches("/api/v1").to_owned(),
        query: head.uri.query().unwrap_or_default().to_owned(),
        token: head.headers.get("Authorization").and_then(|token| token.to_str().ok()).unwrap_or_default().to_owned(),
        body: serde_json::from_slice(&body).unwrap_or_default(),
    };
    let fault = proxy.rules.lock().expect("the rules").iter_mut().find_map(|rule| rule(&seen));
    proxy.seen.lock().expect("the requests").push(seen);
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
            answer(head.status.as_u16(), Vec::new(), reply.to_string())
        }
        Some(Fault::AfterApplying(fault)) => {
            forward.await;
            spoil(*fault).await
        }
        Some(fault) => spoil(fault).await,
    }
}

async fn spoil(fault: Fault) -> Response {
    match fault {
        Fault::Reply { status, headers, body } => answer(status, headers, body),
        Fault::Stall => std::future::pending().await,
        // Unwinding ends the connection's task, and prints nothing.
        _ => std::panic::resume_unwind(Box::new(())),
    }
}

fn answer(status: u16, headers: Vec<(&'static str, String)>, body: String) -> Response {
    let response = headers
        .into_iter()
        .fold(Response::builder().status(status), |response, (name, value)| response.header(name, value));
    response.body(Body::from(body)).expect("a response")
}
