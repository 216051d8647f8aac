//! Tells a client that asked for it how far a call has come.

use std::convert::Infallible;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;

use crate::tools::Toolbox;

/// Reports the number of sevDesk's replies so far, without a total, which is not known in advance. It never returns.
pub async fn report(context: &RequestContext<RoleServer>, toolbox: &Toolbox) -> Infallible {
    let Some(token) = context.meta.get_progress_token() else { return std::future::pending().await };
    let (before, mut last_reported) = (toolbox.sevdesk_replies(), None);
    loop {
        let replies = toolbox.sevdesk_replies() - before;
        if last_reported.replace(replies) != Some(replies) {
            let progress = ProgressNotificationParam::new(token.clone(), replies as f64);
            let _ =
                context.peer.notify_progress(progress.with_message(format!("{replies} replies from sevDesk"))).await;
        }
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
}
