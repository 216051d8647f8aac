//! The tool that tags a document. It is in no toolset of its own, and needs that of the document's kind.

mod document_tag;
mod plan;
mod preview;

use crate::settings::Toolset::Meta;
use crate::tier::Tier::Write;
use crate::tools::framework::tool::{About, Tool};

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::write(
            Meta,
            Write,
            About {
                name: "sevdesk_document_tag",
                title: "Tag a document",
                description: "Add or remove tags by name, on a draft or a finished document. Lists and reports filter \
                              by them. An unknown tag is created.",
            },
            document_tag::TagDocument,
        )
        .needing_toolset_of_kind(),
    ]
}
