//! Whose sevDesk token this is, asked without letting strangers pester sevDesk or lock users out.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Instant;

use axum::http::StatusCode;

use super::gate::Visitor;
use super::limits::SIGN_IN_WINDOW;
use super::sign_in::SignedIn;
use super::{Access, Hub};
use crate::books::text;
use crate::error::{Error, ErrorKind};
use crate::language::say;
use crate::pages::{not_a_token, not_accepted};
use crate::sevdesk::{Reader, Token};
use crate::sync::lock;

/// By the token's hash.
#[derive(Default)]
pub struct SeenTokens(Mutex<HashMap<String, Seen>>);

#[derive(Clone, Copy)]
enum Seen {
    /// The limits do not apply to it.
    Welcome,
    /// sevDesk blocks tokens that keep failing.
    Rejected(Instant),
}

/// Why a token opens nothing, in the user's language.
pub struct Rejection {
    pub status: StatusCode,
    pub problem: String,
}

impl SeenTokens {
    pub fn welcome(&self, token: &Token) {
        lock(&self.0).insert(token.fingerprint(), Seen::Welcome);
    }

    pub fn forget_expired(&self) {
        lock(&self.0).retain(|_, seen| !matches!(seen, Seen::Rejected(at) if at.elapsed() > SIGN_IN_WINDOW));
    }
}

fn forbidden(problem: String) -> Rejection {
    Rejection { status: StatusCode::FORBIDDEN, problem }
}

impl Hub {
    pub async fn check_token(&self, visitor: Visitor, pasted: &str) -> Result<(SignedIn, Token), Rejection> {
        let (language, limits) = (self.frame.language, &self.limits);
        let token = Token::parse(pasted).ok().filter(|token| !self.is_for_clients(token));
        let token = token.ok_or_else(|| forbidden(not_a_token(language)))?;
        let seen = lock(&self.seen_tokens.0).get(&token.fingerprint()).copied();
        match seen {
            Some(Seen::Rejected(_)) => return Err(forbidden(not_accepted(language, &Error::auth("")))),
            Some(Seen::Welcome) => {}
            // It counts as failed until it succeeds, so that many at once cannot pass the limit.
            None if limits.failed_sign_ins.take(&visitor) && limits.all_failed_sign_ins.take(&()) => {}
            None => {
                tracing::warn!("a sign-in was turned away, as too many have failed");
                let problem = say!(
                    language,
                    "Too many attempts have failed. Try again in 15 minutes.",
                    "Zu viele Versuche sind fehlgeschlagen. Versuchen Sie es in 15 Minuten erneut."
                );
                return Err(Rejection { status: StatusCode::TOO_MANY_REQUESTS, problem });
            }
        }
        let outcome = self.user_of(&token).await;
        if seen.is_none() && !outcome.as_ref().is_err_and(|rejection| rejection.status == StatusCode::FORBIDDEN) {
            limits.failed_sign_ins.give_back(&visitor);
            limits.all_failed_sign_ins.give_back(&());
        }
        Ok((outcome?, token))
    }

    async fn user_of(&self, token: &Token) -> Result<SignedIn, Rejection> {
        let language = self.frame.language;
        let company =
            Reader::with_token(&self.strangers, token.clone(), String::new()).company().await.map_err(|error| {
                if error.kind == ErrorKind::Auth {
                    lock(&self.seen_tokens.0).insert(token.fingerprint(), Seen::Rejected(Instant::now()));
                }
                if matches!(error.kind, ErrorKind::Auth | ErrorKind::Forbidden | ErrorKind::Validation) {
                    return forbidden(not_accepted(language, &error));
                }
                let problem = say!(
                    language,
                    "sevDesk does not answer just now. Try again in a few minutes.",
                    "sevDesk antwortet gerade nicht. Versuchen Sie es in einigen Minuten erneut."
                );
                Rejection { status: StatusCode::SERVICE_UNAVAILABLE, problem }
            })?;
        let account = company.id;
        let is_welcome = match &self.access {
            Access::Own { tenant, .. } => tenant.account().await.is_ok_and(|own| own == account),
            Access::OAuth(authority) => authority.welcomes(account),
        };
        if !is_welcome {
            return Err(forbidden(say!(
                language,
                "This sevDesk account may not use this server. Its operator can add it by its id, {account}.",
                "Dieses sevDesk-Konto darf diesen Server nicht nutzen. Der Betreiber kann es mit seiner ID {account} \
                 freischalten."
            )));
        }
        self.seen_tokens.welcome(token);
        Ok(SignedIn { account, company: text::one_line(&company.name, 120) })
    }

    /// What an MCP client holds is never sent to sevDesk, and never signs in.
    fn is_for_clients(&self, token: &Token) -> bool {
        match &self.access {
            Access::Own { secret_hash, .. } => *secret_hash == Some(token.fingerprint()),
            Access::OAuth(_) => token.expose().starts_with(super::grants::TOKEN_PREFIX),
        }
    }
}
