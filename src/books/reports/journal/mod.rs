//! The journal: documents, payments and bank transactions as balanced postings.
//!
//! One document counts on several days: for revenue and expenses on its own day, for the profit when it is paid, and
//! for VAT when the tax arises. Each of these is a `PostingEvent` with postings of its own, and all are made from the
//! same shares of the document.
//!
//! Positions can cost a request for each document. So a journal is made in two steps: `select` picks
//! what falls into the period and says whose positions it needs, and `Selection::post` posts it.

mod accounts;
mod adjustments;
mod bank_activity;
mod documents;
mod inputs;
mod posting;
mod selection;
mod transactions;

pub use bank_activity::BankActivity;
pub use documents::SalesDetail;
pub use inputs::JournalInputs;
pub use posting::{EuerAdjustment, Journal, PostedRecord, Posting, PostingEvent, PostingOrigin, PostingSubject};
pub use selection::JournalView;
