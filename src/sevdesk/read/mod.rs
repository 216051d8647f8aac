//! The methods of `Reader`, in one file for each subject.

mod banking;
mod changes;
mod complete_documents;
pub mod contacts;
pub mod documents;
mod einvoice;
mod files;
mod first_pages;
pub mod labels;
pub mod lists;
pub mod number_lookup;
pub mod raw;
mod record_state;
pub mod reference;
mod report_lists;
mod sales;
pub mod shares;
mod similar_vouchers;
