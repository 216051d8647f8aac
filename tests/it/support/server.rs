//! The real executable, and a small MCP client for it.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::ops::Deref;
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Output, Stdio};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Page, Sevdesk, eventually};

pub const TOKEN: &str = "0123456789abcdef0123456789abcdef";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Client {
    /// Like Claude Desktop: a handshake, and no elicitation.
    Plain,
    /// A handshake, with elicitation.
    Eliciting,
    /// Protocol 2026-07-28, with elicitation.
    Rounds,
}

/// How to start the executable. Clones share one home folder, as a user's servers do.
#[derive(Clone)]
pub struct Setup {
    home: Arc<TempDir>,
    variables: BTreeMap<String, String>,
    arguments: Vec<String>,
    client: Client,
}

impl Setup {
    /// Read-only, in English, with an audit log, and with links going to stderr.
    pub fn new(sevdesk: &Sevdesk) -> Self {
        let home = Arc::new(tempfile::tempdir().expect("a home folder"));
        let setup = Self { home, variables: BTreeMap::new(), arguments: Vec::new(), client: Client::Plain };
        let (home, log) = (setup.path(""), setup.path("audit.jsonl"));
        setup
            .variable("HOME", home.display())
            // No test may reach the developer's own keychain.
            .variable("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", home.join("no-bus").display()))
            .set("BASE_URL", &sevdesk.url)
            .set("API_TOKEN", TOKEN)
            .set("RATE_LIMIT", 1000)
            .set("LANGUAGE", "en")
            .set("CONFIRM_OPEN", 0)
            .set("AUDIT_LOG", log.display())
    }

    /// Every tier, asking on the page.
    pub fn with_page(sevdesk: &Sevdesk) -> Self {
        Self::new(sevdesk).set("ALLOW", "all").set("CONFIRM", "browser")
    }

    /// Every tier, asking nobody.
    pub fn unattended(sevdesk: &Sevdesk) -> Self {
        Self::new(sevdesk).set("ALLOW", "all").set("CONFIRM", "off").set("I_UNDERSTAND_NO_CONFIRM", 1)
    }

    /// `name` is without `SEVDESK_`. An empty value unsets it.
    pub fn set(self, name: &str, value: impl ToString) -> Self {
        self.variable(&format!("SEVDESK_{name}"), value)
    }

    pub fn variable(mut self, name: &str, value: impl ToString) -> Self {
        self.variables.insert(name.to_owned(), value.to_string());
        self
    }

    pub fn saving_at_home(self) -> Self {
        let home = self.path("");
        self.set("OUTPUT_DIR", home.display())
    }

    pub fn with_files_of(self, sevdesk: &Sevdesk) -> Self {
        self.set("FILE_DIRS", sevdesk.folder.path().display()).set("OUTPUT_DIR", sevdesk.folder.path().display())
    }

    pub fn arguments(mut self, arguments: &[&str]) -> Self {
        self.arguments = arguments.iter().map(|argument| (*argument).to_owned()).collect();
        self
    }

    pub fn client(self, client: Client) -> Self {
        Self { client, ..self }
    }

    /// Inside the home folder.
    pub fn path(&self, relative: &str) -> PathBuf {
        self.home.path().join(relative)
    }

    pub fn audit(&self) -> Vec<Value> {
        let log = std::fs::read_to_string(self.path("audit.jsonl")).unwrap_or_default();
        log.lines().map(|line| serde_json::from_str(line).expect("a JSON line")).collect()
    }

    pub fn events(&self) -> Vec<String> {
        self.audit().iter().map(|line| line["event"].as_str().expect("an event").to_owned()).collect()
    }

    pub fn command(&self) -> Command {
        let binary = std::env::var_os("BINARY_UNDER_TEST");
        let mut command = Command::new(binary.unwrap_or_else(|| env!("CARGO_BIN_EXE_sevdesk-mcp").into()));
        command.env_clear().envs(&self.variables).current_dir(self.home.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs a command to its end.
    pub fn run(&self, arguments: &[&str], stdin: &str) -> Output {
        let mut child = self.command().args(arguments).spawn().expect("the executable");
        // A command that reads nothing may be gone already.
        let _ = child.stdin.take().expect("stdin").write_all(stdin.as_bytes());
        child.wait_with_output().expect("its output")
    }

    pub fn start(&self) -> Server {
        let mut child = self.command().args(&self.arguments).spawn().expect("the executable");
        let mut server = Server {
            stdin: child.stdin.take(),
            inbox: collect_lines(child.stdout.take().expect("stdout")),
            stderr: collect_lines(child.stderr.take().expect("stderr")),
            child,
            client: self.client,
            last_id: 0,
            greeting: Value::Null,
            _home: Arc::clone(&self.home),
        };
        server.greeting = if self.client == Client::Rounds {
            server.request("server/discover", json!({}))
        } else {
            let hello = json!({"protocolVersion": "2025-11-25", "capabilities": server.capabilities(), "clientInfo": client_info()});
            let greeting = server.request("initialize", hello);
            server.notify("notifications/initialized", json!({}));
            greeting
        };
        server
    }
}

fn client_info() -> Value {
    json!({"name": "test-client", "version": "1"})
}

fn collect_lines(stream: impl Read + Send + 'static) -> Arc<Mutex<Vec<String>>> {
    let lines = Arc::new(Mutex::new(Vec::new()));
    let sink = Arc::clone(&lines);
    std::thread::spawn(move || {
        BufReader::new(stream).lines().map_while(Result::ok).for_each(|line| sink.lock().expect("the lines").push(line))
    });
    lines
}

pub struct Server {
    child: Child,
    stdin: Option<ChildStdin>,
    inbox: Arc<Mutex<Vec<String>>>,
    stderr: Arc<Mutex<Vec<String>>>,
    client: Client,
    last_id: u64,
    /// The result of `initialize` or `server/discover`.
    pub greeting: Value,
    _home: Arc<TempDir>,
}

/// A tool's result. It dereferences to the JSON object.
#[derive(Debug)]
pub struct Reply {
    pub body: Value,
    pub is_error: bool,
}

impl Deref for Reply {
    type Target = Value;
    fn deref(&self) -> &Value {
        &self.body
    }
}

impl Reply {
    /// Holds every result to the rules that apply to all of them.
    #[track_caller]
    pub fn of(result: &Value) -> Self {
        let text = result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text in {result}"));
        assert!(text.len() < 40_000 && !text.contains('\n') && !text.contains(TOKEN), "{text}");
        Self { body: serde_json::from_str(text).expect("one JSON object"), is_error: result["isError"] == true }
    }

    #[track_caller]
    pub fn ok(self) -> Value {
        assert!(!self.is_error, "{}", self.body);
        self.body
    }

    #[track_caller]
    pub fn with_status(self, status: &str) -> Value {
        assert_eq!(self["status"], status, "{}", self.body);
        self.ok()
    }

    /// Asserts an error of this kind whose message holds `words`.
    #[track_caller]
    pub fn error(self, kind: &str, words: &str) -> Value {
        let message = self["error"]["message"].as_str().unwrap_or_default();
        assert!(
            self.is_error && self["error"]["kind"] == kind && message.contains(words),
            "expected {kind} with {words:?}: {}",
            self.body
        );
        self.body
    }
}

impl Server {
    fn capabilities(&self) -> Value {
        if self.client == Client::Plain { json!({}) } else { json!({"elicitation": {}}) }
    }

    fn write(&mut self, message: &Value) {
        writeln!(self.stdin.as_ref().expect("an open stdin"), "{message}").expect("a living server");
    }

    #[track_caller]
    fn take(&self, what: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        eventually(what, || {
            let mut inbox = self.inbox.lock().expect("the inbox");
            let parse = |line: &str| serde_json::from_str::<Value>(line).expect("only JSON on stdout");
            let place = inbox.iter().position(|line| wanted(&parse(line)))?;
            Some(parse(&inbox.remove(place)))
        })
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(&json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    pub fn send(&mut self, method: &str, mut params: Value) -> u64 {
        if self.client == Client::Rounds && params["_meta"].is_null() {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": "2026-07-28",
                "io.modelcontextprotocol/clientCapabilities": self.capabilities(),
                "io.modelcontextprotocol/clientInfo": client_info(),
            });
        }
        self.last_id += 1;
        self.write(&json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    #[track_caller]
    pub fn result(&self, id: u64) -> Value {
        let mut response = self.take("a response", |message| message["id"] == id && message["method"].is_null());
        assert!(response["error"].is_null(), "{response}");
        response["result"].take()
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.result(id)
    }

    pub fn tools(&mut self) -> Vec<Value> {
        self.request("tools/list", json!({}))["tools"].as_array().expect("tools").clone()
    }

    /// Without the prefix, as every name in the tests is.
    pub fn tool_names(&mut self) -> Vec<String> {
        self.tools()
            .iter()
            .map(|tool| tool["name"].as_str().expect("a name").trim_start_matches("sevdesk_").to_owned())
            .collect()
    }

    pub fn begin(&mut self, tool: &str, arguments: &Value) -> u64 {
        self.send("tools/call", json!({"name": format!("sevdesk_{tool}"), "arguments": arguments}))
    }

    #[track_caller]
    pub fn finish(&self, id: u64) -> Reply {
        Reply::of(&self.result(id))
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: &Value) -> Reply {
        let id = self.begin(tool, arguments);
        self.finish(id)
    }

    /// Every item of a list tool, over all its pages.
    #[track_caller]
    pub fn all(&mut self, tool: &str, filter: &Value) -> Vec<Value> {
        let (mut arguments, mut items) = (filter.clone(), Vec::new());
        arguments["limit"] = json!(100);
        loop {
            let page = self.call(tool, &arguments).ok();
            items.extend(page["items"].as_array().expect("items").iter().cloned());
            if page["nextOffset"].is_null() {
                return items;
            }
            arguments["offset"] = page["nextOffset"].clone();
        }
    }

    /// The server's next `elicitation/create` request.
    #[track_caller]
    pub fn dialog(&self) -> Value {
        self.take("a dialog", |message| message["method"] == "elicitation/create")
    }

    /// The parameters of the server's next notification of this kind.
    #[track_caller]
    pub fn notification(&self, method: &str) -> Value {
        self.take(method, |message| message["method"] == method)["params"].take()
    }

    /// `response` holds either `result` or `error`.
    pub fn answer(&mut self, dialog: &Value, mut response: Value) {
        response["jsonrpc"] = json!("2.0");
        response["id"] = dialog["id"].clone();
        self.write(&response);
    }

    #[allow(dead_code, reason = "the benchmarks use it")]
    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    pub fn stderr(&self) -> String {
        self.stderr.lock().expect("stderr").join("\n")
    }

    /// The page of the last link on stderr whose line holds `words`.
    #[track_caller]
    pub fn page_about(&self, words: &str) -> Page {
        Page::at(&eventually("a link", || {
            let stderr = self.stderr();
            let line = stderr.lines().rfind(|line| line.contains(words))?;
            Some(line[line.find("http://")?..].to_owned())
        }))
    }

    /// Makes a call that must ask, and returns its page with the arguments for `resume`.
    #[track_caller]
    pub fn ask(&mut self, tool: &str, arguments: &Value) -> (Page, Value) {
        let pending = self.call(tool, arguments).with_status("approval_pending");
        (
            self.page_about(pending["reference"].as_str().expect("a reference")),
            json!({"reference": pending["reference"]}),
        )
    }

    #[track_caller]
    pub fn call_approved(&mut self, tool: &str, arguments: &Value) -> Reply {
        let (page, reference) = self.ask(tool, arguments);
        page.approve();
        self.call("resume", &reference)
    }

    /// Closes stdin as a host does, and waits for the server to end by itself.
    #[track_caller]
    pub fn close(&mut self) {
        self.stdin = None;
        assert!(eventually("the server's end", || self.child.try_wait().expect("its state")).success());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
