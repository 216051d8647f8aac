//! The interface between the guard and the ways of asking a person for approval.

use std::borrow::Cow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use tokio::time::Instant;

use super::ticket::Ticket;
use crate::error::{Error, ErrorKind, Result};
use crate::settings::Permissions;
use crate::settings::definitions::CONFIRM;
use crate::sync::lock;

#[async_trait]
pub trait Asker: Send + Sync {
    /// Is called for every tool call that finds the ticket undecided. An error means that nobody could be asked.
    async fn ask(&self, ticket: &Arc<Ticket>, deadline: &Deadline) -> Result<ApprovalAnswer>;
}

pub(super) fn no_dialog_error() -> Error {
    Error::forbidden(format!(
        "This needs the user's approval, and this client cannot show the dialog (MCP elicitation), so nobody was \
         asked. The user can set {CONFIRM}=browser to approve on a page instead."
    ))
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ApprovalAnswer {
    Approved,
    Refused,
    Unanswered,
    /// The decision will arrive on the ticket. The text tells the model where the user finds it.
    Pending(Cow<'static, str>),
}

/// An answer that came with the call. In the newest protocol, a client delivers an answer by repeating the call.
pub struct AttachedAnswer {
    /// The question that it answers, or `None` if the state that the client sent back was not the one we sealed.
    pub question_id: Option<String>,
    pub answer: ApprovalAnswer,
}

/// Who is calling, and what they may be offered.
pub struct Caller {
    pub client: String,
    pub permissions: Permissions,
    pub asker: Option<Arc<dyn Asker>>,
    pub attached_answer: Option<AttachedAnswer>,
    pub deadline: Deadline,
}

/// The time by which a call must return its result. Some MCP clients give up after a minute.
pub struct Deadline(Mutex<Instant>);

impl Deadline {
    /// This is two seconds less than the promised 45, which leaves time to write the result.
    const CALL_TIMEOUT: Duration = Duration::from_secs(43);

    pub fn start() -> Self {
        Self(Mutex::new(Instant::now() + Self::CALL_TIMEOUT))
    }

    pub fn instant(&self) -> Instant {
        *lock(&self.0)
    }

    /// Waits for the dialog, and moves the deadline back by the time that it was open.
    pub async fn paused_for<T>(&self, dialog: impl Future<Output = T>) -> T {
        let opened = Instant::now();
        let answer = dialog.await;
        *lock(&self.0) += opened.elapsed();
        answer
    }

    pub async fn enforce<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::time::timeout_at(self.instant(), work).await.unwrap_or_else(|_| {
            Err(Error::new(
                ErrorKind::Timeout,
                "Reading from sevDesk took longer than the 45 seconds that a call has. Narrow the request, or try \
                 again later.",
            ))
        })
    }
}
