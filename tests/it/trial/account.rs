//! Calls the real executable, once for each tool call, with nothing of the maintainer's own settings.

use std::ffi::OsString;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// What the executable may need in order to reach a server that is not on this machine.
const NETWORK_VARIABLES: [&str; 4] = ["HTTPS_PROXY", "https_proxy", "SSL_CERT_FILE", "SYSTEMROOT"];

pub fn binary() -> OsString {
    std::env::var_os("BINARY_UNDER_TEST").unwrap_or_else(|| env!("CARGO_BIN_EXE_sevdesk-mcp").into())
}

pub struct Account {
    base_url: String,
    token: String,
    may_write: bool,
    home: TempDir,
}

impl Account {
    /// The executable itself refuses every write of this account.
    pub fn read_only(base_url: &str, token: &str) -> Self {
        let home = tempfile::tempdir().expect("a home folder");
        Self { base_url: base_url.to_owned(), token: token.to_owned(), may_write: false, home }
    }

    /// Writes then run without asking. E-mail stays off.
    pub(super) fn allow_writes(self) -> Self {
        Self { may_write: true, ..self }
    }

    /// The error is the tool's message.
    pub fn call(&self, tool: &str, arguments: Value) -> Result<Value, String> {
        let output = self.command().args(["call", tool, &arguments.to_string()]).output().expect("the executable");
        let Ok(result) = serde_json::from_slice::<Value>(&output.stdout) else {
            return Err(format!("{tool}: {}", String::from_utf8_lossy(&output.stderr).trim()));
        };
        if output.status.success() { Ok(result) } else { Err(format!("{tool}: {}", result["error"])) }
    }

    fn command(&self) -> Command {
        let mut command = Command::new(binary());
        let home = self.home.path();
        command.env_clear().current_dir(home).stdin(Stdio::null()).env("HOME", home);
        command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", home.join("no-bus").display()));
        command.env("SEVDESK_BASE_URL", &self.base_url).env("SEVDESK_API_TOKEN", &self.token);
        command.env("SEVDESK_TOOLSETS", "all").env("SEVDESK_LANGUAGE", "en");
        if self.base_url.starts_with("http://127.0.0.1:") {
            command.env("SEVDESK_RATE_LIMIT", "1000");
        } else {
            command.envs(NETWORK_VARIABLES.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        }
        if self.may_write {
            command.env("SEVDESK_ALLOW", "read,write,commit");
            command.env("SEVDESK_CONFIRM", "off").env("SEVDESK_I_UNDERSTAND_NO_CONFIRM", "1");
        } else {
            command.env("SEVDESK_ALLOW", "read");
        }
        command
    }
}
