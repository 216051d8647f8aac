//! Ends a grant together with all that was opened through it, and logs why.

use anyhow::Result;

use super::grants::Grant;
use super::oauth::Authority;
use super::{Access, ServerState};
use crate::guard::audit::{AuditLog, GrantEnd};

impl ServerState {
    /// Links and requests are served only while this holds, so they end however their grant does.
    pub fn grant_exists(&self, grant: &str) -> bool {
        match &self.access {
            Access::Operator { .. } => true,
            Access::OAuth(authority) => authority.grant_exists(grant),
        }
    }

    pub fn end_grant(&self, authority: &Authority, grant: &Grant, reason: GrantEnd) -> Result<()> {
        if !authority.grants.revoke(&grant.id)? {
            return Ok(());
        }
        if let Ok(token) = authority.sevdesk_token(grant) {
            self.sessions.end_with_grant(&grant.id, &token, reason);
        }
        tracing::warn!(grant = grant.id, ?reason, "a grant has ended");
        // A log that cannot be written must not keep a grant alive.
        let _ = AuditLog::new(self.audit_log.clone(), Some(grant.label())).record_grant_end(reason);
        Ok(())
    }

    /// A client whose grant has ended asks its user to connect again, which is the remedy for a replaced token.
    pub fn end_grants_of_rejected_tokens(&self, authority: &Authority) -> Result<()> {
        for tenant in self.tenants.all().iter().filter(|tenant| tenant.token_was_rejected()) {
            if let Some(grant) = authority.grants.find(&tenant.grant.id)? {
                self.end_grant(authority, &grant, GrantEnd::TokenRejected)?;
            }
        }
        Ok(())
    }
}
