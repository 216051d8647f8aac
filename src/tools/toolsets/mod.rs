//! The tools themselves, in one folder for each subject. A folder's `mod.rs` declares its tools, and most of them
//! are implemented in a file that is named after the tool. `documents` holds what the kinds of document share.

mod advanced;
mod banking;
mod contacts;
mod credit_notes;
mod document_files;
mod documents;
mod invoices;
pub mod meta;
mod month;
mod orders;
mod parts;
pub mod receipts;
mod reports;
mod tags;
mod vouchers;

use super::framework::tool::Tool;

pub fn all_tools() -> Vec<Tool> {
    let subjects = [
        meta::tools,
        contacts::tools,
        invoices::tools,
        credit_notes::tools,
        orders::tools,
        vouchers::tools,
        receipts::tools,
        banking::tools,
        month::tools,
        parts::tools,
        reports::tools,
        document_files::tools,
        tags::tools,
        advanced::tools,
    ];
    subjects.iter().flat_map(|tools| tools()).collect()
}
