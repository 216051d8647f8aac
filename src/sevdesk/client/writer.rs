//! The only handle that can change the books.

use std::sync::{Arc, Mutex};

use super::Reader;
use crate::books::RecordRef;
use crate::error::Result;
use crate::guard::capability::WriteCapability;
use crate::sevdesk::endpoints::required_tier;
use crate::sevdesk::reply::ApiReply;
use crate::sevdesk::request::Request;
use crate::sync::lock;
use crate::tier::Tier;

/// Sends the requests of one step, and none above that step's tier.
pub struct Writer {
    pub(super) reader: Reader,
    pub(super) tier: Tier,
    /// The step also does the work of a tool that makes a draft, as when it drafts what it e-mails.
    pub(super) may_draft: bool,
    pub(super) affected: Mutex<Vec<RecordRef>>,
}

impl Writer {
    pub fn new(_: WriteCapability, reader: &Reader, tier: Tier, may_draft: bool) -> Self {
        Self { reader: reader.without_cache(), tier, may_draft, affected: Mutex::default() }
    }

    /// The records that sevDesk has confirmed changing so far.
    pub fn affected(&self) -> Vec<RecordRef> {
        lock(&self.affected).clone()
    }

    pub(in crate::sevdesk) fn reader(&self) -> &Reader {
        &self.reader
    }

    /// Sends a GET that needs the writer's tier. It changes nothing, so it is retried like any read.
    pub(in crate::sevdesk) async fn get(&self, request: &Request) -> Result<Arc<ApiReply>> {
        self.reader.get_with_backoff(self.tier, request).await
    }

    /// Sends the request exactly once. A write is never retried, whatever the reply is.
    pub(in crate::sevdesk) async fn send(&self, request: &Request) -> Result<ApiReply> {
        let is_for_draft = self.may_draft && required_tier(request) == Some(Tier::Write);
        let reply = self.reader.send_once(if is_for_draft { Tier::Write } else { self.tier }, request).await;
        self.reader.transport.own_writes.note_request(request);
        reply.map_err(|failure| failure.error)
    }

    pub fn mark_affected(&self, record: RecordRef) {
        self.reader.transport.own_writes.note(Some(record.clone()));
        let mut affected = lock(&self.affected);
        if !affected.contains(&record) {
            affected.push(record);
        }
    }
}
