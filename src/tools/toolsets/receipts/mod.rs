//! The tools that read the files in the user's receipt folders. They belong to the toolset `vouchers`.

mod einvoice_parse;
mod entered;
mod list;
mod read;

pub use entered::EnteredReceipts;

use crate::settings::Toolset::Vouchers;
use crate::tools::framework::tool::{About, Tool};

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::read(
            Vouchers,
            About {
                name: "sevdesk_receipts_list",
                title: "List receipt files",
                description: "Receipt files (or a link to upload them): which are e-invoices, and which seem to be in \
                              sevDesk already.",
            },
            list::run,
        )
        .reading_files(),
        Tool::read(
            Vouchers,
            About {
                name: "sevdesk_receipt_read",
                title: "Show a receipt file",
                description: "A receipt file's page as image and text, or several `files` in one call.",
            },
            read::run,
        )
        .reading_files(),
        Tool::read(
            Vouchers,
            About {
                name: "sevdesk_einvoice_parse",
                title: "Read an e-invoice",
                description: "The data of an XRechnung, Peppol or ZUGFeRD receipt file.",
            },
            einvoice_parse::run,
        )
        .reading_files(),
    ]
}
