//! Words what to do about a finding.

use crate::books::reports::check::Fix;
use crate::tools::toolsets::banking::reconcile_texts;

/// Returns the tool to use, and how.
pub fn of(fix: Fix) -> (&'static str, &'static str) {
    const FINALIZE: &str = "Finalize it, or delete the draft.";
    const RESET: &str = "If it is wrong, reset it to a draft and change or delete that.";
    match fix {
        Fix::FinalizeInvoice => ("sevdesk_invoice_finalize", FINALIZE),
        Fix::FinalizeCreditNote => ("sevdesk_credit_note_finalize", FINALIZE),
        Fix::FinalizeVoucher => ("sevdesk_voucher_finalize", FINALIZE),
        Fix::AttachReceiptToDraft => ("sevdesk_voucher_update_draft", "Attach the receipt with `file`."),
        Fix::AttachReceipt => ("sevdesk_voucher_correct", "Attach the receipt with `file`."),
        Fix::AttachReceiptInSevdesk => (
            "sevdesk_voucher_get",
            "It cannot be reset from here, so the user drops the receipt on the voucher in sevDesk.",
        ),
        Fix::BookTransaction(None) => {
            ("sevdesk_reconcile_suggest", "Check its match, then book it with sevdesk_transaction_book.")
        }
        Fix::BookTransaction(Some(category)) => ("sevdesk_month_plan", reconcile_texts::next_step(category)),
        Fix::CorrectVoucher => ("sevdesk_voucher_correct", "If it is wrong, correct it."),
        Fix::EnterAsset => (
            "sevdesk_voucher_get",
            "If it is one thing that lasts, the user opens the voucher in sevDesk, picks an asset account and gives \
                 the useful life.",
        ),
        Fix::NameMealDetails => {
            ("sevdesk_voucher_correct", "Unless the receipt names both, put them into the position's `name`.")
        }
        Fix::EnterMissingCash => (
            "sevdesk_transactions_list",
            "Look for takings, a withdrawal from the bank or a deposit that is missing or dated too late.",
        ),
        Fix::CorrectVatId => ("sevdesk_contact_update", "Ask the contact for the right VAT id, and enter it."),
        Fix::SignSelfMadeReceipt => ("sevdesk_document_save", "The user prints and signs it."),
        Fix::EnterMissingReceipt => {
            ("sevdesk_voucher_create_draft", "Get the receipt and enter it, unless the subscription has ended.")
        }
        Fix::ExplainNumberGap => (
            "sevdesk_activity",
            "Look for a deleted draft. A gap cannot be filled: note its reason for the tax adviser.",
        ),
        Fix::EnterCustomerVatId => ("sevdesk_contact_update", "Enter the customer's VAT id."),
        Fix::DeleteVoucherDraft => ("sevdesk_voucher_delete_draft", "Delete the draft."),
        Fix::CancelInvoice => ("sevdesk_invoice_cancel", "If it is wrong, cancel it."),
        Fix::CreditInvoice => ("sevdesk_credit_note_create_from_invoice", "If it is wrong, credit it."),
        Fix::ResetVoucher => ("sevdesk_voucher_reset", RESET),
        Fix::ResetCreditNote => ("sevdesk_credit_note_reset", RESET),
        Fix::ReverseEnshrinedVoucher => {
            ("sevdesk_voucher_create_draft", "It is enshrined. If it is wrong, reverse it with a negative voucher.")
        }
        Fix::AskAdviserAboutEnshrinedCreditNote => {
            ("sevdesk_credit_note_get", "It is enshrined. If it is wrong, ask the tax adviser.")
        }
    }
}
