//! Matches bank transactions to open documents.
//!
//! There are three passes, each with weaker evidence than the one before: the document's number, its party, and its
//! amount. A document that is matched in one pass is not available to the next. A debit that
//! was returned pays nothing, and takes part in none of them.

mod amounts;
mod fee_vouchers;
mod index;
mod inputs;
mod matcher;
mod numbers;
mod outcome;
mod payouts;
mod reconcile;
mod returns;
mod undocumented;

pub use fee_vouchers::{add_fee_vouchers, possible_fee_vouchers};
pub use inputs::{Candidate, UnassignedTransaction};
pub use outcome::{Confidence, MatchOutcome, MatchReason, ProposedAllocation};
pub use reconcile::reconcile;
pub use returns::{ReturnedDebit, is_worded_as_return, period_of_returns};
pub use undocumented::{OwnCompany, TransactionCategory, is_same_payment_service};
