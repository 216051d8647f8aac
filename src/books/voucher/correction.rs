//! Whether a finished voucher can be reset, changed and paid again without losing anything.

use crate::books::{
    BankAccount, BankAccountKind, Document, DocumentType, FullDocument, Money, Payment, Status, Transaction,
};

/// One payment on the voucher, with where it came from.
#[derive(Debug, Clone, Hash)]
pub struct PaidFrom {
    pub payment: Payment,
    pub transaction: Transaction,
    pub account: BankAccount,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CorrectionRefusal {
    NotFinished,
    Enshrined,
    /// A reset converts it anew, at today's rate.
    ForeignCurrency,
    /// A reset takes it out of the asset register, which the API cannot fill.
    Asset,
    /// A reset deletes the entry on an offline account, and dates a cash register's counter-entry today.
    PaidOffline,
    TransactionEnshrined,
    /// It was withheld from a payout, whose invoices would have to be reset first.
    Netted,
    /// A rest was written off, as with Skonto, and sevDesk does not record why.
    PaidShort,
    /// The corrected voucher could not take the payments of this sum again.
    BelowPaid(Money),
}

pub fn check_head(voucher: &Document) -> Result<(), CorrectionRefusal> {
    let is_finished = matches!(voucher.status, Status::Open | Status::PartlyPaid | Status::Paid);
    if !is_finished || voucher.r#type == DocumentType::Template {
        Err(CorrectionRefusal::NotFinished)
    } else if voucher.enshrined {
        Err(CorrectionRefusal::Enshrined)
    } else if voucher.foreign.is_some() {
        Err(CorrectionRefusal::ForeignCurrency)
    } else {
        Ok(())
    }
}

pub fn paid_total(payments: &[PaidFrom]) -> Money {
    payments.iter().map(|paid| paid.payment.amount.abs()).sum()
}

pub fn check_reset(voucher: &FullDocument, payments: &[PaidFrom]) -> Result<(), CorrectionRefusal> {
    let (head, any) = (&voucher.document, |applies: fn(&PaidFrom) -> bool| payments.iter().any(applies));
    let should_be_paid = head.as_payment(if head.status == Status::Paid { head.sums.gross } else { head.paid });
    let checks = [
        (CorrectionRefusal::Asset, voucher.positions.iter().any(|position| position.is_asset)),
        (
            CorrectionRefusal::PaidOffline,
            any(|paid| paid.account.kind != BankAccountKind::Online || !paid.account.active),
        ),
        (CorrectionRefusal::TransactionEnshrined, any(|paid| paid.transaction.enshrined)),
        (
            CorrectionRefusal::Netted,
            any(|paid| (paid.payment.amount > Money::ZERO) != (paid.transaction.amount > Money::ZERO)),
        ),
        (CorrectionRefusal::PaidShort, paid_total(payments) != should_be_paid),
    ];
    checks.into_iter().find(|(_, applies)| *applies).map_or(Ok(()), |(refusal, _)| Err(refusal))
}

pub fn check_takes_payments(
    before: &Document,
    after: &Document,
    payments: &[PaidFrom],
) -> Result<(), CorrectionRefusal> {
    let paid = paid_total(payments);
    let fits = before.brings_money_in() == after.brings_money_in() && after.sums.gross.abs() >= paid;
    if payments.is_empty() || fits { Ok(()) } else { Err(CorrectionRefusal::BelowPaid(paid)) }
}
