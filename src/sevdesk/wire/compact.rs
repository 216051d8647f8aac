//! Documents and transactions as the copy of the books keeps them: small enough that years of them fit into memory.

use serde::Deserialize;

use super::banking::TransactionRow;
use super::document::DocumentRow;
use super::row::{Row, RowMarks, Unreadable};
use super::scalar::Scalar;
use crate::books::{CompactDocument, CompactTransaction, Day};

#[derive(Deserialize)]
#[serde(transparent)]
pub struct ListedDocumentRow(DocumentRow);

#[derive(PartialEq)]
pub struct ListedDocument {
    pub document: CompactDocument,
    /// If so, renaming the contact changes the party's name, although sevDesk does not count the document as changed.
    pub is_named_by_contact: bool,
    /// The SHA-256 of a voucher's receipt file, in lower case.
    pub file_hash: Option<Box<str>>,
}

impl Row for ListedDocumentRow {
    type Read = ListedDocument;

    fn id(&self) -> &Scalar {
        self.0.id()
    }

    fn day(&self) -> Option<Day> {
        self.0.day()
    }

    fn marks(&self) -> RowMarks {
        self.0.marks()
    }

    fn read(self, id: u64) -> Result<ListedDocument, Unreadable> {
        Ok(ListedDocument {
            is_named_by_contact: self.0.is_named_by_contact(),
            file_hash: self.0.file_hash().map(|hash| hash.to_ascii_lowercase().into()),
            document: CompactDocument::of(self.0.without_long_texts().read(id)?),
        })
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
pub struct CompactTransactionRow(TransactionRow);

impl Row for CompactTransactionRow {
    type Read = CompactTransaction;

    fn id(&self) -> &Scalar {
        self.0.id()
    }

    fn day(&self) -> Option<Day> {
        self.0.day()
    }

    fn marks(&self) -> RowMarks {
        self.0.marks()
    }

    fn read(self, id: u64) -> Result<CompactTransaction, Unreadable> {
        self.0.read(id).map(CompactTransaction::of)
    }
}
