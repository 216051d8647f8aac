//! Tells whether a record is still as it was, without keeping the record.

use super::labels::kind_of_tags_record;
use crate::books::{ContactId, DocumentId, DocumentKind, PartId, RecordRef, Status, TransactionId};
use crate::digest::digest;
use crate::error::{OrAbsent, Result};
use crate::sevdesk::client::Reader;

impl Reader {
    /// Returns a hash that changes with the record. It is `None` for a record that is gone, and for the kinds that
    /// belong to another record: an address is part of its contact's hash.
    pub async fn state_hash(&self, record: &RecordRef) -> Result<Option<String>> {
        let Ok(id) = record.id.parse() else { return Ok(None) };
        if let Some(kind) = kind_of_tags_record(record) {
            return Ok(Some(digest(&self.tag_uses_on((kind, DocumentId(id))).await?.rows)));
        }
        let hash = match (DocumentKind::of_record(record), record.object_name.as_str()) {
            (Some(kind), _) => self.document_state(kind, DocumentId(id)).await,
            (_, "CheckAccountTransaction") => {
                self.transaction_even_if_deleted(TransactionId(id)).await.map(|transaction| digest(&transaction))
            }
            (_, "Contact") => self.profile(ContactId(id)).await.map(|profile| digest(&profile)),
            (_, "Part") => self.part(PartId(id)).await.map(|part| digest(&part)),
            _ => return Ok(None),
        };
        hash.or_absent()
    }

    /// Only a draft's positions can be edited, so those of other documents are not read.
    async fn document_state(&self, kind: DocumentKind, id: DocumentId) -> Result<String> {
        let document = self.document(kind, id).await?;
        if document.status != Status::Draft {
            return Ok(digest(&document));
        }
        let (positions, discounts) = tokio::try_join!(self.positions(kind, id), self.discounts(&document))?;
        Ok(digest(&(&document, positions.rows, discounts.rows)))
    }
}
