//! Creating and changing the drafts of invoices, credit notes and orders. Both apply the same arguments, either to a
//! blank document or to the one that sevDesk holds.

pub mod checks;
pub mod compare;
pub mod create;
pub mod e_invoice;
pub mod edits;
pub mod fields;
pub mod new_draft;
pub mod positions;
pub mod preview;
pub mod recipient;
mod taxation;
pub mod update;
