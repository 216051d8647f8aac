//! What tools may learn from the guard.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::Guard;
use super::audit::History;
use super::restrictions::Rules;
use crate::books::{RecordRef, ReferenceId};
use crate::error::Result;

/// Shows the guard's records. It cannot submit or resume a write, decide an approval, or add to the audit log.
#[derive(Clone)]
pub struct GuardView(Arc<Guard>);

impl Guard {
    pub fn view(self: &Arc<Self>) -> GuardView {
        GuardView(Arc::clone(self))
    }
}

impl GuardView {
    /// `None` if no audit log is kept.
    pub fn audit_log_path(&self) -> Option<&Path> {
        self.0.audit.path()
    }

    /// Fails if the log cannot be written. Otherwise it returns the first line at which the chain breaks, if any.
    pub fn probe_audit_log(&self) -> io::Result<Option<usize>> {
        self.0.audit.check_health()
    }

    /// The logged events of one account, or of all.
    pub fn history(&self, account: Option<ReferenceId>) -> Result<History> {
        self.0.audit.history(account)
    }

    /// The copy of a record that was deleted in the last few minutes.
    pub fn removed_record(&self, record: &RecordRef) -> Option<Value> {
        self.0.removed.find(record)
    }

    /// Each restrictions file, with its rules or the reason why it cannot be used.
    pub fn restrictions(&self) -> Vec<(PathBuf, Result<Rules, String>)> {
        self.0.restrictions.read()
    }

    /// Returns the records that files were recently attached to, by the hashes of those files.
    pub fn recent_attachments(&self, account: ReferenceId) -> Result<HashMap<String, RecordRef>> {
        Ok(self.0.recent_writes.of_account(account)?.attachments().collect())
    }

    pub fn is_shutting_down(&self) -> bool {
        self.0.is_shutting_down()
    }
}
