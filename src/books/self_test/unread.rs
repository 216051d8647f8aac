//! Why the self-test could not read something.

use std::fmt;

/// Why something was not read. It holds none of sevDesk's words, which can quote the books.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnreadReason {
    NoRequestsLeft,
    NoTimeLeft,
    TooLong,
    /// Some of its rows are missing or unreadable, which another check reports.
    Defective,
    NoValidToken,
    Refused,
    UnexpectedReply,
    NoAnswer,
    NotInEuros,
}

impl fmt::Display for UnreadReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoRequestsLeft => "no requests were left",
            Self::NoTimeLeft => "no time was left",
            Self::TooLong => "a list is too long for the requests that the self-test has",
            Self::Defective => "rows of a list are missing, unreadable or of an unknown kind",
            Self::NoValidToken => "there is no token that sevDesk accepts",
            Self::Refused => "sevDesk refused the request",
            Self::UnexpectedReply => "the reply has an unexpected form",
            Self::NoAnswer => "sevDesk could not be reached or had an error",
            Self::NotInEuros => "they are not kept in euros",
        })
    }
}

pub type ReadResult<T> = Result<T, UnreadReason>;
