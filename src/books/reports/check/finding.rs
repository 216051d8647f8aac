//! What a check finds, and what to do about it.

use std::cmp::Reverse;

use serde::Serialize;

use super::finding_id::{FindingId, RecordState};
use super::kind::{CheckKind, Severity};
use crate::books::matching::{TransactionCategory, UnassignedTransaction};
use crate::books::voucher::correction;
use crate::books::{BankAccount, Day, Document, DocumentKind, Link, Money, RecordRef, Status};
use crate::personal::PersonalText;

#[derive(Debug, Serialize)]
pub struct Finding {
    pub id: FindingId,
    pub check: CheckKind,
    pub severity: Severity,
    pub problem: String,
    pub records: Vec<FindingRecord>,
    #[serde(skip)]
    pub fix: Fix,
}

#[derive(Debug, Serialize)]
pub struct FindingRecord {
    #[serde(flatten)]
    pub reference: RecordRef,
    number: Option<String>,
    pub name: Option<PersonalText>,
    date: Option<Day>,
    pub amount: Money,
    link: Option<Link>,
}

/// What to do about a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fix {
    FinalizeInvoice,
    FinalizeCreditNote,
    FinalizeVoucher,
    AttachReceiptToDraft,
    AttachReceipt,
    /// The voucher cannot be reset, and the API attaches files to drafts only.
    AttachReceiptInSevdesk,
    /// It holds what the transaction looks like, if it matches no document.
    BookTransaction(Option<TransactionCategory>),
    CorrectVoucher,
    EnterAsset,
    NameMealDetails,
    EnterMissingCash,
    CorrectVatId,
    SignSelfMadeReceipt,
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
            link: Link::to_document(document),
        };
        let states: Vec<_> = documents.iter().map(|document| RecordState::of_document(document)).collect();
        Self::of(check, problem.into(), &states, documents.iter().map(record).collect(), fix)
    }

    fn of(check: CheckKind, problem: String, states: &[RecordState], records: Vec<FindingRecord>, fix: Fix) -> Self {
        Self { id: FindingId::of(check, states), check, severity: check.severity(), problem, records, fix }
    }

    /// `detail` tells it from other findings of its check on the same records.
    pub(super) fn concerning(mut self, detail: impl ToString) -> Self {
        self.id.detail = detail.to_string();
        self
    }

    pub(super) fn of_transaction(unassigned: &UnassignedTransaction, category: Option<TransactionCategory>) -> Self {
        let UnassignedTransaction { transaction, unassigned_amount } = unassigned;
        let record = FindingRecord {
            reference: transaction.reference(),
            number: None,
            name: transaction.name.clone(),
            date: Some(transaction.date),
            amount: transaction.amount,
            link: None,
        };
        let problem = format!("{unassigned_amount} EUR of this transaction belong to no document.");
        let (check, state) = (CheckKind::PaymentWithoutDocument, RecordState::of_transaction(transaction));
        Self::of(check, problem, &[state], vec![record], Fix::BookTransaction(category)).concerning(unassigned_amount)
    }

    pub(super) fn of_negative_cash(register: &BankAccount, day: Day, balance: Money) -> Self {
        let state = RecordState::of_account(register);
        let name = Some(register.name.as_str().into());
        let record = FindingRecord {
            reference: register.reference(),
            number: None,
            name,
            date: Some(day),
            amount: balance,
            link: None,
        };
        let problem =
            format!("The cash register held {balance} EUR at the end of {day}, and cash cannot be below zero.");
        let finding = Self::of(CheckKind::NegativeCash, problem, &[state], vec![record], Fix::EnterMissingCash);
        finding.concerning(format!("{day}_{balance}"))
    }

    /// The gravest come first, and within one check the largest amounts.
    pub(super) fn rank(&self) -> impl Ord + '_ {
        let first = self.records.first().map(|record| (Reverse(record.amount.abs()), record.date, &record.reference));
        (self.severity, self.check, first, &self.problem)
    }
}

/// How a wrong tax rule is put right.
pub(super) fn fix_for_wrong_rule(document: &Document) -> Fix {
    if correction::check_head(document).is_ok() && document.kind == DocumentKind::Voucher {
        return Fix::CorrectVoucher;
    }
    fix_for_wrong_document(document)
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
