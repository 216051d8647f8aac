//! What tools may learn from the guard.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::Guard;
use super::accepted_findings::Acceptances;
use super::audit::{NewestEntries, Selection};
use super::change::{Footprint, OtherTool};
use super::restrictions::RestrictionFile;
use crate::books::{RecordRef, ReferenceId};
use crate::error::Result;
use crate::personal::PersonalKinds;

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
    pub async fn probe_audit_log(&self) -> io::Result<Option<usize>> {
        self.0.audit.check_health().await
    }

    pub async fn newest_entries(&self, selection: Selection) -> Result<NewestEntries> {
        self.0.audit.newest_entries(selection).await
    }

    /// The copy of a record that was deleted in the last few minutes.
    pub fn removed_record(&self, record: &RecordRef) -> Option<Value> {
        self.0.removed.find(record)
    }

    pub fn restrictions(&self) -> Vec<RestrictionFile> {
        self.0.restrictions.read()
    }

    /// What a result would have withheld just now.
    pub async fn withheld(&self) -> PersonalKinds {
        self.0.withheld(self.0.account_for_withholding().await)
    }

    /// Returns the records that files were recently attached to, by the hashes of those files.
    pub fn recent_attachments(&self, account: ReferenceId) -> Result<HashMap<String, RecordRef>> {
        Ok(self.0.recent_writes.of_account(account)?.attachments().collect())
    }

    pub fn accepted_findings(&self, account: ReferenceId) -> Result<Acceptances> {
        self.0.accepted_findings.of_account(account)
    }

    /// Returns a test that names the restriction which would refuse a change that does the work of these tools.
    pub fn restriction_test(
        &self,
        account: ReferenceId,
    ) -> impl Fn(&[OtherTool], &Footprint) -> Option<&'static str> + use<> {
        let restrictions = self.0.restrictions.load(account).map_err(|objection| objection.rule);
        move |tools, footprint| match &restrictions {
            Ok(restrictions) => {
                let by_tool = tools.iter().try_for_each(|tool| restrictions.check_tool(tool.name, tool.tier));
                by_tool.and_then(|()| restrictions.check_footprint(footprint)).err()?.rule
            }
            Err(rule) => *rule,
        }
    }

    pub fn is_shutting_down(&self) -> bool {
        self.0.is_shutting_down()
    }
}
