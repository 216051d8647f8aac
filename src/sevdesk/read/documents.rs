//! Reads documents of every kind, with their positions and discounts.

use futures_util::future::try_join_all;

use crate::books::{ContactId, Discount, Document, DocumentId, DocumentKind, DocumentType, Period, Position, Status};
use crate::error::{Error, Remedy, Result};
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::{DateFilter, Listing};
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::{DiscountRow, DocumentRow, PositionRow, SWITCHES, codes_of_documents, type_code};

#[derive(Debug, Clone, Default)]
pub struct DocumentQuery {
    pub period: Period,
    pub contact: Option<ContactId>,
    /// An empty list matches any status.
    pub statuses: Vec<Status>,
    /// Without a type, reminders and templates are left out.
    pub r#type: Option<DocumentType>,
    pub origin: Option<(DocumentKind, DocumentId)>,
    /// The complete document number. Only vouchers are filtered by it in sevDesk; other kinds are
    /// read and filtered here.
    pub number: Option<String>,
}

impl DocumentQuery {
    pub fn unpaid() -> Self {
        Self { statuses: vec![Status::Open, Status::PartlyPaid], ..Self::default() }
    }

    /// Whether the document matches. sevDesk silently ignores some filters, so each is checked again on the rows.
    pub fn matches(&self, document: &Document) -> bool {
        self.period.contains(document.day)
            && (self.contact.is_none() || document.party.id == self.contact)
            && (self.origin.is_none() || document.origin == self.origin)
            && (self.number.is_none() || document.number == self.number)
            && (self.statuses.is_empty() || self.statuses.contains(&document.status))
            && match self.r#type {
                Some(r#type) => document.r#type == r#type,
                None => !matches!(document.r#type, DocumentType::Reminder | DocumentType::Template),
            }
    }

    /// Returns one request for each status code under which a matching document can be listed.
    fn requests(&self, kind: DocumentKind) -> Vec<Request> {
        let is_invoice = kind == DocumentKind::Invoice;
        // On credit notes this filter misses those that name their invoice only in `refSrcInvoice`.
        let origin = if is_invoice { self.origin } else { None };
        let request = Request::get(format!("/{}", kind.object_name()))
            .param("embed", embedded(kind, self.r#type))
            .reference("contact", "Contact", self.contact)
            .reference("origin", origin.map_or("", |(kind, _)| kind.object_name()), origin.map(|(_, id)| id))
            .optional_param("invoiceType", if is_invoice { self.r#type.and_then(type_code) } else { None })
            .optional_param("descriptionLike", if kind == DocumentKind::Voucher { self.number.as_ref() } else { None })
            .optional_param("creditDebit", self.r#type.and_then(credit_debit));
        if self.statuses.is_empty() {
            return vec![request];
        }
        codes_of_documents(kind, &self.statuses).into_iter().map(|code| request.clone().param("status", code)).collect()
    }
}

pub(in crate::sevdesk) fn date_filter_for(kind: DocumentKind, period: Period) -> DateFilter {
    if kind == DocumentKind::Voucher { DateFilter::EndExclusive(period) } else { DateFilter::EndInclusive(period) }
}

/// Builds the request for the positions of all documents of a kind. Add a filter to get those of one document.
pub(in crate::sevdesk) fn positions_request(kind: DocumentKind) -> Request {
    Request::get(format!("/{}Pos", kind.object_name()))
        .optional_param("embed", (kind == DocumentKind::Voucher).then_some("accountDatev"))
}

pub fn note_unknown_codes(listing: &mut Listing<Document>) {
    for unknown in listing.rows.iter().filter(|row| row.has_unknown_code()) {
        listing.gaps.push(format!("{} has a type or status that this connector does not know.", unknown.reference()));
    }
}

pub(in crate::sevdesk) fn party_field(kind: DocumentKind) -> &'static str {
    if kind == DocumentKind::Voucher { "supplier" } else { "contact" }
}

fn embedded(kind: DocumentKind, r#type: Option<DocumentType>) -> String {
    match (kind, r#type) {
        (DocumentKind::Invoice, Some(DocumentType::Template)) => format!("{},{SWITCHES}", party_field(kind)),
        _ => party_field(kind).to_owned(),
    }
}

fn credit_debit(r#type: DocumentType) -> Option<char> {
    match r#type {
        DocumentType::Expense => Some('C'),
        DocumentType::Revenue => Some('D'),
        _ => None,
    }
}

/// The name under which positions and request bodies refer to a document.
pub(in crate::sevdesk) fn field_name(kind: DocumentKind) -> &'static str {
    match kind {
        DocumentKind::Invoice => "invoice",
        DocumentKind::CreditNote => "creditNote",
        DocumentKind::Order => "order",
        DocumentKind::Voucher => "voucher",
    }
}

impl Reader {
    pub async fn documents(&self, kind: DocumentKind, query: &DocumentQuery) -> Result<Listing<Document>> {
        self.require_euro_books().await?;
        let mut listing = self.read_document_rows(kind, query).await?;
        self.complete(&mut listing).await?;
        note_unknown_codes(&mut listing);
        Ok(listing.retain(|document| query.matches(document)))
    }

    pub async fn document(&self, kind: DocumentKind, id: DocumentId) -> Result<Document> {
        self.require_euro_books().await?;
        let mut listing = Listing { rows: vec![self.read_document_row(kind, id).await?], gaps: Vec::new() };
        self.complete(&mut listing).await?;
        Ok(listing.require_complete()?.remove(0))
    }

    /// All documents of one kind that were made from `source`, such as the credit notes of an invoice.
    pub async fn made_from(
        &self,
        source: &Document,
        kind: DocumentKind,
        r#type: Option<DocumentType>,
    ) -> Result<Vec<Document>> {
        // Only invoices can be filtered by their origin. The other kinds are looked for among the contact's.
        let contact = if kind == DocumentKind::Invoice { None } else { source.party.id };
        let query = DocumentQuery { contact, r#type, origin: Some(source.key()), ..DocumentQuery::default() };
        self.documents(kind, &query).await?.require_complete()
    }

    /// Returns the document's positions in their printed order.
    pub async fn positions(&self, kind: DocumentKind, id: DocumentId) -> Result<Listing<Position>> {
        let request = positions_request(kind).reference(field_name(kind), kind.object_name(), Some(id));
        let Listing { mut rows, gaps } =
            self.list::<PositionRow>(request).await?.retain(|row| row.document == Some(id));
        rows.sort_by_key(|row| row.position_number);
        Ok(Listing { rows: rows.into_iter().map(|row| row.position).collect(), gaps })
    }

    /// Returns the discounts and surcharges on the document as a whole, oldest first.
    pub async fn discounts(&self, document: &Document) -> Result<Listing<Discount>> {
        if document.discount_sum.is_zero() || document.kind == DocumentKind::Voucher {
            return Ok(Listing { rows: Vec::new(), gaps: Vec::new() });
        }
        let request = Request::get(format!("/{}/{}/getDiscounts", document.kind.object_name(), document.id));
        let mut discounts = self.list::<DiscountRow>(request).await?;
        discounts.rows.sort_by_key(|discount| discount.id);
        Ok(discounts)
    }

    /// Reads a document as its own row describes it, without what `complete` adds.
    pub(in crate::sevdesk) async fn read_document_row(&self, kind: DocumentKind, id: DocumentId) -> Result<Document> {
        let request =
            |r#type| Request::get(format!("/{}/{id}", kind.object_name())).param("embed", embedded(kind, r#type));
        let missing = || {
            Error::not_found(format!("There is no {} with the id {id}.", kind.noun()))
                .with_remedy(Remedy::FindDocumentId)
        };
        let document = self.read_one::<DocumentRow>(request(None), missing).await?;
        match document.recurrence {
            Some(_) => self.read_one::<DocumentRow>(request(Some(document.r#type)), missing).await,
            None => Ok(document),
        }
    }

    /// Like `read_document_row`, for a list. The caller must still check the query on the rows.
    pub(in crate::sevdesk) async fn read_document_rows(
        &self,
        kind: DocumentKind,
        query: &DocumentQuery,
    ) -> Result<Listing<Document>> {
        let dates = date_filter_for(kind, query.period);
        let lists = query.requests(kind).into_iter().map(|request| self.list_dated::<DocumentRow>(request, dates));
        let mut gaps = Vec::new();
        let mut rows: Vec<Document> =
            try_join_all(lists).await?.into_iter().flat_map(|list| list.collect_gaps(&mut gaps)).collect();
        // A document appears in two lists if its status changes between the requests, or if sevDesk ignores the filter.
        rows.sort_by_key(|row| row.id);
        rows.dedup_by_key(|row| row.id);
        gaps.sort();
        gaps.dedup();
        Ok(Listing { rows, gaps })
    }
}
