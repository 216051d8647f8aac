//! Reading, drafting, and the commands.

pub mod catalogue;
mod commands;
mod drafts;
pub mod entries;
mod failures;
mod finalizing;
mod listing;
pub mod raw;
mod reads;
mod receivables;
mod tool_reference;
