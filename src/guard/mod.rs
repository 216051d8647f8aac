//! The guard is the only path that a write can take: check, prepare, ask, prepare again, execute, read back.
//!
//! `pipeline` takes a call as far as its approval, and `run` carries it out. A single call is a
//! batch of one.

mod approval;
mod ask;
pub mod audit;
pub mod capability;
mod change;
mod check;
mod objection;
mod pipeline;
mod plan;
mod preview;
mod recent_writes;
mod removed;
mod report;
pub mod restrictions;
mod run;
mod submission;
mod switched_off;
mod ticket;
mod tickets;
mod view;

use std::sync::{Arc, Mutex};

use tokio_util::task::TaskTracker;

pub use ask::{ApprovalAnswer, Asker, AttachedAnswer, Caller, Deadline};
pub use change::{AppliedChange, Change, Footprint, OtherTool, PreparedChange, RemainingWork, Removal, Unhashed};
pub use preview::{Fact, Preview, ReceiptLoader};
pub use report::{StepReport, StepStatus, ToolReply};
pub use submission::{Submission, WriteCall};
pub use switched_off::{tier_off_error, toolset_off_error};
pub use ticket::{Stage, Ticket};
pub use view::GuardView;

use crate::keychain::SecondToken;
use crate::settings::{self, Settings};
use crate::sevdesk::Client;
use audit::AuditLog;
use recent_writes::RecentWrites;
use removed::RemovedRecords;
use restrictions::RestrictionFiles;
use tickets::Tickets;

pub struct Guard {
    pub settings: Arc<Settings>,
    pub client: Arc<Client>,
    second_token: Option<SecondToken>,
    /// The hash of a second token that sevDesk rejected, so that the token is not sent again.
    rejected_second_token: Mutex<Option<String>>,
    restrictions: RestrictionFiles,
    audit: Arc<AuditLog>,
    pub removed: RemovedRecords,
    recent_writes: RecentWrites,
    tickets: Tickets,
    runs: TaskTracker,
}

impl Guard {
    /// `write_tools` are the names that a restrictions file may use.
    pub fn new(settings: Settings, client: Client, write_tools: Vec<&'static str>) -> Arc<Self> {
        Arc::new(Self {
            restrictions: RestrictionFiles::new(
                settings::default_restrictions_file(),
                settings.restriction_files.clone(),
                write_tools,
            ),
            audit: Arc::new(AuditLog::new(settings.audit_log.clone(), settings.grant.clone())),
            removed: RemovedRecords::new(settings.keep_deleted_dir.clone()),
            // The practice company ends with the process, so its recent writes must not outlive the process either.
            recent_writes: if settings.practice {
                RecentWrites::in_memory()
            } else {
                RecentWrites::in_folder(settings.data_dir.clone())
            },
            second_token: settings.commit_token_label.clone().map(SecondToken),
            settings: Arc::new(settings),
            client: Arc::new(client),
            rejected_second_token: Mutex::default(),
            tickets: Tickets::default(),
            runs: TaskTracker::new(),
        })
    }

    fn is_shutting_down(&self) -> bool {
        self.runs.is_closed()
    }

    /// Waits until every write that was sent has finished and is logged, and lets no other start.
    pub async fn shut_down(&self) {
        self.runs.close();
        self.runs.wait().await;
    }
}
