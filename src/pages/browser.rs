//! Gets a secret link to the user, and to nobody else.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::settings::definitions::API_TOKEN;

/// A launcher that is still running by then has become the browser.
const LAUNCH_PATIENCE: Duration = Duration::from_secs(2);

/// True if a browser took the link. Otherwise it goes to stderr, with `purpose` before it.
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
    tokio::time::timeout(LAUNCH_PATIENCE, receiver).await.map_or(true, |opened| opened == Ok(true))
}

fn launch(launcher: &mut Command) -> bool {
    // The browser must inherit neither the token nor the protocol's streams.
    launcher.env_remove(API_TOKEN.to_string()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    launcher.status().is_ok_and(|status| status.success())
}

/// Claude Desktop starts us without the variables that lead to the screen. systemd knows them.
#[cfg(target_os = "linux")]
fn desktop_session() -> Vec<(String, String)> {
    use std::os::unix::fs::MetadataExt;

    const NEEDED: [&str; 7] = [
        "DISPLAY",
        "WAYLAND_DISPLAY",
        "XAUTHORITY",
        "XDG_RUNTIME_DIR",
        "XDG_CURRENT_DESKTOP",
        "XDG_DATA_DIRS",
        "DBUS_SESSION_BUS_ADDRESS",
    ];
    let has_screen = NEEDED[..2].iter().any(|name| std::env::var_os(name).is_some());
    let Some(user) = Path::new("/proc/self").metadata().ok().filter(|_| !has_screen).map(|process| process.uid())
    else {
        return Vec::new();
    };
    let listing = Command::new("systemctl")
        .args(["--user", "show-environment"])
        .env("XDG_RUNTIME_DIR", format!("/run/user/{user}"))
        .env_remove(API_TOKEN.to_string())
        .output();
    let listing = listing.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default();
    let variables = listing.lines().filter_map(|line| line.split_once('=')).filter(|(name, _)| NEEDED.contains(name));
    variables.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

#[cfg(not(target_os = "linux"))]
fn desktop_session() -> Vec<(String, String)> {
    Vec::new()
}
