//! Finds a document by its number, and the records that quote that number, with sevDesk's own filters.

use futures_util::future::try_join_all;

use crate::books::{Document, DocumentKind, DocumentType, Transaction};
use crate::error::Result;
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::{List, ListedRows, Listing};
use crate::sevdesk::wire::{ListedDocument, type_code};

/// No more rows than this are read for one filter.
pub const LOOKUP_ROWS: usize = 100;

/// Rows that may match. The caller must check them.
pub struct LookedUp<T> {
    pub listing: Listing<T>,
    /// Is false if there were more rows than were read, so that some matches may be missing.
    pub is_exhaustive: bool,
}

impl<T> LookedUp<T> {
    fn of<L>(pages: Vec<ListedRows<L>>, convert: impl Fn(L) -> T) -> Self {
        let (is_exhaustive, mut gaps) = (pages.iter().all(|page| page.is_whole), Vec::new());
        let rows =
            pages.into_iter().flat_map(|page| page.into_listing().collect_gaps(&mut gaps)).map(convert).collect();
        Self { listing: Listing { rows, gaps }, is_exhaustive }
    }
}

impl Reader {
    /// The documents come as their own rows describe them, and the invoices with their reminders.
    pub async fn look_up_documents(&self, kind: DocumentKind, number: &str) -> Result<LookedUp<Document>> {
        self.require_euro_books().await?;
        let (all, numbered) = (List::documents(kind), List::numbered(kind, number));
        let others = match kind {
            DocumentKind::Invoice => vec![
                all.filtered(|request| request.param("fulltextSearch", number)),
                numbered.filtered(|request| request.optional_param("invoiceType", type_code(DocumentType::Reminder))),
            ],
            // These have no filter on their texts, so their newest rows must do.
            DocumentKind::CreditNote | DocumentKind::Order => vec![all],
            DocumentKind::Voucher => Vec::new(),
        };
        let pages =
            try_join_all(others.iter().chain([&numbered]).map(|list| self.page_of(list, 0, LOOKUP_ROWS))).await?;
        let mut found = LookedUp::of(pages, |row: ListedDocument| row.document.expand());
        found.listing.rows.sort_by_key(|document| document.id);
        found.listing.rows.dedup_by_key(|document| document.id);
        Ok(found)
    }

    /// The newest transactions whose purpose holds these letters. The caller must check them.
    pub async fn newest_with_purpose(&self, part: &str) -> Result<Listing<Transaction>> {
        let list = List::transactions().filtered(|request| request.param("paymtPurpose", part));
        let page = self.page_of(&list, 0, LOOKUP_ROWS).await?;
        Ok(page.into_listing().map(|row| row.expand()).retain(|transaction| !transaction.deleted))
    }

    pub async fn look_up_transactions(&self, number: &str) -> Result<LookedUp<Transaction>> {
        let [by_purpose, by_name] = ["paymtPurpose", "payeePayerName"]
            .map(|field| List::transactions().filtered(|request| request.param(field, number)));
        let pages =
            tokio::try_join!(self.page_of(&by_purpose, 0, LOOKUP_ROWS), self.page_of(&by_name, 0, LOOKUP_ROWS))?;
        let mut found = LookedUp::of(vec![pages.0, pages.1], |row| row.expand());
        found.listing.rows.retain(|transaction| !transaction.deleted);
        found.listing.rows.sort_by_key(|transaction| transaction.id);
        found.listing.rows.dedup_by_key(|transaction| transaction.id);
        Ok(found)
    }
}
