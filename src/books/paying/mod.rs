//! How a payment settles documents.

mod shortfall;

pub use shortfall::{MAX_WRITE_OFF_PERCENT, is_skonto};
