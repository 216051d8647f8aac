//! Asks for approval in the client's own dialog, in both generations of the protocol.

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use rmcp::model::{
    CallToolRequestParams, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationSchema,
    InputRequest, InputRequiredResult, RequestStateCodec,
};
use rmcp::{Peer, RoleServer, ServiceError};
use serde::Deserialize;
use tokio::time::Instant;

use crate::books::text;
use crate::digest::random_bytes;
use crate::error::{Error, Result};
use crate::guard::{ApprovalAnswer, Asker, AttachedAnswer, Deadline, Ticket};
use crate::language::Language;
use crate::settings::definitions::CONFIRM;
use crate::sync::lock;

const APPROVE_FIELD: &str = "approve";
const QUESTION_KEY: &str = "approval";

fn form(ticket: &Ticket, language: Language) -> ElicitRequestParams {
    let title = language.pick("Approve this action", "Diese Aktion freigeben");
    let requested_schema = ElicitationSchema::builder()
        .required_bool_with(APPROVE_FIELD, |switch| switch.title(title).with_default(false))
        .build_unchecked();
    ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: ticket.preview.as_text(language),
        requested_schema,
    }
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
    pub language: Language,
}

#[async_trait]
impl Asker for DialogAsker {
    async fn ask(&self, ticket: &Arc<Ticket>, deadline: &Deadline) -> Result<ApprovalAnswer> {
        if !ticket.claim_dialog() {
            deadline.paused_for(ticket.wait_for_decision(Instant::now() + ticket.time_left())).await;
            return Ok(ApprovalAnswer::Unanswered);
        }
        let expire_on_cancel = ExpireOnDrop(ticket);
        let result = deadline
            .paused_for(
                self.peer.create_elicitation_with_timeout(form(ticket, self.language), Some(ticket.time_left())),
            )
            .await;
        std::mem::forget(expire_on_cancel);
        match result {
            Ok(result) => Ok(answer(&result)),
            Err(ServiceError::McpError(refusal)) => Err(Error::forbidden(format!(
                "The client failed to show the approval dialog, so nobody was asked. The user can approve on a page \
                 instead: by {CONFIRM}=browser, or in the extension by switching off asking in the chat."
            ))
            .with_detail(text::one_line(&refusal.message, 200))),
            Err(_) => Ok(ApprovalAnswer::Unanswered),
        }
    }
}

/// Expires the ticket if the call is cancelled, because nothing would then receive the dialog's answer.
struct ExpireOnDrop<'a>(&'a Ticket);

impl Drop for ExpireOnDrop<'_> {
    fn drop(&mut self) {
        self.0.expire();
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
    language: Language,
    question: Mutex<Option<InputRequiredResult>>,
}

impl RepeatedCallAsker {
    pub fn new(seal: Arc<StateSeal>, language: Language) -> Self {
        Self { seal, language, question: Mutex::default() }
    }

    pub fn take_question(&self) -> Option<InputRequiredResult> {
        lock(&self.question).take()
    }
}

#[async_trait]
impl Asker for RepeatedCallAsker {
    async fn ask(&self, ticket: &Arc<Ticket>, _: &Deadline) -> Result<ApprovalAnswer> {
        let requests =
            [(QUESTION_KEY.to_owned(), InputRequest::Elicitation(ElicitRequest::new(form(ticket, self.language))))];
        *lock(&self.question) = Some(InputRequiredResult::new(
            Some(requests.into()),
            Some(self.seal.0.seal(ticket.question_id.as_bytes())),
        ));
        Ok(ApprovalAnswer::Pending("The client's dialog asks for the user's approval.".into()))
    }
}
