//! Records for the tables of cases.

use crate::books::{
    BankAccountId, Day, Document, DocumentId, DocumentKind, DocumentType, ForeignSums, Money, Skonto, Status, Sums,
    Transaction, TransactionId, TransactionStatus,
};

pub fn euros(amount: &str) -> Money {
    Money::round(amount.parse().expect("an amount"))
}

pub fn day(day: &str) -> Day {
    day.parse().expect("a day")
}

/// Open, and dated 1 June 2026.
pub fn document(id: u64, r#type: DocumentType, gross: &str) -> Document {
    let kind = match r#type {
        DocumentType::Expense | DocumentType::Revenue => DocumentKind::Voucher,
        DocumentType::CreditNote | DocumentType::Commission => DocumentKind::CreditNote,
        _ => DocumentKind::Invoice,
    };
    Document {
        id: DocumentId(id),
        status: Status::Open,
        sums: Sums::of(euros(gross), 19.into(), false),
        ..Document::blank(kind, r#type, day("2026-06-01"))
    }
}

pub fn invoice(id: u64, gross: &str) -> Document {
    document(id, DocumentType::Invoice, gross)
}

pub fn expense(id: u64, gross: &str) -> Document {
    document(id, DocumentType::Expense, gross)
}

/// The same document, billed as this many dollars.
pub fn foreign(document: Document, gross: &str) -> Document {
    let sums = Sums::of(euros(gross), 19.into(), false);
    Document { foreign: Some(ForeignSums::new(crate::books::sales::examples::dollar(), sums)), ..document }
}

/// Within ten days.
pub fn with_skonto(document: Document, percent: &str) -> Document {
    Document { skonto: Some(Skonto { percent: percent.parse().expect("a rate"), days: 10 }), ..document }
}

/// Unassigned, and dated 5 June 2026.
pub fn transaction(amount: &str) -> Transaction {
    Transaction {
        id: TransactionId(1),
        date: day("2026-06-05"),
        amount: euros(amount),
        status: TransactionStatus::Unassigned,
        name: None,
        purpose: None,
        iban: None,
        check_account_id: BankAccountId(1),
        enshrined: false,
        deleted: false,
    }
}
