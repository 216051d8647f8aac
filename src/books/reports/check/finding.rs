//! What a check finds, and what to do about it.

use serde::Serialize;

use crate::books::matching::UnassignedTransaction;
use crate::books::{Day, Document, DocumentKind, Money, RecordRef, Status};
use crate::personal::PersonalText;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckKind {
    Draft,
    PaymentWithoutDocument,
    Duplicate,
    MissingSubscription,
    NumberGap,
    TaxRule,
    VoucherWithoutFile,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub check: CheckKind,
    problem: String,
    records: Vec<FindingRecord>,
    #[serde(skip)]
    pub fix: Fix,
}

#[derive(Debug, Serialize)]
struct FindingRecord {
    #[serde(flatten)]
    reference: RecordRef,
    number: Option<String>,
    name: Option<PersonalText>,
    date: Option<Day>,
    amount: Money,
}

/// What to do about a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fix {
    FinalizeInvoice,
    FinalizeCreditNote,
    FinalizeVoucher,
    AttachReceiptToDraft,
    /// The API attaches files to drafts only.
    AttachReceiptInSevdesk,
    BookTransaction,
    EnterMissingReceipt,
    ExplainNumberGap,
    EnterCustomerVatId,
    DeleteVoucherDraft,
    CancelInvoice,
    CreditInvoice,
    ResetVoucher,
    ResetCreditNote,
    /// An enshrined voucher cannot be changed, so a negative one must offset it.
    ReverseEnshrinedVoucher,
    AskAdviserAboutEnshrinedCreditNote,
}

impl Finding {
    pub(super) fn new(check: CheckKind, problem: impl Into<String>, documents: &[&Document], fix: Fix) -> Self {
        let record = |document: &&Document| FindingRecord {
            reference: document.reference(),
            number: document.number.clone(),
            name: document.party.name.as_ref().map(Into::into),
            date: document.day,
            amount: document.sums.gross,
        };
        Self { check, problem: problem.into(), records: documents.iter().map(record).collect(), fix }
    }

    pub(super) fn order(&self) -> impl Ord + '_ {
        (self.check, self.records.first().map(|record| (record.date, &record.reference)), &self.problem)
    }
}

pub(super) fn of_unassigned_transaction(
    UnassignedTransaction { transaction, unassigned_amount }: &UnassignedTransaction,
) -> Finding {
    let record = FindingRecord {
        reference: transaction.reference(),
        number: None,
        name: transaction.name.clone(),
        date: Some(transaction.date),
        amount: transaction.amount,
    };
    Finding {
        check: CheckKind::PaymentWithoutDocument,
        problem: format!("{unassigned_amount} EUR of this transaction belong to no document."),
        records: vec![record],
        fix: Fix::BookTransaction,
    }
}

/// How a wrong document is taken back.
pub(super) fn fix_for_wrong_document(document: &Document) -> Fix {
    match (document.kind, document.status) {
        (DocumentKind::Voucher, Status::Draft) => Fix::DeleteVoucherDraft,
        (DocumentKind::Invoice, Status::Open) => Fix::CancelInvoice,
        (DocumentKind::Invoice, _) => Fix::CreditInvoice,
        (DocumentKind::Voucher, _) if document.enshrined => Fix::ReverseEnshrinedVoucher,
        (DocumentKind::Voucher, _) => Fix::ResetVoucher,
        _ if document.enshrined => Fix::AskAdviserAboutEnshrinedCreditNote,
        _ => Fix::ResetCreditNote,
    }
}
