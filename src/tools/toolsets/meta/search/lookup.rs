//! Looks a document's number up with sevDesk's own filters, which takes as long on large books as on small ones.

use futures_util::future::try_join_all;

use super::hits::{Hits, Search};
use super::kinds::RecordKind;
use crate::books::{DocumentKind, DocumentType, Period};
use crate::copy::Searchable;
use crate::error::Result;
use crate::sevdesk::{ContactFilter, LOOKUP_ROWS, Listing};

pub struct LookedUp {
    pub hits: Hits,
    /// Is false if the books must be searched too, because the words may be an amount or too many records hold them.
    pub is_answer: bool,
    pub note: Option<String>,
}

impl Search<'_> {
    /// Returns `None` unless some document has exactly that number.
    pub async fn look_up(&self, kinds: &[RecordKind], period: Period) -> Result<Option<LookedUp>> {
        let has_documents = kinds.iter().any(|kind| matches!(kind.long_list(), Some(Searchable::Documents(_))));
        if !has_documents || !self.may_be_number() || self.query.words().contains([',', '€']) {
            return Ok(None);
        }
        let found = try_join_all(kinds.iter().map(|kind| self.look_up_kind(*kind, period))).await?;
        let cut_short: Vec<RecordKind> =
            kinds.iter().zip(&found).filter(|(_, (_, is_exhaustive))| !is_exhaustive).map(|(kind, _)| *kind).collect();
        let hits: Hits = found.into_iter().map(|(hits, _)| hits).collect();
        let has_no_text_filter = |kind: &RecordKind| matches!(kind, RecordKind::CreditNote | RecordKind::Order);
        let note = format!(
            "Of the credit notes and orders, only the newest {LOOKUP_ROWS} were searched for a mention of this number. \
             With `kind`, all are."
        );
        Ok(hits.has_document_with_that_number().then(|| LookedUp {
            hits,
            is_answer: self.amount.is_none()
                && cut_short.iter().all(has_no_text_filter)
                && (kinds.len() > 1 || cut_short.is_empty()),
            note: (!cut_short.is_empty()).then_some(note),
        }))
    }

    /// Also returns whether the filters left nothing out.
    async fn look_up_kind(&self, kind: RecordKind, period: Period) -> Result<(Hits, bool)> {
        let (sevdesk, number) = (self.books.sevdesk(), self.query.words());
        match kind.long_list() {
            None if kind == RecordKind::Part => Ok((self.part_hits().await?, true)),
            None => {
                let Listing { rows, gaps } = sevdesk.contacts_among(&[ContactFilter::CustomerNumber(number)]).await?;
                let rows = rows.iter().filter_map(|contact| self.contact_hit(contact)).collect();
                Ok((Listing { rows, gaps }.into(), true))
            }
            Some(Searchable::Transactions) => {
                let (found, accounts) =
                    tokio::try_join!(sevdesk.look_up_transactions(number), sevdesk.bank_accounts())?;
                let matching = found
                    .listing
                    .retain(|row| period.contains(Some(row.date)) && self.rank_of_transaction(row).is_some());
                Ok((self.transaction_hits(matching.into(), &accounts.rows), found.is_exhaustive))
            }
            Some(Searchable::Documents(of_kind)) => self.look_up_documents(kind, of_kind, period).await,
        }
    }

    async fn look_up_documents(&self, kind: RecordKind, of_kind: DocumentKind, period: Period) -> Result<(Hits, bool)> {
        let found = self.books.sevdesk().look_up_documents(of_kind, self.query.words()).await?;
        let mut matching = found.listing.retain(|row| {
            row.r#type != DocumentType::Template && period.contains(row.day) && self.rank_of_document(row).is_some()
        });
        matching.rows.sort_by_key(|row| row.r#type == DocumentType::Reminder);
        Ok((self.document_hits(kind, self.books.completed(matching).await?.into()), found.is_exhaustive))
    }
}
