//! Documents and transactions in less than half their usual memory, so that years of them can be kept.

mod document;
mod texts;
mod transaction;

pub use document::CompactDocument;
pub use transaction::CompactTransaction;
