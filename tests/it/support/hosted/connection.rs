//! A small MCP client for Streamable HTTP.

use serde_json::{Value, json};

use super::browser::{Browser, HttpResponse};
use super::host::Host;
use crate::support::Reply;

pub struct Connection {
    pub browser: Browser,
    pub token: String,
    pub session: String,
    pub capabilities: Value,
    last_id: u64,
}

impl Connection {
    /// `tokens` is the token endpoint's answer.
    pub fn with_tokens(host: &Host, tokens: &Value) -> Self {
        Self::open(host, tokens["access_token"].as_str().expect("an access token"))
    }

    #[track_caller]
    pub fn open(host: &Host, token: &str) -> Self {
        Self::unopened(host, token).opened()
    }

    /// Opens a connection whose client declares that it can show dialogs.
    pub fn with_dialogs(host: &Host, tokens: &Value) -> Self {
        let token = tokens["access_token"].as_str().expect("an access token");
        Self { capabilities: json!({"elicitation": {"form": {}}}), ..Self::unopened(host, token) }.opened()
    }

    #[track_caller]
    fn opened(mut self) -> Self {
        let greeting = self.initialize();
        assert_eq!(greeting.status, 200, "{greeting:?}");
        self.session = greeting.header("mcp-session-id").to_owned();
        self.post(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        self
    }

    pub fn unopened(host: &Host, token: &str) -> Self {
        Self {
            browser: Browser::new(host),
            token: token.to_owned(),
            session: String::new(),
            capabilities: json!({}),
            last_id: 0,
        }
    }

    pub fn initialize(&mut self) -> HttpResponse {
        let client = json!({"name": "test-client", "version": "1"});
        let params = json!({"protocolVersion": "2025-11-25", "capabilities": self.capabilities, "clientInfo": client});
        self.send("initialize", params)
    }

    pub fn post_request(&self, message: &Value) -> reqwest::RequestBuilder {
        let request = self.browser.request("POST", "/mcp").bearer_auth(&self.token).body(message.to_string());
        let request =
            request.header("Content-Type", "application/json").header("Accept", "application/json, text/event-stream");
        if self.session.is_empty() { request } else { request.header("Mcp-Session-Id", &self.session) }
    }

    fn post(&mut self, message: &Value) -> HttpResponse {
        self.browser.fetch(self.post_request(message))
    }

    pub fn send(&mut self, method: &str, params: Value) -> HttpResponse {
        self.last_id += 1;
        self.post(&json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}))
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let response = self.send(method, params);
        let messages =
            response.text.lines().filter_map(|line| serde_json::from_str::<Value>(line.strip_prefix("data:")?).ok());
        messages
            .map(|mut message| message["result"].take())
            .find(Value::is_object)
            .unwrap_or_else(|| panic!("no result in {response:?}"))
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Reply {
        Reply::from_result(
            &self.request("tools/call", json!({"name": format!("sevdesk_{tool}"), "arguments": arguments})),
        )
    }

    pub fn upload_link(&mut self) -> String {
        self.call("receipts_list", json!({})).ok()["uploadLink"].as_str().expect("a link").to_owned()
    }

    pub fn tool_names(&mut self) -> Vec<String> {
        let listed = self.request("tools/list", json!({}));
        let name = |tool: &Value| tool["name"].as_str().expect("a name").trim_start_matches("sevdesk_").to_owned();
        listed["tools"].as_array().expect("tools").iter().map(name).collect()
    }
}
