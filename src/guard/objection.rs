//! The reason why a call may not run.

use crate::error::Error;

pub(super) const DUPLICATE_RULE: &str = "duplicate";

pub(super) struct Objection {
    /// The tier or restriction that stopped it, if it was one.
    pub rule: Option<&'static str>,
    pub error: Error,
}

impl From<Error> for Objection {
    fn from(error: Error) -> Self {
        Self { rule: None, error }
    }
}
