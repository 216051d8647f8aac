//! The audit log: what was asked, who approved it, and what became of it.

mod backward_history;
mod call_log;
mod chain;
mod event;
mod grant_end;
mod history;
mod lines;
mod log;
mod newest;

pub(super) use call_log::{CallLog, LoggedCall};
pub use chain::verify;
pub(super) use event::AuditEvent;
pub use event::{FileEvent, Transfer};
pub use grant_end::GrantEnd;
pub use history::{History, HistoryEntry};
pub use log::AuditLog;
pub use newest::{NewestEntries, Selection};
