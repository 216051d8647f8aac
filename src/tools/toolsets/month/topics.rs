//! The codes of a plan's questions and tasks. Their texts are for the model, so a view words them from these codes.

use crate::books::matching::TransactionCategory;
use crate::books::month::{Doubt, Task};

pub fn of_question(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::Kind(_) => "what_for",
        Doubt::Match => "match",
        Doubt::PayeeHadVat => "receipt_missing",
        Doubt::FileMayFit | Doubt::BillMayFit => "file_may_fit",
        Doubt::AsBefore => "as_before",
        Doubt::MayBeEntered(_) | Doubt::BooksHaveGaps => "may_be_entered",
        Doubt::UnpaidVoucher(_) => "unpaid_voucher",
        Doubt::TransferOrPrivate => "transfer_or_private",
        Doubt::PayoutStatement => "payout_statement",
        Doubt::ReturnOfDirectBooking | Doubt::OtherHalfIsBooked => "returned_debit",
        Doubt::PartlyBooked => "partly_booked",
        Doubt::Interest => "interest",
        Doubt::BillHasWarnings => "bill_has_warnings",
        Doubt::BillAccount => "bill_account",
        Doubt::BillMayBeAsset => "may_be_asset",
        Doubt::BillIsMeal => "meal",
    }
}

/// Returns `None` for a task whose text holds a value that no code could carry.
pub fn of_task(task: Task) -> Option<&'static str> {
    Some(match task {
        Task::Kind(TransactionCategory::CashWithdrawal) => "cash_withdrawal",
        Task::Kind(_) | Task::TransferFromService => "transfer",
        Task::LoanPrincipal => "loan_principal",
        Task::Asset => "asset",
        Task::Offset => "offset",
        Task::UnusableBankAccount => "unusable_account",
        Task::ReturnLessFee => "return_less_fee",
        Task::Account(_) => return None,
    })
}
