//! The sevDesk client. sevDesk's oddities stop here: what leaves this module is `books` types.

mod client;
mod complete_documents;
pub mod endpoints;
mod export;
mod listing;
mod read_banking;
mod read_changes;
mod read_contacts;
mod read_documents;
mod read_einvoice;
mod read_files;
mod read_ledger;
mod read_raw;
mod read_reference;
mod reply;
mod request;
mod token;
mod transport;
mod wire;
mod write_banking;
mod write_documents;
mod write_drafts;
mod write_master_data;
mod write_vouchers;

pub use client::{Client, Reader, WriteCapability, Writer};
pub use export::{DatevExport, DatevFormat};
pub use listing::Listing;
pub use read_documents::DocumentQuery;
pub use read_raw::RawReply;
pub use read_reference::{NamedList, NamedRow};
pub use token::{FixedToken, Token, TokenSupply};
pub use transport::{Connection, Transport};
pub use wire::Stamped;
pub use write_documents::{Booking, Email, Settlement};
pub use write_drafts::Derivation;
