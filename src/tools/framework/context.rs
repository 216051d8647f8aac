//! What a read tool is given for one call.

use tokio::time::Instant;

use super::services::Services;
use crate::error::Result;
use crate::settings::Permissions;
use crate::sevdesk::Reader;

/// Nothing in it leads to a `Writer`, to `Guard::submit` or to a way of asking the user.
#[derive(Clone)]
pub struct Context {
    pub services: Services,
    pub permissions: Permissions,
    pub deadline: Instant,
}

impl Context {
    pub async fn sevdesk(&self) -> Result<Reader> {
        self.services.client.reader().await
    }
}
