//! sevDesk's HTTP API. A request passes through `handler` and `routes` to the module for its kind of record.

mod banking;
mod body;
mod disputed_replies;
mod document_actions;
mod document_lists;
mod drafts;
mod exports;
mod factories;
pub mod handler;
mod heads;
mod labels;
mod layout;
mod lists;
mod master_data;
mod paging;
mod query;
mod receipts;
mod records;
mod recurring;
pub mod reply;
pub mod request;
pub mod routes;
mod vouchers;
