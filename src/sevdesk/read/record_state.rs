//! Tells whether a record is still as it was, without keeping the record.

use crate::books::{ContactId, DocumentId, DocumentKind, PartId, RecordRef, TransactionId};
use crate::digest::digest;
use crate::error::{OrAbsent, Result};
use crate::sevdesk::client::Reader;

impl Reader {
    /// Returns a hash that changes with the record. It is `None` for a record that is gone, and for the kinds that
    /// belong to another record, such as an address.
    pub async fn state_hash(&self, record: &RecordRef) -> Result<Option<String>> {
        let Ok(id) = record.id.parse() else { return Ok(None) };
        let hash = match (DocumentKind::of_record(record), record.object_name.as_str()) {
            (Some(kind), _) => self.document(kind, DocumentId(id)).await.map(|document| digest(&document)),
            (_, "CheckAccountTransaction") => {
                self.transaction_even_if_deleted(TransactionId(id)).await.map(|transaction| digest(&transaction))
            }
            (_, "Contact") => self.contact(ContactId(id)).await.map(|contact| digest(&contact)),
            (_, "Part") => self.part(PartId(id)).await.map(|part| digest(&part)),
            _ => return Ok(None),
        };
        hash.or_absent()
    }
}
