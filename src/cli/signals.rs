//! Waits for the signals that tell this program to stop.

/// Returns on Ctrl-C, and on SIGTERM, with which a host ends its servers.
pub async fn wait_for_stop() {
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
