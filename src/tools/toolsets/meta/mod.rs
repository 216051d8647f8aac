//! The toolset `meta`, which is always on.

mod account_info;
mod activity;
pub mod batch;
mod connect;
mod doctor;
mod instructions;
mod reference_lookup;
mod search;
mod self_test;

use schemars::JsonSchema;

pub use doctor::{CheckStatus, build_description, diagnose};
pub use instructions::{bad_settings, instructions};
pub use self_test::run_self_test;

use crate::settings::Toolset::Meta;
use crate::tools::framework::tool::{About, Action, Tool};

pub const ACCOUNT_INFO: &str = "sevdesk_account_info";

pub const BATCH: &str = "sevdesk_batch";

pub const RESUME: &str = "sevdesk_resume";

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::read(
            Meta,
            About {
                name: ACCOUNT_INFO,
                title: "Account and permissions",
                description: "Whose books these are, today's date, and which tiers, toolsets and restrictions are in \
                              force. Call it first, and when a tool seems missing: only the user can switch one on. \
                              `diagnose` checks the installation, `selfTest` our reading of the books.",
            },
            account_info::run,
        ),
        Tool::read(
            Meta,
            About {
                name: "sevdesk_connect",
                title: "Connect to sevDesk",
                description: "Open a page where the user enters, replaces or removes their API token. Never ask for \
                              the token in the chat.",
            },
            connect::run,
        )
        .opening_pages(),
        Tool::read(
            Meta,
            About {
                name: "sevdesk_search",
                title: "Search the books",
                description: "Find records and their ids by name, number, text or amount.",
            },
            search::run,
        ),
        Tool::read(
            Meta,
            About {
                name: "sevdesk_reference_lookup",
                title: "Reference lists",
                description: "Look up tax rules (Steuerregeln), booking accounts, units and other fixed lists.",
            },
            reference_lookup::run,
        ),
        Tool::read(
            Meta,
            About {
                name: "sevdesk_activity",
                title: "What was done",
                description: "What this connector changed or was refused, and who approved it, newest first.",
            },
            activity::run,
        ),
        Tool::new::<batch::Args>(
            Meta,
            About {
                name: BATCH,
                title: "Several changes, one approval",
                description: "Run up to 25 write calls (at most 10 e-mails) under one preview and one approval. No two \
                              steps may touch the same record, and none can use another's result.",
            },
            Action::Batch,
        ),
        Tool::new::<ResumeArgs>(
            Meta,
            About {
                name: RESUME,
                title: "Continue a request",
                description: "After `approval_pending` or `running`: get the user's decision and the outcome. \
                              Approving itself carries a request out, and nothing runs twice.",
            },
            Action::Resume,
        ),
    ]
}

#[derive(JsonSchema, serde::Deserialize)]
pub struct ResumeArgs {
    pub reference: String,
}
