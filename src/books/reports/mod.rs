//! Reports as pure functions of the books. `docs/reports.md` gives their definitions.
//!
//! Documents and payments become the balanced postings of the `journal`. Revenue, profit, VAT and
//! the small-business check are sums over those postings.

mod booked_offsets;
pub mod bridge;
pub mod check;
pub mod comparison;
pub mod euer;
pub mod journal;
pub mod labels;
mod ledger;
mod parties;
mod payment_history;
mod payments;
mod portion;
pub mod profit;
pub mod profit_shares;
pub mod relevance;
mod remarks;
mod shares;
pub mod small_business;
pub mod summary;
mod tally;
pub mod turnover;
pub mod vat;
mod vat_rules;

pub use ledger::{DocumentKey, Flow, Ledger, LedgerEntry};
pub use parties::Parties;
pub use payments::PaymentLog;
pub use remarks::Remarks;
pub use shares::{DocumentShare, Product, SharesByDocument, merge_shares, shares_add_up_to};
pub use tally::{Tally, UnassignedMoney};
