//! Receipts: the files in the user's folders, and what becomes of them.

mod accounts;
mod approved_receipts;
mod awkward_files;
mod chart;
mod files;
mod import;
mod journey;
mod vouchers;
