//! The environment and arguments with which a test starts the real executable.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::sync::Arc;

use serde_json::Value;
use tempfile::TempDir;

use super::server::{Client, Server};
use super::sevdesk::{Sevdesk, TOKEN};

/// How to start the executable. Clones share one home folder, as a user's servers do.
#[derive(Clone)]
pub struct Setup {
    home: Arc<TempDir>,
    variables: BTreeMap<String, String>,
    arguments: Vec<String>,
    launcher: Vec<OsString>,
    client: Client,
}

impl Setup {
    /// The server is read-only, speaks English, keeps an audit log and prints its links to stderr.
    pub fn new(sevdesk: &Sevdesk) -> Self {
        let home = Arc::new(tempfile::tempdir().expect("a home folder"));
        let setup = Self {
            home,
            variables: BTreeMap::new(),
            arguments: Vec::new(),
            launcher: Vec::new(),
            client: Client::Plain,
        };
        let (home, log) = (setup.path(""), setup.path("audit.jsonl"));
        setup
            .variable("HOME", home.display())
            // No test may reach the developer's own keychain.
            .variable("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", home.join("no-bus").display()))
            .set("BASE_URL", &sevdesk.url)
            .set("API_TOKEN", TOKEN)
            .set("RATE_LIMIT", 1000)
            // Tests change the books from outside and ask again at once.
            .set("RECHECK_MS", 0)
            .set("LANGUAGE", "en")
            .set("CONFIRM_OPEN", 0)
            .set("AUDIT_LOG", log.display())
    }

    /// Every tier is on, and approval is asked for on the page.
    pub fn with_page(sevdesk: &Sevdesk) -> Self {
        Self::new(sevdesk).set("ALLOW", "all").set("CONFIRM", "browser")
    }

    /// Every tier is on, and nobody is asked for approval.
    pub fn unattended(sevdesk: &Sevdesk) -> Self {
        Self::new(sevdesk).set("ALLOW", "all").set("CONFIRM", "off").set("I_UNDERSTAND_NO_CONFIRM", 1)
    }

    /// Sets the variable `SEVDESK_{name}`. The product treats an empty value as unset.
    pub fn set(self, name: &str, value: impl ToString) -> Self {
        self.variable(&format!("SEVDESK_{name}"), value)
    }

    pub fn variable(mut self, name: &str, value: impl ToString) -> Self {
        self.variables.insert(name.to_owned(), value.to_string());
        self
    }

    pub fn with_home_as_output_folder(self) -> Self {
        let home = self.path("");
        self.set("OUTPUT_DIR", home.display())
    }

    pub fn with_files_of(self, sevdesk: &Sevdesk) -> Self {
        self.set("FILE_DIRS", sevdesk.folder.path().display()).set("OUTPUT_DIR", sevdesk.folder.path().display())
    }

    /// Lets the server open its pages with a launcher that runs this script, and notes each link for `opened_page`.
    #[cfg(target_os = "linux")]
    pub fn with_browser(self, script: &str) -> Self {
        use std::os::unix::fs::PermissionsExt;

        let launcher = self.path("xdg-open");
        let script = format!("#!/bin/sh\necho \"$1$SEVDESK_API_TOKEN\" >> \"$0.links\"\n{script}\n");
        std::fs::write(&launcher, script).expect("a script");
        std::fs::set_permissions(&launcher, std::fs::Permissions::from_mode(0o755)).expect("its mode");
        let home = self.path("");
        self.set("CONFIRM_OPEN", 1).variable("PATH", home.display())
    }

    #[cfg(target_os = "linux")]
    pub fn opened_page(&self, index: usize) -> super::Page {
        let links = || std::fs::read_to_string(self.path("xdg-open.links")).ok();
        super::eventually("the browser", || links()?.lines().nth(index).map(super::Page::at))
    }

    /// Takes the token from a file, which the server reads again for every call, and returns that file's path.
    pub fn with_token_file(self) -> (Self, PathBuf) {
        let file = self.path("token");
        std::fs::write(&file, format!("{TOKEN}\r\n")).expect("a token file");
        (self.set("API_TOKEN", "").set("API_TOKEN_FILE", file.display()), file)
    }

    pub fn arguments(mut self, arguments: &[&str]) -> Self {
        self.arguments = arguments.iter().map(|argument| (*argument).to_owned()).collect();
        self
    }

    /// Names a restrictions file with this content, which `restrict` replaces.
    pub fn restricted(self, content: &str) -> Self {
        self.restrict(content);
        self.arguments(&["serve", "--restrictions", "rules.toml"])
    }

    pub fn restrict(&self, content: impl AsRef<[u8]>) {
        std::fs::write(self.path("rules.toml"), content).expect("a file");
    }

    /// Starts the executable through this program, which gets it as the argument after these.
    #[cfg(target_os = "linux")]
    pub fn launched_by(self, launcher: &[&str]) -> Self {
        Self { launcher: launcher.iter().map(OsString::from).collect(), ..self }
    }

    pub fn client(self, client: Client) -> Self {
        Self { client, ..self }
    }

    /// Returns a path inside the home folder.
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
        let binary = binary.unwrap_or_else(|| env!("CARGO_BIN_EXE_sevdesk-mcp").into());
        let words = [&self.launcher[..], &[binary]].concat();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]);
        command.env_clear().envs(&self.variables).current_dir(self.home.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs a command to its end.
    pub fn run(&self, arguments: &[&str], stdin: &str) -> Output {
        let mut child = self.command().args(arguments).spawn().expect("the executable");
        // A command that reads no input may have exited already.
        let _ = child.stdin.take().expect("stdin").write_all(stdin.as_bytes());
        child.wait_with_output().expect("its output")
    }

    pub fn start(&self) -> Server {
        let child = self.command().args(&self.arguments).spawn().expect("the executable");
        Server::connect(child, self.client, Arc::clone(&self.home))
    }
}
