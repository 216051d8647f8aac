//! The self-test, as the terminal and the chat both run it.

use std::time::Duration;

use serde::Serialize;
use tokio::time::Instant;

use super::doctor::build_description;
use crate::books::self_test::{self, MAX_REQUESTS, SelfTestCheck, UnreadReason};
use crate::error::Result;
use crate::sevdesk::Reader;
use crate::tools::framework::services::Services;

/// Leaves time to judge what was read before the call's own limit strikes.
const TIME_TO_JUDGE: Duration = Duration::from_secs(3);
/// No host waits for a terminal, so a slow line may take longer there.
const TIME_IN_A_TERMINAL: Duration = Duration::from_mins(5);

#[derive(Serialize)]
pub struct SelfTestReport {
    pub build: String,
    pub requests: usize,
    pub checks: Vec<SelfTestCheck>,
}

/// Whatever is asked through this reader counts against the self-test's requests, and is asked once.
pub(super) fn limited(sevdesk: &Reader) -> Reader {
    sevdesk.with_request_limit(MAX_REQUESTS).with_cache()
}

/// `sevdesk` comes from `limited`.
pub(super) async fn run(sevdesk: Result<Reader>, deadline: Instant) -> SelfTestReport {
    let evidence = match &sevdesk {
        Ok(sevdesk) => sevdesk.self_test_evidence(deadline - TIME_TO_JUDGE).await,
        Err(_) => Err(UnreadReason::NoValidToken),
    };
    SelfTestReport {
        build: build_description(),
        requests: sevdesk.map_or(0, |sevdesk| MAX_REQUESTS - sevdesk.requests_left()),
        checks: self_test::run_checks(evidence.as_ref().map_err(|unread| *unread)),
    }
}

pub async fn run_self_test(services: &Services) -> SelfTestReport {
    let sevdesk = services.client.reader().await.map(|sevdesk| limited(&sevdesk));
    run(sevdesk, Instant::now() + TIME_IN_A_TERMINAL).await
}
