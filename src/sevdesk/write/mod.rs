//! The methods of `Writer`, in one file for each subject.

mod banking;
pub mod derive;
pub mod documents;
mod drafts;
pub mod export;
mod json;
mod language;
mod master_data;
pub mod reminder;
mod schedule;
mod tags;
pub mod vouchers;
