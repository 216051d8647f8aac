//! What a read tool is given for one call.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::time::Instant;

use super::query::Query;
use super::services::Services;
use super::values::SingleLine;
use crate::copy::{CopyAccess, CopyReader};
use crate::error::Result;
use crate::personal::PersonalKinds;
use crate::settings::Permissions;
use crate::sevdesk::Reader;
use crate::views::ViewCalls;

/// Nothing in it leads to a `Writer`, to `Guard::submit` or to a way of asking the user.
#[derive(Clone)]
pub struct Context {
    pub services: Services,
    pub permissions: Permissions,
    pub deadline: Instant,
    /// What was withheld when the call began. A tool need not leave it out: the toolbox does that.
    pub withheld: PersonalKinds,
    pub view_calls: Arc<dyn ViewCalls>,
    copy: Arc<CopyAccess>,
    /// It is the same for calls that repeat each other.
    call_hash: String,
    has_searched: Arc<AtomicBool>,
}

impl Context {
    pub fn new(
        services: Services,
        copy: Arc<CopyAccess>,
        call_hash: String,
        permissions: Permissions,
        deadline: Instant,
        withheld: PersonalKinds,
        view_calls: Arc<dyn ViewCalls>,
    ) -> Self {
        Self { services, permissions, deadline, withheld, view_calls, copy, call_hash, has_searched: Arc::default() }
    }

    pub async fn sevdesk(&self) -> Result<Reader> {
        self.services.client.reader().await
    }

    /// The copy of the books. `refresh` has it read anew.
    pub async fn books(&self, refresh: Option<bool>) -> Result<CopyReader> {
        Ok(self.copy.open(self.sevdesk().await?, &self.call_hash, refresh == Some(true)))
    }

    pub fn query(&self, words: &SingleLine) -> Query {
        self.has_searched.store(true, Ordering::Relaxed);
        Query::new(&words.0, self.withheld)
    }

    pub fn optional_query(&self, words: &Option<SingleLine>) -> Option<Query> {
        words.as_ref().map(|words| self.query(words))
    }

    /// The kinds of data that the call's search passed over, if it had one.
    pub fn not_searched(&self) -> PersonalKinds {
        if self.has_searched.load(Ordering::Relaxed) { self.withheld } else { PersonalKinds::default() }
    }
}
