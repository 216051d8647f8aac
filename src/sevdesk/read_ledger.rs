//! Reading the whole books for reports, in as few requests as sevDesk allows.

use std::collections::HashMap;

use super::client::Reader;
use super::listing::Listing;
use super::read_documents::{DocumentQuery, name_unknown, positions_request};
use super::wire::{PlacedPosition, PositionRow};
use crate::books::reports::{Ledger, Parties, Payments, Share, merged};
use crate::books::{Document, DocumentId, DocumentKind, DocumentType, Period, TransactionStatus};
use crate::error::Result;

impl Reader {
    /// Of all time: a service, a payment or a cancellation can lie any distance from its document.
    pub async fn ledger(&self, gaps: &mut Vec<String>) -> Result<Ledger> {
        self.require_euro_books().await?;
        let all = DocumentQuery::default();
        let (invoices, credit_notes, vouchers) = tokio::try_join!(
            self.heads(DocumentKind::Invoice, &all),
            self.heads(DocumentKind::CreditNote, &all),
            self.heads(DocumentKind::Voucher, &all),
        )?;
        let mut listing = Listing { rows: invoices.noting(gaps), gaps: Vec::new() };
        listing.rows.extend(credit_notes.noting(gaps).into_iter().chain(vouchers.noting(gaps)));
        name_unknown(&mut listing);
        let documents: Vec<Document> = listing.noting(gaps);

        // An order that cannot be read shows as a doubt on its final invoice.
        let has_final = documents.iter().any(|document| document.r#type == DocumentType::Final);
        let orders = if has_final { self.heads(DocumentKind::Order, &all).await?.rows } else { Vec::new() };
        Ok(Ledger::new(documents, &orders))
    }

    pub async fn payments_by_document(&self, gaps: &mut Vec<String>) -> Result<Payments> {
        let (log, private) = tokio::try_join!(
            self.payments(None),
            self.transactions(Period::ALL_TIME, None, Some(TransactionStatus::Private))
        )?;
        let private = private.noting(gaps).iter().map(|transaction| transaction.id).collect();
        Ok(Payments::new(log.noting(gaps), &private))
    }

    pub async fn parties(&self, gaps: &mut Vec<String>) -> Result<Parties> {
        let (contacts, addresses, countries) =
            tokio::try_join!(self.contacts(), self.all_addresses(), self.countries())?;
        Ok(Parties::new(&contacts.noting(gaps), addresses.noting(gaps), &countries.noting(gaps)))
    }

    /// Paging can lose rows, so a document's shares count only if they add up to its head.
    pub async fn shares_in_bulk(&self, kind: DocumentKind) -> Result<HashMap<DocumentId, Vec<Share>>> {
        let mut by_document = HashMap::<_, Vec<Share>>::new();
        let add = |row: PlacedPosition| {
            if let Some(id) = row.document {
                by_document.entry(id).or_default().push(row.position.into());
            }
        };
        self.skim::<PositionRow>(&positions_request(kind), add).await?;
        Ok(by_document.into_iter().map(|(id, shares)| (id, merged(shares))).collect())
    }

    /// `None` if one of its positions is unreadable.
    pub async fn shares(&self, kind: DocumentKind, id: DocumentId) -> Result<Option<Vec<Share>>> {
        let positions = self.positions(kind, id).await?.whole().ok();
        Ok(positions.map(|positions| merged(positions.into_iter().map(Share::from))))
    }
}
