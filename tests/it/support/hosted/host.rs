//! The real executable, serving over HTTP.

use std::io::{BufRead, BufReader};
use std::process::Child;

use super::accounts::Accounts;
use crate::support::{Setup, eventually};

pub const SECRET: &str = "a-secret-for-clients-0123456789abcdef";
pub const KEY: &str = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";

pub struct Host {
    pub origin: String,
    pub child: Child,
    /// Holding the setup keeps its state folder from being deleted.
    _setup: Setup,
}

impl Setup {
    /// Sets up a server on which every tier may be granted, and every one of `accounts` may sign in.
    pub fn with_oauth(accounts: &Accounts) -> Self {
        let setup = Self::new(&accounts.all[0]).set("BASE_URL", &accounts.url).set("API_TOKEN", "").set("ALLOW", "all");
        let (state, key) = (setup.path("state"), setup.path("key"));
        std::fs::write(&key, format!("{KEY}\r\n")).expect("a key file");
        let ids: Vec<String> = (0..accounts.all.len()).map(Accounts::id).collect();
        setup
            .set("REMOTE_ACCOUNTS", ids.join(", "))
            .set("REMOTE_STATE_DIR", state.display())
            .set("REMOTE_KEY_FILE", key.display())
    }

    pub fn grants_database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path("state/grants.sqlite3")).expect("the database")
    }

    /// Returns the reason of each `grant_ended` in the audit log.
    pub fn grant_ends(&self) -> Vec<serde_json::Value> {
        let ends = self.audit().into_iter().filter(|line| line["event"] == "grant_ended");
        ends.map(|mut line| line["reason"].take()).collect()
    }

    pub fn restarted(&self, mut host: Host) -> Host {
        host.kill();
        self.host_at(host.address())
    }

    pub fn host(&self) -> Host {
        self.host_at("127.0.0.1:0")
    }

    pub fn host_at(&self, address: &str) -> Host {
        self.host_with(&["serve", "--http", address])
    }

    pub fn host_in_practice(&self) -> Host {
        self.host_with(&["serve", "--practice", "--http", "127.0.0.1:0"])
    }

    fn host_with(&self, arguments: &[&str]) -> Host {
        let mut child =
            self.command().args(arguments).stderr(std::process::Stdio::inherit()).spawn().expect("the executable");
        let mut url = String::new();
        BufReader::new(child.stdout.take().expect("stdout")).read_line(&mut url).expect("a line");
        Host { origin: url.trim().strip_suffix("/mcp").expect("its URL").to_owned(), child, _setup: self.clone() }
    }
}

impl Host {
    pub fn address(&self) -> &str {
        self.origin.trim_start_matches("http://")
    }

    pub fn terminate(&self) {
        let sent = std::process::Command::new("sh").args(["-c", &format!("kill -TERM {}", self.child.id())]).status();
        assert!(sent.expect("a shell").success());
    }

    pub fn has_exited_successfully(&mut self) -> bool {
        eventually("the server's end", || self.child.try_wait().expect("its state")).success()
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.kill();
    }
}
