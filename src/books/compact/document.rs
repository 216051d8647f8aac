//! A document without what only a single one is asked for.

use std::num::NonZeroU64;

use super::texts::PackedTexts;
use crate::books::{
    ContactId, CostCentre, Day, Document, DocumentId, DocumentKind, DocumentType, Money, Party, ReferenceId, Status,
    Sums, TaxRule,
};

/// It keeps all that lists, searches and reports look at. It drops the address, the IBAN, the texts above and below the
/// positions, the terms, the buyer's reference, and when and how the document was sent.
#[derive(Debug, Clone, PartialEq)]
pub struct CompactDocument {
    id: DocumentId,
    kind: DocumentKind,
    r#type: DocumentType,
    status: Status,
    day: Option<Day>,
    due: Option<Day>,
    service_from: Option<Day>,
    service_until: Option<Day>,
    sums: Sums,
    paid: Money,
    paid_on: Option<Day>,
    prices_are_net: bool,
    enshrined: bool,
    contact: Option<NonZeroU64>,
    tax_rule: Option<NonZeroU64>,
    file: Option<NonZeroU64>,
    country: Option<NonZeroU64>,
    cost_centre: Option<NonZeroU64>,
    /// The number, the party's name, the header and the reference.
    texts: PackedTexts<4>,
    /// The few documents that the fields above do not give back exactly are kept whole as well.
    whole: Option<Box<Document>>,
}

impl CompactDocument {
    pub fn of(document: Document) -> Self {
        let document = Document {
            address: None,
            iban: None,
            head_text: None,
            foot_text: None,
            tax_text: None,
            payment_terms: None,
            delivery_terms: None,
            buyer_reference: None,
            sent_at: None,
            sent_via: None,
            ..document
        };
        let texts = [&document.number, &document.party.name, &document.header, &document.reference_text];
        let mut compact = Self {
            id: document.id,
            kind: document.kind,
            r#type: document.r#type,
            status: document.status,
            day: document.day,
            due: document.due,
            service_from: document.service_from,
            service_until: document.service_until,
            sums: document.sums,
            paid: document.paid,
            paid_on: document.paid_on,
            prices_are_net: document.prices_are_net,
            enshrined: document.enshrined,
            contact: document.party.id.and_then(|id| NonZeroU64::new(id.0)),
            tax_rule: document.tax_rule.and_then(|rule| NonZeroU64::new(rule.0)),
            file: document.file_id.and_then(|id| NonZeroU64::new(id.0)),
            country: document.country_id.and_then(|id| NonZeroU64::new(id.0)),
            cost_centre: document.cost_centre_id().and_then(|id| NonZeroU64::new(id.0)),
            texts: PackedTexts::of(texts.map(Option::as_deref)),
            whole: None,
        };
        if compact.expand() != document {
            compact.whole = Some(Box::new(document));
        }
        compact
    }

    pub fn expand(&self) -> Document {
        if let Some(whole) = &self.whole {
            return Document::clone(whole);
        }
        let [number, name, header, reference_text] = self.texts.unpack();
        Document {
            id: self.id,
            status: self.status,
            number,
            day: self.day,
            due: self.due,
            service_from: self.service_from,
            service_until: self.service_until,
            party: Party { id: self.contact(), name },
            sums: self.sums,
            paid: self.paid,
            paid_on: self.paid_on,
            prices_are_net: self.prices_are_net,
            enshrined: self.enshrined,
            tax_rule: self.tax_rule.map(|rule| TaxRule(rule.get())),
            has_file: self.file.is_some(),
            file_id: self.file.map(|id| ReferenceId(id.get())),
            country_id: self.country.map(|id| ReferenceId(id.get())),
            cost_centre: self.cost_centre.map(|id| CostCentre::with_id(id.get())),
            header,
            reference_text,
            ..Document::blank(self.kind, self.r#type, Day::EARLIEST)
        }
    }

    pub fn status(&self) -> Status {
        self.status
    }

    pub fn gross(&self) -> Money {
        self.sums.gross
    }

    pub fn contact(&self) -> Option<ContactId> {
        self.contact.map(|id| ContactId(id.get()))
    }

    pub fn rename_party(&mut self, name: &str) {
        let mut document = self.expand();
        document.party.name = Some(name.to_owned());
        *self = Self::of(document);
    }

    /// The bytes that it takes beside its own size.
    pub fn allocated_bytes(&self) -> usize {
        if self.whole.is_some() { 2 * self.texts.bytes() + size_of::<Document>() } else { self.texts.bytes() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_document_comes_back_whole_but_for_its_printed_texts() {
        let usual = Document {
            number: Some("RE-1".to_owned()),
            party: Party { id: Some(ContactId(7)), name: Some("Muster".to_owned()) },
            paid: Money::cents(5),
            cost_centre: Some(CostCentre::with_id(4)),
            ..Document::blank(DocumentKind::Invoice, DocumentType::Invoice, "2026-06-30".parse().expect("a day"))
        };
        let rare = Document { origin: Some((DocumentKind::Order, DocumentId(3))), ..usual.clone() };
        for (document, is_kept_whole) in [(usual, false), (rare, true)] {
            let mut compact = CompactDocument::of(Document { foot_text: Some("Danke".to_owned()), ..document.clone() });
            assert_eq!((compact.expand(), compact.whole.is_some()), (document, is_kept_whole));
            compact.rename_party("Beispiel");
            assert_eq!(compact.expand().party.name.as_deref(), Some("Beispiel"));
        }
    }
}
