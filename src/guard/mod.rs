//! The guard is the only path that a write can take: check, prepare, ask, prepare again, execute, read back.
//!
//! `pipeline` takes a call as far as its ticket, `attend` waits for the approval, and `run` carries it out. A single
//! call is a batch of one.

mod accepted_findings;
mod active_call;
mod approval;
mod ask;
mod attend;
pub mod audit;
pub mod capability;
mod cause;
mod change;
mod check;
mod earlier_request;
mod journal;
mod objection;
mod pipeline;
mod plan;
mod preview;
mod removed;
mod repeats;
mod replies;
mod report;
pub mod restrictions;
mod run;
mod second_user;
mod submission;
mod switched_off;
mod ticket;
mod tickets;
mod unhashed;
mod view;

use std::sync::{Arc, Mutex};

use tokio_util::task::TaskTracker;

pub use ask::{ApprovalAnswer, Asker, AttachedAnswer, Caller, Deadline};
pub use cause::Cause;
pub use change::{AppliedChange, Change, Footprint, OtherTool, PreparedChange, RemainingWork, Removal};
pub use preview::{
    Difference, DocumentPreview, Fact, Facts, PositionPreview, Preview, Question, ReceiptContent, ReceiptLoader,
    ReceiptPreview, SharedPart, Warning, WarningAboutOther,
};
pub use report::{StepReport, StepStatus, ToolReply};
pub use submission::{Submission, WriteCall};
pub use switched_off::{tier_off_error, toolset_off_error};
pub use ticket::{Stage, Ticket};
pub use unhashed::Unhashed;
pub use view::GuardView;

use crate::keychain::SecondToken;
use crate::settings::Settings;
use crate::sevdesk::Client;
use accepted_findings::AcceptedFindings;
use audit::AuditLog;
use journal::{RecentWrites, StoredRequests};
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
    accepted_findings: AcceptedFindings,
    recent_writes: RecentWrites,
    stored_requests: StoredRequests,
    tickets: Tickets,
    /// Has one task for each ticket that has not ended.
    tasks: TaskTracker,
}

impl Guard {
    /// `write_tools` are the names that a restrictions file may use.
    pub fn new(settings: Settings, client: Client, write_tools: Vec<&'static str>) -> Arc<Self> {
        // The practice company ends with the process, so its journal must not outlive the process either.
        let journal =
            if settings.practice { None } else { settings.data_dir.as_ref().map(|data| data.join("journal")) };
        Arc::new(Self {
            restrictions: RestrictionFiles::new(&settings, write_tools),
            audit: Arc::new(AuditLog::new(settings.audit_log.clone(), settings.grant.clone())),
            removed: RemovedRecords::new(settings.keep_deleted_dir.clone()),
            accepted_findings: AcceptedFindings::new(journal.clone()),
            stored_requests: StoredRequests::new(
                journal.clone(),
                settings.grant.as_ref().map(|grant| grant.id.clone()),
            ),
            recent_writes: if settings.practice { RecentWrites::in_memory() } else { RecentWrites::in_folder(journal) },
            second_token: settings.commit_token_label.clone().map(SecondToken),
            settings: Arc::new(settings),
            client: Arc::new(client),
            rejected_second_token: Mutex::default(),
            tickets: Tickets::default(),
            tasks: TaskTracker::new(),
        })
    }

    fn is_shutting_down(&self) -> bool {
        self.tasks.is_closed()
    }

    /// Withdraws every open question, and ends every run after its current step. Call it when the client has gone.
    pub fn close(&self) {
        self.tickets.close();
    }

    /// Closes, lets no other request start, and waits until every write that was sent has finished and is logged.
    pub async fn shut_down(&self) {
        self.close();
        self.tasks.close();
        self.tasks.wait().await;
    }
}
