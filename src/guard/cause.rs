//! Why the guard did not send a step, or withdrew a question. The page has its own words for each cause.

use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind};

/// The audit log and the journal hold these names, so they must not change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    LeftOut,
    /// The user pressed Stop.
    Stopped,
    /// The client cancelled the call.
    Cancelled,
    /// The client closed the connection, the grant was revoked, or the server was told to end.
    Closed,
    TokenChanged,
    /// The preview is no longer the approved one.
    Changed,
    /// sevDesk asked for a longer pause than we wait.
    Paused,
    Duplicate,
    Restricted,
}

impl Cause {
    /// Says it to the model.
    pub(super) fn sentence(self) -> &'static str {
        match self {
            Self::LeftOut => "The user left this step out. Do not send it again unless they ask for it.",
            Self::Stopped => "The user pressed Stop before this step. Do not send it again unless they ask for it.",
            Self::Cancelled => "The call was cancelled first.",
            Self::Closed => "The server was shut down first.",
            Self::TokenChanged => "The token was removed, replaced or rejected first.",
            Self::Changed => "The record changed after the preview. Send this step again to get a new one.",
            Self::Paused => "sevDesk asked for a long pause first. Send this step again later.",
            Self::Duplicate => "It was refused as a duplicate.",
            Self::Restricted => "A restriction forbids it.",
        }
    }

    pub(super) fn error(self) -> Error {
        let kind = match self {
            Self::TokenChanged => ErrorKind::Auth,
            Self::Paused => ErrorKind::Server,
            Self::Duplicate => ErrorKind::Validation,
            Self::Restricted => ErrorKind::Forbidden,
            _ => ErrorKind::Aborted,
        };
        Error::new(kind, self.sentence())
    }

    /// Whether it ends a request without anything being wrong with it, or the user being against it.
    pub(super) fn is_accident(self) -> bool {
        matches!(self, Self::Cancelled | Self::Closed | Self::TokenChanged)
    }
}
