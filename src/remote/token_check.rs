//! Finds out whose sevDesk token a visitor has entered. The limits keep strangers from flooding sevDesk with wrong
//! tokens, and from locking known users out.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Instant;

use axum::http::StatusCode;

use super::limits::SIGN_IN_WINDOW;
use super::visitor::Visitor;
use super::{Access, ServerState};
use crate::books::{ReferenceId, text};
use crate::error::{Error, ErrorKind};
use crate::language::say;
use crate::pages::{not_a_token, not_accepted};
use crate::sevdesk::{Reader, Token};
use crate::sync::lock;

/// What we know about the tokens that we have seen, by their hashes.
#[derive(Default)]
pub struct SeenTokens(Mutex<HashMap<String, TokenStatus>>);

#[derive(Clone, Copy)]
enum TokenStatus {
    /// The token belongs to an allowed account, so the limits on failed sign-ins do not apply to it.
    Allowed,
    /// sevDesk rejected the token. It is not sent again for a while, because sevDesk blocks tokens that keep failing.
    Rejected(Instant),
}

/// A visitor whose token belongs to an allowed account.
#[derive(Clone)]
pub struct SignedInUser {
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
        lock(&self.0).insert(token.fingerprint(), TokenStatus::Allowed);
    }

    pub fn forget_expired(&self) {
        lock(&self.0).retain(|_, seen| !matches!(seen, TokenStatus::Rejected(at) if at.elapsed() > SIGN_IN_WINDOW));
    }
}

fn forbidden(problem: String) -> TokenRejection {
    TokenRejection { status: StatusCode::FORBIDDEN, problem }
}

impl ServerState {
    pub async fn check_token(&self, visitor: Visitor, pasted: &str) -> Result<(SignedInUser, Token), TokenRejection> {
        let (language, limits) = (self.page_context.language, &self.limits);
        let token = Token::parse(pasted).ok().filter(|token| !self.is_client_secret(token));
        let token = token.ok_or_else(|| forbidden(not_a_token(language)))?;
        let seen = lock(&self.seen_tokens.0).get(&token.fingerprint()).copied();
        match seen {
            Some(TokenStatus::Rejected(_)) => return Err(forbidden(not_accepted(language, &Error::auth("")))),
            Some(TokenStatus::Allowed) => {}
            None if !token.has_sevdesks_form() => return Err(forbidden(not_a_token(language))),
            // An attempt counts as failed until it succeeds, so that many parallel attempts cannot exceed the limit.
            None if limits.failed_sign_ins.take(&visitor) && limits.all_failed_sign_ins.take(&()) => {}
            None => {
                tracing::warn!("a sign-in was turned away, as too many have failed");
                let problem = say!(
                    language,
                    "Too many attempts have failed. Try again in 15 minutes.",
                    "Zu viele Versuche sind fehlgeschlagen. Versuchen Sie es in 15 Minuten erneut."
                );
                return Err(TokenRejection { status: StatusCode::TOO_MANY_REQUESTS, problem });
            }
        }
        let outcome = self.user_of(&token).await;
        if seen.is_none() && !outcome.as_ref().is_err_and(|rejection| rejection.status == StatusCode::FORBIDDEN) {
            limits.failed_sign_ins.give_back(&visitor);
            limits.all_failed_sign_ins.give_back(&());
        }
        Ok((outcome?, token))
    }

    async fn user_of(&self, token: &Token) -> Result<SignedInUser, TokenRejection> {
        let language = self.page_context.language;
        let company = Reader::with_token(&self.sign_in_transport, token.clone(), String::new())
            .company()
            .await
            .map_err(|error| {
                if error.kind == ErrorKind::Auth {
                    lock(&self.seen_tokens.0).insert(token.fingerprint(), TokenStatus::Rejected(Instant::now()));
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
        Ok(SignedInUser { account, company: text::one_line(&company.name, 120) })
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
