//! Puts into words the remedies that `sevdesk` attaches to its errors, since only this layer knows the tools' names.

use crate::error::{Error, Remedy};

/// Appends the error's remedy to its message. Every error that leaves a tool passes through here.
pub fn spell_out(error: Error) -> Error {
    let Some(remedy) = error.remedy else { return error };
    Error { message: format!("{error} {}", advice(remedy)), remedy: None, ..error }
}

fn advice(remedy: Remedy) -> &'static str {
    match remedy {
        Remedy::FindBankAccountId => "sevdesk_bank_accounts_list shows the ids.",
        Remedy::FindTransactionId => "sevdesk_transactions_list shows the ids.",
        Remedy::FindPartId => "sevdesk_parts_list shows the ids.",
        Remedy::FindContactId => "A customer number is not an id; sevdesk_contacts_search finds both.",
        Remedy::FindDocumentId => "A document number is not an id; sevdesk_search finds the id.",
        Remedy::MakeEInvoice => {
            "Only a finalized e-invoice has one; sevdesk_invoice_einvoice_preflight tells what a draft needs to become \
             one."
        }
        Remedy::CheckEInvoiceDraft => {
            "Check it with sevdesk_invoice_get and sevdesk_invoice_einvoice_preflight; do not finalize it just to see \
             it."
        }
        Remedy::CompleteEInvoiceData => "sevdesk_invoice_einvoice_preflight lists missing data.",
        Remedy::EnterVoucherWithoutFile => {
            "Or read it with sevdesk_einvoice_parse and use sevdesk_voucher_create_draft without `file`; the user must \
             then attach or keep the original."
        }
    }
}
