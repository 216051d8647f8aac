//! MCP over stdio until the host closes it, or over HTTP until a signal.

use std::sync::Arc;

use anyhow::Result;
use rmcp::ServiceExt;

use super::{diagnostics, wiring};
use crate::mcp::Server;
use crate::pages::{ApprovalPages, PageContext};
use crate::settings::Settings;
use crate::settings::definitions::CONFIRM_OPEN;

pub async fn run(settings: Settings) -> Result<()> {
    diagnostics::start(&settings);
    for problem in settings.problems.iter().chain(&settings.notices) {
        eprintln!("sevdesk-mcp: {problem}");
    }
    let pages = Arc::new(ApprovalPages::new(PageContext::of(&settings), settings.is_on(&CONFIRM_OPEN), false));
    let (toolbox, _) = wiring::toolbox(settings).await?;
    let guard = Arc::clone(toolbox.guard());
    let session = async {
        // Hosts start spare copies and end them before the handshake, which is no failure.
        if let Ok(service) = Server::new(toolbox, pages).serve(rmcp::transport::stdio()).await {
            guard.removed.clear_old_files();
            let _ = service.waiting().await;
        }
    };
    tokio::select! {
        () = session => {}
        () = interrupted() => {}
    }
    guard.shut_down().await;
    tracing::info!("stopped");
    Ok(())
}

pub async fn over_http(mut settings: Settings, address: &str) -> Result<()> {
    wiring::require_sound(&settings)?;
    diagnostics::start(&settings);
    let supply = wiring::supply(&mut settings).await?;
    let server = crate::remote::HttpServer::bind(settings, supply, address).await?;
    println!("{}", server.url());
    server.run(interrupted()).await?;
    tracing::info!("stopped");
    Ok(())
}

/// Returns on Ctrl-C, and on the signal with which a host ends its servers.
pub async fn interrupted() {
    let terminated = async {
        #[cfg(unix)]
        if let Ok(mut signals) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
            return signals.recv().await;
        }
        std::future::pending::<Option<()>>().await
    };
    tokio::select! {
        Ok(()) = tokio::signal::ctrl_c() => {}
        _ = terminated => {}
    }
}
