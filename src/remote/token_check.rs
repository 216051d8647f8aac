//! Finds out whose sevDesk token a visitor has entered. The limits keep strangers from flooding sevDesk with wrong
//! tokens, and from locking known users out.

use std::collections::HashSet;
use std::sync::Mutex;

use axum::http::StatusCode;

use super::visitor::Visitor;
use super::{Access, ServerState};
use crate::books::{ReferenceId, text};
use crate::error::{Error, ErrorKind};
use crate::language::{Language, say};
use crate::pages::{RejectedTokens, not_a_token, not_accepted, rejected_too_often};
use crate::sevdesk::{Reader, Token};
use crate::sync::lock;

#[derive(Default)]
pub struct SeenTokens {
    /// The hashes of the tokens of allowed accounts. The limits on failed sign-ins do not apply to them.
    allowed: Mutex<HashSet<String>>,
    rejected: RejectedTokens,
}

/// A visitor whose token belongs to an allowed account.
#[derive(Clone)]
pub struct TokenOwner {
    pub account: ReferenceId,
    pub company: String,
}

/// Why a token was not accepted, in the user's language.
pub struct TokenRejection {
    pub status: StatusCode,
    pub problem: String,
}

impl SeenTokens {
    pub fn mark_allowed(&self, token: &Token) {
        lock(&self.allowed).insert(token.fingerprint());
    }

    fn mark_rejected(&self, token: &Token) {
        lock(&self.allowed).remove(&token.fingerprint());
        self.rejected.add(token);
    }
}

fn forbidden(problem: String) -> TokenRejection {
    TokenRejection { status: StatusCode::FORBIDDEN, problem }
}

impl ServerState {
    pub async fn check_token(&self, visitor: Visitor, pasted: &str) -> Result<(TokenOwner, Token), TokenRejection> {
        let (language, limits) = (self.page_context_for(visitor).language, &self.limits);
        let token = Token::parse(pasted).ok().filter(|token| !self.is_client_secret(token));
        let token = token.ok_or_else(|| forbidden(not_a_token(language)))?;
        let is_known = lock(&self.seen_tokens.allowed).contains(&token.fingerprint());
        if !is_known {
            self.admit_attempt(visitor, language, &token)?;
        }
        let outcome = self.owner_of(language, &token).await;
        if !is_known && !outcome.as_ref().is_err_and(|rejection| rejection.status == StatusCode::FORBIDDEN) {
            limits.failed_sign_ins.give_back(&visitor.address);
            limits.all_failed_sign_ins.give_back(&());
        }
        Ok((outcome?, token))
    }

    /// An attempt counts as failed until it succeeds, so that many parallel attempts cannot exceed the limit.
    fn admit_attempt(&self, visitor: Visitor, language: Language, token: &Token) -> Result<(), TokenRejection> {
        let (limits, rejected) = (&self.limits, &self.seen_tokens.rejected);
        if !token.has_sevdesks_form() {
            Err(forbidden(not_a_token(language)))
        } else if rejected.must_wait(token) {
            Err(forbidden(rejected_too_often(language)))
        } else if limits.failed_sign_ins.take(&visitor.address) && limits.all_failed_sign_ins.take(&()) {
            Ok(())
        } else if rejected.contains(token) {
            Err(forbidden(not_accepted(language, &Error::auth(""))))
        } else {
            tracing::warn!("a sign-in was turned away, as too many have failed");
            let problem = say!(
                language,
                "Too many attempts have failed. Try again in 15 minutes.",
                "Zu viele Versuche sind fehlgeschlagen. Versuchen Sie es in 15 Minuten erneut."
            );
            Err(TokenRejection { status: StatusCode::TOO_MANY_REQUESTS, problem })
        }
    }

    async fn owner_of(&self, language: Language, token: &Token) -> Result<TokenOwner, TokenRejection> {
        let company = Reader::with_token(&self.sign_in_transport, token.clone(), String::new())
            .company()
            .await
            .map_err(|error| {
                if error.kind == ErrorKind::Auth {
                    self.seen_tokens.mark_rejected(token);
                }
                if matches!(error.kind, ErrorKind::Auth | ErrorKind::Forbidden | ErrorKind::Validation) {
                    return forbidden(not_accepted(language, &error));
                }
                let problem = say!(
                    language,
                    "sevDesk does not answer just now. Try again in a few minutes.",
                    "sevDesk antwortet gerade nicht. Versuchen Sie es in einigen Minuten erneut."
                );
                TokenRejection { status: StatusCode::SERVICE_UNAVAILABLE, problem }
            })?;
        let account = company.id;
        let is_allowed = match &self.access {
            Access::Operator { tenant, .. } => {
                tenant.account().await.is_ok_and(|operator_account| operator_account == account)
            }
            Access::OAuth(authority) => authority.allows_account(account),
        };
        if !is_allowed {
            return Err(forbidden(say!(
                language,
                "This sevDesk account may not use this server. Its operator can add it by its id, {account}.",
                "Dieses sevDesk-Konto darf diesen Server nicht nutzen. Der Betreiber kann es mit seiner ID {account} \
                 freischalten."
            )));
        }
        self.seen_tokens.mark_allowed(token);
        Ok(TokenOwner { account, company: text::one_line(&company.name, 120) })
    }

    /// Whether this is a secret that MCP clients hold. Such a secret is never sent to sevDesk, and
    /// never signs anyone in.
    fn is_client_secret(&self, token: &Token) -> bool {
        match &self.access {
            Access::Operator { secret_hash, .. } => *secret_hash == Some(token.fingerprint()),
            Access::OAuth(_) => token.expose().starts_with(super::grants::TOKEN_PREFIX),
        }
    }
}
