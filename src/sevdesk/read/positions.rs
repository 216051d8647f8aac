//! Gets the positions of many documents in as few requests as sevDesk allows.
//!
//! sevDesk may list the positions of all documents of a kind at once. Nobody has confirmed that, and paging can lose
//! rows, so any document that the list does not explain is asked for by itself.

use std::collections::HashMap;
use std::sync::Mutex;

use futures_util::{StreamExt, stream};

use super::shares::KnownAccounts;
use crate::books::reports::{DocumentKey, DocumentShare, Ledger, SharesByDocument, shares_add_up_to};
use crate::books::{DocumentId, DocumentKind};
use crate::error::{ErrorKind, Result};
use crate::sevdesk::client::Reader;
use crate::sevdesk::reply::unless_refused;
use crate::sync::lock;

/// The client sends four requests at once, and this leaves one of them to other calls.
const DOCUMENTS_AT_ONCE: usize = 3;
/// One page of the list holds the positions of about this many documents.
const DOCUMENTS_PER_PAGE: usize = 700;
/// sevDesk blocks tokens that cause many errors.
const MAX_FAILURES: usize = 5;

/// The positions that have been read so far, so that none is asked for twice.
#[derive(Default)]
pub struct KnownPositions {
    positions: Mutex<SharesByDocument>,
    accounts: KnownAccounts,
}

/// The list of all positions of one kind of document. It is empty if sevDesk refused it.
pub struct ListedPositions(HashMap<DocumentId, Vec<DocumentShare>>);

impl KnownPositions {
    /// Whether reading the whole list takes fewer requests than asking for each wanted document of this kind.
    pub fn is_list_cheaper(&self, ledger: &Ledger, kind: DocumentKind, wanted: &[DocumentKey]) -> bool {
        let documents = ledger.documents().iter().filter(|document| document.kind == kind).count();
        self.unread(wanted).iter().filter(|key| key.0 == kind).count() > documents.div_ceil(DOCUMENTS_PER_PAGE)
    }

    /// Takes from the list only those documents whose positions add up to their totals.
    pub fn take_from_list(&self, list: &ListedPositions, ledger: &Ledger, kind: DocumentKind, wanted: &[DocumentKey]) {
        for key in self.unread(wanted).into_iter().filter(|key| key.0 == kind) {
            if let (Some(shares), Some(document)) = (list.0.get(&key.1), ledger.get(key))
                && shares_add_up_to(shares, document)
            {
                lock(&self.positions).insert(key, Some(shares.clone()));
            }
        }
    }

    /// A document whose positions could not be read has `None`.
    pub fn of(&self, wanted: &[DocumentKey]) -> SharesByDocument {
        let known = lock(&self.positions);
        wanted.iter().map(|key| (*key, known.get(key).cloned().flatten())).collect()
    }

    fn unread(&self, wanted: &[DocumentKey]) -> Vec<DocumentKey> {
        let known = lock(&self.positions);
        wanted.iter().copied().filter(|key| !known.contains_key(key)).collect()
    }
}

impl Reader {
    pub async fn list_positions(&self, kind: DocumentKind, known: &KnownPositions) -> Result<ListedPositions> {
        let listed = unless_refused(self.shares_in_bulk(kind, &known.accounts).await)?;
        Ok(ListedPositions(listed.unwrap_or_default()))
    }

    /// Adds to `known` the wanted documents that it lacks. `on_reply` is called after each of them.
    pub async fn read_missing_positions(
        &self,
        known: &KnownPositions,
        wanted: &[DocumentKey],
        on_reply: impl Fn(),
    ) -> Result<()> {
        let read = |key: DocumentKey| async move { (key, self.shares(key.0, key.1, &known.accounts).await) };
        let mut replies = stream::iter(known.unread(wanted)).map(read).buffer_unordered(DOCUMENTS_AT_ONCE).boxed();
        let mut failures = 0;
        while let Some((key, reply)) = replies.next().await {
            on_reply();
            failures += usize::from(reply.is_err());
            match reply {
                Ok(shares) => drop(lock(&known.positions).insert(key, shares)),
                Err(error) if failures >= MAX_FAILURES || error.kind == ErrorKind::Auth => return Err(error),
                // The document stays unknown, so the report names it and the next report asks again.
                Err(_) => {}
            }
        }
        Ok(())
    }
}
