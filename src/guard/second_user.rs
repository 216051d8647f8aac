//! The second sevDesk user, under whose token binding steps can run.

use super::Guard;
use super::ticket::Ticket;
use crate::error::{Error, Result};
use crate::sevdesk::{Reader, TokenSupply};
use crate::sync::lock;

impl Guard {
    pub(super) fn remember_if_rejected(&self, second_user: &Reader) {
        if second_user.was_rejected() {
            *lock(&self.rejected_second_token) = Some(second_user.token_fingerprint());
        }
    }

    /// Returns a reader for the second token, if the ticket needs it. The token is read only now, after the approval,
    /// and is dropped when the run ends.
    pub(super) async fn second_user(&self, ticket: &Ticket, first_user: &Reader) -> Result<Option<Reader>> {
        let Some(supply) = &self.second_token else { return Ok(None) };
        if !ticket.request.submission.highest_tier().is_binding() {
            return Ok(None);
        }
        let reader = self
            .client
            .reader_for(supply.token().await?, format!("This was the second token. {}", supply.how_to_fix()));
        if *lock(&self.rejected_second_token) == Some(reader.token_fingerprint()) {
            return Err(Error::auth(format!(
                "sevDesk rejected the second token earlier, so it is not sent again. {}",
                supply.how_to_fix()
            )));
        }
        let account = reader.cached_company().await.inspect_err(|_| self.remember_if_rejected(&reader))?.id;
        if account != first_user.cached_company().await?.id {
            return Err(Error::auth(format!(
                "The second token belongs to another sevDesk account, so it was not used. {}",
                supply.how_to_fix()
            )));
        }
        Ok(Some(reader))
    }
}
