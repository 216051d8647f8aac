//! Opens a secret link in the user's browser, or prints it where only the user can see it.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::settings::definitions::API_TOKEN;

/// If a launcher is still running after this time, we assume that it is the browser itself.
const LAUNCH_TIMEOUT: Duration = Duration::from_secs(2);

/// Returns true if a browser opened the link. Otherwise the link is printed to stderr, after `purpose`.
pub async fn show(link: &str, purpose: &str, may_open: bool) -> bool {
    let opened = may_open && open_in_browser(link.to_owned()).await;
    tracing::info!(opened, "a page was served");
    if !opened {
        let _ = writeln!(std::io::stderr(), "{purpose}: {link}");
    }
    opened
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

async fn open_in_browser(link: String) -> bool {
    let (sender, receiver) = tokio::sync::oneshot::channel();
    std::thread::spawn(move || {
        let session = desktop_session();
        sender.send(open::commands(link).iter_mut().any(|launcher| launch(launcher.envs(session.clone()))))
    });
    tokio::time::timeout(LAUNCH_TIMEOUT, receiver).await.map_or(true, |opened| opened == Ok(true))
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
