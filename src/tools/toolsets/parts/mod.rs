//! The toolset `parts`.

mod create;
mod fields;
mod get;
pub mod list;
mod plan;
mod update;
pub mod view;

use crate::settings::Toolset::Parts;
use crate::tier::Tier::Write;
use crate::tools::framework::tool::{About, Tool};

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::read(
            Parts,
            About {
                name: "sevdesk_parts_list",
                title: "List parts",
                description: "Products and services (Artikel) with their prices.",
            },
            list::run,
        ),
        Tool::read(
            Parts,
            About {
                name: "sevdesk_part_get",
                title: "Get a part",
                description: "One part with its text, unit and stock.",
            },
            get::run,
        ),
        Tool::write(
            Parts,
            Write,
            About {
                name: "sevdesk_part_create",
                title: "Create a part",
                description: "Add a product or service to the price list. Give one price, net or gross.",
            },
            create::CreatePart,
        ),
        Tool::write(
            Parts,
            Write,
            About {
                name: "sevdesk_part_update",
                title: "Change a part",
                description: "Change only the named fields of a part. Parts are not deleted, but set inactive.",
            },
            update::UpdatePart,
        ),
    ]
}
