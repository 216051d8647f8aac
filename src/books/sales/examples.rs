//! Short ways to write the documents in tables of cases.

use rust_decimal::Decimal;

use crate::books::{
    ContactId, Currency, Day, Document, DocumentId, DocumentKind, DocumentType, ForeignSums, FullDocument, Money,
    Position, Status, Sums, TaxRule,
};

pub fn decimal(text: &str) -> Decimal {
    text.parse().expect("a number")
}

pub fn euros(text: &str) -> Money {
    Money::round(decimal(text))
}

/// A day of June 2026.
pub fn june(day: u8) -> Day {
    format!("2026-06-{day:02}").parse().expect("a day")
}

/// A domestic sale of 10 June to the contact 1, with the id 1.
pub fn document(r#type: DocumentType, status: Status, gross: &str) -> Document {
    let kind = match r#type {
        DocumentType::CreditNote | DocumentType::Commission => DocumentKind::CreditNote,
        DocumentType::Offer | DocumentType::Confirmation | DocumentType::DeliveryNote => DocumentKind::Order,
        DocumentType::Expense | DocumentType::Revenue => DocumentKind::Voucher,
        _ => DocumentKind::Invoice,
    };
    let mut document = Document::blank(kind, r#type, june(10));
    document.id = DocumentId(1);
    document.status = status;
    document.party.id = Some(ContactId(1));
    document.tax_rule = Some(TaxRule::DOMESTIC);
    document.sums = Sums::of(euros(gross), 19.into(), false);
    document
}

/// `lines` are net prices with their rates.
pub fn contents(r#type: DocumentType, status: Status, lines: &[(&str, u8)]) -> FullDocument {
    let position = |(price, rate): &(&str, u8)| Position {
        quantity: Some(Decimal::ONE),
        price: Some(decimal(price)),
        tax_rate: (*rate).into(),
        ..Position::default()
    };
    let positions = lines.iter().map(position).collect();
    let mut contents =
        FullDocument { document: document(r#type, status, "0"), positions, discounts: Vec::new(), units: Vec::new() };
    contents.recalculate();
    contents
}

pub fn changed<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}

pub fn with_id(id: u64, document: Document) -> Document {
    Document { id: DocumentId(id), ..document }
}

pub fn dollar() -> Currency {
    Currency::with_code("USD").expect("a currency")
}

pub fn in_dollars(document: Document) -> Document {
    Document { foreign: Some(ForeignSums::new(dollar(), document.sums)), ..document }
}
