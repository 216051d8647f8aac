//! Documents for the tables of cases.

use crate::books::{Document, DocumentKind, DocumentType, Money, Status, Sums};

/// In cents.
pub fn sums(net: i64, tax: i64) -> Sums {
    Sums { net: Money::cents(net), tax: Money::cents(tax), gross: Money::cents(net + tax) }
}

/// Open, over 119 €.
pub fn document(r#type: DocumentType) -> Document {
    let kind = if r#type == DocumentType::Expense { DocumentKind::Voucher } else { DocumentKind::Invoice };
    let blank = Document::blank(kind, r#type, "2026-06-15".parse().expect("a day"));
    Document { status: Status::Open, sums: sums(10_000, 1900), ..blank }
}
