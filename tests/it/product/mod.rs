//! Reading, drafting, and the commands.

mod catalogue;
mod commands;
mod drafts;
mod entries;
mod failures;
mod finalizing;
mod listing;
pub mod raw;
mod reads;
mod receivables;
mod tool_reference;
