//! Asking in the client's own dialog, in both generations of the protocol.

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

const SWITCH: &str = "approve";
const QUESTION: &str = "approval";

fn form(ticket: &Ticket, language: Language) -> ElicitRequestParams {
    let title = language.pick("Approve this action", "Diese Aktion freigeben");
    let requested_schema = ElicitationSchema::builder()
        .required_bool_with(SWITCH, |switch| switch.title(title).with_default(false))
        .build_unchecked();
    ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: ticket.preview.as_text(language),
        requested_schema,
    }
}

/// Only an accepted form with its switch on is a yes.
fn answer(result: &ElicitResult) -> ApprovalAnswer {
    match result.action {
        ElicitationAction::Accept if result.content.as_ref().is_some_and(|content| content[SWITCH] == true) => {
            ApprovalAnswer::Approved
        }
        ElicitationAction::Accept | ElicitationAction::Decline => ApprovalAnswer::Refused,
        _ => ApprovalAnswer::Unanswered,
    }
}

/// With a handshake, the server asks during the call.
pub struct Dialog {
    pub peer: Peer<RoleServer>,
    pub language: Language,
}

#[async_trait]
impl Asker for Dialog {
    async fn ask(&self, ticket: &Arc<Ticket>, deadline: &Deadline) -> Result<ApprovalAnswer> {
        if !ticket.claim_dialog() {
            deadline.paused_for(ticket.wait_for_decision(Instant::now() + ticket.time_left())).await;
            return Ok(ApprovalAnswer::Unanswered);
        }
        let abandoned = LapseOnDrop(ticket);
        let result = deadline
            .paused_for(
                self.peer.create_elicitation_with_timeout(form(ticket, self.language), Some(ticket.time_left())),
            )
            .await;
        std::mem::forget(abandoned);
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

/// When the call is cancelled, nobody is left to hear the dialog's answer.
struct LapseOnDrop<'a>(&'a Ticket);

impl Drop for LapseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.lapse();
    }
}

/// Seals the state that a client hands back with its answer. The key ends with the process, and
/// the ticket inside is what binds the answer to one request and one use.
pub struct Seal(RequestStateCodec);

impl Seal {
    pub fn new() -> Self {
        Self(RequestStateCodec::try_new(random_bytes::<32>()).expect("the key is long enough"))
    }

    pub fn answer_in(&self, request: &CallToolRequestParams) -> Option<AttachedAnswer> {
        if request.request_state.is_none()
            && request.input_responses.as_ref().is_none_or(|responses| responses.is_empty())
        {
            return None;
        }
        let round_id =
            request.request_state.as_ref().and_then(|sealed| String::from_utf8(self.0.open(sealed).ok()?).ok());
        let result = request
            .input_responses
            .as_ref()
            .and_then(|responses| ElicitResult::deserialize(responses.get(QUESTION)?).ok());
        Some(AttachedAnswer { round_id, answer: result.as_ref().map_or(ApprovalAnswer::Unanswered, answer) })
    }
}

/// Without a handshake, the call ends with the question and the client repeats it with the answer.
pub struct Round {
    seal: Arc<Seal>,
    language: Language,
    question: Mutex<Option<InputRequiredResult>>,
}

impl Round {
    pub fn new(seal: Arc<Seal>, language: Language) -> Self {
        Self { seal, language, question: Mutex::default() }
    }

    pub fn question(&self) -> Option<InputRequiredResult> {
        lock(&self.question).take()
    }
}

#[async_trait]
impl Asker for Round {
    async fn ask(&self, ticket: &Arc<Ticket>, _: &Deadline) -> Result<ApprovalAnswer> {
        let requests =
            [(QUESTION.to_owned(), InputRequest::Elicitation(ElicitRequest::new(form(ticket, self.language))))];
        *lock(&self.question) =
            Some(InputRequiredResult::new(Some(requests.into()), Some(self.seal.0.seal(ticket.round_id.as_bytes()))));
        Ok(ApprovalAnswer::Pending("The client's dialog asks for the user's approval.".into()))
    }
}
