//! Says how a write came to be approved, in the words of the audit log.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Approval {
    /// The user approved in the client's own dialog.
    Elicit,
    /// The user approved on the approval page.
    Browser,
    /// The settings have switched asking off.
    ConfirmationOff,
    /// The tier of the write needs no approval.
    NotRequired,
}
