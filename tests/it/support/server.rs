//! A small MCP client for the real executable over stdio.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::page::Page;
use super::reply::Reply;
use super::wait::eventually;

/// The kinds of MCP client that a test can pretend to be.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Client {
    /// Makes a handshake and cannot show dialogs (elicitation), like Claude Desktop.
    Plain,
    /// Makes a handshake and can show dialogs.
    Eliciting,
    /// Speaks protocol 2026-07-28, which has no handshake, and can show dialogs.
    WithoutHandshake,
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
    stdout: Arc<Mutex<Vec<String>>>,
    stderr: Arc<Mutex<Vec<String>>>,
    client: Client,
    last_id: u64,
    /// The result of `initialize` or `server/discover`.
    pub greeting: Value,
    _home: Arc<TempDir>,
}

impl Server {
    /// Makes the handshake with a server that has just been spawned.
    pub(super) fn connect(mut child: Child, client: Client, home: Arc<TempDir>) -> Self {
        let mut server = Self {
            stdin: child.stdin.take(),
            stdout: collect_lines(child.stdout.take().expect("stdout")),
            stderr: collect_lines(child.stderr.take().expect("stderr")),
            child,
            client,
            last_id: 0,
            greeting: Value::Null,
            _home: home,
        };
        server.greeting = if client == Client::WithoutHandshake {
            server.request("server/discover", json!({}))
        } else {
            let hello = json!({
                "protocolVersion": "2025-11-25", "capabilities": server.capabilities(), "clientInfo": client_info(),
            });
            let greeting = server.request("initialize", hello);
            server.notify("notifications/initialized", json!({}));
            greeting
        };
        server
    }

    fn capabilities(&self) -> Value {
        if self.client == Client::Plain { json!({}) } else { json!({"elicitation": {}}) }
    }

    fn write(&mut self, message: &Value) {
        self.write_line(message.to_string().as_bytes());
    }

    pub fn write_line(&mut self, line: &[u8]) {
        self.stdin.as_ref().expect("an open stdin").write_all(&[line, b"\n"].concat()).expect("a living server");
    }

    /// Waits for the next JSON-RPC error, and returns the whole message.
    #[track_caller]
    pub fn protocol_error(&self) -> Value {
        self.take_message("an error", |message| message["error"].is_object())
    }

    #[track_caller]
    fn take_message(&self, what: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        eventually(what, || {
            let mut stdout = self.stdout.lock().expect("stdout");
            let parse = |line: &str| serde_json::from_str::<Value>(line).expect("only JSON on stdout");
            let place = stdout.iter().position(|line| wanted(&parse(line)))?;
            Some(parse(&stdout.remove(place)))
        })
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(&json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    pub fn send(&mut self, method: &str, mut params: Value) -> u64 {
        if self.client == Client::WithoutHandshake && params["_meta"].is_null() {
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
        let mut response =
            self.take_message("a response", |message| message["id"] == id && message["method"].is_null());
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

    /// Returns the names without the `sevdesk_` prefix, which the tests leave out everywhere.
    pub fn tool_names(&mut self) -> Vec<String> {
        self.tools()
            .iter()
            .map(|tool| tool["name"].as_str().expect("a name").trim_start_matches("sevdesk_").to_owned())
            .collect()
    }

    /// Sends a tool call without waiting for its result, and returns the id to pass to `finish`.
    pub fn begin(&mut self, tool: &str, arguments: &Value) -> u64 {
        self.send("tools/call", json!({"name": format!("sevdesk_{tool}"), "arguments": arguments}))
    }

    #[track_caller]
    pub fn finish(&self, id: u64) -> Reply {
        Reply::from_result(&self.result(id))
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: &Value) -> Reply {
        let id = self.begin(tool, arguments);
        self.finish(id)
    }

    pub fn cancel(&mut self, call: u64) {
        self.notify("notifications/cancelled", json!({"requestId": call}));
    }

    /// Returns every item of a list tool, from all its pages.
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

    /// Waits for the server's next `elicitation/create` request.
    #[track_caller]
    pub fn dialog(&self) -> Value {
        self.take_message("a dialog", |message| message["method"] == "elicitation/create")
    }

    /// Waits for the server's next notification of this kind, and returns its parameters.
    #[track_caller]
    pub fn notification(&self, method: &str) -> Value {
        self.take_message(method, |message| message["method"] == method)["params"].take()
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

    /// Returns the page of the last link on stderr whose line contains `words`.
    #[track_caller]
    pub fn page_about(&self, words: &str) -> Page {
        Page::at(&eventually("a link", || {
            let stderr = self.stderr();
            let line = stderr.lines().rfind(|line| line.contains(words))?;
            Some(line[line.find("http://")?..].to_owned())
        }))
    }

    /// Makes a call that must ask for approval, and returns its page with the arguments for `resume`.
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
