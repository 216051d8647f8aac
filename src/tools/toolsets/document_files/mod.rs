//! The tools that show or save the file of a document. They belong to the toolset `meta`.

pub mod kind;
mod preview;
mod save;

use crate::settings::Toolset::Meta;
use crate::tools::framework::tool::{About, Tool};

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::read(
            Meta,
            About {
                name: "sevdesk_document_preview",
                title: "Show a document",
                description: "One page of a document, or of a voucher's receipt, as an image. A draft stays a draft.",
            },
            preview::run,
        ),
        Tool::read(
            Meta,
            About {
                name: "sevdesk_document_save",
                title: "Save a document",
                description: "Save a document's PDF, an e-invoice's XML or a voucher's receipt as a file for the user.",
            },
            save::run,
        )
        .saving_files(),
    ]
}
