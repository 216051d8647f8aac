//! Gets a secret link to the user, and to nobody else.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

/// A launcher that is still running by then has become the browser.
const LAUNCH_PATIENCE: Duration = Duration::from_secs(2);

/// True if a browser took the link. Otherwise it goes to stderr, with `purpose` before it.
pub async fn show(link: &str, purpose: &str, may_open: bool) -> bool {
    let opened = may_open && open_in_browser(link.to_owned()).await;
    if !opened {
        let _ = writeln!(std::io::stderr(), "{purpose}: {link}");
    }
    opened
}

async fn open_in_browser(link: String) -> bool {
    let (sender, receiver) = tokio::sync::oneshot::channel();
    std::thread::spawn(move || sender.send(open::commands(link).iter_mut().any(launch)));
    tokio::time::timeout(LAUNCH_PATIENCE, receiver).await.map_or(true, |opened| opened == Ok(true))
}

fn launch(launcher: &mut Command) -> bool {
    // The browser must inherit neither the token nor the protocol's streams.
    launcher.env_remove("SEVDESK_API_TOKEN").stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    launcher.status().is_ok_and(|status| status.success())
}
