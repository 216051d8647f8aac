//! The `serve` and `extension` commands, which serve MCP until the client closes stdin or a signal arrives.

use std::sync::Arc;

use anyhow::Result;
use rmcp::ServiceExt;

use super::{diagnostics, signals, wiring};
use crate::mcp::{Server, Stdio};
use crate::pages::{ApprovalPages, PageContext};
use crate::settings::Settings;
use crate::settings::definitions::CONFIRM_OPEN;

pub async fn run(settings: Settings) -> Result<()> {
    diagnostics::start(&settings);
    for problem in settings.problems.iter().chain(&settings.notices) {
        eprintln!("sevdesk-mcp: {problem}");
    }
    let pages = Arc::new(ApprovalPages::new(PageContext::of(&settings), settings.is_on(&CONFIRM_OPEN), false));
    let toolbox = wiring::toolbox(settings).await?;
    let guard = Arc::clone(toolbox.guard());
    // The protocol library lets calls go on for some seconds after stdin has closed, so the guard is told at once.
    let closing = Arc::clone(&guard);
    let stdio = Stdio::open(move || closing.close());
    let session = async {
        // Some clients start spare copies of a server and end them before the handshake, which is not a failure.
        if let Ok(service) = Server::new(toolbox, pages).serve(stdio).await {
            guard.removed.clear_old_files();
            let _ = service.waiting().await;
        }
    };
    tokio::select! {
        () = session => {}
        () = signals::wait_for_stop() => {}
    }
    guard.shut_down().await;
    tracing::info!("stopped");
    Ok(())
}

pub async fn over_http(mut settings: Settings, address: &str) -> Result<()> {
    wiring::require_valid_settings(&settings)?;
    diagnostics::start(&settings);
    let supply = wiring::token_supply(&mut settings).await?;
    let server = crate::remote::HttpServer::bind(settings, supply, address).await?;
    println!("{}", server.url());
    server.run(signals::wait_for_stop()).await?;
    tracing::info!("stopped");
    Ok(())
}
