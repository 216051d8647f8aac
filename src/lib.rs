//! Lets Claude work in a sevDesk account, behind a human's approval.
//!
//! This library is not a public interface: it exports only what `main.rs` and the tests need, and
//! may change in any release. `docs/architecture.md` is the map of its modules.

mod books;
mod bundle;
pub mod cli;
mod copy;
mod digest;
mod einvoice;
mod error;
mod files;
#[cfg(test)]
mod generated_files;
mod guard;
mod keychain;
mod language;
mod loopback;
mod mcp;
mod pages;
mod personal;
pub mod practice;
mod private_file;
mod remote;
mod settings;
mod sevdesk;
mod sync;
#[cfg(test)]
mod test_data;
mod tier;
mod tools;
mod views;
