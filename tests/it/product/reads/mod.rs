//! The read tools.

mod arguments;
mod failures;
mod filters;
mod long_lists;
mod malformed_rows;
mod misleading_records;
mod no_side_effects;
mod paging;
mod periods;
mod reference_lists;
mod search;
mod vat_basis;
