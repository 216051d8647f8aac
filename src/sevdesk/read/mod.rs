//! The methods of `Reader`, in one file for each subject.

mod banking;
mod changes;
mod complete_documents;
mod contacts;
pub mod documents;
mod einvoice;
mod files;
mod ledger;
pub mod positions;
pub mod raw;
mod record_state;
pub mod reference;
mod shares;
