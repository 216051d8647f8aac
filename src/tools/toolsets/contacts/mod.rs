//! The toolset `contacts`.

mod create;
mod delete;
mod fields;
mod get;
mod plan;
mod preview;
pub mod search;
mod update;
mod vat_id;

use crate::settings::Toolset::Contacts;
use crate::tier::Tier::{Commit, Write};
use crate::tools::framework::tool::{About, Tool};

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
        Tool::write(
            Contacts,
            Write,
            About {
                name: "sevdesk_contact_create",
                title: "Create a contact",
                description: "Create an organisation (`name`) or a person (`lastName`), with billing address, e-mail \
                              and phone.",
            },
            create::CreateContact,
        ),
        Tool::write(
            Contacts,
            Write,
            About {
                name: "sevdesk_contact_update",
                title: "Change a contact",
                description: "Change only the named parts. Address, e-mail and phone replace the billing or main one.",
            },
            update::UpdateContact,
        ),
        Tool::write(
            Contacts,
            Commit,
            About {
                name: "sevdesk_contact_delete",
                title: "Delete a contact",
                description: "Delete a contact that no document uses, with its contact persons. Asks first.",
            },
            delete::DeleteContact,
        ),
    ]
}
