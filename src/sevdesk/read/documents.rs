//! Reading documents of every kind.

use futures_util::future::try_join_all;

use crate::books::{ContactId, Discount, Document, DocumentId, DocumentKind, DocumentType, Period, Position, Status};
use crate::error::{Error, Remedy, Result};
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::{Dates, Listing};
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::{DiscountRow, DocumentRow, PositionRow, status_codes, type_code};

#[derive(Debug, Clone, Default)]
pub struct DocumentQuery {
    pub period: Period,
    pub contact: Option<ContactId>,
    /// Empty means any.
    pub statuses: Vec<Status>,
    /// Without one, reminders and templates are left out.
    pub r#type: Option<DocumentType>,
    pub origin: Option<(DocumentKind, DocumentId)>,
    /// The whole number. Only for vouchers does it spare reading the others.
    pub number: Option<String>,
}

impl DocumentQuery {
    pub fn unpaid() -> Self {
        Self { statuses: vec![Status::Open, Status::PartlyPaid], ..Self::default() }
    }

    /// sevDesk ignores filters without a word, so each is checked again on the rows.
    pub(in crate::sevdesk) fn holds_for(&self, document: &Document) -> bool {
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

    /// One request per status code that can hold a match.
    fn requests(&self, kind: DocumentKind) -> Vec<Request> {
        let is_invoice = kind == DocumentKind::Invoice;
        // On credit notes this filter misses those that name their invoice only in `refSrcInvoice`.
        let origin = if is_invoice { self.origin } else { None };
        let request = Request::get(format!("/{}", kind.object_name()))
            .param("embed", party_field(kind))
            .reference("contact", "Contact", self.contact)
            .reference("origin", origin.map_or("", |(kind, _)| kind.object_name()), origin.map(|(_, id)| id))
            .optional_param("invoiceType", self.r#type.filter(|_| is_invoice).and_then(type_code))
            .optional_param("descriptionLike", if kind == DocumentKind::Voucher { self.number.as_ref() } else { None })
            .optional_param("creditDebit", self.r#type.and_then(credit_debit));
        if self.statuses.is_empty() {
            return vec![request];
        }
        let asked = |status| self.statuses.contains(&status);
        let may_match = |coded| {
            asked(coded)
                || (coded == Status::Open && asked(Status::PartlyPaid))
                || (coded == Status::Paid && asked(Status::Cancelled))
        };
        status_codes(kind)
            .iter()
            .filter(|(_, coded)| may_match(*coded))
            .map(|(code, _)| request.clone().param("status", code))
            .collect()
    }
}

pub(in crate::sevdesk) fn dates_of(kind: DocumentKind, period: Period) -> Dates {
    if kind == DocumentKind::Voucher { Dates::EndExclusive(period) } else { Dates::EndInclusive(period) }
}

/// With the positions of all documents, unless a filter is added.
pub(in crate::sevdesk) fn positions_request(kind: DocumentKind) -> Request {
    Request::get(format!("/{}Pos", kind.object_name()))
        .optional_param("embed", (kind == DocumentKind::Voucher).then_some("accountDatev"))
}

pub(in crate::sevdesk) fn name_unknown(listing: &mut Listing<Document>) {
    for unknown in
        listing.rows.iter().filter(|row| row.r#type == DocumentType::Unknown || row.status == Status::Unknown)
    {
        listing.gaps.push(format!("{} has a type or status that this connector does not know.", unknown.reference()));
    }
}

pub(in crate::sevdesk) fn party_field(kind: DocumentKind) -> &'static str {
    if kind == DocumentKind::Voucher { "supplier" } else { "contact" }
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
        let mut listing = self.heads(kind, query).await?;
        self.complete(&mut listing).await?;
        name_unknown(&mut listing);
        Ok(listing.retain(|document| query.holds_for(document)))
    }

    pub async fn document(&self, kind: DocumentKind, id: DocumentId) -> Result<Document> {
        self.require_euro_books().await?;
        let mut listing = Listing { rows: vec![self.head(kind, id).await?], gaps: Vec::new() };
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

    /// In their printed order.
    pub async fn positions(&self, kind: DocumentKind, id: DocumentId) -> Result<Listing<Position>> {
        let request = positions_request(kind).reference(field_name(kind), kind.object_name(), Some(id));
        let Listing { mut rows, gaps } =
            self.list::<PositionRow>(request).await?.retain(|row| row.document == Some(id));
        rows.sort_by_key(|row| row.place);
        Ok(Listing { rows: rows.into_iter().map(|row| row.position).collect(), gaps })
    }

    /// Oldest first.
    pub async fn discounts(&self, document: &Document) -> Result<Listing<Discount>> {
        if document.discount_sum.is_zero() || document.kind == DocumentKind::Voucher {
            return Ok(Listing { rows: Vec::new(), gaps: Vec::new() });
        }
        let request = Request::get(format!("/{}/{}/getDiscounts", document.kind.object_name(), document.id));
        let mut discounts = self.list::<DiscountRow>(request).await?;
        discounts.rows.sort_by_key(|discount| discount.id);
        Ok(discounts)
    }

    pub(in crate::sevdesk) async fn head(&self, kind: DocumentKind, id: DocumentId) -> Result<Document> {
        let request = Request::get(format!("/{}/{id}", kind.object_name())).param("embed", party_field(kind));
        let missing = || {
            Error::not_found(format!("There is no {} with the id {id}.", kind.noun()))
                .with_remedy(Remedy::FindDocumentId)
        };
        self.one::<DocumentRow>(request, missing).await
    }

    pub(in crate::sevdesk) async fn heads(
        &self,
        kind: DocumentKind,
        query: &DocumentQuery,
    ) -> Result<Listing<Document>> {
        let dates = dates_of(kind, query.period);
        let lists = query.requests(kind).into_iter().map(|request| self.list_dated::<DocumentRow>(request, dates));
        let mut gaps = Vec::new();
        let mut rows: Vec<Document> =
            try_join_all(lists).await?.into_iter().flat_map(|list| list.collect_gaps(&mut gaps)).collect();
        // A document that changes its status meanwhile, or an ignored filter, shows up in two lists.
        rows.sort_by_key(|row| row.id);
        rows.dedup_by_key(|row| row.id);
        gaps.sort();
        gaps.dedup();
        Ok(Listing { rows, gaps })
    }
}
