//! Reads the records that were created or changed since a given time.

use jiff::Timestamp;

use super::documents::{date_filter_for, party_field};
use crate::books::{Contact, Document, DocumentKind, DocumentType, Period, Transaction};
use crate::error::Result;
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::Listing;
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::{ContactRow, DocumentRow, Timestamped, TimestampedRow, TransactionRow, type_code};

impl Reader {
    pub async fn changed_documents(
        &self,
        kind: DocumentKind,
        since: Timestamp,
    ) -> Result<Listing<Timestamped<Document>>> {
        self.require_euro_books().await?;
        let request = Request::get(format!("/{}", kind.object_name()))
            .param("embed", party_field(kind))
            .param("updateAfter", since.as_second());
        let list =
            |request| self.list_dated::<TimestampedRow<DocumentRow>>(request, date_filter_for(kind, Period::ALL_TIME));
        let mut changed = list(request.clone()).await?;
        if kind == DocumentKind::Invoice {
            let reminders = list(request.optional_param("invoiceType", type_code(DocumentType::Reminder))).await?;
            changed.rows.extend(reminders.collect_gaps(&mut changed.gaps));
            changed.rows.sort_by_key(|row| row.record.id);
            changed.rows.dedup_by_key(|row| row.record.id);
        }

        let Listing { rows, gaps } = changed.retain(|row| row.updated >= since);
        let (timestamps, rows): (Vec<_>, Vec<_>) =
            rows.into_iter().map(|row| ((row.created, row.updated), row.record)).unzip();
        let mut documents = Listing { rows, gaps };
        self.complete(&mut documents).await?;
        let pairs = timestamps.into_iter().zip(documents.rows);
        let rows = pairs.map(|((created, updated), record)| Timestamped { created, updated, record }).collect();
        Ok(Listing { rows, gaps: documents.gaps })
    }

    pub async fn changed_contacts(&self, since: Timestamp) -> Result<Listing<Timestamped<Contact>>> {
        let request = Request::get("/Contact").param("depth", 1).param("updateAfter", since.as_second());
        Ok(self.list::<TimestampedRow<ContactRow>>(request).await?.retain(|row| row.updated >= since))
    }

    /// sevDesk ignores `updateAfter` on transactions, so all of them are read and then filtered.
    pub async fn changed_transactions(&self, since: Timestamp) -> Result<Listing<Timestamped<Transaction>>> {
        let all = self.list::<TimestampedRow<TransactionRow>>(Request::get("/CheckAccountTransaction")).await?;
        Ok(all.retain(|row| row.updated >= since && !row.record.deleted))
    }
}
