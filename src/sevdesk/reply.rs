//! Interprets sevDesk's replies, whose HTTP status alone does not say whether a request succeeded.

use reqwest::StatusCode;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::wire::Scalar;
use crate::books::{FileType, text};
use crate::error::{Error, ErrorKind, Outcome, Result};
use crate::personal::PersonalText;

const UNKNOWN_ID_CODE: u64 = 151;

/// The content of a successful reply.
#[derive(Debug)]
pub struct ApiReply {
    /// The JSON under `objects`.
    objects: String,
    pub total: Option<usize>,
    pub raw_file: Option<Vec<u8>>,
}

#[derive(Deserialize)]
struct ReplyEnvelope<'a> {
    /// A null here is a success, but a body that lacks the key did not come from sevDesk.
    #[serde(default, borrow, deserialize_with = "present")]
    objects: Option<&'a RawValue>,
    #[serde(default)]
    total: Scalar,
    error: Option<Value>,
    message: Option<Value>,
}

fn present<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(deserializer).map(Some)
}

impl ApiReply {
    /// Reads a reply. An error carries the `Outcome` that it implies if the request was a write.
    pub fn interpret(status: StatusCode, body: Vec<u8>) -> Result<Self> {
        let mut body = String::from_utf8(body).map_err(|_| error_for_foreign_body(status))?;
        let is_object = body.trim_ascii_start().starts_with('{');
        let envelope = if is_object { serde_json::from_str::<ReplyEnvelope>(&body).ok() } else { None };
        match envelope {
            Some(ReplyEnvelope { objects: Some(objects), total, error: None, .. }) if status.is_success() => {
                let total = total.integer().ok().flatten().and_then(|total| usize::try_from(total).ok());
                // A page takes megabytes, so the body is cut down to its objects in place.
                let start = objects.get().as_ptr().addr() - body.as_ptr().addr();
                body.truncate(start + objects.get().len());
                body.drain(..start);
                Ok(Self { objects: body, total, raw_file: None })
            }
            Some(ReplyEnvelope { error: Some(error), .. }) => Err(error_from_body(status, &error)),
            Some(ReplyEnvelope { message: Some(message), .. }) if !status.is_success() => {
                Err(error_from_body(status, &message))
            }
            _ => Err(error_for_foreign_body(status)),
        }
    }

    /// Whether the body is a file in place of JSON. XML does not count, because a proxy's error
    /// page could look like it.
    pub fn is_raw_file(status: StatusCode, body: &[u8]) -> bool {
        status == StatusCode::OK && FileType::of(body).is_some_and(|r#type| r#type != FileType::Xml)
    }

    pub fn of_raw_file(body: Vec<u8>) -> Self {
        Self { objects: "null".to_owned(), total: None, raw_file: Some(body) }
    }

    pub fn objects<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        serde_json::from_str(&self.objects).map_err(|error| unreadable_reply(&error.to_string()))
    }

    /// Returns the rows. Lists and reads by id answer with an array, but some endpoints answer with a single object.
    pub fn rows(&self) -> Result<Vec<&RawValue>> {
        if self.objects.starts_with('{') { Ok(vec![self.objects()?]) } else { self.objects() }
    }
}

pub fn unreadable_reply(detail: &str) -> Error {
    Error::new(
        ErrorKind::OutputInvalid,
        "sevDesk answered in a form that this connector cannot read. Look at the record in sevDesk itself.",
    )
    .with_detail(PersonalText::quoting_any_record(text::one_line(detail, 300)))
}

/// Returns the error for a status that means the same whether sevDesk or a proxy sent it.
fn error_for_status(status: StatusCode) -> Option<Error> {
    let error = match status {
        StatusCode::UNAUTHORIZED => Error::auth("sevDesk rejected the API token (HTTP 401)."),
        StatusCode::TOO_MANY_REQUESTS => Error::new(
            ErrorKind::Server,
            "sevDesk is limiting requests (HTTP 429). Wait a minute before the next call.",
        ),
        _ => return None,
    };
    Some(error.with_outcome(Outcome::NotApplied))
}

fn error_for_foreign_body(status: StatusCode) -> Error {
    error_for_status(status).unwrap_or_else(|| {
        let code = status.as_u16();
        let error = if status.is_redirection() {
            Error::new(
                ErrorKind::Network,
                format!(
                    "The reply was a redirect (HTTP {code}), which is never followed, to protect the token. Check for \
                     a sign-in page on this network, and the base URL."
                ),
            )
        } else {
            let kind = if status.is_server_error() { ErrorKind::Server } else { ErrorKind::Network };
            Error::new(
                kind,
                format!(
                    "The reply (HTTP {code}) was not sevDesk's JSON but something else, such as an HTML error page \
                     from a proxy or firewall. Check the network, or try again later."
                ),
            )
        };
        error.with_outcome(Outcome::Unknown)
    })
}

fn error_from_body(status: StatusCode, error: &Value) -> Error {
    let number =
        |key: &str| error[key].as_u64().or_else(|| error[key].as_str()?.parse().ok()).filter(|code| *code != 0);
    let code = number("code");
    let status_in_body = number("responseCode").and_then(|code| StatusCode::from_u16(u16::try_from(code).ok()?).ok());
    let effective_status = if status.is_success() { status_in_body.unwrap_or(status) } else { status };
    let codes = match code {
        Some(code) => format!("HTTP {}, code {code}", status.as_u16()),
        None => format!("HTTP {}", status.as_u16()),
    };

    let mut refusal =
        error_for_status(effective_status).unwrap_or_else(|| error_for_code(effective_status, code, &codes));
    if status.is_success() && refusal.outcome == Some(Outcome::NotApplied) {
        refusal.outcome = Some(Outcome::RefusedInsideSuccess);
    }
    let mut reason = error["message"].as_str().or(error.as_str()).unwrap_or("no reason given").to_owned();
    if let Some(missing) = error["data"].get("missing information") {
        reason = format!("{reason}: {missing}");
    }
    refusal.code = code;
    refusal.with_detail(PersonalText::quoting_any_record(text::one_line(&reason, 600)))
}

/// For a read that the caller can do without, and names as missing. A rejected token is still an error.
pub fn unless_failed<T>(read: Result<T>) -> Result<Option<T>> {
    match read {
        Err(error) if error.kind != ErrorKind::Auth => Ok(None),
        read => read.map(Some),
    }
}

/// `codes` is how the message quotes the HTTP status and sevDesk's error code.
fn error_for_code(status: StatusCode, code: Option<u64>, codes: &str) -> Error {
    let is_internal_error =
        status.is_server_error() || status == StatusCode::REQUEST_TIMEOUT || (status.is_success() && code.is_none());
    if is_internal_error || status.is_redirection() {
        return Error::new(ErrorKind::Server, format!("sevDesk had an internal error ({codes}). Try again later."))
            .with_outcome(Outcome::Unknown);
    }
    let refusal = if status == StatusCode::NOT_FOUND || code == Some(UNKNOWN_ID_CODE) {
        Error::not_found(format!("sevDesk does not have that record ({codes}). Look up the id again."))
    } else if status == StatusCode::FORBIDDEN {
        Error::forbidden(format!(
            "sevDesk does not allow this for the token's user or plan ({codes}). The user can check the rights and the \
             plan in sevDesk."
        ))
    } else {
        Error::validation(format!(
            "sevDesk refused the request ({codes}). Its reason is in `detail`; fix that before trying again."
        ))
    };
    refusal.with_outcome(Outcome::NotApplied)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind_and_outcome(status: u16, body: &str) -> Option<(ErrorKind, Option<Outcome>)> {
        let status = StatusCode::from_u16(status).expect("a status");
        ApiReply::interpret(status, body.into()).err().map(|error| (error.kind, error.outcome))
    }

    #[test]
    fn null_objects_are_a_success() {
        assert_eq!(kind_and_outcome(200, r#"{"objects":null}"#), None);
        assert_eq!(kind_and_outcome(200, r#"{"objects":[null],"error":null}"#), None);
    }

    #[test]
    fn only_a_clear_refusal_rules_out_that_a_write_was_applied() {
        use ErrorKind::*;
        use Outcome::*;
        for (status, body, kind, outcome) in [
            (200, r#"{"objects":null,"error":{"code":159,"responseCode":200}}"#, Validation, RefusedInsideSuccess),
            (200, r#"{"objects":null,"error":{"code":null,"message":"timeout"}}"#, Server, Unknown),
            (200, r#"{"objects":null,"error":{"code":7,"responseCode":500}}"#, Server, Unknown),
            (200, "<html>Sign in</html>", Network, Unknown),
            (200, r#"{"status":"ok"}"#, Network, Unknown),
            (307, "", Network, Unknown),
            (400, r#"{"error":{"code":151}}"#, NotFound, NotApplied),
            (401, "", Auth, NotApplied),
            (403, "<html>Blocked</html>", Network, Unknown),
            (403, r#"{"status":403,"message":"No"}"#, Forbidden, NotApplied),
            (422, r#"{"error":{"code":322}}"#, Validation, NotApplied),
            (429, "slow down", Server, NotApplied),
            (500, r#"{"error":{"message":"PHP"}}"#, Server, Unknown),
            (502, "<html>Bad gateway</html>", Server, Unknown),
        ] {
            assert_eq!(kind_and_outcome(status, body), Some((kind, Some(outcome))), "{status} {body}");
        }
    }
}
