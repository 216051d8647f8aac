//! The catalogue. Each tool is declared once, and everything else is derived from that.

mod advanced;
mod answer;
mod arguments;
mod banking;
mod contacts;
mod documents;
mod field_list;
mod files;
mod meta;
mod output;
mod paging;
mod parts;
mod prompts;
mod receipts;
mod reports;
mod schema;
mod tool;
mod toolbox;
mod values;
mod vouchers;

use std::sync::{Arc, LazyLock};

pub use meta::{BATCH, RESUME, Verdict, build_description, diagnose, test_books};
pub use prompts::{PROMPTS, Prompt};
pub use tool::Tool;
pub use toolbox::{Desktop, Output, Toolbox};

use crate::guard::Guard;
use crate::keychain::SecondToken;
use crate::settings::Settings;
use crate::sevdesk::{Client, TokenSupply, Transport};

pub const PREFIX: &str = "sevdesk_";

pub fn catalogue() -> &'static [Tool] {
    static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
        let mut tools: Vec<Tool> = [
            meta::tools,
            contacts::tools,
            documents::tools,
            vouchers::tools,
            receipts::tools,
            banking::tools,
            parts::tools,
            reports::tools,
            files::tools,
            advanced::tools,
        ]
        .iter()
        .flat_map(|tools| tools())
        .collect();
        tools.sort_by_key(|tool| tool.toolset);
        tools
    });
    &TOOLS
}

/// The names that a restrictions file may use.
pub fn restrictable_names() -> Vec<&'static str> {
    catalogue().iter().filter(|tool| !tool.is_read() && tool.name != RESUME).map(|tool| tool.name).collect()
}

/// A guard for this catalogue. It is the only holder of its client's right to write.
pub fn guard(transport: Arc<Transport>, supply: Box<dyn TokenSupply>, settings: Settings) -> Arc<Guard> {
    let (client, capability) = Client::new(transport, supply);
    let second_token = settings.commit_token_label.clone().map(|label| Box::new(SecondToken(label)) as _);
    Guard::new(Arc::new(settings), Arc::new(client), capability, second_token, restrictable_names())
}
