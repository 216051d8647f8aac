//! The toolset `contacts`.

mod get;
mod search;

pub(super) use search::{Summary, matches};

use super::tool::{About, Tool};
use crate::settings::Toolset::Contacts;

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::read(
            Contacts,
            About {
                name: "sevdesk_contacts_search",
                title: "Find contacts",
                description: "List customers, suppliers and other contacts (Kontakte), persons included.",
            },
            search::run,
        ),
        Tool::read(
            Contacts,
            About {
                name: "sevdesk_contact_get",
                title: "Get a contact",
                description: "One contact with addresses, e-mail, phone, tax and bank data.",
            },
            get::run,
        ),
    ]
}
