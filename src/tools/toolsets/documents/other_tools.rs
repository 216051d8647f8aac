//! The tools whose work a step does when it makes, resets, pays or sends a document on the way.

use crate::guard::OtherTool;
use crate::settings::Toolset::{Banking, CreditNotes, Invoices, Vouchers};
use crate::tier::Tier::{Commit, External, Write};

pub const CREATE_VOUCHER: OtherTool =
    OtherTool { name: "sevdesk_voucher_create_draft", tier: Write, toolset: Vouchers };
pub const IMPORT_EINVOICE: OtherTool =
    OtherTool { name: "sevdesk_voucher_import_einvoice", tier: Write, toolset: Vouchers };
pub const UPDATE_VOUCHER: OtherTool =
    OtherTool { name: "sevdesk_voucher_update_draft", tier: Write, toolset: Vouchers };
pub const FINALIZE_VOUCHER: OtherTool = OtherTool { name: "sevdesk_voucher_finalize", tier: Commit, toolset: Vouchers };
pub const PAY_VOUCHER: OtherTool = OtherTool { name: "sevdesk_voucher_book_payment", tier: Commit, toolset: Vouchers };
pub const RESET_VOUCHER: OtherTool = OtherTool { name: "sevdesk_voucher_reset", tier: Commit, toolset: Vouchers };
pub const BOOK_TRANSACTION: OtherTool = OtherTool { name: "sevdesk_transaction_book", tier: Commit, toolset: Banking };
pub const RESET_TRANSACTION: OtherTool =
    OtherTool { name: "sevdesk_transaction_reset", tier: Commit, toolset: Banking };
pub const MARK_PRIVATE: OtherTool =
    OtherTool { name: "sevdesk_transaction_mark_private", tier: Commit, toolset: Banking };
pub const CREATE_REMINDER: OtherTool =
    OtherTool { name: "sevdesk_invoice_create_reminder", tier: Write, toolset: Invoices };
pub const EMAIL_INVOICE: OtherTool =
    OtherTool { name: "sevdesk_invoice_send_email", tier: External, toolset: Invoices };
pub const PAY_INVOICE: OtherTool = OtherTool { name: "sevdesk_invoice_book_payment", tier: Commit, toolset: Invoices };
pub const REFUND_CREDIT_NOTE: OtherTool =
    OtherTool { name: "sevdesk_credit_note_book_payment", tier: Commit, toolset: CreditNotes };

pub const FOR_A_PAID_VOUCHER: [OtherTool; 3] = [CREATE_VOUCHER, FINALIZE_VOUCHER, PAY_VOUCHER];
