//! The helpers that more than one feature folder, or a benchmark, uses.
//!
//! A test starts a practice company with `Sevdesk`, describes the executable's settings with `Setup`, and calls tools
//! on the `Server` that this starts. `ApprovingUser` does all three for tests that go through many writes.
//! A helper that only one folder needs stays in that folder, and no feature folder imports from another.

pub mod approving_user;
pub mod arguments;
pub mod bank_statement;
mod both_companies;
pub mod catalogue;
mod customers;
pub mod dates;
pub mod einvoices;
#[path = "../../../src/generated_files.rs"]
pub mod generated_files;
#[cfg(unix)]
pub mod hosted;
pub mod images;
pub mod json;
mod page;
pub mod pdf;
pub mod records;
mod reply;
pub mod rows;
pub mod runtime;
pub mod sample_reads;
pub mod sample_records;
pub mod sample_writes;
#[cfg(target_os = "linux")]
mod secret_service;
mod server;
mod setup;
mod sevdesk;
mod wait;

pub use page::Page;
pub use reply::Reply;
#[cfg(target_os = "linux")]
pub use secret_service::SecretService;
pub use server::{Client, Server};
pub use setup::Setup;
pub use sevdesk::{Fault, RecordedRequest, Sevdesk, TOKEN};
pub use wait::eventually;
