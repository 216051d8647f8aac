//! The toolset `vouchers`, apart from the tools in `receipts`. The tools that other kinds of document have too are
//! implemented in `documents`.

mod accounts;
mod correct;
mod create_draft;
pub mod fields;
mod finalize;
pub mod import_einvoice;
pub mod new_draft;
mod revision;
pub mod saving;
mod update_draft;
pub mod used_accounts;

use std::sync::Arc;

use super::documents::book_payment::BookPayment;
use super::documents::delete_draft::DeleteDraft;
use super::documents::enshrine::Enshrine;
use super::documents::receipt::attachment::ReceiptAccess;
use super::documents::reset::Reset;
use super::documents::{get, list};
use crate::books::DocumentKind::Voucher;
use crate::settings::Toolset::Vouchers;
use crate::tier::Tier::{Commit, Write};
use crate::tools::framework::tool::{About, Tool};

pub(super) fn tools() -> Vec<Tool> {
    vec![
        list::tool(
            Vouchers,
            Voucher,
            &["draft", "open", "overdue", "partly_paid", "paid"],
            &["expense", "revenue", "template"],
            About {
                name: "sevdesk_vouchers_list",
                title: "List vouchers",
                description: "Bills and receipts (Belege), newest first. `open` includes partly paid. Templates come \
                              only by `type`.",
            },
        ),
        get::tool(
            Vouchers,
            Voucher,
            About {
                name: "sevdesk_voucher_get",
                title: "Get a voucher",
                description: "One voucher with its positions and booking accounts.",
            },
        ),
        Tool::write(
            Vouchers,
            Commit,
            About {
                name: "sevdesk_voucher_delete_draft",
                title: "Delete a voucher draft",
                description: "Delete a voucher draft for good. Asks first.",
            },
            DeleteDraft { kind: Voucher },
        ),
        Tool::write(
            Vouchers,
            Commit,
            About {
                name: "sevdesk_voucher_book_payment",
                title: "Book a voucher payment",
                description: "Record a payment on a voucher. This finalizes a draft. No money moves. Asks first.",
            },
            BookPayment { kind: Voucher },
        ),
        Tool::write(
            Vouchers,
            Commit,
            About {
                name: "sevdesk_voucher_enshrine",
                title: "Enshrine a voucher",
                description: "Lock a finished voucher for good. Asks first.",
            },
            Enshrine { kind: Voucher },
        ),
        Tool::write(
            Vouchers,
            Commit,
            About {
                name: "sevdesk_voucher_reset",
                title: "Reset a voucher",
                description: "Take back all payments (to open), or make an open voucher a draft. Asks first.",
            },
            Reset { kind: Voucher },
        ),
        Tool::write_with(
            Vouchers,
            Write,
            About {
                name: "sevdesk_voucher_create_draft",
                title: "Draft a voucher",
                description: "Draft a voucher with its receipt `file` attached. Account and tax rule default to the \
                              supplier's last ones. A refund has negative amounts.",
            },
            |services| {
                Arc::new(new_draft::CreateVoucher {
                    source: create_draft::FromArguments,
                    receipts: ReceiptAccess::of(services),
                })
            },
        ),
        Tool::write_with(
            Vouchers,
            Write,
            About {
                name: "sevdesk_voucher_import_einvoice",
                title: "Import an e-invoice",
                description: "Draft a voucher from a supplier's e-invoice file alone, with the file attached.",
            },
            |services| {
                Arc::new(new_draft::CreateVoucher {
                    source: import_einvoice::FromEInvoice,
                    receipts: ReceiptAccess::of(services),
                })
            },
        )
        .reading_files(),
        Tool::write_with(
            Vouchers,
            Write,
            About {
                name: "sevdesk_voucher_update_draft",
                title: "Change a voucher draft",
                description: "Change only the named parts of a voucher draft, or attach its receipt.",
            },
            |services| Arc::new(update_draft::UpdateVoucher { receipts: ReceiptAccess::of(services) }),
        ),
        Tool::write(
            Vouchers,
            Commit,
            About {
                name: "sevdesk_voucher_finalize",
                title: "Finalize a voucher",
                description: "Make a voucher draft count in the books. Booking its payment does that too. Asks first.",
            },
            finalize::FinalizeVoucher,
        ),
        Tool::write_with(
            Vouchers,
            Commit,
            About {
                name: "sevdesk_voucher_correct",
                title: "Correct a voucher",
                description: "Change the file, account or tax rule of a finished or paid voucher, and keep its \
                              payments. Asks first.",
            },
            |services| Arc::new(correct::CorrectVoucher { receipts: ReceiptAccess::of(services) }),
        )
        .without(&["type", "currency", "exchangeRate", "dueDate", "skontoPercent", "skontoDays", "iban"]),
    ]
}
