//! A document without its printed texts, in a third of the memory.

use jiff::Timestamp;

use super::{
    ContactId, Day, Document, DocumentId, DocumentKind, DocumentType, Money, Party, ReferenceId, SentVia, Status, Sums,
    TaxRule,
};

/// It keeps all that lists, searches and reports look at. Only the address, the texts above and below the positions,
/// the terms and the buyer's reference are dropped.
#[derive(Debug, Clone, PartialEq)]
pub struct CompactDocument {
    id: DocumentId,
    kind: DocumentKind,
    r#type: DocumentType,
    status: Status,
    number: Option<Box<str>>,
    day: Option<Day>,
    due: Option<Day>,
    service_from: Option<Day>,
    service_until: Option<Day>,
    contact: Option<ContactId>,
    name: Option<Box<str>>,
    sums: Sums,
    paid: Money,
    paid_on: Option<Day>,
    prices_are_net: bool,
    tax_rule: Option<TaxRule>,
    enshrined: bool,
    sent_at: Option<Timestamp>,
    sent_via: Option<SentVia>,
    file_id: Option<ReferenceId>,
    country_id: Option<ReferenceId>,
    header: Option<Box<str>>,
    reference_text: Option<Box<str>>,
    /// The few documents that use any other field are kept whole as well.
    whole: Option<Box<Document>>,
}

impl CompactDocument {
    pub fn of(document: Document) -> Self {
        let document = Document {
            address: None,
            head_text: None,
            foot_text: None,
            tax_text: None,
            payment_terms: None,
            delivery_terms: None,
            buyer_reference: None,
            ..document
        };
        let boxed = |text: &Option<String>| text.as_deref().map(Box::from);
        let mut compact = Self {
            id: document.id,
            kind: document.kind,
            r#type: document.r#type,
            status: document.status,
            number: boxed(&document.number),
            day: document.day,
            due: document.due,
            service_from: document.service_from,
            service_until: document.service_until,
            contact: document.party.id,
            name: boxed(&document.party.name),
            sums: document.sums,
            paid: document.paid,
            paid_on: document.paid_on,
            prices_are_net: document.prices_are_net,
            tax_rule: document.tax_rule,
            enshrined: document.enshrined,
            sent_at: document.sent_at,
            sent_via: document.sent_via,
            file_id: document.file_id,
            country_id: document.country_id,
            header: boxed(&document.header),
            reference_text: boxed(&document.reference_text),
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
        let owned = |text: &Option<Box<str>>| text.as_deref().map(str::to_owned);
        Document {
            id: self.id,
            status: self.status,
            number: owned(&self.number),
            day: self.day,
            due: self.due,
            service_from: self.service_from,
            service_until: self.service_until,
            party: Party { id: self.contact, name: owned(&self.name) },
            sums: self.sums,
            paid: self.paid,
            paid_on: self.paid_on,
            prices_are_net: self.prices_are_net,
            tax_rule: self.tax_rule,
            enshrined: self.enshrined,
            sent_at: self.sent_at,
            sent_via: self.sent_via,
            has_file: self.file_id.is_some(),
            file_id: self.file_id,
            country_id: self.country_id,
            header: owned(&self.header),
            reference_text: owned(&self.reference_text),
            ..Document::blank(self.kind, self.r#type, Day::EARLIEST)
        }
    }

    pub fn status(&self) -> Status {
        self.status
    }

    pub fn contact(&self) -> Option<ContactId> {
        self.contact
    }

    pub fn rename_party(&mut self, name: &str) {
        self.name = Some(name.into());
        if let Some(whole) = &mut self.whole {
            whole.party.name = Some(name.to_owned());
        }
    }

    /// The bytes that it takes beside its own size.
    pub fn allocated_bytes(&self) -> usize {
        let texts = [&self.number, &self.name, &self.header, &self.reference_text].into_iter().flatten();
        let text_bytes: usize = texts.map(|text| text.len()).sum();
        if self.whole.is_some() { 2 * text_bytes + size_of::<Document>() } else { text_bytes }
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
