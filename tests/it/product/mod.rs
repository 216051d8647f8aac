//! Reading, drafting, and the commands.

mod catalogue;
mod commands;
mod drafts;
mod entries;
mod failures;
mod finalizing;
mod listing;
mod raw;
mod reads;
mod receivables;
mod tool_reference;
