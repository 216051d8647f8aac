//! The list of all tools, whether or not the settings offer them.

use std::sync::LazyLock;

use super::framework::tool::Tool;
use super::toolsets::{self, meta::RESUME};
use crate::books::text;
use crate::error::{Error, Result};

pub const PREFIX: &str = "sevdesk_";

pub fn catalogue() -> &'static [Tool] {
    static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
        let mut tools = toolsets::all_tools();
        tools.sort_by_key(|tool| tool.toolset);
        tools
    });
    &TOOLS
}

pub(super) fn find_tool(name: &str) -> Result<&'static Tool> {
    let tool = catalogue().iter().find(|tool| tool.name == name);
    tool.ok_or_else(|| {
        Error::not_found(format!("There is no tool named {:?}. Use one from the tool list.", text::one_line(name, 64)))
    })
}

/// The names that a restrictions file may use.
pub fn restrictable_names() -> Vec<&'static str> {
    catalogue().iter().filter(|tool| !tool.is_read() && tool.name != RESUME).map(|tool| tool.name).collect()
}
