//! The toolsets `invoices`, `credit-notes`, `orders` and `vouchers`.
//!
//! Each verb is written once and takes the kind of document as a value.

pub(super) mod book_payment;
mod cancel;
mod catalogue;
mod days;
mod delete_draft;
mod derived;
pub(super) mod describe;
mod drafts;
mod enshrine;
mod finalize;
mod read;
mod related;
pub(super) mod reset;
mod send_email;
mod set_status;
mod view;
mod warnings;

pub(super) use catalogue::tools;
pub(super) use drafts::{binds_nobody, writable_company};
pub(super) use read::{DocumentIdArgs, has_amount, matches};
pub(super) use view::{DocumentDetail, DocumentSummary};
