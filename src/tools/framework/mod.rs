//! What every tool is built from. Nothing here knows a particular toolset.

pub mod answer;
pub mod arguments;
mod choices;
pub mod context;
pub mod field_list;
pub mod output;
pub mod paging;
pub mod query;
mod receipt_names;
pub mod remedies;
mod schema;
pub mod services;
pub mod tool;
pub mod values;
