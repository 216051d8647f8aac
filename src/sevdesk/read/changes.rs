//! Reading what was made or changed since a moment.

use jiff::Timestamp;

use super::documents::{dates_of, party_field};
use crate::books::{Contact, Document, DocumentKind, DocumentType, Period, Transaction};
use crate::error::Result;
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::Listing;
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::{ContactRow, DocumentRow, StampedRow, Timestamped, TransactionRow, type_code};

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
        let list = |request| self.list_dated::<StampedRow<DocumentRow>>(request, dates_of(kind, Period::ALL_TIME));
        let mut changed = list(request.clone()).await?;
        if kind == DocumentKind::Invoice {
            let reminders = list(request.optional_param("invoiceType", type_code(DocumentType::Reminder))).await?;
            changed.rows.extend(reminders.collect_gaps(&mut changed.gaps));
            changed.rows.sort_by_key(|row| row.record.id);
            changed.rows.dedup_by_key(|row| row.record.id);
        }

        let Listing { rows, gaps } = changed.retain(|row| row.updated >= since);
        let (stamps, rows): (Vec<_>, Vec<_>) =
            rows.into_iter().map(|row| ((row.created, row.updated), row.record)).unzip();
        let mut documents = Listing { rows, gaps };
        self.complete(&mut documents).await?;
        let stamped = stamps.into_iter().zip(documents.rows);
        let rows = stamped.map(|((created, updated), record)| Timestamped { created, updated, record }).collect();
        Ok(Listing { rows, gaps: documents.gaps })
    }

    pub async fn changed_contacts(&self, since: Timestamp) -> Result<Listing<Timestamped<Contact>>> {
        let request = Request::get("/Contact").param("depth", 1).param("updateAfter", since.as_second());
        Ok(self.list::<StampedRow<ContactRow>>(request).await?.retain(|row| row.updated >= since))
    }

    /// sevDesk ignores the filter here, so all of them are read.
    pub async fn changed_transactions(&self, since: Timestamp) -> Result<Listing<Timestamped<Transaction>>> {
        let all = self.list::<StampedRow<TransactionRow>>(Request::get("/CheckAccountTransaction")).await?;
        Ok(all.retain(|row| row.updated >= since && !row.record.deleted))
    }
}
