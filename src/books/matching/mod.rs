//! Matches bank transactions to open documents.
//!
//! There are three passes, each with weaker evidence than the one before: the document's number, its party, and its
//! amount. A document that is matched in one pass is not available to the next.

mod amounts;
mod fee_vouchers;
mod index;
mod inputs;
mod matcher;
mod numbers;
mod outcome;
mod reconcile;
mod undocumented;

pub use fee_vouchers::{add_fee_vouchers, possible_fee_vouchers};
pub use inputs::{Candidate, UnassignedTransaction};
pub use outcome::{Confidence, MatchOutcome, MatchReason, ProposedAllocation};
pub use reconcile::reconcile;
pub use undocumented::{OwnCompany, TransactionCategory};
