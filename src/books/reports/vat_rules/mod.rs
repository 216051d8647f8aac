//! Decides on which day a document counts for VAT, and on which line of the return. The journal posts by these rules,
//! and `vat` sums its postings.

pub mod form;
mod placing;
pub(super) mod reissues;
mod timing;

pub(super) use placing::{needs_positions, place};
pub(super) use timing::portions;
