//! Making vouchers from receipts. The verbs that vouchers share with other documents are in `documents`.

mod booking;
mod create;
mod fields;
mod finalize;
mod import;
mod known;
mod receipt;
mod update;

use std::sync::Arc;

use crate::settings::Toolset::Vouchers;
use crate::tier::Tier::{Commit, Write};
use crate::tools::framework::tool::{About, Tool};
use create::{CreateVoucher, FromArguments};
pub(super) use finalize::{counts_from_now, ready_draft, warnings_on_finalizing};
pub(super) use known::{supplier_of, vouchers_around};
use receipt::ReceiptAccess;

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::write_with(
            Vouchers,
            Write,
            About {
                name: "sevdesk_voucher_create_draft",
                title: "Draft a voucher",
                description: "Draft a voucher with its receipt `file` attached. Account and tax rule default to the \
                              supplier's last ones. A refund has negative amounts.",
            },
            |services| Arc::new(CreateVoucher(FromArguments, ReceiptAccess::of(services))),
        ),
        Tool::write_with(
            Vouchers,
            Write,
            About {
                name: "sevdesk_voucher_import_einvoice",
                title: "Import an e-invoice",
                description: "Draft a voucher from a supplier's e-invoice file alone, with the file attached.",
            },
            |services| Arc::new(CreateVoucher(import::FromEInvoice, ReceiptAccess::of(services))),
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
            |services| Arc::new(update::UpdateVoucher(ReceiptAccess::of(services))),
        ),
        Tool::write(
            Vouchers,
            Commit,
            About {
                name: "sevdesk_voucher_finalize",
                title: "Finalize a voucher",
                description: "Make a voucher draft count in the books. Booking its payment does that too. The user is \
                              asked first.",
            },
            finalize::FinalizeVoucher,
        ),
    ]
}
