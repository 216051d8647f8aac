//! Reads what was changed since some time. No check reveals every edit, so this never comes from the copy's tables.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared, try_join_all};
use jiff::Timestamp;

use crate::books::{Contact, Document, DocumentKind, Transaction};
use crate::error::Result;
use crate::sevdesk::{Reader, Timestamped};

pub struct Changes {
    /// When the reading began.
    pub as_of: Timestamp,
    pub documents: Vec<Timestamped<Document>>,
    pub contacts: Vec<Timestamped<Contact>>,
    pub transactions: Vec<Timestamped<Transaction>>,
    pub gaps: Vec<String>,
}

/// A reading that a repeated call can wait for.
pub(super) type ChangesUnderWay = Shared<BoxFuture<'static, Result<Arc<Changes>>>>;

pub(super) fn share(reading: impl Future<Output = Result<Changes>> + Send + 'static) -> ChangesUnderWay {
    reading.map(|changes| changes.map(Arc::new)).boxed().shared()
}

pub(super) async fn read(sevdesk: Reader, since: Timestamp) -> Result<Changes> {
    let (as_of, mut gaps) = (Timestamp::now(), Vec::new());
    let documents = try_join_all(DocumentKind::ALL.map(|kind| sevdesk.changed_documents(kind, since)));
    let (documents, contacts, transactions) =
        tokio::try_join!(documents, sevdesk.changed_contacts(since), sevdesk.changed_transactions(since))?;
    let documents = documents.into_iter().flat_map(|listing| listing.collect_gaps(&mut gaps)).collect();
    let (contacts, transactions) = (contacts.collect_gaps(&mut gaps), transactions.collect_gaps(&mut gaps));
    Ok(Changes { as_of, documents, contacts, transactions, gaps })
}
