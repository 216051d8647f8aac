//! Opens a secret link in the user's browser, or prints it where only the user can see it.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use tokio::sync::watch;
use tokio::time::Instant;

use crate::settings::definitions::API_TOKEN;

/// What we know of the browser tab that is to show one link.
#[derive(Default)]
pub struct Tab(watch::Sender<TabState>);

#[derive(Default)]
struct TabState {
    opening: Opening,
    /// The link with its purpose, until it has been printed.
    unprinted: Option<String>,
    was_visited: bool,
    shows_end: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Opening {
    #[default]
    NotTried,
    /// The launcher is still running. It may be the browser itself, or may yet fail.
    Launching,
    Opened,
    Failed,
    /// The settings say that the link is only printed.
    NotWanted,
}

impl TabState {
    fn print_link(&mut self) {
        if let Some(line) = self.unprinted.take() {
            let _ = writeln!(std::io::stderr(), "{line}");
        }
    }
}

impl Tab {
    /// Starts the browser, unless it has been started or shows the link already. If that fails or is not wanted, the
    /// link is printed to stderr, after `purpose`.
    pub fn open(self: &Arc<Self>, link: String, purpose: String, may_open: bool) {
        let mut must_launch = false;
        self.0.send_modify(|state| {
            if state.opening == Opening::NotTried {
                state.unprinted = Some(format!("{purpose}: {link}"));
            }
            if !may_open {
                state.opening = Opening::NotWanted;
                state.print_link();
            } else if state.was_visited {
                state.opening = Opening::Opened;
            } else if matches!(state.opening, Opening::NotTried | Opening::Failed) {
                (state.opening, must_launch) = (Opening::Launching, true);
            }
        });
        if must_launch {
            let tab = Arc::clone(self);
            std::thread::spawn(move || tab.note_launch(open_in_browser(&link)));
        }
    }

    fn note_launch(&self, has_succeeded: bool) {
        tracing::info!(opened = has_succeeded, "a page was served");
        self.0.send_modify(|state| {
            // On Windows, the last launcher reports a failure even when it has opened the link.
            state.opening = if has_succeeded || state.was_visited { Opening::Opened } else { Opening::Failed };
            if state.opening == Opening::Failed {
                state.print_link();
            }
        });
    }

    pub fn note_visit(&self) {
        self.0.send_modify(|state| {
            state.was_visited = true;
            if state.opening == Opening::Launching {
                state.opening = Opening::Opened;
            }
        });
    }

    pub fn note_end(&self) {
        self.0.send_modify(|state| state.shows_end = true);
    }

    pub fn opening(&self) -> Opening {
        self.0.borrow().opening
    }

    pub fn was_visited(&self) -> bool {
        self.0.borrow().was_visited
    }

    async fn wait_for(&self, reached: impl Fn(&TabState) -> bool) {
        let _ = self.0.subscribe().wait_for(|state| reached(state)).await;
    }

    /// Returns once it is known that no browser was opened, and otherwise never.
    pub async fn not_opened(&self) {
        self.wait_for(|state| matches!(state.opening, Opening::Failed | Opening::NotWanted)).await;
    }

    pub async fn wait_for_launch(&self, limit: Instant) {
        let _ = tokio::time::timeout_at(limit, self.wait_for(|state| state.opening != Opening::Launching)).await;
    }

    pub async fn wait_for_visit(&self, limit: Instant) {
        let _ = tokio::time::timeout_at(limit, self.wait_for(|state| state.was_visited)).await;
    }

    pub async fn wait_for_end(&self, limit: Instant) {
        let _ = tokio::time::timeout_at(limit, self.wait_for(|state| state.shows_end)).await;
    }

    /// Tells the model where the user finds the page. Calling `retry_tool` makes another attempt to open it.
    pub fn whereabouts(&self, retry_tool: &str) -> String {
        const IN_THE_LOG: &str = "The link to the page is in this server's log (stderr), where the user can open it.";
        match self.opening() {
            Opening::Opened => "A page in the user's browser is waiting for them.".to_owned(),
            Opening::NotTried | Opening::NotWanted => format!("No browser was opened. {IN_THE_LOG}"),
            Opening::Launching => {
                self.0.send_modify(TabState::print_link);
                format!("The user's browser was started, but has not shown the page yet. {IN_THE_LOG}")
            }
            Opening::Failed => format!(
                "No browser was opened, because starting it failed. {IN_THE_LOG} Or they start their default browser \
                 themselves, and {retry_tool} tries again."
            ),
        }
    }
}

/// The first program on this system that can open a link.
pub fn launcher() -> Option<String> {
    let folders: Vec<_> = std::env::var_os("PATH").iter().flat_map(std::env::split_paths).collect();
    let exists = |program: &Path| {
        program.is_absolute() && program.is_file() || folders.iter().any(|folder| folder.join(program).is_file())
    };
    open::commands("http://127.0.0.1/")
        .iter()
        .map(|launcher| Path::new(launcher.get_program()))
        .find(|program| exists(program))
        .map(|program| program.display().to_string())
}

/// Blocks for as long as the launcher runs.
fn open_in_browser(link: &str) -> bool {
    let session = desktop_session();
    open::commands(link).iter_mut().any(|launcher| launch(launcher.envs(session.clone())))
}

fn launch(launcher: &mut Command) -> bool {
    // The browser must inherit neither the token nor the protocol's streams.
    launcher.env_remove(API_TOKEN.to_string()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    launcher.status().is_ok_and(|status| status.success())
}

/// Returns the variables that a browser needs to reach the screen. Claude Desktop starts us without
/// them, but systemd knows them.
#[cfg(target_os = "linux")]
fn desktop_session() -> Vec<(String, String)> {
    use std::os::unix::fs::MetadataExt;

    const SESSION_VARIABLES: [&str; 7] = [
        "DISPLAY",
        "WAYLAND_DISPLAY",
        "XAUTHORITY",
        "XDG_RUNTIME_DIR",
        "XDG_CURRENT_DESKTOP",
        "XDG_DATA_DIRS",
        "DBUS_SESSION_BUS_ADDRESS",
    ];
    let has_screen = SESSION_VARIABLES[..2].iter().any(|name| std::env::var_os(name).is_some());
    if has_screen {
        return Vec::new();
    }
    let Ok(user) = Path::new("/proc/self").metadata().map(|process| process.uid()) else { return Vec::new() };
    let listing = Command::new("systemctl")
        .args(["--user", "show-environment"])
        .env("XDG_RUNTIME_DIR", format!("/run/user/{user}"))
        .env_remove(API_TOKEN.to_string())
        .output();
    let listing = listing.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default();
    let variables =
        listing.lines().filter_map(|line| line.split_once('=')).filter(|(name, _)| SESSION_VARIABLES.contains(name));
    variables.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

#[cfg(not(target_os = "linux"))]
fn desktop_session() -> Vec<(String, String)> {
    Vec::new()
}
