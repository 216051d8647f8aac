//! The safety model, judged by the requests that reach sevDesk.

mod approval_page;
mod approvals;
mod audit;
mod batch;
mod elicitation;
mod every_write;
#[cfg(target_os = "linux")]
mod keychain;
mod outcomes;
mod repeats;
mod restrictions;
mod sample_calls;
mod sequences;
mod warnings;
