//! Searches the copy of the books.

use futures_util::future::try_join_all;

use super::hits::{Hits, Search};
use super::kinds::RecordKind;
use crate::books::{DocumentKind, DocumentType, Period};
use crate::copy::Searchable;
use crate::error::Result;
use crate::sevdesk::DocumentQuery;

impl Search<'_> {
    /// Without a period, only the records that have no date are searched.
    pub async fn scan(&self, kinds: &[RecordKind], period: Option<Period>) -> Result<Hits> {
        let of_kinds = try_join_all(kinds.iter().map(|kind| self.scan_kind(*kind, period))).await?;
        Ok(of_kinds.into_iter().collect())
    }

    async fn scan_kind(&self, kind: RecordKind, period: Option<Period>) -> Result<Hits> {
        match (kind.long_list(), period) {
            (None, _) if kind == RecordKind::Part => self.part_hits().await,
            (None, _) => Ok(self.books.contacts(|contact| self.contact_hit(contact)).await?.into()),
            (Some(_), None) => Ok(Hits::default()),
            (Some(Searchable::Transactions), Some(period)) => {
                let found =
                    self.books.ranked_transactions(period, None, |row| self.rank_of_transaction(row), self.wanted);
                let (found, accounts) = tokio::try_join!(found, self.books.sevdesk().bank_accounts())?;
                Ok(self.transaction_hits(found, &accounts.rows))
            }
            (Some(Searchable::Documents(of_kind)), Some(period)) => {
                let has_reminders = of_kind == DocumentKind::Invoice && self.may_be_number();
                let types = [None].into_iter().chain(has_reminders.then_some(Some(DocumentType::Reminder)));
                let of_type = |r#type| async move {
                    let query = DocumentQuery { period, r#type, ..DocumentQuery::default() };
                    let found =
                        self.books.ranked_documents(of_kind, &query, |row| self.rank_of_document(row), self.wanted);
                    Result::<_>::Ok(self.document_hits(kind, found.await?))
                };
                Ok(try_join_all(types.map(of_type)).await?.into_iter().collect())
            }
        }
    }
}
