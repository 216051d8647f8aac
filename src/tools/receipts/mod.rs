//! The files in the user's receipt folders.

mod einvoice_parse;
mod list;
mod read;

use super::tool::{About, Tool};
use super::toolbox::Context;
use crate::error::Error;
use crate::files::ReceiptFolders;
use crate::settings::Settings;
use crate::settings::Toolset::Vouchers;

pub(super) fn tools() -> Vec<Tool> {
    vec![
Tool::read(Vouchers, About { name: "sevdesk_receipts_list", title: "List receipt files", description: "The files in the receipt folders, newest first: which are e-invoices, and which seem to be in sevDesk already.", }, list::run).reading_files(),
        Tool::read(
            Vouchers,
            About {
                name: "sevdesk_receipt_read",
                title: "Show a receipt file",
                description: "A PDF page or photo from a receipt folder, as an image.",
            },
            read::run,
        )
        .reading_files(),
        Tool::read(
            Vouchers,
            About {
                name: "sevdesk_einvoice_parse",
                title: "Read an e-invoice",
                description: "The data of an XRechnung, Peppol or ZUGFeRD file in a receipt folder.",
            },
            einvoice_parse::run,
        )
        .reading_files(),
    ]
}

impl Context {
    pub(super) fn receipt_folders(&self) -> ReceiptFolders {
        ReceiptFolders::new(&self.toolbox.settings.file_dirs)
    }
}

pub(super) fn no_receipt_folder(settings: &Settings) -> Error {
    Error::forbidden(format!(
        "Reading files needs a receipt folder, and none is set. Only the user can choose one, with {}. Do not work around it.",
        settings.name_of("receipt_dirs", "SEVDESK_FILE_DIRS")
    ))
}
