//! Asks for approval in the client's own dialog, in both generations of the protocol.

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use rmcp::model::{
    CallToolRequestParams, ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction,
    ElicitationSchema, InputRequest, InputRequiredResult, RequestStateCodec, ServerRequest,
};
use rmcp::service::RequestHandle;
use rmcp::{Peer, RoleServer, ServiceError};
use serde::Deserialize;
use tokio::time::Instant;

use super::dialog_text;
use crate::books::text;
use crate::digest::random_bytes;
use crate::error::{Error, Result};
use crate::guard::{ApprovalAnswer, Asker, AttachedAnswer, Cause, Deadline, Ticket};
use crate::settings::definitions::CONFIRM;
use crate::sync::lock;

const APPROVE_FIELD: &str = "approve";
const QUESTION_KEY: &str = "approval";

fn form(ticket: &Ticket) -> ElicitRequestParams {
    let title = ticket.question.language.pick("Approve this action", "Diese Aktion freigeben");
    let message = dialog_text::of(&ticket.question);
    // Some clients show only three lines of the message, but all of a field's description.
    let requested_schema = ElicitationSchema::builder()
        .required_bool_with(APPROVE_FIELD, |switch| {
            switch.title(title).description(message.clone()).with_default(false)
        })
        .build_unchecked();
    ElicitRequestParams::FormElicitationParams { meta: None, message, requested_schema }
}

/// Only an accepted form with its switch on counts as an approval.
fn answer(result: &ElicitResult) -> ApprovalAnswer {
    match result.action {
        ElicitationAction::Accept if result.content.as_ref().is_some_and(|content| content[APPROVE_FIELD] == true) => {
            ApprovalAnswer::Approved
        }
        ElicitationAction::Accept | ElicitationAction::Decline => ApprovalAnswer::Refused,
        _ => ApprovalAnswer::Unanswered,
    }
}

/// Asks during the call, which is how protocol versions with a handshake do it.
pub struct DialogAsker {
    pub peer: Peer<RoleServer>,
}

impl DialogAsker {
    /// Shows the dialog until it is answered, or until its question has ended in another way.
    async fn show(&self, ticket: &Ticket) -> Result<ClientResult, ServiceError> {
        let request = ServerRequest::ElicitRequest(ElicitRequest::new(form(ticket)));
        let mut dialog = OpenDialog { ticket, request: None, is_answered: false };
        let request = dialog.request.insert(self.peer.send_request_with_option(request, Default::default()).await?);
        let result = tokio::select! {
            result = &mut request.rx => result.unwrap_or(Err(ServiceError::TransportClosed)),
            () = ticket.wait_for_decision(Instant::now() + ticket.time_left()) => {
                return Err(ServiceError::Cancelled { reason: None });
            }
        };
        dialog.is_answered = true;
        result
    }
}

#[async_trait]
impl Asker for DialogAsker {
    async fn ask(&self, ticket: &Arc<Ticket>, deadline: &Deadline) -> Result<ApprovalAnswer> {
        if !ticket.claim_dialog() {
            deadline.paused_for(ticket.wait_for_decision(Instant::now() + ticket.time_left())).await;
            return Ok(ApprovalAnswer::Unanswered);
        }
        match deadline.paused_for(self.show(ticket)).await {
            Ok(ClientResult::ElicitResult(result)) => Ok(answer(&result)),
            Err(ServiceError::McpError(refusal)) => Err(Error::forbidden(format!(
                "The client failed to show the approval dialog, so nobody was asked. The user can approve on a page \
                 instead: by {CONFIRM}=browser, or in the extension by switching off asking in the chat."
            ))
            .with_detail(text::one_line(&refusal.message, 200))),
            _ => Ok(ApprovalAnswer::Unanswered),
        }
    }
}

/// Withdraws an unanswered dialog and its question when it is dropped, because nothing would receive the answer.
struct OpenDialog<'a> {
    ticket: &'a Ticket,
    request: Option<RequestHandle<RoleServer>>,
    is_answered: bool,
}

impl Drop for OpenDialog<'_> {
    fn drop(&mut self) {
        if self.is_answered {
            return;
        }
        if self.ticket.stage().is_asked() {
            self.ticket.interrupt(Cause::Cancelled);
        }
        if let Some(request) = self.request.take() {
            tokio::spawn(request.cancel(Some("The question is no longer open.".to_owned())));
        }
    }
}

/// Signs the state that a client sends back with its answer. The key lasts only as long as the process. The state
/// names a ticket, which binds the answer to one request and one use.
pub struct StateSeal(RequestStateCodec);

impl StateSeal {
    pub fn new() -> Self {
        Self(RequestStateCodec::try_new(random_bytes::<32>()).expect("the key is long enough"))
    }

    pub fn answer_in(&self, request: &CallToolRequestParams) -> Option<AttachedAnswer> {
        if request.request_state.is_none()
            && request.input_responses.as_ref().is_none_or(|responses| responses.is_empty())
        {
            return None;
        }
        let question_id =
            request.request_state.as_ref().and_then(|sealed| String::from_utf8(self.0.open(sealed).ok()?).ok());
        let result = request
            .input_responses
            .as_ref()
            .and_then(|responses| ElicitResult::deserialize(responses.get(QUESTION_KEY)?).ok());
        Some(AttachedAnswer { question_id, answer: result.as_ref().map_or(ApprovalAnswer::Unanswered, answer) })
    }
}

/// Asks in protocol versions without a handshake: the call ends with the question, and the client
/// repeats the call with the answer.
pub struct RepeatedCallAsker {
    seal: Arc<StateSeal>,
    question: Mutex<Option<InputRequiredResult>>,
}

impl RepeatedCallAsker {
    pub fn new(seal: Arc<StateSeal>) -> Self {
        Self { seal, question: Mutex::default() }
    }

    pub fn take_question(&self) -> Option<InputRequiredResult> {
        lock(&self.question).take()
    }
}

#[async_trait]
impl Asker for RepeatedCallAsker {
    async fn ask(&self, ticket: &Arc<Ticket>, _: &Deadline) -> Result<ApprovalAnswer> {
        let requests = [(QUESTION_KEY.to_owned(), InputRequest::Elicitation(ElicitRequest::new(form(ticket))))];
        *lock(&self.question) = Some(InputRequiredResult::new(
            Some(requests.into()),
            Some(self.seal.0.seal(ticket.question_id.as_bytes())),
        ));
        Ok(ApprovalAnswer::Pending("The client's dialog asks for the user's approval.".into()))
    }
}
