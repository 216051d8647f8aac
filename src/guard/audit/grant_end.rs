//! The line that says why a connection to a hosted server has ended.

use serde::Serialize;
use serde_json::{Value, json};

use super::log::AuditLog;
use crate::error::Result;

/// The audit log holds these names, so they must not change.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum GrantEnd {
    RevokedByClient,
    RefreshTokenReused,
    CodeReused,
    /// sevDesk no longer accepts the grant's token.
    TokenRejected,
}

impl AuditLog {
    pub fn record_grant_end(&self, reason: GrantEnd) -> Result<()> {
        let mut line = self.start_line(json!("grant_ended"), &Value::Null);
        line.insert("reason".to_owned(), json!(reason));
        self.append(line)
    }
}
