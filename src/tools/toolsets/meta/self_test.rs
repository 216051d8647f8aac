//! Runs the self-test, both for the terminal and for `sevdesk_account_info`.

use std::time::Duration;

use serde::Serialize;
use tokio::time::Instant;

use super::doctor::build_description;
use crate::books::self_test::{self, MAX_REQUESTS, SelfTestCheck, UnreadReason};
use crate::error::Result;
use crate::sevdesk::Reader;
use crate::tools::framework::services::Services;

/// Reading stops this long before the call's deadline, to leave time for evaluating what was read.
const TIME_FOR_CHECKS: Duration = Duration::from_secs(3);

/// In a terminal no host cuts the call short, so a slow connection may take longer there.
const MAX_TIME_IN_TERMINAL: Duration = Duration::from_mins(5);

#[derive(Serialize)]
pub struct SelfTestReport {
    pub build: String,
    pub requests: usize,
    pub checks: Vec<SelfTestCheck>,
}

/// Returns a reader that sends each request only once and counts it against the self-test's limit.
pub fn with_self_test_limit(sevdesk: &Reader) -> Reader {
    sevdesk.with_request_limit(MAX_REQUESTS).with_cache()
}

/// `sevdesk` must come from `with_self_test_limit`, or the count of requests is wrong.
pub async fn run(sevdesk: Result<Reader>, deadline: Instant) -> SelfTestReport {
    let evidence = match &sevdesk {
        Ok(sevdesk) => sevdesk.self_test_evidence(deadline - TIME_FOR_CHECKS).await,
        Err(_) => Err(UnreadReason::NoValidToken),
    };
    SelfTestReport {
        build: build_description(),
        requests: sevdesk.map_or(0, |sevdesk| MAX_REQUESTS - sevdesk.requests_left()),
        checks: self_test::run_checks(evidence.as_ref().map_err(|unread| *unread)),
    }
}

pub async fn run_self_test(services: &Services) -> SelfTestReport {
    let sevdesk = services.client.reader().await.map(|sevdesk| with_self_test_limit(&sevdesk));
    run(sevdesk, Instant::now() + MAX_TIME_IN_TERMINAL).await
}
