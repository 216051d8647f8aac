//! Fills in what a document's own row does not say, so that every tool sees the same amounts.

use std::collections::HashMap;

use super::documents::DocumentQuery;
use crate::books::doubt::{self, OpenAmountDoubt};
use crate::books::{Document, DocumentKind, DocumentType, Status, add_paid_amounts};
use crate::error::{OrAbsent, Result};
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::Listing;

impl Reader {
    pub(in crate::sevdesk) async fn complete(&self, listing: &mut Listing<Document>) -> Result<()> {
        if listing.rows.iter().any(Document::lacks_paid_amount) {
            let payments = self.payments(None).await?.collect_gaps(&mut listing.gaps);
            add_paid_amounts(&mut listing.rows, &payments);
        }
        self.link_related(listing).await
    }

    /// Adds what only other documents show.
    pub async fn link_related(&self, listing: &mut Listing<Document>) -> Result<()> {
        self.link_cancellations(listing).await?;
        self.deduct_advances(listing).await?;
        self.link_reminders(listing).await
    }

    /// Marks cancelled invoices. sevDesk shows them as paid, and only the `origin` of a cancellation reveals them.
    async fn link_cancellations(&self, listing: &mut Listing<Document>) -> Result<()> {
        if !listing.rows.iter().any(Document::may_be_cancelled) {
            return Ok(());
        }
        let origin = match &listing.rows[..] {
            [only] => Some((only.kind, only.id)),
            _ => None,
        };
        let query = DocumentQuery { r#type: Some(DocumentType::Cancellation), origin, ..DocumentQuery::default() };
        let cancellations = self
            .read_document_rows(DocumentKind::Invoice, &query)
            .await?
            .retain(|row| query.matches(row))
            .collect_gaps(&mut listing.gaps);
        let by_original: HashMap<_, _> = cancellations.iter().filter_map(|row| Some((row.origin?, row.id))).collect();
        for row in listing.rows.iter_mut().filter(|row| row.may_be_cancelled()) {
            row.cancelled_by = by_original.get(&(row.kind, row.id)).copied();
            if row.cancelled_by.is_some() {
                row.status = Status::Cancelled;
            }
        }
        Ok(())
    }

    /// Works out how much of each unpaid or draft final invoice the earlier invoices of its order have already billed.
    async fn deduct_advances(&self, listing: &mut Listing<Document>) -> Result<()> {
        let is_unsettled = |row: &Document| row.status.is_unpaid() || row.status == Status::Draft;
        for invoice in listing.rows.iter_mut().filter(|row| row.r#type == DocumentType::Final && is_unsettled(row)) {
            let mut billed = Err(OpenAmountDoubt::Advances);
            if let Some((DocumentKind::Order, id)) = invoice.origin
                && let Some(order) = self.read_document_row(DocumentKind::Order, id).await.or_absent()?
            {
                let query = DocumentQuery { origin: invoice.origin, ..DocumentQuery::default() };
                let mut of_order =
                    self.read_document_rows(DocumentKind::Invoice, &query).await?.retain(|row| query.matches(row));
                self.link_cancellations(&mut of_order).await?;
                billed = doubt::billed_before(invoice, &order, &of_order.collect_gaps(&mut listing.gaps));
            }
            invoice.billed_before = billed.unwrap_or_default();
            // Nothing is open on a draft, so nothing about it is in doubt.
            if invoice.status != Status::Draft {
                invoice.doubt = invoice.doubt.or(billed.err());
            }
        }
        Ok(())
    }

    /// Adds to each reminder what is still open on its invoice, because a reminder's own status always stays "open".
    async fn link_reminders(&self, listing: &mut Listing<Document>) -> Result<()> {
        let is_reminder = |row: &Document| row.r#type == DocumentType::Reminder && row.origin.is_some();
        if listing.rows.iter().any(is_reminder) {
            let mut unpaid = self.read_document_rows(DocumentKind::Invoice, &DocumentQuery::unpaid()).await?;
            self.deduct_advances(&mut unpaid).await?;
            let open: HashMap<_, _> = unpaid
                .collect_gaps(&mut listing.gaps)
                .iter()
                .map(|invoice| (Some((invoice.kind, invoice.id)), invoice.open_amount()))
                .collect();
            for reminder in listing.rows.iter_mut().filter(|row| is_reminder(row)) {
                reminder.invoice_open_amount = Some(open.get(&reminder.origin).copied().unwrap_or_default());
            }
        }
        Ok(())
    }
}
