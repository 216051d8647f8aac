//! The methods of `Writer`, in one file for each subject.

mod banking;
pub mod documents;
pub mod drafts;
pub mod export;
mod master_data;
mod vouchers;
