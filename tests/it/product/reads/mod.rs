//! The read tools.

mod arguments;
mod awkward_records;
mod filters;
mod harmless;
mod paging;
mod periods;
mod reference_lists;
mod search;
mod spoiled_rows;
