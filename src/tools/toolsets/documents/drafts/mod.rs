//! Creating and changing the drafts of invoices, credit notes and orders. Both apply the same arguments, either to a
//! blank document or to the one that sevDesk holds.

mod checks;
mod compare;
pub mod create;
mod e_invoice;
mod fields;
mod positions;
mod preview;
mod recipient;
pub mod update;
