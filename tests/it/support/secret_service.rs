//! A real Secret Service of the test's own: gnome-keyring on a private session bus.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use super::setup::Setup;

const SESSION: &str = include_str!("secret-service.sh");

pub struct SecretService {
    session: Child,
    daemon: String,
    address: String,
    _home: tempfile::TempDir,
}

impl SecretService {
    /// If the programs are missing, this prints that the test is skipped and returns `None`. Under CI it fails instead.
    pub fn start() -> Option<Self> {
        let found = |program: &str| {
            Command::new("sh")
                .args(["-c", "command -v \"$0\"", program])
                .output()
                .is_ok_and(|output| output.status.success())
        };
        if !["dbus-run-session", "dbus-send", "gnome-keyring-daemon"].into_iter().all(found) {
            assert!(std::env::var("CI").as_deref() != Ok("true"), "dbus and gnome-keyring are missing");
            let _ = writeln!(std::io::stderr(), "SKIPPED: the keychain tests need dbus and gnome-keyring");
            return None;
        }
        let home = tempfile::tempdir().expect("a home folder");
        let mut command = Command::new("dbus-run-session");
        command.args(["--", "sh", "-c", SESSION]).env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command
            .env("HOME", home.path())
            .env("XDG_RUNTIME_DIR", home.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut session = command.spawn().expect("a session bus");
        let mut line = String::new();
        BufReader::new(session.stdout.take().expect("stdout")).read_line(&mut line).expect("its address");
        let (daemon, address) = line.trim().split_once(' ').expect("a process id and an address");
        Some(Self { session, daemon: daemon.to_owned(), address: address.to_owned(), _home: home })
    }

    /// Returns the setup with this keychain, and with no token in its environment.
    pub fn serve(&self, setup: Setup) -> Setup {
        setup.variable("DBUS_SESSION_BUS_ADDRESS", &self.address).set("API_TOKEN", "")
    }

    /// `STOP` makes the keychain hang as it does behind a dialog, and `CONT` lets it go on.
    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("sh")
                .args(["-c", "kill -s \"$0\" \"$1\"", name, &self.daemon])
                .status()
                .expect("kill")
                .success()
        );
    }
}

impl Drop for SecretService {
    fn drop(&mut self) {
        self.session.stdin = None;
        let _ = self.session.wait();
    }
}
