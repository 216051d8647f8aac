//! The sevDesk client. It converts sevDesk's JSON to the types of `books`, so that no other module
//! has to know sevDesk's quirks.

mod client;
pub mod endpoints;
mod listing;
mod read;
mod reply;
mod request;
mod self_test;
mod token;
mod transport;
mod wire;
mod write;

pub use client::{Client, Reader, Writer};
pub use listing::Listing;
pub use read::documents::DocumentQuery;
pub use read::positions::{KnownPositions, ListedPositions};
pub use read::raw::RawReply;
pub use read::reference::NamedList;
pub use reply::unless_refused;
pub use token::{FixedToken, Token, TokenSupply};
pub use transport::{Connection, Transport};
pub use wire::Timestamped;
pub use write::derive::Derivation;
pub use write::documents::{Email, PaymentBooking};
pub use write::export::{DatevExport, DatevFormat, is_job_id};
