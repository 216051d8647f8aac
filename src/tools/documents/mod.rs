//! The toolsets `invoices`, `credit-notes`, `orders` and `vouchers`.
//!
//! Each verb is written once and takes the kind of document as a value.

mod book_payment;
mod catalogue;
mod create_draft;
mod delete_draft;
mod describe;
mod draft_arguments;
mod enshrine;
mod finalize;
mod read;
mod send_email;
mod view;
mod warnings;

pub(super) use catalogue::tools;
pub(super) use read::{has_amount, matches};
pub(super) use view::Summary;
