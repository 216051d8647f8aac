//! Finds the sevDesk account that a grant is for.

use crate::books::ReferenceId;
use crate::error::Result;
use crate::settings::remote::GrantLabel;
use crate::sevdesk::Client;

/// The operator's own grant names no account, so sevDesk is asked whose token it has.
pub async fn account_of(grant: &GrantLabel, client: &Client) -> Result<ReferenceId> {
    match grant.account {
        Some(account) => Ok(account),
        None => Ok(client.reader().await?.cached_company().await?.id),
    }
}
