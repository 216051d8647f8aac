//! The safety model, judged by the requests that reach sevDesk.

mod approvals;
mod audit;
mod batch;
mod elicitation;
mod every_write;
#[cfg(target_os = "linux")]
mod keychain;
mod outcomes;
mod page;
mod payments;
mod repeats;
mod restrictions;
pub mod samples;
mod sequences;
mod warnings;
