//! The tools themselves, in one folder for each subject.

mod advanced;
mod banking;
mod contacts;
mod documents;
mod files;
pub mod meta;
mod parts;
mod receipts;
mod reports;
mod vouchers;

use super::framework::tool::Tool;

pub fn all_tools() -> Vec<Tool> {
    let subjects = [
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
    ];
    subjects.iter().flat_map(|tools| tools()).collect()
}
