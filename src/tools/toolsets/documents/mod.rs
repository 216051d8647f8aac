//! What invoices, credit notes, orders and vouchers share. This is no toolset of its own.
//!
//! A tool that several kinds have, such as `…_enshrine`, is written once here and takes the kind as a value. The
//! toolsets `invoices`, `credit_notes`, `orders` and `vouchers` declare it for their kind.

pub mod advice;
pub mod book_payment;
pub mod company;
pub mod credit_limit;
pub mod customer;
pub mod dates;
pub mod delete_draft;
pub mod derived_draft;
pub mod drafts;
mod e_invoice_duty;
pub mod einvoice_requirements;
pub mod email_addresses;
pub mod enshrine;
pub mod finalize;
pub mod footprint;
pub mod get;
pub mod labels;
pub mod list;
pub mod lookalikes;
pub mod naming;
pub mod other_tools;
pub mod previews;
pub mod read_back;
pub mod receipt;
pub mod refusals;
pub mod related;
pub mod reminding;
pub mod reset;
pub mod schedule;
pub mod send_email;
pub mod view;
pub mod voucher_checks;
pub mod warnings;
