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

use std::sync::LazyLock;

pub use meta::{BATCH, RESUME, Verdict, build_description, diagnose};
pub use prompts::{PROMPTS, Prompt};
pub use tool::Tool;
pub use toolbox::{Desktop, Output, Toolbox};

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
