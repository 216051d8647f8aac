//! The one failure type that reaches the model. Every message says what to do next.

use serde::{Deserialize, Serialize};

use crate::personal::PersonalText;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// What sevDesk or a proxy said. It is text from outside, so it is kept apart from our own message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<PersonalText>,
    #[serde(skip_serializing_if = "Option::is_none", skip_deserializing)]
    pub outcome: Option<Outcome>,
    /// sevDesk's error code, which lets a caller replace the message with a more specific one.
    #[serde(skip)]
    pub code: Option<u64>,
    /// The HTTP status of the reply that this error comes from.
    #[serde(skip)]
    pub http_status: Option<u16>,
    /// What the model can do about it. `tools` appends it to the message, as a sentence that names the tool.
    #[serde(skip)]
    pub remedy: Option<Remedy>,
}

/// A next step that takes a tool. `sevdesk` returns one of these, because it knows no tool's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Remedy {
    FindBankAccountId,
    FindContactId,
    FindDocumentId,
    FindPartId,
    FindTransactionId,
    MakeEInvoice,
    CheckEInvoiceDraft,
    CompleteEInvoiceData,
    EnterVoucherWithoutFile,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    Validation,
    NotFound,
    Auth,
    Forbidden,
    Timeout,
    Network,
    Server,
    Aborted,
    Internal,
    OutputInvalid,
}

/// What became of a write that failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    NotApplied,
    /// sevDesk answered with HTTP 200 and an error in the body. The write counts as not applied only if reading the
    /// record back confirms that.
    #[serde(rename = "not_applied")]
    RefusedInsideSuccess,
    /// A write of several requests stopped after some had been applied, and the outcome of each is known.
    PartlyApplied,
    Unknown,
    /// The outcome of a later request of a write is unknown, and reading back could not reveal it.
    #[serde(rename = "unknown")]
    UnknownMidway,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), detail: None, outcome: None, code: None, http_status: None, remedy: None }
    }

    pub fn validation(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Validation, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::NotFound, message)
    }

    pub fn auth(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Auth, message)
    }

    pub fn forbidden(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Forbidden, message)
    }

    pub fn internal(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Internal, message)
    }

    /// Whether sevDesk could not answer, which says nothing about the request or the token.
    pub fn is_outage(&self) -> bool {
        matches!(self.kind, ErrorKind::Network | ErrorKind::Timeout | ErrorKind::Server)
    }

    pub fn with_detail(mut self, detail: impl Into<PersonalText>) -> Self {
        self.detail = Some(detail.into());
        self
    }

    pub fn with_remedy(mut self, remedy: Remedy) -> Self {
        self.remedy = Some(remedy);
        self
    }

    pub fn with_outcome(mut self, outcome: Outcome) -> Self {
        self.outcome = Some(outcome);
        self
    }
}

/// Turns a `NotFound` error into `None`, for look-ups in which a missing record is a normal result.
pub trait OrAbsent<T> {
    fn or_absent(self) -> Result<Option<T>>;
}

impl<T> OrAbsent<T> for Result<T> {
    fn or_absent(self) -> Result<Option<T>> {
        match self {
            Ok(found) => Ok(Some(found)),
            Err(error) if error.kind == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }
}
