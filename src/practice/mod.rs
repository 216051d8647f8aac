//! The practice company: a simulated sevDesk account with invented records.
//!
//! It is reached only over HTTP, shares no types with the client and is as awkward as the real
//! service, so that a mistake in the client shows up here first.
//!
//! `database` holds the records and the rules for changing them, and `seed` writes the history through those rules.
//! `api` answers requests, `wire` renders records as JSON, `print` renders files, and `reference` lists what all
//! accounts share. `guesses` holds what nobody knows about sevDesk, and `web_app` does what the API cannot do.

mod api;
mod company;
mod database;
mod error;
mod firm;
mod guesses;
mod id;
mod moment;
mod options;
mod print;
mod reference;
mod seed;
mod server;
mod supplier_bill;
#[cfg(test)]
mod tests;
mod vat_basis;
mod web_app;
mod wire;

pub use company::Company;
pub use database::assets::Asset;
pub use database::lifecycle::Attachment;
pub use database::vat_returns::{VatPeriod, VatReturn};
pub use options::Options;
pub use vat_basis::VatBasis;
pub use web_app::SentEmail;
