//! A hosted server answers a call only if sevDesk has accepted the token during that call. Otherwise a client would
//! still get the log, the uploads and the copy of the books after its user has replaced the token to shut it out.

use tokio::time::Instant;

use super::framework::services::Services;
use crate::error::{Error, Result};

/// Reads first, because a read's own requests mostly confirm the token at no cost.
pub async fn read_and_confirm<T>(services: &Services, read: impl Future<Output = Result<T>>) -> Result<T> {
    let started = Instant::now();
    let outcome = read.await;
    // Such an error holds nothing of the books, and asking again would only double the wait.
    if !outcome.as_ref().is_err_and(Error::is_outage) {
        confirm(services, started).await?;
    }
    outcome
}

/// The guard hands an outcome out once, so a call that reaches it must not be refused afterwards.
pub async fn confirm_before_guard(services: &Services) -> Result<()> {
    confirm(services, Instant::now()).await.map_err(|mut error| {
        error.message += " This call did nothing. An earlier request that it repeats or resumes may have run.";
        error
    })
}

async fn confirm(services: &Services, since: Instant) -> Result<()> {
    if services.settings.remote.is_none() {
        return Ok(());
    }
    services.client.reader().await?.confirm_token(since).await.map_err(|mut error| {
        if error.is_outage() {
            error.message += " A hosted server answers only while sevDesk confirms the token.";
        }
        error
    })
}
