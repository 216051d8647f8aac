//! The safety model, judged by the requests that reach sevDesk.

mod approval_page;
mod approvals;
mod audit;
mod batch;
mod batch_results;
mod changed_previews;
mod elicitation;
mod every_write;
mod interruptions;
#[cfg(target_os = "linux")]
mod keychain;
mod late_outcomes;
#[cfg(target_os = "linux")]
mod machine_restrictions;
#[cfg(target_os = "linux")]
mod opening;
mod outcomes;
mod repeats;
mod restrictions;
mod sequences;
#[cfg(target_os = "linux")]
mod stored_data;
mod warnings;
