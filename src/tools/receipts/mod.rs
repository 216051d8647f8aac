//! The files in the user's receipt folders.

mod einvoice_parse;
mod list;
mod read;

use std::sync::Arc;

use super::tool::{About, Tool};
use super::toolbox::Toolbox;
use crate::error::{Error, Result};
use crate::files::ReceiptSource;
use crate::settings::Settings;
use crate::settings::Toolset::Vouchers;

pub(super) fn tools() -> Vec<Tool> {
    vec![
Tool::read(Vouchers, About { name: "sevdesk_receipts_list", title: "List receipt files", description: "Receipt files (or a link to upload them): which are e-invoices, and which seem to be in sevDesk already.", }, list::run).reading_files(),
        Tool::read(
            Vouchers,
            About {
                name: "sevdesk_receipt_read",
                title: "Show a receipt file",
                description: "A PDF page or photo from the receipt files, as an image.",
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

impl Toolbox {
    pub(super) fn receipts(&self) -> Result<Arc<dyn ReceiptSource>> {
        self.places.receipts.clone().ok_or_else(|| no_receipt_folder(&self.settings))
    }
}

pub(super) fn no_receipt_folder(settings: &Settings) -> Error {
    Error::forbidden(format!(
        "Reading files needs a receipt folder, and none is set. Only the user can choose one, with {}. Do not work around it.",
        settings.name_of("receipt_dirs", "SEVDESK_FILE_DIRS")
    ))
}
