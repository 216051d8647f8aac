//! Finds what should be corrected before a period goes to the tax adviser.

mod duplicates;
mod numbers;
mod subscriptions;
mod tax_rules;

use serde::Serialize;

use super::{Ledger, Parties};
use crate::books::matching::UnassignedTransaction;
use crate::books::names::Name;
use crate::books::{ContactId, Day, Document, DocumentKind, DocumentType, Money, Period, RecordRef, Status, TaxRule};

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
    records: Vec<Record>,
    #[serde(skip)]
    pub fix: Fix,
}

#[derive(Debug, Serialize)]
struct Record {
    #[serde(flatten)]
    reference: RecordRef,
    number: Option<String>,
    name: Option<String>,
    date: Option<Day>,
    amount: Money,
}

pub struct CheckInputs<'a> {
    pub ledger: &'a Ledger,
    pub unassigned: &'a [UnassignedTransaction],
    pub parties: &'a Parties,
    pub small_business: bool,
    pub today: Day,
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
    fn new(check: CheckKind, problem: impl Into<String>, documents: &[&Document], fix: Fix) -> Self {
        let record = |document: &&Document| Record {
            reference: document.reference(),
            number: document.number.clone(),
            name: document.party.name.clone(),
            date: document.day,
            amount: document.sums.gross,
        };
        Self { check, problem: problem.into(), records: documents.iter().map(record).collect(), fix }
    }
}

pub fn findings(books: &CheckInputs, period: Period) -> Vec<Finding> {
    let claims: Vec<&Document> = books.ledger.documents().iter().filter(|document| document.is_claim()).collect();
    let mut findings = Vec::new();
    for document in claims.iter().filter(|document| document.day.is_none() || period.contains(document.day)) {
        findings.extend(leftover_draft(document));
        findings.extend(missing_file(document));
        findings.extend(tax_rules::misfit(document, books));
    }
    findings.extend(books.unassigned.iter().filter(|own| period.contains(Some(own.transaction.date))).map(unassigned));
    findings.extend(duplicates::among(&claims, period));
    findings.extend(subscriptions::missing_months(&claims, period, books.today));
    findings.extend(numbers::gaps(&claims, period));
    findings.sort_by(|one, other| one.order().cmp(&other.order()));
    findings
}

impl Finding {
    fn order(&self) -> impl Ord + '_ {
        (self.check, self.records.first().map(|record| (record.date, &record.reference)), &self.problem)
    }
}

fn leftover_draft(document: &Document) -> Option<Finding> {
    let fix = match document.kind {
        _ if document.status != Status::Draft => return None,
        DocumentKind::Voucher => Fix::FinalizeVoucher,
        DocumentKind::CreditNote => Fix::FinalizeCreditNote,
        _ => Fix::FinalizeInvoice,
    };
    let problem = format!("This {} is still a draft, and counts in no report.", document.kind.noun());
    Some(Finding::new(CheckKind::Draft, problem, &[document], fix))
}

fn missing_file(voucher: &Document) -> Option<Finding> {
    let fix = match voucher.status {
        _ if voucher.kind != DocumentKind::Voucher || voucher.has_file => return None,
        // Advance tax payments have no receipt.
        _ if voucher.tax_rule == Some(TaxRule::TAX_PAYMENT) => return None,
        Status::Draft => Fix::AttachReceiptToDraft,
        _ => Fix::AttachReceiptInSevdesk,
    };
    Some(Finding::new(CheckKind::VoucherWithoutFile, "This voucher has no receipt file.", &[voucher], fix))
}

fn unassigned(UnassignedTransaction { transaction, unassigned_amount }: &UnassignedTransaction) -> Finding {
    let record = Record {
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

/// How a wrong document that is finished is taken back.
fn taking_back(document: &Document) -> Fix {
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

/// One supplier can have two contacts or none, so it is identified by its name where it has one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum PartyKey {
    Name(String),
    Contact(ContactId),
}

pub fn party_key(document: &Document) -> Option<PartyKey> {
    match document.party.name.as_deref().map(Name::of) {
        Some(name) if !name.key().is_empty() => Some(PartyKey::Name(name.key().to_owned())),
        _ => document.party.id.map(PartyKey::Contact),
    }
}

fn is_undone(document: &Document) -> bool {
    document.cancelled_by.is_some() || document.r#type == DocumentType::Cancellation
}
