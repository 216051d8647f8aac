//! Finds drafts that were never finalized, and vouchers without a receipt file.

use super::finding::{Finding, Fix};
use super::kind::CheckKind;
use crate::books::voucher::correction;
use crate::books::{Document, DocumentKind, Status, TaxRule};

pub fn leftover_draft(document: &Document) -> Option<Finding> {
    let fix = match document.kind {
        _ if document.status != Status::Draft => return None,
        DocumentKind::Voucher => Fix::FinalizeVoucher,
        DocumentKind::CreditNote => Fix::FinalizeCreditNote,
        _ => Fix::FinalizeInvoice,
    };
    let problem = format!("This {} is still a draft, and counts in no report.", document.kind.noun());
    Some(Finding::new(CheckKind::Draft, problem, &[document], fix))
}

pub fn missing_file(voucher: &Document) -> Option<Finding> {
    let fix = match voucher.status {
        _ if voucher.kind != DocumentKind::Voucher || voucher.has_file => return None,
        // Advance tax payments have no receipt.
        _ if voucher.tax_rule == Some(TaxRule::TAX_PAYMENT) => return None,
        Status::Draft => Fix::AttachReceiptToDraft,
        _ if correction::check_head(voucher).is_ok() => Fix::AttachReceipt,
        _ => Fix::AttachReceiptInSevdesk,
    };
    Some(Finding::new(CheckKind::VoucherWithoutFile, "This voucher has no receipt file.", &[voucher], fix))
}
