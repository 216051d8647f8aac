//! The sevDesk client. It converts sevDesk's JSON to the types of `books`, so that no other module
//! has to know sevDesk's quirks.

mod client;
pub mod endpoints;
mod listing;
mod own_writes;
mod read;
mod reply;
mod request;
mod self_test;
mod token;
mod transport;
mod wire;
mod write;

pub use client::{Client, Reader, ReplyCache, Writer};
pub use listing::{List, ListedRow, ListedRows, Listing};
pub use own_writes::WriteCount;
pub use read::contacts::ContactFilter;
pub use read::documents::{DocumentQuery, note_unknown_codes};
pub use read::labels::tags_record;
pub use read::lists::{OfContact, codes_of_transactions, unassigned_code};
pub use read::number_lookup::LOOKUP_ROWS;
pub use read::raw::RawReply;
pub use read::reference::NamedList;
pub use read::shares::{KnownAccounts, PositionList};
pub use reply::unless_failed;
pub use token::{FixedToken, Token, TokenSupply};
pub use transport::{Connection, Transport};
pub use wire::{ListedDocument, Timestamped, codes_of_documents};
pub use write::derive::Derivation;
pub use write::documents::{Email, PaymentBooking};
pub use write::export::{DatevExport, DatevFormat, is_job_id};
pub use write::reminder::ReminderMail;
pub use write::vouchers::UploadedFile;
